;;; The worker process of `reprise explore': it searches, and makes a clip of each failure.
;;;
;;; It sends                                  It receives
;;;   (progress TICKS CELLS)                    (known FAILURE)   another has found it
;;;   (found FAILURE)                           (first? BOOLEAN)  the answer to `found'
;;;   (clip FAILURE POSITION CLIP ...)          (stop)            after any clip under way
;;;   (done READS VISITED-POINTS)               (hurry)           and shrink no more
;;;   (drawn)                                   (draw VISITED-POINTS MARKS FILE)
;;;
;;; Each CLIP is (FILE TICKS).  With none, the failure did not come again in a replay.

(define-module (reprise internal explore job)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal base workers)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal explore clips)
  #:use-module (reprise internal explore controls)
  #:use-module (reprise internal explore detours)
  #:use-module (reprise internal explore failures)
  #:use-module (reprise internal explore map)
  #:use-module (reprise internal explore moves)
  #:use-module (reprise internal explore random)
  #:use-module (reprise internal explore search)
  #:use-module (reprise internal explore shrink)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal gameplay random)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (prepare-world!
            explore-game))

(define (prepare-world! level enable disable repairs?)
  "Make the world in which a search starts.  Return the items that do so."
  ;; A kernel reads all its inputs ahead of its loop, whether or not any row comes to them.
  (highest-tier 'bytecode)
  (and=> level restart!)
  (unless repairs?
    (for-each (compose disable! definition-name) (definitions 'repair)))
  (for-each disable! (append (game-unexplored (current-options)) disable))
  (for-each enable! enable)
  (cons* (list 'restart (note 'start) (starting-seed))
         (list 'note 'drawing (drawing-switches))
         (map (match-lambda ((name . state) (list 'switch name state)))
              (%ledger-entries %switches #f))))

;;; Messages from the command.

(define-record-type <job>
  (make-job known state answer)
  job?
  (known job-known set-job-known!)      ;the failures that any worker has found
  (state job-state set-job-state!)      ;`searching', then `stopping', then `hurrying'
  (answer job-answer set-job-answer!))  ;the arguments of the answer to `ask', or #f

(define job (make-job '() 'searching #f))

(define (searching?)
  (eq? (job-state job) 'searching))

(define (add-known! failure)
  (set-job-known! job (cons failure (job-known job))))

(define (new? failure)
  (not (member failure (job-known job) same-failure?)))

(define (handle-messages!)
  (for-each (match-lambda
              (('known failure) (add-known! failure))
              (('stop) (when (searching?) (set-job-state! job 'stopping)))
              (('hurry) (set-job-state! job 'hurrying))
              (((or 'first? 'draw) . arguments) (set-job-answer! job arguments)))
            (take-messages!)))

(define (ask message)
  "Send MESSAGE, and return the arguments of the command's answer."
  (set-job-answer! job #f)
  (tell-command! message)
  (while (not (job-answer job))
    (usleep 5000)
    (handle-messages!))
  (job-answer job))

;;; Clips.

(define ticks-for-shrinking 40000)      ;for each of its two passes

(define (call-with-runaway-limit thunk)
  "Call THUNK.  Once a runaway is known, don't wait as long each time that it comes again."
  (parameterize ((time-limit (if (assq 'runaway (job-known job))
                                 (/ (time-limit) 10)
                                 (time-limit))))
    (thunk)))

(define (merely-slow? failure moves)
  "Return true if FAILURE is a runaway that does not come of MOVES when it is given more
time, as on a machine that is busy; and if so, give that much from now on."
  (define ample (* 5 (time-limit)))
  (and (eq? (failure-kind failure) 'runaway)
       (not (parameterize ((time-limit ample)) (play-until failure moves)))
       (begin (time-limit ample) #t)))

(define (tick-budget ticks)
  "Return a thunk that is true once TICKS more have been played, or there is no more time."
  (let ((limit (+ (ticks-played) ticks)))
    (lambda ()
      (handle-messages!)
      (or (eq? (job-state job) 'hurrying) (> (ticks-played) limit)))))

(define (shrunk search failure moves)
  (define (without-detours)
    (match (search-stride search)
      (#f moves)
      (stride (cut-detours failure moves (lambda () (player-position search)) stride
                           (tick-budget ticks-for-shrinking)))))
  (call-with-runaway-limit (lambda ()
                             (let ((moves (without-detours)))
                               (shrink failure moves (tick-budget ticks-for-shrinking))))))

(define (save-clips! failure clip folder frames?)
  "Write CLIP to FOLDER if it shows FAILURE, and if it is long its ending too.  Return a
list of the file and the ticks of each that was written."
  (define stem
    (format #f "~a/~a-~6,'0x" folder (failure-name failure)
            (modulo (%datum-hash (recording-items clip)) (ash 1 24))))
  (define (failures-in file)
    (call-on-copy #f (lambda () (clip-failures (load-recording file) #:frames? frames?))))
  (define (save! clip suffix)
    (let ((file (string-append stem suffix ".recording")))
      (save-recording clip file #:stand-ins? #t)
      (if (member failure (failures-in file) same-failure?)
          (list (list file (recording-ticks clip)))
          (begin (delete-file file) '()))))
  (match (save! clip "")
    ((and whole ((_ (? (lambda (ticks) (> ticks (seconds 10)))))))
     (append whole (save! (clip-ending clip (seconds 5)) "-end")))
    (whole whole)))

(define (make-clips! search failure moves opening folder frames?)
  "Return the message about the clips of FAILURE, to which MOVES lead."
  (define (clips-of moves)
    (match (play-until failure moves)
      (#f #f)
      (outcomes
       (match (save-clips! failure (outcomes->clip opening outcomes) folder frames?)
         (() #f)
         (clips `(clip ,(outcome-failure (last outcomes)) ,(position-after search moves)
                       ,@clips))))))
  (or (clips-of (shrunk search failure moves))
      (clips-of moves)
      (list 'clip failure #f)))

(define (position-after search moves)
  (call-on-copy #f (lambda ()
                     (for-each (lambda (move) (play-move! move (const #f))) moves)
                     (player-position search))))

;;; The job.

(define ticks-between-updates 500)

(define* (explore-game game #:key seed ticks out level (enable '()) (disable '())
                       (avoid '()) repairs no-frames #:allow-other-keys)
  "Explore GAME, with the options of `reprise explore' as they are for this worker."
  (define opening
    (begin (load-game game) (prepare-world! level enable disable repairs)))
  (define search (new-search #:frames? (not no-frames)))
  (define (tell-progress!)
    (tell-command! (list 'progress (ticks-played) (search-size search))))
  (define (search-once!)
    (match (call-with-runaway-limit (lambda () (run-rollout! search new?)))
      (#f #t)
      ((failure moves)
       (handle-messages!)
       (when (and (new? failure) (not (merely-slow? failure moves)))
         (add-known! failure)
         (tell-progress!)
         (when (first (ask (list 'found failure)))
           (tell-command!
            (make-clips! search failure moves opening out (not no-frames))))))))
  (for-each check-input-name avoid)
  (avoided avoid)
  (seed-explorer! seed)
  (parameterize ((current-error-port (%make-void-port "w")))
    (let loop ((told -inf.0))
      (handle-messages!)
      (cond ((or (not (searching?)) (and ticks (>= (ticks-played) ticks)))
             (tell-progress!))
            ((< (- (ticks-played) told) ticks-between-updates)
             (search-once!)
             (loop told))
            (else (tell-progress!) (loop (ticks-played)))))
    (apply draw-map (lambda (level) (search-scene search level)) (not no-frames)
           (ask (list 'done (search-reads search) (search-visited-points search))))
    (tell-command! '(drawn))))
