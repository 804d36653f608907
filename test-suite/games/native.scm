;;; The games were not written for the native tier, and most of them is in it all the same.

(use-modules (ice-9 ftw) (reprise) (reprise internal code) (reprise internal handles)
             (reprise internal queries) (reprise internal sets) (reprise internal systems)
             (srfi srfi-1) (srfi srfi-64) (support harness))

(define (per-entity? definition)
  (let ((system (member-content (definition-value definition))))
    (not (query-once? (make-query (system-roles system)
                                  (code-owners (system-code system)))))))

(define (tiers-of game)
  "Return the tier of each system of GAME that updates entities one by one."
  (load-game game)
  (map (compose system-tier definition-name)
       (filter per-entity? (systems-of-stage 'update))))

(define games
  (filter file-exists?
          (map (lambda (name) (in-source (string-append "games/" name "/main.scm")))
               (scandir (in-source "games")))))

(test-begin "the games' systems")

(define all (append-map tiers-of games))
(define native (count (lambda (tier) (eq? tier 'native)) all))
(format #t "# ~a of ~a are native~%" native (length all))

(test-assert "are many" (> (length all) 40))
(test-assert "and three quarters are native" (>= native (* 3/4 (length all))))

(test-end)
