;;; Going through the timeline's worlds, and running its ticks again.
;;;
;;; A world on the timeline has all that came from outside before its next tick, and the
;;; journal's items of the few seconds before it.  So any tick can be run again, on a fork,
;;; from the last world before it, if the next one is near enough to say what came between.

(define-module (reprise internal debug past)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recent-items)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world object-edits)
  #:export (kept-before
            kept-after
            call-at
            call-rerunning
            find-tick))

;;; The ticks that are kept.  The present counts as one.

(define (nearest tick)
  (let ((now (%world-tick #f))
        (kept (%timeline-nearest-tick tick)))
    (if (and kept (< (abs (- kept tick)) (abs (- now tick)))) kept now)))

(define (kept-toward tick way)
  "Return the nearest kept tick past TICK in the direction WAY, which is 1 or -1; or #f."
  (define (past? other) (positive? (* way (- other tick))))
  (let loop ((reach 1))
    (let* ((aim (max 0 (+ tick (* way reach))))
           (found (nearest aim)))
      (cond ((past? found) found)
            ((or (zero? aim) (> reach (ash 1 40))) #f)
            (else (loop (* 2 reach)))))))

(define (kept-before tick) (kept-toward tick -1))
(define (kept-after tick) (kept-toward tick 1))

(define (call-at tick thunk)
  "Call THUNK on a copy of the world of TICK, which is kept."
  (if (= tick (%world-tick #f))
      (call-on-copy #f thunk)
      (let ((world (%timeline-nearest tick)))
        (unwind-protect (call-on-copy world thunk)
          (%release-world! world)))))

;;; Running again.

(define (call-rerunning from to proceed)
  "Call PROCEED on a fork in the world of the kept tick FROM, with a thunk that runs the next
tick as it was played, up to the kept tick TO.  What the game prints is lost.  Return #f if the
input between those is no longer known, or if a tick now fails."
  (and (<= (- to from) (recent-ticks))
       (let ((items (list->vector (call-at to (lambda () (recent-items from to)))))
             (silence (%make-void-port "w")))
         (call-at from
                  (lambda ()
                    (call-keeping-fork-replay
                     (lambda ()
                       (let ((start (snapshot)))
                         (replay! (make-recording start items))
                         (release-snapshot! start))
                       (parameterize ((current-output-port silence)
                                      (current-error-port silence))
                         (call-catching (lambda () (call-untimed (lambda () (proceed tick!))))
                                        (const #f))))))))))

;;; Searching.

(define (find-tick thunk)
  "Return the first tick that the timeline keeps in which THUNK is true, or #f.  The present
does not move."
  (define (holds?)
    (call-limited (time-limit) (lambda () (with-phase 'rule (thunk))) raise-fault))
  (unless (procedure? thunk)
    (fail "expected a procedure of no arguments, but got ~s" thunk))
  (seal-edits!)
  (call-untimed (lambda ()
                  (let loop ((tick (nearest 0)))
                    (and tick (if (call-at tick holds?) tick (loop (kept-after tick))))))))
