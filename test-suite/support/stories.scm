;;; Telling rules a story, tick by tick, and seeing what they make of it.

(define-module (support stories)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:export (fired!
            firings
            story))

(define fired '())

(define (fired! . values)
  (outside-world (set! fired (cons (cons (current-tick) values) fired))))

(define (firings ticks . story)
  "Restart, run TICKS ticks, and return what fired.  STORY has a list for each thing that
happens: a tick, and then a thunk to call before it, or an event and perhaps its duration."
  (restart!)
  (set! fired '())
  (do ((tick 1 (+ tick 1))) ((> tick ticks) (reverse fired))
    (for-each (match-lambda
                (((not (? (lambda (due) (= due tick)))) . _) #t)
                ((_ (? procedure? thunk)) (thunk))
                ((_ event) (emit! event))
                ((_ event duration) (emit! event #:duration duration)))
              story)
    (step!)))

(define-syntax-rule (story ticks (item ...) ...)
  (firings ticks (list item ...) ...))
