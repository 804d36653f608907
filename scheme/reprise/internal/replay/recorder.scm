;;; Making a recording.  When time goes back, the items that came later are dropped.

(define-module (reprise internal replay recorder)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal replay recorded-levels)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world object-edits)
  #:use-module (reprise internal world recorded-objects)
  #:use-module (srfi srfi-1)
  #:export (start-recording!
            record!
            recording-so-far
            stop-recording!))

(define-record-type <recorder>
  (make-recorder serial start thunks items count)
  recorder?
  (serial recorder-serial)
  (start recorder-start)                ;a snapshot
  (thunks recorder-thunks)
  (items recorder-items set-recorder-items!) ;the latest first
  (count recorder-count set-recorder-count!))

(define (note-cursor! recorder)
  (set-note! 'recording (cons (recorder-serial recorder) (recorder-count recorder))))

(define (start-recording!)
  "Record all input and edits from now on, and make this the replay point."
  (check-not-forked "`start-recording!'")
  (and=> (session-replay session)       ;a loop would keep leaving the recording
         (lambda (replay)
           (set-session-replay! session (make-replay (replay-serial replay)
                                                     (replay-recording replay) #f))))
  (let ((recorder (make-recorder (new-serial!) (snapshot) (unforced-promises) '() 0)))
    (set-session-point! session (recorder-start recorder))
    (set-session-recorder! session recorder)
    (set-session-hash-wait! session 0)
    (note-cursor! recorder))
  (for-each record! (level-seen-items)))

(define (truncate! recorder)
  "Drop what RECORDER has after the present, and return #f if that is not one of its
moments."
  (match (cursor 'recording (recorder-serial recorder))
    ((? (lambda (count) (and count (<= count (recorder-count recorder)))) count)
     (set-recorder-items! recorder (drop (recorder-items recorder)
                                         (- (recorder-count recorder) count)))
     (set-recorder-count! recorder count)
     #t)
    (_ #f)))

(define (record! item)
  "Add ITEM to the recording under way, if there is one."
  (let ((recorder (session-recorder session)))
    (when (and recorder (truncate! recorder))
      (set-recorder-items! recorder (cons item (recorder-items recorder)))
      (set-recorder-count! recorder (+ (recorder-count recorder) 1))
      (note-cursor! recorder))))

;; A recording can follow a jump only to a moment of its own.
(define-step (after-jump restart-recording)
  (when (and (recording?)
             (not (cursor 'recording (recorder-serial (session-recorder session)))))
    (warn-user "the game has left the recording, which starts again here")
    (start-recording!)))

(define (recording-so-far)
  "Return the recording under way, up to the present."
  (seal-edits!)
  (let ((recorder (session-recorder session)))
    (truncate! recorder)
    (make-recording (recorder-start recorder)
                    (list->vector (prune-level-items
                                   (append-reverse (recorder-items recorder)
                                                   (level-seen-items))))
                    (recorder-thunks recorder))))

(define (stop-recording!)
  "Stop recording, and return the recording."
  (check-not-forked "`stop-recording!'")
  (unless (recording?)
    (fail "nothing is being recorded; call `start-recording!' first"))
  (set-session-latest! session (recording-so-far))
  (set-session-recorder! session #f)
  (last-recording))
