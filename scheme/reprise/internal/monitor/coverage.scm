;;; Warning of rules that run nowhere.  A monitored game leaves out every rule that could
;;; run in a monitor, whether or not its monitor has that rule.

(define-module (reprise internal monitor coverage)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal monitor messages)
  #:export (coverage-check))

(define (obstacle name heartbeat)
  "Return why the rule NAME does not run in the monitor with HEARTBEAT, or #f if it may."
  (define rate (game-tick-rate (current-options)))
  (cond ((not heartbeat) "the game has no monitor; start one, or use --rules thread")
        ((not (= rate (or (heartbeat-rate heartbeat) rate)))
         (simple-format #f "the monitor has ~a ticks a second, and the game ~a; give its \
rules the game's `define-game'" (heartbeat-rate heartbeat) rate))
        ((not (memq name (or (heartbeat-rules heartbeat) (list name))))
         "the game leaves it to the monitor, which does not run it; define it there, or \
use --rules thread")
        (else #f)))

(define (coverage-check)
  "Return a procedure of the names of the rules that the game leaves out, and the heartbeat
of its monitor or #f.  It warns of each that runs nowhere, and says when that has ended.
While there is no monitor, it warns only of a rule that has just been defined."
  (define last '(#f . #f))
  (define known #f)                     ;an alist from names to (DEFINITION . WARNING)
  (define (review name heartbeat)
    (define definition (lookup name 'rule))
    (define reason (obstacle name heartbeat))
    (define (tell text)
      (warn-user "~a" (locate-message text #f (definition-activity definition)))
      reason)
    (match (if known (or (assq-ref known name) '(#f . #f)) (cons definition #f))
      ((old . warning)
       (cons* name definition
              (cond ((not (or reason (heartbeat-rules heartbeat))) warning)
                    ((not reason) (and warning (tell "it now runs in the monitor")))
                    ((and (eq? old definition) (or (not heartbeat) (equal? reason warning)))
                     warning)
                    (else (tell (string-append "it runs nowhere: " reason))))))))
  (lambda (names heartbeat)
    (unless (and (eq? names (car last)) (eq? heartbeat (cdr last)))
      (set! last (cons names heartbeat))
      (set! known (map-in-order (lambda (name) (review name heartbeat)) names)))))
