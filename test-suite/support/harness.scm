;;; What the SRFI-64 tests share.  Using this module makes them report in TAP.

(define-module (support harness)
  #:use-module (ice-9 match)
  #:use-module (ice-9 regex)
  #:use-module (ice-9 textual-ports)
  #:use-module (reprise)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit undo)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal testing verdicts)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-64)
  #:export (env-number
            in-source
            in-scratch
            write-file
            read-file
            start-afresh!
            error-of
            warnings-of
            test-group-if
            test-match
            test-refused
            evaluate
            tiers
            with-tier
            compile-systems!))

(define (report runner)
  (let ((kind (test-verdict runner))
        (port (test-runner-aux-value runner)))
    (format port "~a - ~a: ~a~a~%"
            (if (memq kind '(pass skip)) "ok" "not ok")
            (string-join (test-runner-group-path runner) ": ")
            (test-runner-test-name runner)
            (if (eq? kind 'skip) " # SKIP" ""))
    (unless (memq kind '(pass skip))
      (for-each (match-lambda
                  (('source-form . _) #t)
                  ((key . value) (format port "# ~a: ~s~%" key value)))
                (test-result-alist runner)))
    (force-output port)))

(test-runner-factory
 (lambda ()
   (let ((runner (test-runner-null)))
     (test-runner-aux-value! runner (current-output-port))
     (test-runner-on-test-end! runner report)
     (test-runner-on-final! runner
                            (lambda (runner)
                              (format #t "1..~a~%" (+ (test-runner-pass-count runner)
                                                      (test-runner-fail-count runner)
                                                      (test-runner-skip-count runner)))))
     runner)))

;; However slow the machine is, only the tests of runaways may meet the limit.
(time-limit 120)

;; However small a test's world is, it is to run in the tier that the test names.

(define (in-source name)
  (in-vicinity (getenv "REPRISE_SOURCE") name))

(define scratch
  (delay (mkdtemp (in-vicinity (getenv "REPRISE_SCRATCH") "XXXXXX"))))

(define (in-scratch name)
  (in-vicinity (force scratch) name))

(define (write-file name . lines)
  "Write LINES, which are strings or forms, to the scratch file NAME, and return its
full name."
  (let ((file (in-scratch name)))
    (unless (file-exists? (dirname file))
      (mkdir (dirname file)))
    (call-with-output-file file
      (lambda (port)
        (for-each (lambda (line)
                    ((if (string? line) display write) line port) (newline port))
                  lines))
      #:encoding "UTF-8")
    file))

(define (read-file file)
  (call-with-input-file file get-string-all #:encoding "UTF-8"))

(define* (start-afresh! #:key (keep '()))
  "Remove every definition but those whose names are in KEEP, and restart."
  (call-with-batch (lset-difference eq?
                                    (map definition-name
                                         (definitions 'game 'component 'resource 'template
                                                      'system 'set 'event 'rule 'repair
                                                      'action
                                                      'sound 'image 'font 'shader 'view
                                                      'canvas 'particles 'script))
                                    keep)
                   (const #t))
  (set-note! 'start #f)
  (reset-session!)
  (forget-edits!)
  (resume!)
  (restart!))

(define-syntax-rule (error-of body ...)
  (call-catching (lambda () body ... "no error") fault-message))

(define-syntax-rule (warnings-of body ...)
  (call-with-output-string (lambda (port) (with-error-to-port port (lambda () body ...)))))

(define-syntax-rule (test-group-if possible? name body ...)
  "Run a group of tests if the machine makes it POSSIBLE?, and otherwise report a skip."
  (if possible?
      (test-group name body ...)
      (begin (test-skip 1) (test-assert name #f))))

(define-syntax-rule (test-match name pattern expression)
  (test-equal name pattern
              (let ((text expression))
                (if (string-match pattern text) pattern text))))

(define-syntax-rule (test-refused name pattern body ...)
  "Test that BODY raises an error that matches PATTERN, and leaves the world alone."
  (test-match name pattern
              (let* ((before (world-hash))
                     (message (error-of body ...)))
                (if (= before (world-hash)) message "the world changed"))))

(define-syntax-rule (evaluate form ...)
  "Evaluate FORMS at the top level, from inside a test."
  (begin (eval 'form (current-module)) ...))

(define tiers '(bytecode native))

(define (compile-systems!)
  (for-each (compose system-tier definition-name) (definitions 'system)))

(define-syntax-rule (with-tier tier body ...)
  (parameterize ((highest-tier tier))
    (compile-systems!)
    body ...))

(define (env-number name default)
  "Return the number in the environment variable NAME, or else DEFAULT."
  (or (and=> (getenv name) string->number) default))
