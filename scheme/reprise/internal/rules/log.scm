;;; The log of violations, as text or as JSON Lines.  Each rule gets only a few lines in a
;;; second of play, so a rule that fires in every tick cannot bury the rest.

(define-module (reprise internal rules log)
  #:use-module (ice-9 match)
  #:autoload (json builder) (scm->json-string)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal world origins)
  #:use-module (srfi srfi-1)
  #:export (violation-log
            by-name
            violation->string
            chain->string
            log-loop!
            log-trial!
            close-log!))

(define (append-line file line)
  (explaining (string-append "write " file)
              (lambda ()
                (call-with-port (open-file file "a" #:encoding "UTF-8")
                  (lambda (port) (display line port))))))

(define (open-log! file)
  (define (log? file)
    (or (file-starts-with? file "{\"tick\":") (file-starts-with? file "{\"rule\":")))
  (when (eq? (and=> (stat file #f) stat:type) 'regular) ;and not a pipe or a terminal
    (check-replaceable file "a log of violations" log?))
  (append-line file ""))

;; #f, #t for the error port, or the name of a file.
(define-setting violation-log #f
  (match-lambda
    ((? string? (= absolute-name file)) (open-log! file) file)
    ((? boolean? on?) on?)
    (other
     (fail "the log is #t, #f or the name of a file, not ~s" other))))

;;; For people.

(define (by-name datum)
  "Return DATUM with (named NAME) in it for each living entity of the level."
  (cond ((list? datum) (map by-name datum))
        ((and (exact-integer? datum) (%game-thread?) (%alive? datum) (entity-name datum))
         => (lambda (name) (list 'named name)))
        (else datum)))

(define (bindings->string bindings)
  (string-join (map (match-lambda
                      ((name . value) (format-text "~a ~s" (list name (by-name value)))))
                    bindings)
               ", "))

(define (links->string links outcome)
  (string-join (append (map (match-lambda
                              ((#f repair tick)
                               (simple-format #f "~a (tick ~a)" repair tick))
                              ((rule repair tick)
                               (simple-format #f "~a → ~a (tick ~a)" rule repair tick)))
                            links)
                       (list (symbol->string outcome)))
               " → "))

(define (chain->string violation)
  (links->string (violation-chain violation) (violation-rule violation)))

(define (violation->string violation)
  (define (part title text)
    (if (string-null? text) "" (string-append title text)))
  (string-append (simple-format #f "tick ~a: ~a" (violation-tick violation)
                                (violation-rule violation))
                 (part ": " (bindings->string (violation-bindings violation)))
                 (part "; asked for "
                       (string-join (map (lambda (request)
                                           (format-text "~s" (list request)))
                                         (by-name (violation-repairs violation)))))))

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

(define (json-line json)
  ;; Without #:unicode, control characters would be left bare.
  (string-append (scm->json-string json #:unicode #t) "\n"))

;;; Rate limiting.

(define lines-a-second 3)

;; From (RULE KIND), where KIND is `violation' or `trial', to (SECOND COUNT SKIPPED): the
;; second of play of the latest such line, how many came in that second, and how many were
;; not logged.
(define tallies (make-hash-table))

(define (write-entry! text json)
  (match (violation-log)
    (#t (warn-user "~a" (force text)))
    (#f #t)
    (file (catch 'reprise-error
            (lambda () (append-line file (json-line (force json))))
            (lambda (_ message)
              (violation-log #t)
              (warn-user "~a; violations are logged here instead" message)
              (write-entry! text json))))))

(define (log-skipped! topic count)
  (define (write! template rule key)
    (write-entry! (delay (string-append (simple-format #f template (or rule "the game")
                                                       count)
                                        (if (= count 1) "" "s")))
                  (delay `((rule . ,(or (->json rule) 'null)) (,key . ,count)))))
  (unless (zero? count)
    (match topic
      ((rule 'violation) (write! "~a fired ~a more time" rule 'unlogged))
      ((rule 'trial) (write! "~a had ~a more trial" rule 'unlogged-trials)))))

(define (admit! rule kind tick)
  "Count a line of KIND about RULE at TICK, and return true if there is room for it."
  (let ((topic (list rule kind))
        (second (quotient tick (seconds 1))))
    (match (hash-ref tallies topic '(#f 0 0))
      (((? (lambda (then) (eqv? then second))) count unlogged)
       (let ((room? (< count lines-a-second)))
         (hash-set! tallies topic (list second (+ count 1) (+ unlogged (if room? 0 1))))
         room?))
      ((_ _ unlogged)
       (log-skipped! topic unlogged)
       (hash-set! tallies topic (list second 1 0))
       #t))))

(define (close-log!)
  "Log how many lines of each rule have been skipped, and reset the limits."
  (hash-for-each (lambda (topic tally) (log-skipped! topic (third tally))) tallies)
  (hash-clear! tallies))

;; After a jump, the same second of play is a new one.
(define-step (after-jump flush-violation-log)
  (close-log!))

;; A loop is a bug in the rules themselves, and is reported whether or not there is a log.
(define loops (make-hash-table))

(define (log-loop! tick links outcome)
  "Warn, once for each loop, that the chain of repairs LINKS was cut off before OUTCOME."
  (let ((shape (map (lambda (link) (take link 2)) links)))
    (unless (hash-ref loops shape)
      (hash-set! loops shape #t)
      (warn-user "tick ~a: repairs keep leading to more, and are cut off: ~a"
                 tick (links->string links outcome)))))

(define (log-violation! violation)
  (when (violation-cut-off? violation)
    (log-loop! (violation-tick violation) (violation-chain violation)
               (violation-rule violation)))
  (when (and (violation-log)
             (admit! (violation-rule violation) 'violation (violation-tick violation)))
    (write-entry! (delay (violation->string violation))
                  (delay (violation->json violation)))))

(add-hook! violation-hook log-violation!)

(define (log-trial! tick rule tried made)
  "Log that the repairs TRIED were tried for RULE in TICK, and that MADE, or #f, was
chosen."
  (when (and (violation-log) (admit! rule 'trial tick))
    (write-entry! (delay (format-text "tick ~a: ~a: tried ~s, and made ~a"
                                      (list tick (or rule "the game") (map car tried)
                                            (if made (car made) "none"))))
                  (delay `((tick . ,tick)
                           (rule . ,(or (->json rule) 'null))
                           (tried . ,(->json tried))
                           (made . ,(or (->json made) 'null)))))))
