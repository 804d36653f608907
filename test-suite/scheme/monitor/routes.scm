;;; What a game makes of monitors' heartbeats: where its reports go, and which of its rules
;;; run nowhere.

(use-modules (reprise) (reprise internal monitor coverage)
             (reprise internal monitor messages) (reprise internal monitor protocol)
             (reprise internal monitor routes) (rnrs bytevectors) (srfi srfi-1)
             (srfi srfi-64) (support harness))

(test-begin "routes")

(define (sample name)
  (string->utf8 (read-file (in-source (string-append "test-suite/stored/" name)))))
(define plain (sample "1/heartbeat.json"))
(define direct (sample "5/heartbeat.json"))

(define route (open-route "reprise" "game"))
(define left '())
(define (topic-after name bytes)
  (take-heartbeat! route name bytes (lambda (topic) (set! left (cons topic left))))
  (route-topic route))

(test-equal "a monitor that does not ask is sent reports with all the others"
  "reprise/reports/game" (topic-after "m" plain))
(test-equal "one that asks is sent them alone" "reprise/reports/game/m"
  (topic-after "m" direct))
(test-equal "a heartbeat that is malformed changes nothing" "reprise/reports/game/m"
  (topic-after "m" (string->utf8 "{\"version\":1,\"rules\":7}")))
(define successor
  (find (lambda (name) (not (string=? (topic-after name direct) "reprise/reports/game/m")))
        (map number->string (iota 100))))
(test-equal "a game that moves tells the monitor that it leaves"
  (list (string-append "reprise/reports/game/" successor) '("reprise/reports/game/m"))
  (list (route-topic route) left))
(test-equal "but not one that has gone" '("reprise/reports/game/m" 1)
  (let ((topic (topic-after successor #vu8())))
    (list topic (length left))))
(forget-monitors! route)
(test-equal "with no monitor, any may have them" "reprise/reports/game" (route-topic route))

(test-equal "a heartbeat with too many rules leaves them out" '(#t #f)
  (let ((heard (bytes->heartbeat
                (heartbeat->bytes (make-heartbeat #t (make-list 9000 'too-bouncy) 60)))))
    (list (heartbeat-direct? heard) (heartbeat-rules heard))))

(define-event bounce)
(define-rule too-bouncy (when (b bounce)) (then))
(define-rule extra (when (b bounce)) (then))
(define check (coverage-check))
(define (said heartbeat) (warnings-of (check (list 'too-bouncy 'extra) heartbeat)))

(test-equal "nothing is said of rules while the game looks for a monitor" "" (said #f))
(test-equal "or if that does not list its own" "" (said (bytes->heartbeat plain)))
(test-match "a rule that it lacks runs nowhere"
  "^[^\n]*routes.scm:[0-9]+: rule `extra': it runs nowhere: .*define it there[^\n]*\n$"
  (said (bytes->heartbeat direct)))
(test-equal "which is said once" "" (said (bytes->heartbeat direct)))
(define-rule extra (when (b bounce #t)) (then))
(test-match "for each definition" "`extra': it runs nowhere"
  (said (bytes->heartbeat direct)))
(test-equal "and is not taken back without cause" "" (said (bytes->heartbeat plain)))
(test-match "but once the monitor has it" "^[^\n]*`extra': it now runs in the monitor\n$"
  (said (make-heartbeat #t '(extra too-bouncy) 60)))
(define-rule extra (when (b bounce)) (then))
(test-match "one that is defined with no monitor runs nowhere"
  "^[^\n]*`extra': it runs nowhere: the game has no monitor[^\n]*\n$" (said #f))
(test-match "as do all, at another tick rate"
  "`too-bouncy': it runs nowhere: the monitor has 30 ticks a second, and the game 60"
  (said (make-heartbeat #t '(extra too-bouncy) 30)))

(test-end)
