;;; Learning from the play that the timeline keeps.

(define-module (reprise internal learn timeline)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal learn learning)
  #:use-module (reprise internal learn observer)
  #:use-module (reprise internal learn rule-file)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (learn-from-timeline!))

(define (kept? tick)
  (eqv? (%timeline-nearest-tick tick) tick))

(define (learn-from-timeline! file module)
  "Do as `learn!' with the ticks before the present.  Only one that the timeline keeps with
the tick before it counts."
  (define (evidence)
    (receive (start _) (timeline-extent)
      (let ((ticks (filter kept? (iota (- (current-tick) start) start))))
        (gather-evidence (count (lambda (tick next) (= (+ tick 1) next)) ticks (cdr* ticks))
                         (lambda (start! observe!)
                           (for-each (lambda (tick)
                                       (any-kept-tick (lambda () (observe!) #t) tick tick))
                                     ticks)
                           (observe!))))))
  (define (cdr* items) (if (null? items) '() (cdr items)))
  (read-rule-file file)
  (call-untimed (lambda () (learn! file (evidence) (list (world-hash)) module))))
