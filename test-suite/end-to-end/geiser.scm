;;; Real Emacs and Geiser, over both transports.

(use-modules (ice-9 regex) (srfi srfi-64) (support emacs) (support harness)
             (support process))

(define (test-session transport)
  (let* ((file (write-file "bounce.scm"
                           (read-file (in-source "test-suite/support/bounce.scm"))))
         (path (in-scratch "game.sock"))
         (game (start-game file "--headless" "--socket" path "--listen=0"))
         (port (match:substring (await-output game "127.0.0.1 RET ([0-9]+)") 1))
         (output (cadr (run-emacs "-l" (in-source "test-suite/support/geiser-session.el")
                                  file (if (eq? transport 'tcp) port path))))
         (printed (cadr (stop game)))
         (results (call-with-input-string
                   (match:suffix (or (string-match "\nRESULTS " output)
                                     (error "Emacs failed" output)))
                   read)))
    (define (result name) (assq-ref results name))
    (test-group (symbol->string transport)
      (test-equal "C-M-x evaluates a definition" "123.0" (result 'definition))
      (test-equal "completion" '("spawn!" "spawn-many!")
        (delete "spawn" (result 'completion))) ;which is Guile's, from 3.0.9
      (test-match "autodoc, for a procedure" "entity component field" (result 'autodoc))
      (test-match "and for a component" "velocity.*x y" (result 'component-autodoc))
      (test-equal "M-. finds a definition" (list file 4) (result 'visited))
      (test-equal "a variable's, and those of the engine"
        '("(define gravity 123.0)" "(define-syntax define-system"
          "(define (spawn! . parts)")
        (map result '(gravity define-system spawn!)))
      (test-match "a macro's documentation is its entry in the manual"
        "Syntax: define-rule name.*Rules run at the end of each tick"
        (result 'documentation))
      (test-match "a system has the source that C-M-x sent"
        "^\"\\(define-system fall .*; é, a bug.*\\)\"$" (result 'source))
      (test-equal "which is the editor's to save" "#f" (result 'unsaved))
      (test-match "an error is shown, with its line in the file"
        "bounce.scm:15: system `fall': `velocity' has no field `z'" (result 'refusal))
      (test-match "a typo gets a warning" "bounce.scm:15:.*unbound variable `dtt'"
        (result 'warning))
      (test-equal "then pauses the game" 't (result 'paused))
      (test-match "which says where" "bounce.scm:15: system `fall': Unbound variable: dtt"
        printed)
      (test-equal "loading the mended buffer resumes it" 't (result 'loaded))
      (test-equal "evaluating a buffer" "789.0" (result 'buffer)))))

(test-begin "geiser")
(test-group-if (geiser-guile?) "with geiser-guile"
  (for-each test-session '(unix tcp)))
(test-end)
