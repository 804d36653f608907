;;; Artificial stupidity: something that should find its way does not.
;;;
;;; The rule needs a memory of where each entity was, so it comes with a component for that,
;;; and a system that keeps it up.

(define-module (reprise rules stupidity)
  #:use-module (reprise)
  #:use-module (reprise internal gameplay game-time)
  #:use-module (reprise internal stock checks)
  #:use-module (reprise internal stock common)
  #:export (define-stuck-rule))

(define-stock-syntax (define-stuck-rule form options)
  "(define-stuck-rule name (term ...) component ticks [#:distance 1] option ...)"
  (rule-options #:distance)
  ((name (term ...) component ticks)
   (with-syntax ((anchor (name-after #'name "-anchor"))
                 (watch (name-after #'name "-watch"))
                 (ticks (written-ticks form #'ticks)))
     #`(begin
         (check-component component)
         (check-numbers component 'x 'y)
         (define-component anchor
           "Where it has stayed up to the tick SEEN, for SEEN less SINCE of game time."
           (x f64) (y f64) (since i32) (seen i32))
         (define-system watch (term ... (here component) (optional (stay anchor)))
           #:set #,(option options #:set #'update)
           (when #,(option options #:when #'#t)
             (if (and stay
                      (= stay.seen (previous-turn))
                      (< (- stay.seen stay.since) ticks)
                      (< (magnitude (make-rectangular (- here.x stay.x) (- here.y stay.y)))
                         #,(written-number form (option options #:distance #'1))))
                 (let ((stayed (+ (- stay.seen stay.since) (whole-ticks-passed))))
                   (set! stay.seen (current-tick))
                   (set! stay.since (- stay.seen stayed)))
                 (attach! here (anchor #:x here.x #:y here.y
                                       #:since (+ (current-tick) (if (mid-tick?) 1 0))
                                       #:seen (current-tick))))))
         #,(stock-rule form #'name options
             #:category #'artificial-stupidity
             #:patterns (list (subject #'(term ... (stay anchor)) options
                                       #'(= stay.seen (current-tick))
                                       #'(>= (- stay.seen stay.since) ticks)))
             #:fix (lambda () #'(despawn! who)))))))
