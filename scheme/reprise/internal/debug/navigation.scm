;;; Moving in time as the tools do.  Unlike the procedures that a game calls, these follow
;;; the input that was played, and keep the branch that they leave.

(define-module (reprise internal debug navigation)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal debug stops)
  #:use-module (reprise internal replay following)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline branches)
  #:use-module (reprise internal timeline snapshots)
  #:export (scrub!
            go-to-tick!
            step-on!
            go-on!
            loop-range!
            return-to-branch!))

(define (scrub! tick)
  (pause!)
  (dismiss-fault!)
  (seek! tick)
  (guard-future!))

(define (go-to-tick! tick)
  (seek-exactly! tick)
  (pause!)
  (guard-future!))

(define* (step-on! #:optional (count 1))
  (check-ticks count)
  (check-not-forked "stepping")
  (pause!)
  (follow-timeline!)
  (call-catching (lambda () (step! count))
                 (lambda (fault)
                   (unless (or (fault-quit? fault) (fault-runaway? fault))
                     (and=> (call-untimed stop-at-error!)
                            (lambda (stop) (run-hook stop-hook stop))))
                   (raise-fault fault))))

(define (go-on!)
  (check-not-forked "resuming")
  (follow-timeline!)
  (resume!))

(define (loop-range! from to)
  (let ((recording (timeline-recording from to)))
    (scrub! from)
    (replay! recording #:loop? #t)
    (resume!)))

(define (return-to-branch! branch)
  (check-not-forked "returning to a branch")
  (pause!)
  (enter-branch! branch `((start . ,(note 'start)) (rewound? . #t) ,@no-cursors)))
