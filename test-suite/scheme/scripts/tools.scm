;;; Finding scripts with the tools.

(use-modules (reprise) (reprise inspect) (reprise modes) (reprise scripts) (srfi srfi-64)
             (support harness)
             ((reprise internal repl controls) #:select (comma-commands))
             ((reprise internal scripts describe) #:select (scripts-holding)))

(define (command name . arguments)
  (with-output-to-string
    (lambda () ((cadddr (assq name comma-commands)) (current-module) arguments))))

(define-component foe)
(define (fuse!) (start-script! (begin (wait 99) #t)))
(define-script fight (boss) (wait 99))
(define-script straggle () (wait 99))
(define-mode playing
  (do ((i 0 (+ i 1))) ((= i 50)) (fuse!))
  (start-script! (straggle))
  (fight (spawn! foe)))

(step! 2)
(define script (car (scripts-of (mode-entity))))

(test-begin "scripts in the tools")

(test-equal "a script is found by its argument" (list script)
  (scripts-holding (car (entities foe))))
(test-equal "the labels of a script and of a mode"
  (list (format #f "fight ~a" script) (format #f "mode playing ~a" (mode-entity)))
  (map entity-label (list script (mode-entity))))
(test-match ",query names scripts" "^script fight [0-9]+\n.*\nscript fuse! [0-9]+\n"
  (command 'query 'running-script))
(test-match ",scripts names a mode" "^script fight [0-9]+, of mode playing [0-9]+\n"
  (command 'scripts))
(test-match "it gathers those that are alike"
  "and 49 more that wait there; see ,scripts fuse!.*straggle.*52 scripts\n"
  (command 'scripts))
(test-match "and lists those of one name" "50 scripts, of which the first 20 are shown"
  (command 'scripts 'fuse!))
(test-refused ",clip with no violation" ",record.*`save-recording'" (command 'clip "x"))

(test-end)
