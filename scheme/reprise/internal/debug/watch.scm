;;; `watch', and keeping what passes through it.  To the compiler's tiers it is a call
;;; like any other.

(define-module (reprise internal debug watch)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal debug watch-history)
  #:use-module (reprise internal debug watch-values)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal load watch-sites)
  #:export (watch
            samples-of))

(define (trace-of! watch)
  (unless (watch-trace watch)
    (set-watch-trace! watch (make-trace)))
  (watch-trace watch))

(define (followed-trace watch entity)
  (match (watch-followed watch)
    ((followed . trace) (and (eqv? followed entity) trace))
    (#f #f)))

(define (follow! watch entity)
  (unless (followed-trace watch entity)
    (set-watch-followed! watch (cons entity (make-trace))))
  (followed-trace watch entity))

(define (record! site entity value copy)
  (when (and (not (forked?)) (%game-thread?))
    (let ((watch (site->watch site))
          (tick (%world-tick #f))
          (kept (copy value)))
      (trace-add! (trace-of! watch) tick entity kept)
      (when (and entity (eqv? entity (selected-entity)))
        (trace-add! (follow! watch entity) tick entity kept)))))

(define (watch-value site entity value)
  (record! site entity value sketch)
  value)

(define (call-watched site entity thunk)
  (call-with-values thunk
    (lambda results
      (match results
        ((value) (watch-value site entity value))
        (_ (record! site entity results sketch-values)
           (apply values results))))))

(define-syntax watch
  (lambda (form)
    "(watch expression)"
    #((patterns (expression)))
    (syntax-case form ()
      ((_ expression)
       (with-syntax ((site (datum->syntax #'here (make-site (syntax-source form)
                                                            (syntax->datum #'expression)))))
         ;; A field outside a thunk is still read from its column.
         (if (identifier? #'expression)
             #'(watch-value 'site query-entity expression)
             #'(call-watched 'site query-entity (lambda () expression)))))
      (_ (syntax-violation #f "expected (watch expression)" form)))))

(define (samples-of watch entity most)
  "Return the MOST latest samples of WATCH.  Take only those of ENTITY, unless that is #f or
the watch is about no entities."
  (match (or (followed-trace watch (and (eqv? entity (selected-entity)) entity))
             (watch-trace watch))
    (#f '())
    (trace (match (trace-samples trace #f 1)
             (((_ #f _)) (trace-samples trace #f most))
             (_ (trace-samples trace entity most))))))
