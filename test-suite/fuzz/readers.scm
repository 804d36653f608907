;;; Damaged input for each of the engine's readers.  A reader may take it, and then the game
;;; is played and drawn; or refuse it, with an error of the engine's own.  Anything else is
;;; a finding, and so is slowness.  Those cases are kept in the current folder, as is the
;;; one being tried, in case it crashes.
;;;
;;; Usage: readers.scm CASES SEED [READER]...

(use-modules (ice-9 binary-ports) (ice-9 match) (reprise) (reprise inspect)
             (reprise internal base errors) (reprise internal base faults)
             (reprise internal base files) (reprise internal base primitives)
             (reprise internal base watchdog) (reprise internal draw picture)
             (reprise internal draw window) (reprise internal explore random)
             (reprise internal game progress) (reprise internal monitor evaluator)
             (reprise internal monitor messages) (reprise internal monitor placement)
             (reprise internal monitor protocol) (rnrs bytevectors) (srfi srfi-1)
             (support harness) (support maps) (support mutations) (support playground)
             (support process))

(define slow-seconds 2)

(setenv "SDL_VIDEODRIVER" "offscreen")
(setenv "XDG_DATA_HOME" (in-scratch "data"))
(define game (write-playground))
(load-game game)
(ensure-window!)
(time-limit (* 10 slow-seconds))

(define (put! name bytes)
  (call-with-output-file (in-scratch name) (lambda (port) (put-bytevector port bytes)))
  (in-scratch name))

(define (sample file)
  (read-bytes file 1))

(define (play!)
  "Nonsense may fail a tick, in whatever words, but it may not run away."
  (for-each (lambda (thunk)
              (call-catching thunk (lambda (fault)
                                     (when (fault-runaway? fault) (raise-fault fault)))))
            (list (lambda () (step! 6)) (lambda () (draw-frame! raise-fault)) world-hash
                  (lambda () (rewind! 2)) (lambda () (spawn! (definition-named 'coin))))))

;;; Each reader is a thunk that makes a case, and a procedure that tries it.

(define (level-reader name samples)
  (list (lambda () (mutate-text (any-of samples)))
        (lambda (bytes) (restart! (put! name bytes)) (play!))))

(define (map-reader name)
  (level-reader name (map (lambda (encoding)
                            (sample (write-tiled name playground-map encoding)))
                          encodings)))

(define recording
  (let ((file (in-scratch "sample.recording"))
        (health (definition-named 'health)))
    (despawn! (spawn! health))
    (step! 3)
    (start-recording!)
    (press-key! 'space)
    (move-mouse! 3 4)
    (step!)
    (attach! (spawn! (definition-named 'knight))
             (health #:note '(#f64(1) #2((1 2)) 1/3 #vu8(1))))
    (detach! (named 'squire) health)
    ((@ (reprise tiles) tile-set!) (named 'ground) 1 1 0)
    ((@ (reprise sound) play-music!) 'beep)
    (disable! 'extras)
    (step!)
    (undo!)
    (step!)
    (save-recording (stop-recording!) file)
    (sample file)))

(define heading (string->utf8 "reprise-recording 1\n"))

(define (with-heading body)
  (u8-list->bytevector (append-map bytevector->u8-list (list heading body))))

(define (recording-reader make-case)
  (list make-case
        (lambda (bytes) (replay! (load-recording (put! "case.recording" bytes))) (play!))))

(define packed
  (u8-list->bytevector (drop (bytevector->u8-list recording) (bytevector-length heading))))

(define progress-reader
  (let ((name "data/reprise/progress/toy/one.scm"))
    (keep-progress-of! "toy")
    (resource-set! (definition-named 'score) 'best '(1.5 "two" #(three)))
    (save-progress! 'one (definition-named 'score))
    (let ((bytes (sample (in-scratch name))))
      (list (lambda () (mutate-text bytes))
            (lambda (bytes)
              (restart! (in-scratch "level.scm"))
              (put! name bytes)
              (load-progress! 'one)
              (play!))))))

(define values-sent '(1.5 2.0 "two" three #:four #\5 (6 . 7) #(8) #u8(9)))

(define report-reader
  (let ((evaluator (new-evaluator))
        (tick 0))
    (list (lambda ()
            (set! tick (+ tick 1))
            (mutate-text
             (report->bytes (make-report tick 1 2 60 '((extras . on))
                                         `((hit 1 ((hurt heal 1)) (who . 3)
                                                (force . ,values-sent)))))))
          (lambda (bytes)
            (and=> (bytes->report bytes)
                   (lambda (report)
                     (when (> (report-epoch report) tick)
                       (close-evaluator! evaluator)
                       (set! evaluator (new-evaluator)))
                     (for-each late-repair->bytes
                               (violations->late-repairs
                                (evaluate-report! evaluator report (const '(hurt unanswered)) list)
                                1))))))))

(define order-reader
  (let ((epoch 1))
    (list (lambda ()
            (restart! (in-scratch "level.scm"))
            (set-rule-host! (make-rule-host list
                                            (lambda (report) (set! epoch (report-epoch report)))
                                            list list))
            (step!)
            (mutate-text
             (late-repair->bytes (make-late-repair (+ epoch 1) 1 0 'hurt
                                                   (any-of `((heal ,(named 'hero)) (heal ,values-sent)
                                                             (#:try 3 (heal ,(named 'hero)))))
                                                   '((hurt heal 1))))))
          (lambda (bytes)
            (let ((orders (filter identity (list (bytes->late-repair bytes)))))
              (set-rule-host! (make-rule-host list list (const orders) list)))
            (step! 2)
            (set-rule-host! #f)))))

(define path (in-scratch "game.sock"))
(define server
  (delay (start "setpriv" "--pdeathsig" "KILL" "reprise" "run" game "--headless" "--socket"
                path)))
(define observer (delay (begin (await-output (force server) "scheme@") (connect-to path))))

;; What gets through is evaluated, so nothing here is near to anything that does harm.
(define conversation
  (string->utf8 "(+ 1 2) ,step\n,query health (not spinning)\n,m (playground)\n'(a \"b\" #\\c . 4)
,geiser-eval (playground) (list 1) ()\n,editor-status 0\n,bt\n,rewind 1\n#;skipped `(,1) ,systems\n"))

(define repl-reader
  (list (lambda () ((any-of (list mutate-text mutate-bytes)) conversation))
        (lambda (bytes)
          (force observer)
          (call-with-port (connect-to path)
            (lambda (client)
              (put-bytevector client bytes)
              (force-output client)
              (shutdown client 1)
              (catch 'system-error (lambda () (get-bytevector-all client)) list)))
          (value-of (force observer) '(current-tick)))))

(define readers
  `((level ,@(level-reader "case.scm" (list (sample (in-scratch "level.scm")))))
    (tmx ,@(map-reader "case.tmx"))
    (json ,@(map-reader "case.tmj"))
    (archive ,@(recording-reader (lambda () (mutate-bytes recording))))
    (datum ,@(recording-reader
              (lambda () (with-heading
                          (compress (mutate-bytes (%unpack-zstd packed 100000)) 'zstd)))))
    (contents ,@(recording-reader
                 (lambda () (with-heading (%pack (mutate-datum (%unpack packed)))))))
    (progress ,@progress-reader)
    (report ,@report-reader)
    (order ,@order-reader)
    (repl ,@repl-reader)))

;;; Running.

(define (outcome try bytes)
  "Return `taken', `refused', or the text of a finding."
  (let* ((start (get-internal-run-time))
         (result (call-limited (time-limit)
                               (lambda ()
                                 (parameterize ((current-error-port (%make-void-port "w")))
                                   (try bytes))
                                 'taken)
                               (lambda (fault)
                                 (if (and (reprise-error? (fault-exception fault))
                                          (not (fault-runaway? fault)))
                                     'refused
                                     (fault-message fault))))))
    (if (> (- (get-internal-run-time) start) (* slow-seconds internal-time-units-per-second))
        (simple-format #f "slow, and ~a" result)
        result)))

(define (fuzz name cases seed)
  "Return the number of findings."
  (define current (simple-format #f "~a-~a.case" name seed))
  (define (try-one make-case try number)
    (let ((bytes (make-case)))
      (call-with-output-file current (lambda (port) (put-bytevector port bytes)))
      (alarm (* 3 (time-limit)))        ;which ends a wait, or a loop in C
      (let ((result (outcome try bytes)))
        (when (string? result)
          (let ((kept (simple-format #f "~a-~a-~a.case" name seed number)))
            (copy-file current kept)
            (simple-format #t "~a: ~a~%" kept result)
            (force-output)))
        result)))
  (seed-explorer! seed)
  (match (or (assq-ref readers name) (error "the readers are" (map car readers)))
    ((make-case try)
     (let ((results (map-in-order (lambda (number) (try-one make-case try number))
                                  (iota cases))))
       (delete-file current)
       (simple-format #t "~a: ~a cases, ~a taken, ~a findings~%" name cases
                      (count (lambda (result) (eq? result 'taken)) results)
                      (count string? results))
       (force-output)
       (count string? results)))))

(match (cdr (command-line))
  (((= string->number cases) (= string->number seed) (= string->symbol chosen) ...)
   (let* ((names (if (null? chosen) (map car readers) chosen))
          (findings (map-in-order (lambda (name) (fuzz name cases seed)) names)))
     (when (memq 'repl names)
       (stop (force server)))
     (exit (every zero? findings)))))
