;;; The ERT tests of emacs/reprise.el, which start games of their own.

(use-modules (ice-9 regex) (srfi srfi-64) (support harness) (support process))

(test-begin "emacs")

(define tests (in-source "emacs/reprise-tests.el"))
(define output
  (cadr (run "emacs" "--batch" "-L" (in-source "emacs") "-l" tests
             "-f" "ert-run-tests-batch-and-exit")))

(for-each (lambda (test)
            (let ((name (match:substring test 1)))
              (test-match name (string-append "passed +[0-9/]+ +" name " ") output)))
          (list-matches "\\(ert-deftest ([^ ]+)" (read-file tests)))

(test-end)
