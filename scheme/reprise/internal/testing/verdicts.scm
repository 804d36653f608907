;;; Deciding whether an SRFI 64 test has passed.  Guile's own runner takes an error for the
;;; value #f, which passes any test that expects #f, and lets `test-error' pass on an error
;;; of any kind.

(define-module (reprise internal testing verdicts)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-64)
  #:export (unexpected-error
            name-last?
            test-verdict))

(define (raised runner)
  "Return the exception that RUNNER's last test raised, or #f."
  (match (assq 'actual-error (test-result-alist runner))
    (#f #f)
    ((_ (? symbol? key) . arguments) (make-exception-from-throw key arguments))
    ((_ . (? exception? exception)) exception) ;as Guile 3.0.11 keeps it
    ((_ . object) (make-exception-from-throw '%exception (list object)))))

(define (unexpected-error runner)
  "Return the exception that RUNNER's last test raised and did not ask for, or #f.  To ask
for any error at all is not to ask for a misspelt name, or for `exit'."
  (let ((exception (raised runner)))
    (and exception
         (match (assq 'expected-error (test-result-alist runner))
           (#f #t)
           ((_ . (? symbol? key))
            (not (or (eq? key (exception-kind exception))
                     (equal? (exception-args exception) (list key)))))
           (_ (memq (exception-kind exception) '(unbound-variable quit))))
         exception)))

(define (name-last? runner)
  "Return true if RUNNER's last test has a boolean for a name, as in (test-assert (= 1 2)
\"is one\"), which Guile would pass."
  (boolean? (test-runner-test-name runner)))

(define (test-verdict runner)
  "Return `pass', `fail', `xpass', `xfail' or `skip', for RUNNER's last test."
  (match (cons (test-result-kind runner) (or (unexpected-error runner) (name-last? runner)))
    (('pass . (not #f)) 'fail)
    (('xpass . (not #f)) 'xfail)
    ((kind . _) kind)))
