;;; Replaying.  Between ticks, the recording's items are performed again, and go through the
;;; journal as they did the first time.  After each tick, the world's hash is compared with
;;; the one that was recorded.

(define-module (reprise internal replay player)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay recorded-levels)
  #:use-module (reprise internal replay recorder)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world recorded-objects)
  #:use-module (srfi srfi-1)
  #:export (replay!
            replay-again!
            replay-divergence
            replay-end-hook
            entries-as-played
            start-over!
            feed-replay!
            pass-recorded-tick!
            finish-replay!))

;;; Entering levels, in a replay or not.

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
         (cursors (if in-replay?
                      (acons 'system-math? (note 'system-math?) (current-cursors))
                      `((recording . ,(note 'recording))))))
    (note-leaving!)
    (enter-world! world `((start . ,choice) (replayed? . ,in-replay?) ,@cursors))))

;;; Playing the items.

(define (play-item! item)
  (define (skip reason)
    (unless (forked?)
      (warn-user "skipped a recorded edit before tick ~a: ~a"
                 (+ (%world-tick #f) 1) reason)))
  (catch 'reprise-error
    (lambda ()
      (match item
        (('restart choice) (start-over! choice (game-seed (current-options)) #t))
        (('restart choice seed) (start-over! choice seed #t))
        (('load-level file) (enter-level! file entries-as-played))
        (operation (perform-if-possible! (as-replayed operation) skip))))
    (lambda (_ message) (skip message)))
  (journal-replayed! item))

(define (play-items! last-only?)
  "Play the replay's items up to its next tick; if LAST-ONLY?, only if it has no next tick."
  (define (play! replay)
    (let* ((serial (replay-serial replay))
           (recording (replay-recording replay))
           (start (cursor 'replay serial))
           (end (let find ((index start))
                  (if (or (= index (recording-length recording))
                          (eq? (recording-item recording index) 'tick))
                      index
                      (find (+ index 1))))))
      (unless (and last-only? (< end (recording-length recording)))
        (do ((index start (+ index 1))) ((= index end))
          (set-note! 'replay (cons serial (+ index 1)))
          (match (recording-item recording index)
            ((or ('hash . _) (? level-item?)) #t)
            (item (play-item! item)))))))
  (and=> (current-replay) play!))

(define* (replay! recording #:key loop?)
  "Go to RECORDING's replay point.  As time then goes on, its input and edits recur
under today's code, again and again if LOOP?."
  (let* ((start (recording-start recording))
         (new (make-replay (new-serial!) recording
                           (and loop? (positive? (recording-ticks recording))))))
    (check-between-ticks "`replay!'")
    (if (forked?)
        (set-session-fork-replay! session new)
        (begin (set-session-replay! session new)
               (set-session-latest! session recording)))
    (enter-snapshot! start no-cursors)
    (unless (or (recording?) (forked?))
      (set-session-point! session start))
    (set-note! 'replay (cons (replay-serial new) 0))
    (set-note! 'replayed? #t)
    (play-items! #t)))

(define (replay-again!)
  "Replay the last recording, in a loop if it was in one."
  (let ((replay (session-replay session)))
    (replay! (last-recording)
             #:loop? (and replay (eq? (replay-recording replay) (last-recording))
                          (replay-loop? replay)))))

(define (feed-replay!)
  "Before a tick, play the items that lead up to it.  A loop at its end starts again."
  (let ((replay (current-replay)))
    (when replay
      (when (and (replay-loop? replay) (not (forked?))
                 (= (cursor 'replay (replay-serial replay))
                    (recording-length (replay-recording replay))))
        (replay! (replay-recording replay) #:loop? #t))
      (play-items! #f))))

;; Run when the game's own replay has come to its end.  input/devices.scm is the one
;; listener.
(define replay-end-hook (make-hook))

(define (finish-replay!)
  "After a replayed tick, play what is left of the recording if that was its last."
  (play-items! #t)
  (unless (or (forked?) (replaying?))
    (run-hook replay-end-hook)))

;;; Telling where a replay stops being the same.

(define (replay-divergence)
  "Return the first tick of the replay that did not come out as it was recorded, or #f."
  (and (current-replay) (note 'divergence)))

(define (diverge! recording)
  (let ((tick (%world-tick #f))
        (then (assq-ref (or (note 'settings) '()) 'tick-rate))
        (now (game-tick-rate (current-options))))
    (set-note! 'divergence tick)
    (unless (or (forked?)
                (list= eqv? (or (session-divergence session) '()) (list recording tick)))
      (set-session-divergence! session (list recording tick))
      (call-on-terminal
       (lambda ()
         (warn-user "the replay differs from what was recorded, first in tick ~a~a" tick
                    (if (and (real? then) (not (= then now)))
                        (simple-format #f "; the tick rate was ~a, and is ~a" then now)
                        "")))))))

(define (pass-recorded-tick!)
  "Move the replay past the tick that has just run, and past its hash."
  (let* ((serial (replay-serial (current-replay)))
         (recording (replay-recording (current-replay)))
         (next (min (+ (cursor 'replay serial) 1) (recording-length recording))))
    (match (and (< next (recording-length recording))
                (recording-item recording next))
      ((and item ('hash _ . _))
       (unless (or (note 'divergence) (hash-holds? item))
         (diverge! recording))
       (set-note! 'replay (cons serial (+ next 1))))
      (_ (set-note! 'replay (cons serial next))))))
