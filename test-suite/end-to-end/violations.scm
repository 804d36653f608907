;;; Rules in a running game: the REPL's commands, the log, and late frames.

(use-modules (srfi srfi-64) (support harness) (support process))

(test-begin "violations")

(define path (in-scratch "game.sock"))
(define game
  (start-game (in-source "test-suite/support/bounce.scm") "--headless" "--socket" path))
(define client (connect-to path))
(ask client '(time-limit 120))

(test-assert "the terminal has a line for one"
  (await-output game
                "reprise: tick 51: too-bouncy: b.who [0-9]+, b.speed [0-9.]+; asked for \
\\(slow-down"))
(for-each (lambda (request) (ask client request))
          '(",pause" ",restart" ",record" ",step 60"))
(test-match ",violations" "^1. tick 51: too-bouncy" (ask client ",violations"))
(test-match ",why" "too-bouncy fired in tick 51, at .*bounce.scm:[0-9]+\n  on `bounce'"
  (ask client ",why"))
(test-match "a wrong name" "no rule named `to-bouncy'; the nearest is `too-bouncy'"
  (ask client ",why to-bouncy"))
(ask client '(define-rule fast (when (b bounce (> b.speed 1000))) (then)))
(test-match ",why-not" "tick 51: \\(> b.speed 1000\\) was false"
  (ask client ",why-not fast"))
(ask client '(define-rule fast (when (b bounce (> b.speed 900))) (then)))
(test-match ",would" "^1. tick 51: fast: .*\n1 violation" (ask client ",would fast"))
(ask client (format #f ",clip ~s too-bouncy" (in-scratch "clip")))
(test-match ",clip" "^1. tick 51: too-bouncy"
  (ask client (format #f ",would too-bouncy ~s" (in-scratch "clip"))))

(for-each (lambda (request) (ask client request))
          '((use-modules (reprise reports))
            (define-system dawdle () (when (= (current-tick) 70) (usleep 300000)))
            (define-rule slow (when (f late-frame (>= f.seconds 0.3))) (then))
            ",resume"))
(test-assert "a late frame is reported" (await-output game "slow: f.seconds"))
(stop game)

(test-match "--violations" "^\\{\"tick\":51,\"rule\":\"too-bouncy\""
  (begin (run "reprise" "run" (in-source "test-suite/support/bounce.scm") "--headless"
              "--ticks" "60"
              "--violations" (in-scratch "log"))
         (read-file (in-scratch "log"))))

(test-end)
