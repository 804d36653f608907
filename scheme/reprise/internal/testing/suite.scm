;;; The worker process of `reprise test': it loads the game, and then replays clips or runs
;;; a file of SRFI 64 tests.  For each test it sends the command (pass FILE [TEXT]), (skip
;;; FILE) or (fail FILE TEXT), and at the end (done).

(define-module (reprise internal testing suite)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal base workers)
  #:use-module (reprise internal explore clips)
  #:use-module (reprise internal explore failures)
  #:use-module (reprise internal game batch)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal testing verdicts)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-64)
  #:export (clip-file?
            run-tests))

(define (clip-file? file)
  (string-suffix? ".recording" file))

(define (fail! file text)
  (tell-command! (list 'fail file text)))

(define (replay-clip file frames?)
  (let* ((warnings (open-output-string)) ;as of the first tick that differs
         (failures (with-error-to-port warnings
                     (lambda ()
                       (clip-failures (load-recording file)
                                      #:frames? frames? #:to-the-end? #t))))
         (lines (append (map failure-text failures)
                        (delete "" (string-split (get-output-string warnings) #\newline)))))
    (tell-command! (list (if (null? failures) 'pass 'fail) file (string-join lines "\n")))))

(define (describe-failure runner)
  (define (result key) (assq key (test-result-alist runner)))
  (define (part template key)
    (match (result key)
      (#f "")
      ((_ . value) (format-text template (list value)))))
  (string-append
   (part "line ~a: " 'source-line)
   (match (test-runner-test-name runner)
     ((or "" (? boolean?)) (part "~s" 'source-form))
     (name (string-join (map (lambda (name) (object->string name display))
                             (append (test-runner-group-path runner) (list name)))
                        ": ")))
   (cond ((name-last? runner) "\n  its name must come first")
         ((eq? (test-verdict runner) 'xpass) "\n  it passed, and was expected to fail")
         ((unexpected-error runner)
          => (lambda (error) (string-append "\n  raised " (exception-text error))))
         ((result 'expected-error) "\n  it raised no error")
         (else (string-append (part "\n  expected ~s" 'expected-value)
                              (part "\n  but got  ~s" 'actual-value))))))

;; A form of a test has so many times the `time-limit', apart from long calls of `step!'.
(define time-limits-a-form 30)

(define (ends-in-exit? datum)
  (and (pair? datum) (list? datum)
       (or (eq? (car datum) 'exit) (ends-in-exit? (last datum)))))

(define (allow-final-exit fault form port)
  "Raise FAULT, unless it is the successful `exit' that FORM, the last of PORT, ends in."
  (unless (and (fault-success? fault)
               (not (and=> (fault-activity fault) activity-title))
               (ends-in-exit? (syntax->datum form))
               (eof-object? (read-form port)))
    (raise-fault fault)))

(define (on-own-runner! note!)
  "Have NOTE! called on each runner that the tests make for themselves."
  (define srfi-64 (resolve-module '(srfi srfi-64)))
  (define (noting make-runner)
    (lambda () (let ((runner (make-runner))) (note! runner) runner)))
  (for-each (lambda (name)
              (module-set! srfi-64 name (noting (module-ref srfi-64 name))))
            '(test-runner-null test-runner-simple)))

(define (run-file file)
  (define blank-runner test-runner-null)
  (define own-runners '())
  (define tests 0)
  (define (tell-verdict runner)
    (set! tests (+ tests 1))
    (match (test-verdict runner)
      ((or 'pass 'xfail) (tell-command! (list 'pass file)))
      ('skip (tell-command! (list 'skip file)))
      (_ (fail! file (describe-failure runner)))))
  (define (fail-count runner count expected)
    (fail! file (simple-format #f "a group has ~a tests, and not the ~a that it announced"
                               count expected)))
  (test-runner-factory (lambda ()
                         (let ((runner (blank-runner)))
                           (test-runner-on-test-end! runner tell-verdict)
                           (test-runner-on-bad-count! runner fail-count)
                           runner)))
  (test-runner-current (test-runner-create))
  (module-use! (resolve-module '(guile-user)) (resolve-interface '(srfi srfi-64)))
  (on-own-runner! (lambda (runner) (set! own-runners (cons runner own-runners))))
  (run-script file '() #:seconds (lambda () (* time-limits-a-form (time-limit)))
              #:on-fault allow-final-exit)
  (cond ((any (compose positive? test-runner-fail-count) own-runners)
         (fail! file "a test failed under the file's own runner"))
        ((= tests 0) (fail! file "it has no tests"))))

(define* (run-tests game files #:key no-frames)
  "Load GAME, and run the tests in FILES."
  ;; Tests see all that the game's module does, whether or not it exports that.
  (module-use! (resolve-module '(guile-user)) (load-game game))
  (for-each (lambda (file)
              (call-catching (lambda ()
                               (if (clip-file? file)
                                   (replay-clip file (not no-frames))
                                   (run-file file)))
                             (lambda (fault)
                               (fail! file (string-trim-right (fault->string fault))))))
            files)
  (tell-command! '(done)))
