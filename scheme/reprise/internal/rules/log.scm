;;; The log of violations, for people or as JSON Lines.  It is limited by rule and by the
;;; game's clock, so a rule that fires in every tick cannot bury the rest.

(define-module (reprise internal rules log)
  #:use-module (ice-9 match)
  #:autoload (json builder) (scm->json-string)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal files)
  #:use-module (reprise internal rules mending)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal settings)
  #:use-module (srfi srfi-1)
  #:export (violation-log
            bindings->string
            violation->string
            chain->string
            close-log!))

(define (append-line file line)
  (explaining (string-append "write " file)
              (lambda ()
                (call-with-port (open-file file "a" #:encoding "UTF-8")
                  (lambda (port) (display line port))))))

;; #f, #t for the error port, or the name of a file.
(define violation-log
  (make-parameter #f (match-lambda
                       ((? string? (= absolute-name file)) (append-line file "") file)
                       ((? boolean? on?) on?)
                       (other (fail "the log is #t, #f or the name of a file, not ~s" other)))))

;;; For people.

(define (bindings->string bindings)
  (string-join (map (match-lambda ((name . value) (format-text "~a ~s" (list name value))))
                    bindings)
               ", "))

(define (chain->string violation)
  (string-join (append (map (match-lambda
                              ((rule repair tick)
                               (if rule
                                   (simple-format #f "~a → ~a (tick ~a)" rule repair tick)
                                   (simple-format #f "~a (tick ~a)" repair tick))))
                            (violation-chain violation))
                       (list (symbol->string (violation-rule violation))))
               " → "))

(define (violation->string violation)
  (define (part title text)
    (if (string-null? text) "" (string-append title text)))
  (string-append (simple-format #f "tick ~a: ~a" (violation-tick violation)
                                (violation-rule violation))
                 (part ": " (bindings->string (violation-bindings violation)))
                 (part "; asked for " (string-join (map (lambda (request)
                                                          (format-text "~s" (list request)))
                                                        (violation-repairs violation))))))

;;; For programs.

(define (->json value)
  (match value
    ((or (? boolean?) (? string?) (? exact-integer?)) value)
    ((? finite-number?) (exact->inexact value))
    ((? symbol?) (symbol->string value))
    ((? list?) (list->vector (map ->json value)))
    ((? vector?) (->json (vector->list value)))
    (_ (object->string value))))

(define (violation->json violation)
  `((tick . ,(violation-tick violation))
    (rule . ,(->json (violation-rule violation)))
    (category . ,(or (->json (violation-category violation)) 'null))
    (bindings . ,(map (match-lambda ((name . value) (cons name (->json value))))
                      (violation-bindings violation)))
    (repairs . ,(->json (violation-repairs violation)))
    (chain . ,(->json (violation-chain violation)))
    (cut-off . ,(violation-cut-off? violation))))

;;; Limiting.

(define lines-a-second 3)

;; By rule: the second of play that it last fired in, how often it has in that, and how many
;; of its violations are yet to be mentioned.
(define tallies (make-hash-table))

(define (write-entry! text json)
  (match (violation-log)
    (#t (warn-user "~a" (force text)))
    (#f #t)
    (file (catch 'reprise-error
            (lambda () (append-line file (string-append (scm->json-string (force json)) "\n")))
            (lambda (_ message)
              (violation-log #t)
              (warn-user "~a; violations are logged here instead" message))))))

(define (mention! rule count)
  (unless (zero? count)
    (write-entry! (delay (simple-format #f "~a fired ~a more times" rule count))
                  (delay `((rule . ,(->json rule)) (unlogged . ,count))))))

(define (admit! rule tick)
  "Count a line about RULE at TICK, and return true if there is room for it."
  (let ((second (quotient tick (seconds 1))))
    (match (hashq-ref tallies rule '(#f 0 0))
      (((? (lambda (then) (eqv? then second))) count unlogged)
       (let ((room? (< count lines-a-second)))
         (hashq-set! tallies rule (list second (+ count 1) (if room? unlogged (+ unlogged 1))))
         room?))
      ((_ _ unlogged)
       (mention! rule unlogged)
       (hashq-set! tallies rule (list second 1 0))
       #t))))

(define (close-log!)
  "Mention the violations that there was no room for."
  (hash-for-each (lambda (rule tally) (mention! rule (third tally))) tallies)
  (hash-clear! tallies))

;; A loop is a bug in the rules themselves, and is reported whether or not there is a log.
(define loops (make-hash-table))

(define (report-loop violation)
  (let ((shape (map (lambda (link) (take link 2)) (violation-chain violation))))
    (unless (hash-ref loops shape)
      (hash-set! loops shape #t)
      (warn-user "tick ~a: repairs keep leading to violations, and are cut off: ~a"
                 (violation-tick violation) (chain->string violation)))))

(add-hook! violation-hook
           (lambda (violation)
             (when (violation-cut-off? violation)
               (report-loop violation))
             (when (and (violation-log)
                        (admit! (violation-rule violation) (violation-tick violation)))
               (write-entry! (delay (violation->string violation))
                             (delay (violation->json violation))))))

(add-hook! trial-hook
           (lambda (tick rule offers made)
             (when (and (violation-log) (admit! rule tick))
               (write-entry! (delay (format-text "tick ~a: ~a: tried ~s, and made ~a"
                                                 (list tick rule (map car offers)
                                                       (if made (car made) "none"))))
                             (delay `((tick . ,tick)
                                      (rule . ,(or (->json rule) 'null))
                                      (tried . ,(->json offers))
                                      (made . ,(or (->json made) 'null))))))))
