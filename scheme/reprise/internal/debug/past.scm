;;; Going through the timeline's worlds, and running its ticks again.
;;;
;;; A world on the timeline has all that came from outside before its next tick, and the
;;; timeline has the journal's items.  So any tick can be run again, on a fork, from the
;;; last world before it.

(define-module (reprise internal debug past)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world object-edits)
  #:export (kept-before
            kept-after
            kept-until
            call-at
            call-as-rerun
            call-rerunning
            seek-exactly!
            timeline-recording
            find-tick
            first-tick-of))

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
(define (kept-until tick) (and (>= tick 0) (kept-before (+ tick 1))))

(define (call-at tick thunk)
  "Call THUNK on a copy of the world of TICK, which is kept."
  (if (= tick (%world-tick #f))
      (call-on-copy #f thunk)
      (let ((world (%timeline-nearest tick)))
        (unwind-protect (call-on-copy world thunk)
          (%release-world! world)))))

;;; Running again.

(define (call-as-rerun thunk on-fault)
  "Call THUNK, whose ticks on this fork stand for the game's own.  What they print is lost."
  (let ((silence (%make-void-port "w")))
    (parameterize ((current-output-port silence)
                   (current-error-port silence)
                   (current-warning-port silence))
      (call-untimed (lambda ()
                      (call-catching (lambda () (call-standing-in thunk)) on-fault))))))

(define (call-rerunning from to proceed)
  "Call PROCEED on a fork in the world of the kept tick FROM, with a thunk that runs the
next tick as it was played, up to the tick TO.  Return #f if the input between those is no
longer known, or if a tick now fails."
  (define (rerun items)
    (let ((start (snapshot)))
      (replay! (make-recording start (list->vector items)))
      (release-snapshot! start))
    (call-as-rerun (lambda () (proceed tick!)) (const #f)))
  (and=> (timeline-items from to)
         (lambda (items)
           (call-at from
                    (lambda () (call-keeping-fork-replay (lambda () (rerun items))))))))

(define (world-of tick)
  "Return a handle on the world of TICK, which may have to be made again; or #f."
  (and=> (kept-until tick)
         (lambda (from)
           (call-rerunning from tick
                           (lambda (tick!)
                             (do ((done from (+ done 1))) ((= done tick)) (tick!))
                             (set-note! 'replay #f)
                             (%copy-world #f))))))

(define (check-tick tick)
  (call-with-values timeline-extent
    (lambda (first last)
      (unless (and (exact-integer? tick) (<= first tick last))
        (fail "expected a tick of the timeline, from ~a to ~a, but got ~s" first last
              tick)))))

(define (seek-exactly! tick)
  "Go to TICK, though the timeline may not keep it."
  (check-not-forked "going to a tick")
  (check-tick tick)
  (unless (= tick (%world-tick #f))
    (dismiss-fault!))
  (cond ((= tick (%world-tick #f)) #t)
        ((eqv? (%timeline-nearest-tick tick) tick) (enter-tick! tick))
        ((recording?) (fail "tick ~a is no longer kept; stop recording, to go there" tick))
        (else (enter-tick! tick (or (world-of tick)
                                    (fail "tick ~a is no longer kept, and cannot be played \
again" tick))))))

(define* (timeline-recording #:optional (from (nearest 0)) (to (timeline-end)))
  "Return a recording of the timeline from the tick FROM to TO, or of all of it."
  (check-not-forked "`timeline-recording'")
  (for-each check-tick (list from to))
  (when (> from to)
    (fail "a recording cannot go from tick ~a back to ~a" from to))
  (seal-edits!)
  (let ((items (timeline-items from to))
        (world (world-of from)))
    (unless (and items world)
      (and=> world %release-world!)
      (fail "the ticks from ~a to ~a can no longer be played again" from to))
    (make-recording (timeline-snapshot world) (list->vector items))))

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

(define (first-tick-of thunk)
  "Do as `find-tick', and then look at the ticks just before that one which are not kept.  A
tick in which THUNK fails does not count, unless it does in all."
  (define fault #f)
  (define any-answer? #f)
  (define (holds?)
    (call-catching (lambda () (let ((answer (thunk))) (set! any-answer? #t) answer))
                   (lambda (new) (set! fault new) #f)))
  (define (earliest from to)
    (lambda (tick!)
      (let loop ((tick (+ from 1)))
        (and (< tick to)
             (begin (tick!) (if (with-phase 'rule (holds?)) tick (loop (+ tick 1))))))))
  (let* ((found (find-tick holds?))
         (before (and found (kept-before found))))
    (unless any-answer?
      (raise-fault fault))
    (or (and before (call-rerunning before found (earliest before found))) found)))
