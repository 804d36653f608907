;;; Transactions, staged definitions, and earlier versions.

(use-modules (reprise) (reprise debug) (reprise internal debug on-screen) (srfi srfi-64)
             (support commands) (support harness))

(test-begin "staging")

(load-game
 (write-file "staged.scm"
             "(define-module (staged) #:use-module (reprise))"
             "(define-component position (x f64) (y f64))"
             "(define speed 1.0)"
             "(define (pace) speed)"
             "(define-system begin-game () #:set start (spawn! position))"
             "(define-system walk ((p position))"
             "  (when (key-down? 'right) (set! p.x (+ p.x (pace)))))"))
(define game (resolve-module '(staged)))
(define (repl . lines) (apply type-at-repl game lines))
(define (in-game form) (eval form game))
(define (x) (in-game '(field-ref (car (entities position)) position 'x)))

(test-group "a transaction"
  (test-equal "that fails defines nothing" '(1.0 1.0 #f)
    (begin (error-of (call-with-transaction
                      (lambda ()
                        (in-game '(begin (define speed 9) (define (pace) 9)
                                         (define extra 9)))
                        (error "no"))))
           (list (in-game 'speed) (in-game '(pace)) (module-bound? game 'extra))))
  (test-equal "is checked as a whole, and returns its values" '(1 2)
    (call-with-values (lambda ()
                        (call-with-transaction
                         (lambda ()
                           (in-game '(define-system early () #:before late #t))
                           (in-game '(define-system late () #t))
                           (values 1 2))))
      list))
  (for-each undefine! '(early late)))

(step! 5)
(press-key! 'right)
(step! 10)
(release-key! 'right)
(step! 200)
(seek! 2)
(define before (world-hash))

(test-match "a staged game is compared with the present one, on the input that was played"
            "Staged: speed.\nThe two part in tick 6.\nIn tick 182.*\
position.x is 10.0, then 30.0"
            (repl ",stage (define speed 3.0)"))
(test-equal "with the paths of what moves" '(((10.0 0.0) (30.0 0.0)))
  (map (lambda (paths) (map car paths)) ((variable-ref compared-paths))))
(test-match "several go together" "Staged: speed, position, pace.*then 60.0"
            (repl ",stage (define-component position (x f64) (y f64) (z f64))"
                  ",stage (define (pace) (* 2 speed))"))
(test-equal "none of which is live" (list 1.0 before) (list (in-game '(pace)) (world-hash)))
(test-match "one that would fail says so" "Staged, tick 6 fails: .*car"
            (repl ",stage (define (pace) (car speed))"))
(test-match "one that cannot be evaluated is refused" "has no field `w'"
            (repl ",stage (define-system walk ((p position)) p.w)"))
(test-match "as is what is no definition" "only a definition" (repl ",stage (restart!)"))
(test-equal "one can be dropped" "Staged: speed, position." (repl ",drop pace"))
(test-equal "and the rest committed" '(30.0 0.0)
  (begin (repl ",commit" ",step 20")
         (list (x) (in-game '(field-ref (car (entities position)) position 'z)))))
(test-match "a name has its versions, and no trial is among them"
            "^0\\. at [0-9:]+, the present one\n   \\(define speed 3.0\\)\n\
1\\. at [0-9:]+\n   \
\\(define speed 1.0\\)$"
            (repl ",versions speed"))
(test-equal "an earlier one can be brought back" 1.0
            (begin (repl ",revert speed") (in-game 'speed)))
(test-match "if there is one" "`pace' has no version 1" (repl ",revert pace"))

(test-end)
