;;; The process lives through a user's mistakes, and however it does end, work is saved.

(use-modules (ice-9 match) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support process))

(test-begin "endings")

(setenv "REPRISE_NATIVE" "0")
(setenv "XDG_STATE_HOME" (in-scratch "state"))
(setrlimit 'core 0 0)

(define linked-records
  '((use-modules (srfi srfi-1) (srfi srfi-9) (srfi srfi-9 gnu))
    (define-record-type <node> (node left right) node? (left node-left) (right node-right))
    (define huge (fold (lambda (_ below) (node below below)) #f (iota 80)))
    (define-record-type <mute> (mute) mute?)
    (set-record-type-printer! <mute> (lambda (_ port) (while #t #t)))))

(test-group "a tick"
  (define mistakes
    '(((assq-ref (circular-list '(a . 1)) 'b) "stopped after running")
      ((length (append (circular-list 1) '())) "stopped after|Wrong type")
      ((display huge (%make-void-port "w")) "stopped after running")
      ((read-char (car (begin (set! held (pipe)) held))) "stopped after running")
      ((expt 7 (expt 10 (+ 12 (current-tick)))) "too large|overflow")
      ((write (fold (lambda (_ inner) (vector inner)) 0 (iota 300000))
              (%make-void-port "w"))
       "[Ss]tack overflow")
      ((car huge) "Wrong type[^\n]*#<<node> left: ")))
  (match (run "reprise" "script"
              (apply write-file "mistakes.scm"
                     `(,@linked-records
                       (define held #f)
                       (define mistake #f)
                       (define-resource tally (count i32))
                       (define-system err ((t tally)) (set! t.count 1) (mistake))
                       (define (try! name seconds thunk)
                         (set! mistake thunk)
                         (time-limit seconds)
                         (format #t "~a ~a ~a~%" name
                                 ((@ (reprise internal base watchdog) call-catching)
                                  step! (@ (reprise internal base faults) fault-message))
                                 (resource-ref tally 'count)))
                       ,@(map (match-lambda
                                ((form pattern)
                                 `(try! ',(car form)
                                        ,(if (string-prefix? "stop" pattern) 0.2 100)
                                        (lambda () ,form))))
                              (append mistakes (list (list-ref mistakes 5)))))))
    ((status output)
     (test-equal "does not end the process" 0 status)
     (for-each (match-lambda
                 (((name . _) pattern)
                  (test-match (format #f "is undone, for a mistake in `~a'" name)
                              (format #f "(^|\n)~a [^\n]*(~a)[^\n]* 0\n" name pattern)
                    output)))
               mistakes))))

(test-group "a REPL"
  (let* ((game (start-game (apply write-file "printing.scm" '(use-modules (reprise))
                                  '(define-syntax grow
                                     (syntax-rules () ((_ x) (grow (x x)))))
                                  linked-records)
                           "--headless" "--socket" (in-scratch "socket")))
         (client (connect-to (in-scratch "socket"))))
    (test-match "prints the start of an endless value" "^\\$1 = #<<node> left: .*…\n$"
      (let ((reply (ask client 'huge)))
        (string-append (string-take reply 40) (string-take-right reply 4))))
    (ask client '(begin (time-limit 0.2) #f))
    (test-match "stops an endless printer" "not printed: .*stopped after"
      (ask client '(mute)))
    (stop game)))

;;; Ways out.

(define (make-game name ending)
  "Return a game that has an unsaved edit, and evaluates ENDING from tick 400 on."
  (write-file (in-vicinity name "level.scm") '(reprise-level 1) '(entity a mark))
  (write-file (in-vicinity name "main.scm")
              '(use-modules (reprise) (system foreign) (system foreign-library))
              '(define-game #:level "level.scm")
              '(define-component mark (n i32) (ticks i32))
              '(define (libc name) (foreign-library-function #f name))
              '(define (ready!) (display "ready\n") (force-output))
              '(define-system edit () #:set start
                 (persisting (field-set! (named 'a) mark 'n 4242)))
              `(define-system go ((m mark))
                 (set! m.ticks (+ m.ticks 1))
                 (when (and (>= (current-tick) 400) (not (getenv "MENDED")))
                   ,ending))))

(define (recovered? game)
  (let ((file (in-vicinity (dirname game) "level.recovered.scm")))
    (and (file-exists? file) (number? (string-contains (read-file file) "4242")))))

(define (replayed game recording)
  "Return what the mended GAME says of its world, at the end of RECORDING."
  (cadr (run "env" "MENDED=1" "reprise" "script"
             (write-file "replay.scm" `(load-game ,game) `(replay! (load-recording ,recording))
                         '(while ((@ (reprise profile) recorder-state)) (step!))
                         '(write (map (lambda (field) (field-ref (named 'a) mark field))
                                      '(n ticks)))))))

(define hang
  '(begin (time-limit 1000)
          (ready!)
          ;; A mutex that is locked twice waits through any signal.
          (let ((mutex (bytevector->pointer (make-u8vector 64 0)))
                (lock! (foreign-library-function #f "pthread_mutex_lock" #:arg-types '(*))))
            (lock! mutex)
            (lock! mutex))))

(for-each
 (match-lambda
   ((name ending signals status)
    (let* ((game (make-game name ending))
           (recording (in-scratch (in-vicinity name "run.recording")))
           (process (start "reprise" "run" game "--headless" "--ticks" "1000"
                           "--record" recording)))
      (unless (null? signals)
        (await-output process "ready")
        (for-each (lambda (signal) (kill (process-id process) signal)) signals))
      (test-equal (string-append "edits and --record outlast " name)
        (list status #t "(4242 399)")
        (let ((status (car (finish process))))
          (list status (recovered? game) (replayed game recording)))))))
 `(("an error" (error "oops") () 1)
   ("exit" (exit 7) () 7)
   ("primitive-exit" (primitive-exit 7) () 7)
   ("SIGUSR1" (begin (time-limit 1000) (ready!) (while #t (sleep 1)))
    (,SIGUSR1) ,(- SIGUSR1))
   ("abort" ((libc "abort")) () ,(- SIGABRT))
   ("a bad pointer" (pointer->string (make-pointer 8)) () ,(- SIGSEGV))
   ("a hang" ,hang (,SIGTERM) ,(- SIGTERM))
   ("an endless unwinding" (dynamic-wind noop
                                         (lambda () (ready!) (while #t (sleep 1)))
                                         (lambda () (kill (getpid) SIGTERM) ,hang))
    (,SIGTERM) ,(- SIGTERM))))

(let* ((game (make-game "crash" '((libc "abort"))))
       (output (cadr (run "reprise" "run" game "--headless" "--ticks" "1000")))
       (recording (in-scratch "state/reprise/crash.recovered.recording")))
  (test-match "a crash says how to go on"
              (string-append "crashed.* after tick 399.*\n  reprise run .* --replay " recording)
    output)
  (test-equal "from a recording that nobody asked for" "(4242 399)"
    (replayed game recording)))

(let* ((game (make-game "script" #t))
       (process (start "reprise" "script"
                       (write-file "edits.scm" `(load-game ,game) '(step!) '(ready!)
                                   '(while #t (sleep 1))))))
  (await-output process "ready")
  (test-equal "a script's edits outlast a signal" (list (- SIGTERM) #t)
    (list (car (stop process)) (recovered? game))))

(let ((game (make-game "closed" '(begin (display "x") (force-output))))
      (recording (in-scratch "closed/run.recording")))
  (run "sh" "-c" "exec \"$@\" >/dev/full 2>&1" "sh"
       "reprise" "run" game "--headless" "--ticks" "1000" "--record" recording)
  (test-equal "and both outlast output that cannot be written" '(#t "(4242 399)")
    (list (recovered? game) (replayed game recording))))

(let ((game (make-game "source" #t)))
  (for-each (lambda (option)
              (test-match (string-append option " is refused at once for a game's source")
                          "main.scm is not a .*, and was left alone"
                (cadr (run "reprise" "run" game "--headless" option game))))
            '("--record" "--screenshot" "--violations"))
  (write-file "photos.tar.gz" "mine")
  (test-match "and so is a pack's archive" "photos.tar.gz is not an earlier pack"
    (cadr (run "reprise" "pack" game "--output" (in-scratch "photos")))))

(test-end)
