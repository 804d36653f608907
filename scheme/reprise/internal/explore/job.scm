;;; A worker of `reprise explore': it searches, and makes a clip of each failure.
;;;
;;; It says                                   It is told
;;;   (progress TICKS CELLS)                    (known FAILURE)   another has it in hand
;;;   (found FAILURE)                           (first? BOOLEAN)  the answer to `found'
;;;   (clip FAILURE WHEREABOUTS CLIP ...)       (stop)            when any clip is made
;;;   (done READS FOOTPRINTS)                   (hurry)           and shrink no more
;;;   (drawn)                                   (draw FOOTPRINTS MARKS FILE)
;;;
;;; Each CLIP is (FILE TICKS).  With none, the failure did not come again in a replay.

(define-module (reprise internal explore job)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base primitives)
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
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (hunt))

(define (set-out! game level enable disable repairs?)
  "Load GAME, and make the world in which the search starts.  Return the items that do so."
  ;; A kernel reads all its inputs ahead of its loop, whether or not any row comes to them.
  (highest-tier 'bytecode)
  (load-game game)
  (and=> level restart!)
  (unless repairs?
    (for-each (compose disable! definition-name) (definitions 'repair)))
  (for-each disable! (append (settings-unexplored (current-settings)) disable))
  (for-each enable! enable)
  (cons* (list 'restart (note 'start) (settings-seed (current-settings)))
         (list 'note 'drawing (drawing-switches))
         (map (match-lambda ((name . state) (list 'switch name state)))
              (%ledger-entries %switches #f))))

;;; Orders.

(define known '())                      ;failures
(define state 'searching)               ;then `stopping', and `hurrying'
(define answer #f)                      ;the arguments of an order that is awaited

(define (obey!)
  (for-each (match-lambda
              (('known failure) (set! known (cons failure known)))
              (('stop) (when (eq? state 'searching) (set! state 'stopping)))
              (('hurry) (set! state 'hurrying))
              (((or 'first? 'draw) . arguments) (set! answer arguments)))
            (take-orders!)))

(define (ask message)
  "Send MESSAGE, and return the arguments of the command's answer."
  (set! answer #f)
  (tell-command! message)
  (while (not answer)
    (usleep 5000)
    (obey!))
  answer)

(define (new? failure)
  (not (member failure known same-failure?)))

;;; Clips.

(define ticks-for-shrinking 40000)         ;for each of its two steps

(define (impatiently thunk)
  "Call THUNK.  Once a runaway is known, don't wait as long each time that it comes again."
  (parameterize ((time-limit (if (assq 'runaway known) (/ (time-limit) 10) (time-limit))))
    (thunk)))

(define (merely-slow? failure moves)
  "Return true if FAILURE is a runaway that does not come of MOVES when it is given more
time, as on a machine that is busy; and if so, give that much from now on."
  (define ample (* 5 (time-limit)))
  (and (eq? (failure-kind failure) 'runaway)
       (not (parameterize ((time-limit ample)) (play-until failure moves)))
       (begin (time-limit ample) #t)))

(define (allowance ticks)
  "Return a thunk that is true once TICKS more have been played, or there is no more time."
  (let ((limit (+ (ticks-played) ticks)))
    (lambda ()
      (obey!)
      (or (eq? state 'hurrying) (> (ticks-played) limit)))))

(define (shrunk search failure moves)
  (define (direct)
    (match (search-stride search)
      (#f moves)
      (stride (cut-detours failure moves (lambda () (whereabouts search)) stride
                           (allowance ticks-for-shrinking)))))
  (impatiently (lambda ()
                 (let ((moves (direct)))
                   (shrink failure moves (allowance ticks-for-shrinking))))))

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
      (save-recording clip file)
      (if (member failure (failures-in file) same-failure?)
          (list (list file (clip-ticks clip)))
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
         (clips `(clip ,(outcome-failure (last outcomes)) ,(where-after search moves)
                       ,@clips))))))
  (or (clips-of (shrunk search failure moves))
      (clips-of moves)
      (list 'clip failure #f)))

(define (where-after search moves)
  (call-on-copy #f (lambda ()
                     (for-each (lambda (move) (play-move! move (const #f))) moves)
                     (whereabouts search))))

;;; The job.

(define ticks-between-reports 500)

(define* (hunt game #:key seed ticks out level (enable '()) (disable '()) (avoid '())
               repairs no-frames #:allow-other-keys)
  "Explore GAME, with the options of `reprise explore' as they are for this worker."
  (define opening (set-out! game level enable disable repairs))
  (define search (new-search #:frames? (not no-frames)))
  (define (report!) (tell-command! (list 'progress (ticks-played) (search-size search))))
  (define (go-on!)
    (match (impatiently (lambda () (go-out! search new?)))
      (#f #t)
      ((failure moves)
       (obey!)
       (when (and (new? failure) (not (merely-slow? failure moves)))
         (set! known (cons failure known))
         (report!)
         (when (first (ask (list 'found failure)))
           (tell-command!
            (make-clips! search failure moves opening out (not no-frames))))))))
  (for-each check-input-name avoid)
  (avoided avoid)
  (seed-dice! seed)
  (parameterize ((current-error-port (%make-void-port "w")))
    (let loop ((reported -inf.0))
      (obey!)
      (cond ((or (not (eq? state 'searching)) (and ticks (>= (ticks-played) ticks)))
             (report!))
            ((< (- (ticks-played) reported) ticks-between-reports) (go-on!) (loop reported))
            (else (report!) (loop (ticks-played)))))
    (apply draw-map (lambda (level) (search-scene search level)) (not no-frames)
           (ask (list 'done (search-reads search) (search-footprints search))))
    (tell-command! '(drawn))))
