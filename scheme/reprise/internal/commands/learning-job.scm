;;; The worker process of `reprise learn'.  It replays the recordings, has the explorer
;;; play, and writes the file.  It sends (progress SHARE) and (say TEXT), and at last
;;; (done).  If the game does not load, perhaps for its learnt rules, it sends (unloadable
;;; TEXT), and a fresh worker tries without those.

(define-module (reprise internal commands learning-job)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal base workers)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal explore failures)
  #:use-module (reprise internal explore job)
  #:use-module (reprise internal explore random)
  #:use-module (reprise internal explore search)
  #:use-module (reprise internal learn game-loading)
  #:use-module (reprise internal learn learning)
  #:use-module (reprise internal learn observer)
  #:use-module (reprise internal learn rule-file)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (learn-from-play))

(define (say template . arguments)
  (tell-command! (list 'say (apply simple-format #f template arguments))))

(define (measure file)
  "Return a pair of the ticks of the recording FILE, and a hash of it."
  (let* ((recording (stream-recording file))
         (ticks (recording-ticks recording)))
    (release-snapshot! (recording-start recording))
    (cons ticks (%datum-hash (read-bytes file 256)))))

(define (replay-file! file start! observe!)
  "Play the recording FILE up to any error.  Tell of each rule that fires."
  (define recording (stream-recording file))
  (define (play-out! told)
    (when (replaying?)
      (receive (failures alive?) (check-tick!)
        (let ((new (lset-difference same-failure? failures told)))
          (for-each (lambda (failure)
                      (say "~a ~a:~%    ~a" file
                           (if alive? "may not be good play"
                               "was learnt only up to an error")
                           (string-join (string-split (failure-text failure) #\newline)
                                        "\n    ")))
                    new)
          (when alive?
            (observe!)
            (play-out! (append new told)))))))
  (call-on-copy #f (lambda () (replay! recording) (start!) (play-out! '())))
  (release-snapshot! (recording-start recording)))

(define (explore! ticks seed start! observe!)
  "Have the explorer play for TICKS.  It goes no further where there is a failure."
  (define left ticks)
  (define (tick!)
    (set! left (- left 1))
    (observe!))
  (prepare-world! #f '() '() #t)
  (seed-explorer! seed)
  (let loop ((search (new-search)) (idle 0))
    (let ((before left))
      (run-rollout! search (const #t) #:on-start start! #:on-tick tick!)
      (cond ((> idle 100) (say "The explorer could not play: every tick failed."))
            ((positive? left) (loop search (if (= left before) (+ idle 1) 0)))))))

(define ticks-between-updates 200)

(define (learn-loaded module files out explore seed rules)
  (define measured (map measure files))
  (define explored (seconds (* 60 explore)))
  (define total (apply + explored (map car measured)))
  (define (play! start! observe!)
    (define done 0)
    (define (count-and-observe!)
      (observe!)
      (set! done (+ done 1))
      (when (zero? (modulo done ticks-between-updates))
        (tell-command! (list 'progress (/ done total)))))
    (for-each (lambda (file) (replay-file! file start! count-and-observe!)) files)
    (when (positive? explored)
      (explore! explored (number->string seed) start! count-and-observe!)))
  (for-each (lambda (text) (say "~a" text))
            (learn! out
                    (parameterize ((current-error-port (%make-void-port "w")))
                      (gather-evidence total play!))
                    (append (map cdr measured) (if (zero? explore) '() `((explorer ,seed))))
                    module #:most rules))
  (tell-command! '(done)))

(define* (learn-from-play game files
                          #:key out (explore 0) (seed 0) (rules most-rules) failure)
  "FAILURE is what an earlier worker has said of loading GAME."
  (define name (absolute-name out))
  (define file (read-rule-file name))
  (define (refuse fault)
    (and (pair? (file-entries file))
         (not (fault-quit? fault))
         (list 'unloadable (fault->string fault))))
  (match (if failure
             (or (load-past-outdated-rules game name) (list 'broken failure))
             (call-catching (lambda () (load-to-learn game name))
                            (lambda (fault) (or (refuse fault) (raise-fault fault)))))
    ((? module? module) (learn-loaded module files out explore seed rules))
    (message (tell-command! message))))
