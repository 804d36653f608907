;;; Running a tick in bytecode, with some of its rows instrumented.  Here a row is any one
;;; run of the user's code: a system's for one entity, a script's turn, a repair, or a
;;; rule's guards.

(define-module (reprise internal debug tracing)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base stepping)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal debug instrumentation)
  #:export (row-number
            row-title
            row-entity
            row-place
            row-places
            row-steps
            row-frame
            current-row
            call-tracing))

(define-record-type <row>
  (make-row number title place entity procedure owners steps frame)
  row?
  (number row-number)                   ;in its tick, from 0
  (title row-title)
  (place row-place)                     ;of its definition, or #f
  (entity row-entity)                   ;or #f
  (procedure row-procedure)
  (owners row-owners)
  (steps row-steps set-row-steps!)      ;expressions reached so far; #f if it is not traced
  (frame row-frame set-row-frame!))     ;the one that has run last, or #f

(define (row-places row)
  (procedure-places (row-procedure row) (row-owners row)))

(define %row (make-fluid #f))

(define (current-row)
  (fluid-ref %row))

(define (repeats? frame previous)
  "A macro may make two expressions of one that the user wrote."
  (and previous
       (not (eq? (frame-expression frame) (frame-expression previous)))
       (equal? (expression-place (frame-expression frame))
               (expression-place (frame-expression previous)))))

(define* (call-tracing run! #:key (trace? (const #t)) (on-step (const #t))
                       (on-call (const #t))
                       (on-error (const #t)) #:allow-other-keys)
  "Call the thunk RUN!, which runs ticks.  TRACE? is asked of each row as it begins.  In
those that are traced, ON-STEP is called on the row before each expression, ON-CALL on the
row, the operator and its operands before each call, and ON-ERROR on the row if an error is
leaving it.  The forks that the ticks make are not traced."
  (define depth (fork-depth))
  (define count 0)
  (define (ours?) (= (fork-depth) depth))
  (define (listener-for row)
    (define reached #f)
    (make-listener (lambda (frame)
                     (when (ours?)
                       (set-row-frame! row frame)
                       (cond ((repeats? frame reached)
                              (set-frame-step! frame (row-steps row)))
                             (else (set! reached frame)
                                   (set-row-steps! row (+ (row-steps row) 1))
                                   (set-frame-step! frame (row-steps row))
                                   (on-step row)))))
                   (lambda (frame operator operands)
                     (when (and frame (ours?))
                       (set-row-frame! row frame)
                       (on-call row operator operands)))))
  (define (run-row procedure owners arguments)
    (let* ((activity (current-activity))
           (row (make-row count (or (and=> activity activity-title) "the engine")
                          (and=> activity activity-place)
                          (if owners (car arguments) (and=> activity activity-script))
                          procedure (or owners '()) #f #f)))
      (set! count (+ count 1))
      (with-fluids ((%row row))
        (cond ((trace? row)
               (set-row-steps! row 0)
               (with-exception-handler
                   (lambda (exception)
                     (on-error row)
                     (raise-exception exception #:continuable? #t))
                 (lambda ()
                   (with-fluids ((listener (listener-for row)))
                     (apply (instrumented procedure #f (row-owners row)) arguments)))))
              (else (apply procedure arguments))))))
  (define (take-over procedure owners)
    (let ((row (current-row)))
      (cond ((not (ours?)) procedure)
            ((not row) (lambda arguments (run-row procedure owners arguments)))
            ((row-steps row) (instrumented procedure (row-frame row))) ;a script's callee
            (else procedure))))
  (parameterize ((highest-tier 'bytecode))
    (with-fluids ((stepper take-over) (%row #f))
      (run!))))
