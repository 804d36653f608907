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
  #:use-module (reprise internal timeline state)
  #:export (watch
            fork-listener
            history-for))

(define (current? history)
  "A jump leaves what a watch has seen in another time."
  (and history (= (history-jumps history) (timeline-jumps timeline))))

(define (new-history)
  (make-history (timeline-jumps timeline) (- (%world-tick #f) (if (mid-tick?) 1 0))))

(define (mid-tick?) (memq (current-phase) '(tick rule)))

(define (history-of! watch)
  (unless (current? (watch-history watch))
    (set-watch-history! watch (new-history)))
  (watch-history watch))

(define (followed-history watch entity)
  (match (watch-followed watch)
    ((followed . history) (and (eqv? followed entity) (current? history) history))
    (#f #f)))

(define (follow! watch entity)
  (unless (followed-history watch entity)
    (set-watch-followed! watch (cons entity (new-history))))
  (followed-history watch entity))

;; #f, or a procedure that is given each watch, entity and value on a fork.
(define fork-listener (make-fluid #f))

(define (record! site entity value copy)
  (cond ((not (%game-thread?)) #t)
        ((forked?) (and=> (fluid-ref fork-listener)
                          (lambda (listen)
                            (listen (site->watch site) entity (copy value)))))
        (else (let ((watch (site->watch site))
                    (tick (%world-tick #f))
                    (kept (copy value)))
                (history-add! (history-of! watch) tick entity kept)
                (when (and entity (eqv? entity (selected-entity)))
                  (history-add! (follow! watch entity) tick entity kept))))))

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

(define (history-for watch entity)
  "Return the history that has the most of ENTITY's values of WATCH."
  (or (followed-history watch (and (eqv? entity (selected-entity)) entity))
      (history-of! watch)))
