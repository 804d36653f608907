;;; What is saved as a command ends: the recording of --record, unsaved edits, and after a
;;; crash a recording to go on from.

(define-module (reprise internal commands saving)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug clips)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal edit unpersisted)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal replay recorder)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal rules log)
  #:export (record-to!
            keep-workbench-edits!
            save-work!))

;; The file of --record, or #f.  It belongs to the process, and cannot be a parameter: after
;; a crash it is read on another thread.
(define record-file #f)

(define (record-to! file)
  "Have the last recording be saved in FILE, in the end."
  (check-recording-file file)
  (set! record-file file))

(define (attempt thunk)
  "Return true if THUNK returns; or else tell of its fault."
  (call-catching (lambda () (thunk) #t)
                 (lambda (fault) (warn-user "~a" (fault-message fault)) #f)))

(define (recover-recording! recording)
  "Write RECORDING to a new file of the user's, and return its name."
  (save-new-recording recording
                      (in-vicinity (make-folder! (user-folder 'state) #o700)
                                   (string-append (game-name (or (loaded-game) "script"))
                                                  ".recovered"))))

(define (save-last-recording!)
  (define (save-elsewhere! recording)
    (warn-user "the recording is in ~a" (recover-recording! recording)))
  (let ((recording (if (recording?) (recording-so-far) (last-recording))))
    (or (not recording)
        (attempt (lambda () (save-recording recording record-file #:stand-ins? #t)))
        (begin (attempt (lambda () (save-elsewhere! recording))) #f))))

(define (tell-how-to-resume crash recorded?)
  (let ((file (if recorded?
                  record-file
                  (recover-recording! (if (recording?) (recording-so-far) (latest-clip))))))
    (warn-user "the game ~a, after tick ~a.  To go on from there, mend it and run:\n  \
reprise run ~a --replay ~a"
               crash (%world-tick #f) (or (loaded-game) "GAME") file)))

(define (keep-workbench-edits!)
  "If the workbench is open, count what was edited with Persist off as unsaved."
  (when (frame-presenter)
    (attempt leave-edits-in-level!)))

(define (save-work! crash)
  "Save all that would be lost, and return true if that went well.  CRASH is #f, or a phrase
for the crash or hang of the game's thread."
  (let* ((recorded? (or (not record-file) (save-last-recording!)))
         (kept? (begin (keep-workbench-edits!) (attempt keep-unsaved-edits!))))
    (when crash
      (attempt (lambda ()
                 (tell-how-to-resume crash (and record-file recorded? (recording?))))))
    (attempt close-log!)
    (and recorded? kept?)))
