(use-modules (reprise) (srfi srfi-64) (support harness))

(test-begin "swarm")

(define swarm (load-game (in-source "games/swarm")))
(define position (module-ref swarm 'position))

(step!)
(define start (snapshot))
(define mote (car (entities position)))
(define x (field-ref mote position 'x))
(define (hash-in tier) (restore! start) (with-tier tier (step! 3) (world-hash)))

(test-equal "has 100,000 motes" 100000 (length (entities position)))
(test-equal "moved by native code" '(native native) (map system-tier '(attract drift)))
(test-equal "as bytecode would move them" (hash-in 'bytecode) (hash-in 'native))
(test-assert "and they do move" (not (= x (field-ref mote position 'x))))

(test-end)
