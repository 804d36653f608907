;;; Making a recording.  Its items go on a tape, which is wound back when time is.

(define-module (reprise internal replay recorder)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal replay recorded-levels)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (start-recording!
            record!
            recording-so-far
            stop-recording!))

(define-record-type <tape>
  (make-tape serial start items count)
  tape?
  (serial tape-serial)
  (start tape-start)                    ;a snapshot
  (items tape-items set-tape-items!)    ;the latest first
  (count tape-count set-tape-count!))

(define (note-cursor! tape)
  (set-note! 'recording (cons (tape-serial tape) (tape-count tape))))

(define (start-recording!)
  "Record all input and edits from now on, and make this the replay point."
  (check-not-forked "`start-recording!'")
  (and=> (session-replay session)       ;a loop would keep leaving the recording
         (lambda (replay)
           (set-session-replay! session (make-replay (replay-serial replay)
                                                     (replay-recording replay) #f))))
  (let ((tape (make-tape (new-serial!) (snapshot) '() 0)))
    (set-session-point! session (tape-start tape))
    (set-session-tape! session tape)
    (note-cursor! tape))
  (for-each record! (level-seen-items)))

(define (wind! tape)
  "Wind TAPE back to the present, and return #f if that is not on it."
  (match (cursor 'recording (tape-serial tape))
    ((? (lambda (count) (and count (<= count (tape-count tape)))) count)
     (set-tape-items! tape (drop (tape-items tape) (- (tape-count tape) count)))
     (set-tape-count! tape count)
     #t)
    (_ #f)))

(define (record! item)
  "Add ITEM to the recording under way, if there is one."
  (let ((tape (session-tape session)))
    (when (and tape (wind! tape))
      (set-tape-items! tape (cons item (tape-items tape)))
      (set-tape-count! tape (+ (tape-count tape) 1))
      (note-cursor! tape))))

;; A recording can follow a jump only to a moment of its own.
(define-step (after-jump restart-recording)
  (when (and (recording?) (not (cursor 'recording (tape-serial (session-tape session)))))
    (warn-user "the game has left the recording, which starts again here")
    (start-recording!)))

(define (recording-so-far)
  "Return the recording under way, up to the present."
  (let ((tape (session-tape session)))
    (wind! tape)
    (make-recording (tape-start tape)
                    (list->vector (prune-level-items
                                   (append-reverse (tape-items tape) (level-seen-items)))))))

(define (stop-recording!)
  "Stop recording, and return the recording."
  (check-not-forked "`stop-recording!'")
  (unless (recording?)
    (fail "nothing is being recorded; call `start-recording!' first"))
  (set-session-latest! session (recording-so-far))
  (set-session-tape! session #f)
  (last-recording))
