;;; The journal.  Everything that reaches the world from outside passes through
;;; here, to be recorded; and a replay sends it all through again.
;;;
;;; How far a recording or a replay has come is a note in the world, so both follow it
;;; through seeks, forks and failed ticks.

(define-module (reprise internal replay journal)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal replay recent-items)
  #:use-module (reprise internal replay recorded-levels)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (no-cursors
            current-cursors
            replay-point
            reset-journal!
            entries-as-played
            start-over!
            journal!
            submit!
            recording?
            start-recording!
            recording-so-far
            stop-recording!
            replaying?
            replay-divergence
            replay!
            replay-again!
            last-recording
            recorder-state
            recorded-edit-slots
            replay-end-hook
            queue-input!
            waiting-input
            queue-report!
            take-reports!
            before-tick!
            after-tick!))

;; Two notes hold a cursor: a pair of a serial number and a count of items.  A
;; jump that will recur in a replay takes them along, and any other leaves them.
(define no-cursors '((recording . #f) (replay . #f) (divergence . #f)))

(define (current-cursors)
  (map (match-lambda ((name . _) (cons name (note name)))) no-cursors))

(define serials 0)

(define (new-serial!)
  (set! serials (+ serials 1))
  serials)

(define (cursor name serial)
  (match (note name)
    ((owner . count) (and (eqv? owner serial) count))
    (#f #f)))

;; The snapshot of the recording that was last started or replayed, or #f.
(define point #f)

(define (replay-point)
  "Return the snapshot that persisted edits are to reach, or #f.  None reaches that of a
recording under way, which has them at their ticks."
  (and (not tape) point))

(define-record-type <replay>
  (make-replay serial recording loop?)
  replay?
  (serial replay-serial)
  (recording replay-recording)
  (loop? replay-loop?))

;;; Recording.

(define-record-type <tape>
  (make-tape serial start items count)
  tape?
  (serial tape-serial)
  (start tape-start)
  (items tape-items set-tape-items!)    ;the latest first
  (count tape-count set-tape-count!))

(define tape #f)
(define latest #f)                      ;the recording last stopped or replayed

(define (recording?) (and tape #t))

(define (last-recording)
  "Return the recording that was last stopped or replayed, or #f."
  latest)

(define (start-recording!)
  "Record all input and edits from now on, and make this the replay point."
  (check-not-forked "`start-recording!'")
  (when replay                          ;a loop would keep leaving the recording
    (set! replay (make-replay (replay-serial replay) (replay-recording replay) #f)))
  (set! point (snapshot))
  (set! tape (make-tape (new-serial!) point '() 0))
  (set-note! 'recording (cons (tape-serial tape) 0))
  (for-each record! (level-seen-items)))

(define (wind-tape!)
  "Wind the tape to the present, which may have gone back in time."
  (match (cursor 'recording (tape-serial tape))
    ((? (lambda (count) (and count (<= count (tape-count tape)))) count)
     (set-tape-items! tape (drop (tape-items tape) (- (tape-count tape) count)))
     (set-tape-count! tape count)
     #t)
    (_ #f)))

(define (record! item)
  (when (and tape (wind-tape!))
    (set-tape-items! tape (cons item (tape-items tape)))
    (set-tape-count! tape (+ (tape-count tape) 1))
    (set-note! 'recording (cons (tape-serial tape) (tape-count tape)))))

;; A recording can follow a jump only to a moment of its own.
(add-hook! jump-hook
           (lambda ()
             (when (and tape (not (cursor 'recording (tape-serial tape))))
               (warn-user "the game has left the recording, which starts again here")
               (start-recording!))))

(define (recording-so-far)
  "Return the recording under way, up to the present."
  (wind-tape!)
  (make-recording (tape-start tape)
                  (list->vector (prune-level-items
                                 (append-reverse (tape-items tape) (level-seen-items))))))

(define (stop-recording!)
  "Stop recording, and return the recording."
  (check-not-forked "`stop-recording!'")
  (unless tape
    (fail "nothing is being recorded; call `start-recording!' first"))
  (set! latest (recording-so-far))
  (set! tape #f)
  latest)

(define (journal! item)
  "Note that ITEM has just come from outside."
  (unless (forked?)
    (drop-future! #:edit? (not (memq (car item) '(input emit repair answer note restart))))
    (add-recent! (%world-tick #f) item)
    (record! item)))

(define (submit! operation)
  "Perform OPERATION, and between ticks put it in the journal.  It cannot be undone."
  (perform! operation)
  (when (editing?)
    (journal! operation)))

;;; Replaying.

;; Either may be #f.  A fork may go on with the game's replay, or start its own.
(define replay #f)
(define fork-replay #f)

(define (current-replay)
  (find (lambda (replay) (and replay (cursor 'replay (replay-serial replay))))
        (list replay fork-replay)))

(define (replaying?)
  "Return true if recorded events are still to come."
  (match (current-replay)
    (($ <replay> serial recording loop?)
     (or (and loop? (not (forked?)))
         (< (cursor 'replay serial) (recording-length recording))))
    (#f #f)))

(define (recorder-state)
  "Return `recording', `replaying', `looping' or #f."
  (cond ((recording?) 'recording)
        ((replaying?) (if (replay-loop? (current-replay)) 'looping 'replaying))
        (else #f)))

(define (recorded-edit-slots)
  "Return how many slots of the range for edits the replay under way will take."
  (if (replaying?)
      (recording-edit-slots (replay-recording (current-replay)))
      0))

(define replay-end-hook (make-hook))

(define* (entries-as-played level #:optional (in-replay? (replaying?)))
  "Return the entries that LEVEL is to be entered with, and record that."
  (let ((entries (if in-replay?
                     (level-as-recorded
                      level (recording-level-items (replay-recording (current-replay)))
                      (cdr (note 'replay)))
                     (level-written level))))
    (unless (forked?)
      (for-each record! (level-entry-items level entries)))
    entries))

(define (start-over! choice seed in-replay?)
  "Go to the initial state of CHOICE, with SEED.  Unless IN-REPLAY?, that ends any replay."
  (let* ((world (initial-world choice seed
                               (lambda (level) (entries-as-played level in-replay?))))
         (cursors (if in-replay? (current-cursors) `((recording . ,(note 'recording))))))
    (enter-world! world `((start . ,choice) (replayed? . ,in-replay?) ,@cursors))))

(define (recur! item)
  (define (skip reason)
    (unless (forked?)
      (warn-user "skipped a recorded edit before tick ~a: ~a"
                 (+ (%world-tick #f) 1) reason)))
  (catch 'reprise-error
    (lambda ()
      (match item
        (('restart choice) (start-over! choice (settings-seed (current-settings)) #t))
        (('restart choice seed) (start-over! choice seed #t))
        (('load-level file) (enter-level! file entries-as-played))
        (operation (perform-if-possible! operation skip))))
    (lambda (_ message) (skip message)))
  (journal! item))

(define (play-items! last-only?)
  "Send through the replay's items up to its next tick; if LAST-ONLY?, only if it has
no next tick."
  (match (current-replay)
    (#f #t)
    (($ <replay> serial (= recording-items items))
     (let* ((start (cursor 'replay serial))
            (end (let find ((index start))
                   (if (or (= index (vector-length items))
                           (eq? (vector-ref items index) 'tick))
                       index
                       (find (+ index 1))))))
       (unless (and last-only? (< end (vector-length items)))
         (do ((index start (+ index 1))) ((= index end))
           (set-note! 'replay (cons serial (+ index 1)))
           (match (vector-ref items index)
             ((or ('hash _) (? level-item?)) #t)
             (item (recur! item)))))))))

(define* (replay! recording #:key loop?)
  "Go to RECORDING's replay point.  As time then goes on, its input and edits recur
under today's code, again and again if LOOP?."
  (let* ((start (recording-start recording))
         (items (recording-items recording))
         (new (make-replay (new-serial!) recording
                           (and loop? (memq 'tick (vector->list items)) #t))))
    (check-between-ticks "`replay!'")
    (if (forked?)
        (set! fork-replay new)
        (begin (set! replay new)
               (set! latest recording)))
    (enter-snapshot! start no-cursors)
    (unless (or tape (forked?))
      (set! point start))
    (set-note! 'replay (cons (replay-serial new) 0))
    (set-note! 'replayed? #t)
    (play-items! #t)))

(define (replay-again!)
  "Replay the last recording, in a loop if it was in one."
  (replay! latest
           #:loop? (and replay (eq? (replay-recording replay) latest)
                        (replay-loop? replay))))

(define (reset-journal!)
  (set! tape #f)
  (set! replay #f)
  (set! latest #f)
  (set! point #f))

;;; Telling where a replay stops being the same.

(define (short-hash)
  (logand (%world-hash #f) #xffffffff))

(define (replay-divergence)
  "Return the first tick of the replay that did not come out as it was recorded, or #f."
  (and (current-replay) (note 'divergence)))

(define last-told '(#f . #f))           ;a recording, and the tick: a loop tells only once

(define (diverge! recording)
  (let ((tick (%world-tick #f))
        (then (assq-ref (or (note 'settings) '()) 'tick-rate))
        (now (settings-tick-rate (current-settings))))
    (set-note! 'divergence tick)
    (unless (or (forked?) (and (eq? (car last-told) recording) (eqv? (cdr last-told) tick)))
      (set! last-told (cons recording tick))
      (call-on-terminal
       (lambda ()
         (warn-user "the replay differs from what was recorded, first in tick ~a~a" tick
                    (if (and (real? then) (not (= then now)))
                        (simple-format #f "; the tick rate was ~a, and is ~a" then now)
                        "")))))))

(define (pass-recorded-tick! replay)
  "Move REPLAY past the tick that has just run, and past its hash."
  (match replay
    (($ <replay> serial recording)
     (let ((next (min (+ (cursor 'replay serial) 1) (recording-length recording))))
       (match (and (< next (recording-length recording))
                   (vector-ref (recording-items recording) next))
         (('hash hash)
          (unless (or (note 'divergence) (eqv? hash (short-hash)))
            (diverge! recording))
          (set-note! 'replay (cons serial (+ next 1))))
         (_ (set-note! 'replay (cons serial next))))))))

;;; Ticks.

;; Live input that has yet to reach the world, the latest first.
(define waiting '())

(define (waiting-input)
  (reverse waiting))

(define (queue-input! name value)
  "Hold the input NAME with VALUE for the next tick that no replay supplies.  Of the mouse
and of an axis, only the latest value is kept."
  (set! waiting
        (cons (list 'input name value)
              (match name
                ((or 'mouse ('axis . _))
                 (remove (lambda (input) (equal? (second input) name)) waiting))
                (_ waiting)))))

;; What the engine has noticed since the last tick, the latest first.  Unlike input it is
;; about one moment, so a jump drops it, and a replay has its own.
(define reports '())
(add-hook! jump-hook (lambda () (set! reports '())))

(define (queue-report! operation)
  (unless (replaying?)
    (set! reports (cons operation reports))))

(define (take-reports!)
  "Return the operations that have been reported since the last tick, and forget them."
  (let ((taken (reverse reports)))
    (set! reports '())
    taken))

(define (before-tick!)
  (match (current-replay)
    (($ <replay> serial recording #t)
     (when (and (not (forked?))
                (= (cursor 'replay serial) (recording-length recording)))
       (replay! recording #:loop? #t)))
    (_ #t))
  (play-items! #f)
  (unless (or (forked?) (and (null? waiting) (null? reports)) (replaying?))
    (let ((input (append (waiting-input) (take-reports!))))
      (set! waiting '())
      (for-each submit! input))))

(define (after-tick! jump answers)
  "Note that a tick has run, and was given ANSWERS; and call JUMP, which it asked for,
unless that is #f."
  (define was-replaying? (replaying?))
  (when was-replaying?
    (pass-recorded-tick! (current-replay)))
  (unless (forked?)
    (trim-recent!)
    (for-each (lambda (answer) (add-recent! (- (%world-tick #f) 1) answer)) answers)
    (for-each record! answers)
    (record! 'tick)
    (when tape
      (record! (list 'hash (short-hash)))))
  (when jump
    (jump))
  (when was-replaying?
    (play-items! #t)
    (unless (or (forked?) (replaying?))
      (run-hook replay-end-hook))))
