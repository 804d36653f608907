;;; What a compiled module of the engine's defines outlasts the failure of the file that
;;; first imported it, since that module cannot be loaded again.

(use-modules (reprise) (srfi srfi-64) (support commands) (support harness))

(test-begin "failed imports")

(define (game value)
  (write-file "idle.scm"
              '(define-module (idle) #:use-module (reprise) #:use-module (reprise scripts)
                 #:export (patience))
              `(define patience ,value)
              '(define-script idle () (wait patience))
              '(define-system go () #:set start (start-script! (idle)))))

(error-of (load-game (game '(car 5))))
(load-game (game 5))
(test-equal "a game that is mended can start its scripts" 1
  (begin (step! 2) (length (entities))))

(test-match "defining an imported name at the REPL warns that it only hides that"
            "only hides that of \\(idle\\)"
            (type-at-repl (current-module) ",use (idle)" "(define patience 9)"))

(test-end)
