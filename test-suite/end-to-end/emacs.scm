;;; The ERT tests of emacs/reprise.el, which start games of their own.

(use-modules (ice-9 regex) (srfi srfi-64) (support emacs) (support harness))

(test-begin "emacs")

(define tests (in-source "emacs/reprise-tests.el"))
(define output
  (cadr (run-emacs "-L" (in-source "emacs") "-l" tests
                   "-f" "ert-run-tests-batch-and-exit")))
(define may-skip? (not (geiser-guile?)))

(define (reported verdict name)
  (string-append verdict " +[0-9/]+ +" name " "))

(for-each (lambda (test)
            (let ((name (match:substring test 1)))
              (when (and may-skip? (string-match (reported "skipped" name) output))
                (test-skip 1))
              (test-match name (reported "passed" name) output)))
          (list-matches "\\(ert-deftest ([^ ]+)" (read-file tests)))

(test-end)
