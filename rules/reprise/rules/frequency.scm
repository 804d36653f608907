;;; Invalid event occurrence over time: something happens too often.
;;;
;;; The stock repair announces each event that it takes back, and the rule does not count
;;; those.  Otherwise a gun that fires too fast would lose every shot.

(define-module (reprise rules frequency)
  #:use-module (reprise)
  #:use-module (reprise internal stock checks)
  #:use-module (reprise internal stock common)
  #:export (define-rate-rule))

(define-stock-syntax (define-rate-rule form options)
  "(define-rate-rule name (term ...) event.who most ticks \
[#:remove event.field] option ...)"
  (rule-options #:remove)
  ((name (term ...) doer most ticks)
   (with-syntax ((event (owner-of #'doer))
                 (undone (name-after #'name "-undone"))
                 (most (written-number form #'most))
                 (ticks (written-ticks form #'ticks)))
     #`(begin
         (define-event undone who)
         #,(stock-rule form #'name (reporting-without #:remove options)
             #:category #'invalid-event-occurrence-over-time
             #:patterns
             #`((event event)
                #,(subject #'(term ...) options #'(eqv? who doer))
                (earlier (count (other event (eqv? #,(field-under #'other #'doer) doer)
                                       (follows event other))
                                #:within ticks))
                ;; A repair's event belongs to the tick after.
                (taken-back (count (other undone (eqv? other.who doer))
                                   #:within (max 1 (- ticks 1))))
                (test (>= (- earlier taken-back) most)))
             #:parameters #'(who thing)
             #:arguments (list #'who (option options #:remove #'#f))
             #:fix (lambda () #'(begin (despawn! thing) (emit! (undone #:who who)))))))))
