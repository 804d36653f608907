;;; The `watch' form, which records the values of an expression for tools to show.  To the
;;; compiler it is a call like any other.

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

(define (history-of! watch)
  (unless (watch-history watch)
    (set-watch-history! watch (make-history)))
  (watch-history watch))

(define (followed-history watch entity)
  (match (watch-followed watch)
    ((followed . history) (and (eqv? followed entity) history))
    (#f #f)))

(define (follow! watch entity)
  (unless (followed-history watch entity)
    (set-watch-followed! watch (cons entity (make-history))))
  (followed-history watch entity))

(define (record! site entity value copy)
  (when (and (not (forked?)) (%game-thread?))
    (let ((watch (site->watch site))
          (tick (%world-tick #f))
          (kept (copy value)))
      (history-add! (history-of! watch) tick entity kept)
      (when (and entity (eqv? entity (selected-entity)))
        (history-add! (follow! watch entity) tick entity kept)))))

(define (watch-value site entity value)
  (record! site entity value preview)
  value)

(define (call-watched site entity thunk)
  (call-with-values thunk
    (lambda results
      (match results
        ((value) (watch-value site entity value))
        (_ (record! site entity results preview-values)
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
  (match (or (followed-history watch (and (eqv? entity (selected-entity)) entity))
             (watch-history watch))
    (#f '())
    (history (match (history-samples history #f 1)
               (((_ #f _)) (history-samples history #f most))
               (_ (history-samples history entity most))))))
