;;; Following: going on from the past with the input that was played there, until the end of
;;; the timeline, or until the player or an edit takes over.  It is a replay that needs no
;;; jump.

(define-module (reprise internal replay following)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal objects hash)
  #:use-module (reprise internal replay input-queue)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline branches)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal timeline state)
  #:use-module (srfi srfi-1)
  #:export (follow-timeline!
            following-until
            check-retraced-tick!
            yield-to-player!))

(define last-tick #f)

(define (following-until)
  "Return the tick at which the input that is being followed ends, or #f if there is none."
  (and (following?) last-tick))

(define (follow-timeline!)
  "If the present is in the past, have the next ticks get the input that they had.  The
timeline stays as it is for as long as they come out the same."
  (let* ((now (%world-tick #f))
         (end (timeline-end))
         (items (and (> end now) (not (following?))
                     (not (call-at-timeline-end replaying?)) ;which has its own input
                     (timeline-items now end))))
    (guard-future!)
    (when items
      (let ((replay (make-replay (new-serial!) (make-recording #f (list->vector items))
                                 #f)))
        (set! last-tick end)
        (set-session-edited! session #f)
        (set-session-following! session replay)
        (set-note! 'replay (cons (replay-serial replay) 0))
        (set-timeline-retracing! timeline (not (recording?)))))))

(define most-parts 20000)               ;of objects, that are worth comparing in each tick

(define (fingerprint)
  (%ledger-trim! %answers 0)
  (list (%world-hash #f)
        (catch 'too-many-objects (lambda () (values (objects-hash most-parts)))
               (const #f))))

(define (check-retraced-tick!)
  "After a tick, leave the timeline's future if it has another world for that tick."
  (let ((now (%world-tick #f)))
    (when (and (timeline-retracing? timeline) (not (forked?))
               (eqv? (%timeline-nearest-tick now) now))
      (let ((kept (%timeline-nearest now)))
        (unless (equal? (unwind-protect (call-on-copy kept fingerprint)
                          (%release-world! kept))
                        (call-on-copy #f (lambda () (feed-replay!) (fingerprint))))
          (drop-future! #:edit? #f))))))

(define (stop-following!)
  (set-timeline-retracing! timeline #f)
  (set-session-following! session #f))

(define-step (after-jump stop-following)
  (stop-following!))

(define (pressing?)
  "Return true if the player is holding a key or a button that the game has yet to see."
  (pair? (fold (match-lambda*
                 (((_ name #t) held) (cons name held))
                 (((_ name _) held) (delete name held)))
               '() (waiting-input))))

(define (yield-to-player!)
  "Before a tick, stop following if that is over, or the player has taken over."
  (when (session-following session)
    (cond ((not (following?)) (stop-following!))
          ((or (session-edited? session) (pressing?))
           (stop-following!)
           (run-hook replay-end-hook)))))
