;;; Programs: the compiled code of scripts.  A `define-script' has one, whose key is its
;;; name.  The `start-script!'s of any other top-level form share one, whose key is a list
;;; of the form's module and its name or hash.

(define-module (reprise internal coroutines programs)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:export (note-script-name!
            script-name?
            make-program
            key-name
            program-key
            program-map
            program-root
            program-point
            program-code
            program-entries
            program-place
            program-plain-calls
            refuse-wait
            refuse-uncalled
            define-program!
            make-script
            script-program
            script-code
            script-arguments
            script-signature
            make-start
            start?
            start-key
            start-map
            start-entry
            start-arguments
            start-call
            find-program
            all-programs
            programs-edition))

;; All the forms of a file are expanded before any is run, and a script may be about to take
;; a name that Guile has, such as `open'.  The table is weak for its lock.
(define script-names (make-weak-key-hash-table))

(define (note-script-name! name) (hashq-set! script-names name #t))
(define (script-name? name) (hashq-ref script-names name))

(define (key-name key)
  "Return the name of the definition that has the program KEY, or #f."
  (match key
    ((or (? symbol? name) (_ (? symbol? name))) name)
    (_ #f)))

(define-record-type <program>
  (%make-program key map numbers sources plain-calls codes)
  program?
  (key program-key)
  (map program-map)
  (numbers program-numbers)
  (sources program-sources)             ;of its points
  ;; The top-level variables that it calls where it cannot wait: each is a module, and then
  ;; the arguments for `refuse-wait'.
  (plain-calls program-plain-calls)
  (codes program-codes))                ;an alist by entry, with the script's own first

(define (make-program key stack-map sources plain-calls entries . codes)
  (%make-program key stack-map (labels->numbers stack-map) sources plain-calls
                 (map cons entries codes)))

(define (program-point program label)
  "Return the number of the point of PROGRAM that has LABEL."
  ((program-numbers program) label))

(define (program-root program)
  (caar (program-codes program)))

(define (program-entries program)
  (map car (program-codes program)))

(define (program-code program entry)
  (assv-ref (program-codes program) entry))

(define (program-place program point)
  (source->place (vector-ref (program-sources program) point)))

(define (refuse-wait name source taker)
  "Refuse the call of NAME at SOURCE, in a lambda for the procedure named TAKER, or #f."
  (fail-at (source->place source) "a script cannot go on from `~a' here, ~a" name
           (case taker
             ((dynamic-wind)
              "inside `dynamic-wind'; a script that is stopped runs no more code, so clean \
up after the `race' that stops it, or in a mode's #:leave")
             ((catch with-exception-handler with-throw-handler)
              "where errors are caught; catch them only between one wait and the next")
             ((with-fluid* with-fluids*)
              "inside `parameterize'; put that only around the code between two waits")
             ((for-each-past-event)
              "inside `for-each-event'; use `wait-for', or `start-script!' for each event")
             (else "in a procedure that other code calls; wait in a loop, in `for-each' or \
in another script"))))

(define* (refuse-uncalled name #:optional place)
  (fail-at place "`~a' is not called here; write (~a), with any arguments" name name))

;; The value of a script's definition.
(define-record-type <script>
  (make-script arguments signature program code)
  script?
  (arguments script-arguments)          ;a procedure from those to its first frame
  (signature script-signature)          ;see signatures.scm
  (program script-program)
  (code script-code))                   ;as it was written: see compiler/code.scm

;; What the expression of a `start-script!' evaluates to.
(define-record-type <start>
  (%make-start key map entry arguments call)
  start?
  (key start-key)
  (map start-map)                       ;that the program had when this was compiled
  (entry start-entry)
  (arguments start-arguments)
  (call start-call))                    ;#f, or a thunk: see direct-calls.scm

(define make-start %make-start)         ;which is no macro, for the code that calls it

(define unnamed (make-hash-table))      ;by key
(define unnamed-count 0)

(define (define-program! key . arguments)
  (define (put! program)
    (hash-set! unnamed key program)
    (set! unnamed-count (+ unnamed-count 1)))
  (let ((old (hash-ref unnamed key)))
    (undo-if-load-fails (lambda () (put! old)))
    (put! (apply make-program key arguments))))

(define (find-program key)
  (match key
    ((? symbol?) (and=> (lookup-value key 'script) script-program))
    (_ (hash-ref unnamed key))))

(define (all-programs)
  (filter identity
          (append (map (compose script-program definition-value) (definitions 'script))
                  (hash-map->list (lambda (key program) program) unnamed))))

(define (programs-edition)
  "Return a number that is different after any program has changed."
  (+ (edition) unnamed-count))
