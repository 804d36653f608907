;;; The wire format of the messages that go through a broker: their topics, and their JSON.
;;; The manual has the protocol, under Monitoring.  A message that does not follow it is
;;; counted, and is read as #f.

(define-module (reprise internal monitor protocol)
  #:use-module (ice-9 match)
  #:use-module (json)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor values)
  #:use-module (reprise internal rules causes)
  #:use-module (rnrs bytevectors)
  #:export (name?
            unique-name
            topic
            topic-parts
            report->bytes
            bytes->report
            late-repair->bytes
            bytes->late-repair
            heartbeat->bytes
            bytes->heartbeat))

(define version 1)

;;; Topics.

(define name-characters
  (char-set-adjoin (char-set-intersection char-set:letter+digit char-set:ascii)
                   #\- #\_ #\.))

(define (name? text)
  "Return true if TEXT can name a channel, a game or a monitor."
  (and (<= 1 (string-length text) 64) (string-every name-characters text)))

(define (unique-name stem)
  "Return a name that begins much as STEM does, and that no other process has."
  (string-append (string-map (lambda (character)
                               (if (char-set-contains? name-characters character)
                                   character
                                   #\_))
                             (string-take stem (min 32 (string-length stem))))
                 "-"
                 (number->string (random (expt 36 8) (random-state-from-platform)) 36)))

(define (topic channel kind . names)
  (string-join (cons* channel (symbol->string kind) names) "/"))

(define (topic-parts topic)
  "Return a list of the kind of TOPIC, as a string, and the names in it; or #f."
  (match (string-split topic #\/)
    ((_ kind (? name? names) ..1) (cons kind names))
    (_ #f)))

;;; Writing.

(define (encode make-members)
  "Return a message with the alist from MAKE-MEMBERS; or count it and return #f, if it is
too large or too deep."
  (let ((bytes (catch 'malformed
                 (lambda ()
                   ;; Without #:unicode, control characters would be left bare.
                   (string->utf8 (scm->json-string (acons "version" version (make-members))
                                                   #:unicode #t #:validate #f)))
                 (const #f))))
    (if (and bytes (<= (bytevector-length bytes) %largest-payload))
        bytes
        (begin (count! 'oversized) #f))))

(define (array procedure items)
  (list->vector (map procedure items)))

(define (object procedure alist)
  (map (match-lambda ((name . value) (cons (symbol->string name) (procedure value))))
       alist))

(define (unless-empty key items procedure)
  (if (null? items) '() (list (cons key (procedure items)))))

(define (unless-default key number default)
  (if (= number default) '() (list (cons key number))))

(define (cause->json cause)
  (array (match-lambda
           ((rule repair tick)
            (vector (if rule (symbol->string rule) 'null) (symbol->string repair) tick)))
         cause))

(define (event->json event)
  (match event
    ((name duration cause . fields)
     `(("name" . ,(symbol->string name))
       ("fields" . ,(object value->json fields))
       ,@(if (zero? duration) '() `(("duration" . ,duration)))
       ,@(unless-empty "cause" cause cause->json)))))

(define (report->bytes report)
  (encode
   (lambda ()
     `(("epoch" . ,(report-epoch report))
       ("sequence" . ,(report-sequence report))
       ("tick" . ,(report-tick report))
       ("rate" . ,(value->json (report-rate report)))
       ,@(unless-default "time" (report-time report) (report-tick report))
       ,@(unless-default "scale" (report-scale report) 1)
       ,@(unless-empty "switches" (report-switches report)
                       (lambda (switches)
                         (object (lambda (state) (eq? state 'on)) switches)))
       ,@(unless-empty "events" (report-events report)
                       (lambda (events) (array event->json events)))))))

(define (request->json request)
  (match request
    ((#:try ticks . candidates)
     `(("try" . ,(array request->json candidates)) ("ticks" . ,ticks)))
    ((name . arguments)
     `(("repair" . ,(symbol->string name))
       ("arguments" . ,(array value->json arguments))))))

(define (late-repair->bytes repair)
  (encode (lambda ()
            `(("epoch" . ,(late-repair-epoch repair))
              ("tick" . ,(late-repair-tick repair))
              ("index" . ,(late-repair-index repair))
              ("rule" . ,(symbol->string (late-repair-rule repair)))
              ,@(request->json (late-repair-request repair))
              ,@(unless-empty "cause" (late-repair-cause repair) cause->json)))))

(define (heartbeat->bytes heartbeat)
  (define (with rules)
    (encode (lambda ()
              `(("direct" . ,(heartbeat-direct? heartbeat))
                ("rate" . ,(value->json (heartbeat-rate heartbeat)))
                ,@rules))))
  (or (with `(("rules" . ,(array symbol->string (heartbeat-rules heartbeat)))))
      (with '())))

;;; Reading.  A reader takes a piece of JSON, and raises an error if that will not do.

;; The time that a number takes to read goes by the square of its length.
(define most-digits 400)

(define (check-digits text)
  (let loop ((from 0))
    (match (string-index text char-set:digit from)
      (#f text)
      (start (let ((end (or (string-skip text char-set:digit start) (string-length text))))
               (if (> (- end start) most-digits) (malformed) (loop end)))))))

(define (decode bytes reader)
  "Return what READER makes of the message BYTES; or count it and return #f."
  (match (catch #t
           (lambda ()
             (let ((json (json-string->scm (check-digits (utf8->string bytes)))))
               (if (= (part json "version" whole) version) (reader json) 'unknown)))
           (const 'malformed))
    ((? symbol? reason) (count! reason) #f)
    (message message)))

(define* (part json key reader #:optional (default malformed))
  "Return what READER makes of the KEY of the object JSON, or else what DEFAULT returns."
  (match (assoc key json)
    ((_ . value) (reader value))
    (#f (default))))

(define (whole-number least most)
  (lambda (json)
    (if (and (exact-integer? json) (<= least json most)) json (malformed))))

(define (real-number most)
  (lambda (json)
    (if (and (real? json) (<= 0 json most)) json (malformed))))

(define whole (whole-number 0 (expt 2 53)))
(define tick (whole-number 1 (expt 2 32)))

(define (array-of reader)
  (lambda (json) (map reader (vector->list json))))

(define (object-of reader)
  (lambda (json)
    (map (match-lambda ((name . value) (cons (string->symbol name) (reader value)))) json)))

(define (none) '())

(define (json->cause json)
  (when (> (vector-length json) longest-chain)
    (malformed))
  (map (match-lambda
         (#(rule repair then)
          (list (and (not (eq? rule 'null)) (string->symbol rule))
                (string->symbol repair) (whole then))))
       (vector->list json)))

(define (json->event json)
  (cons* (part json "name" string->symbol)
         (part json "duration" whole (const 0))
         (part json "cause" json->cause none)
         (part json "fields" (object-of json->value) none)))

(define (rate json)
  (match (json->value json) ((? real? rate) rate)))

(define (bytes->report bytes)
  (decode bytes
          (lambda (json)
            (make-report (part json "epoch" whole)
                         (part json "sequence" whole)
                         (part json "tick" tick)
                         (part json "rate" rate (const 60))
                         (part json "switches" (object-of (match-lambda (#t 'on) (#f 'off)))
                               none)
                         (part json "events" (array-of json->event) none)
                         #:time (part json "time" (real-number (expt 2 42))
                                      (lambda () (part json "tick" tick)))
                         #:scale (part json "scale" (real-number 1000) (const 1))))))

(define (json->candidate json)
  (cons (part json "repair" string->symbol)
        (part json "arguments" (array-of json->value) none)))

(define (bytes->late-repair bytes)
  (decode bytes
          (lambda (json)
            (make-late-repair (part json "epoch" whole)
                              (part json "tick" tick)
                              (part json "index" whole)
                              (part json "rule" string->symbol)
                              (if (assoc "try" json)
                                  (cons* #:try (part json "ticks" whole)
                                         (part json "try" (array-of json->candidate)))
                                  (json->candidate json))
                              (part json "cause" json->cause none)))))

(define (bytes->heartbeat bytes)
  (decode bytes
          (lambda (json)
            (make-heartbeat (part json "direct" (match-lambda ((? boolean? flag) flag))
                                  (const #f))
                            (part json "rules" (array-of string->symbol) (const #f))
                            (part json "rate" rate (const #f))))))
