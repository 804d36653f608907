;;; What is being recorded or replayed, and how far each has come.
;;;
;;; That position, a cursor, is a note in the world.  So a recording or a replay follows the
;;; world through seeks, forks and failed ticks, with no work of its own.

(define-module (reprise internal replay session)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal replay recording)
  #:use-module (srfi srfi-1)
  #:export (session
            session-recorder
            set-session-recorder!
            session-replay
            set-session-replay!
            set-session-fork-replay!
            session-following
            set-session-following!
            session-edited?
            set-session-edited!
            set-session-latest!
            set-session-point!
            session-divergence
            set-session-divergence!
            session-hash-wait
            set-session-hash-wait!
            call-keeping-fork-replay
            reset-session!
            new-serial!
            no-cursors
            current-cursors
            cursor
            make-replay
            replay-serial
            replay-recording
            replay-loop?
            current-replay
            recording?
            replaying?
            following?
            recorder-state
            last-recording
            replay-point
            recorded-edit-slots))

(define-record-type <session>
  (make-session serials recorder replay fork-replay following edited? latest point
                divergence hash-wait)
  session?
  (serials session-serials set-session-serials!) ;given out so far
  ;; Each of the rest may be #f.
  (recorder session-recorder set-session-recorder!) ;of the recording under way
  (replay session-replay set-session-replay!)
  (fork-replay session-fork-replay set-session-fork-replay!) ;that a fork has started
  (following session-following set-session-following!) ;the timeline's own: following.scm
  (edited? session-edited? set-session-edited!) ;since that began
  (latest session-latest set-session-latest!) ;the recording last stopped or replayed
  (point session-point set-session-point!) ;the start of the one last started or replayed
  ;; The recording and the tick that the user was last told of: a loop tells only once.
  (divergence session-divergence set-session-divergence!)
  ;; How many more recorded ticks go without a hash of their objects.
  (hash-wait session-hash-wait set-session-hash-wait!))

(define session (make-session 0 #f #f #f #f #f #f #f #f 0))

(define (call-keeping-fork-replay thunk)
  "Call THUNK, which replays on a fork of its own, and then go back to any that was under
way."
  (let ((outer (session-fork-replay session)))
    (unwind-protect (thunk)
      (set-session-fork-replay! session outer))))

(define (reset-session!)
  (for-each (lambda (clear!) (clear! session #f))
            (list set-session-recorder! set-session-replay! set-session-latest!
                  set-session-point!)))

(define-record-type <replay>
  (make-replay serial recording loop?)
  replay?
  (serial replay-serial)
  (recording replay-recording)
  (loop? replay-loop?))

;;; Cursors.  One is a pair of the serial number of a recorder or a replay, and a count
;;; of its items.  A jump that a replay will make again keeps them, and any other drops
;;; them.

(define (new-serial!)
  (set-session-serials! session (+ (session-serials session) 1))
  (session-serials session))

(define no-cursors '((recording . #f) (replay . #f) (divergence . #f)))

(define (current-cursors)
  (map (match-lambda ((name . _) (cons name (note name)))) no-cursors))

(define (cursor name serial)
  "Return the count in the note NAME, or #f unless that is about SERIAL."
  (match (note name)
    ((owner . count) (and (eqv? owner serial) count))
    (#f #f)))

;;; Questions.

(define-inlinable (current-replay)
  "Return the replay that has led to this world, or #f."
  (and (or (session-replay session) (session-fork-replay session)
           (session-following session))
       (replay-of-cursor)))

(define (replay-of-cursor)
  (find (lambda (replay) (and replay (cursor 'replay (replay-serial replay))))
        (list (session-replay session) (session-fork-replay session)
              (session-following session))))

(define-inlinable (recording?)
  (and (session-recorder session) #t))

(define (replaying?)
  "Return true if recorded events are still to come."
  (match (current-replay)
    (($ <replay> serial recording loop?)
     (or (and loop? (not (forked?)))
         (< (cursor 'replay serial) (recording-length recording))))
    (#f #f)))

(define (following?)
  (and (replaying?) (eq? (current-replay) (session-following session))))

(define (recorder-state)
  "Return `recording', `replaying', `looping' or #f."
  (cond ((recording?) 'recording)
        ((replaying?) (if (replay-loop? (current-replay)) 'looping 'replaying))
        (else #f)))

(define (last-recording)
  "Return the recording that was last stopped or replayed, or #f."
  (session-latest session))

(define (replay-point)
  "Return the snapshot that persisted edits are to reach, or #f.  None reaches that of a
recording under way, which has them at their ticks."
  (and (not (recording?)) (session-point session)))

(define (recorded-edit-slots)
  "Return how many slots of the range for edits the replay under way will take."
  (if (replaying?)
      (recording-edit-slots (replay-recording (current-replay)))
      0))
