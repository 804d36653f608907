;;; How many of the games' systems are native.  The bounds are what the compiler reaches.

(use-modules (ice-9 ftw) (reprise) (reprise internal definitions handles)
             (reprise internal systems systems) (srfi srfi-1) (srfi srfi-64)
             (support harness))

(define (tier-of definition)
  "Return `native' or `bytecode'; or `mixed' for native code that leaves some rows to
Scheme, or `once' for bytecode that has no entities to visit."
  (let ((name (definition-name definition)))
    (cond ((string-contains (explain name) "is run in Scheme instead") 'mixed)
          ((string-contains (explain name) "runs once a tick") 'once)
          (else (system-tier name)))))

(define (tiers-of game)
  "Return the tier of each system that GAME runs in every tick."
  (load-game game)
  (map tier-of (systems-of-stage 'update)))

(define games
  (filter file-exists?
          (map (lambda (name) (in-source (string-append "games/" name "/main.scm")))
               (scandir (in-source "games")))))

(test-begin "the games' systems")

(define all (append-map tiers-of games))
(define (how-many . tiers) (count (lambda (tier) (memq tier tiers)) all))
(format #t "# of ~a, ~a are wholly native, and ~a in part~%"
        (length all) (how-many 'native) (how-many 'mixed))

(test-assert "are many" (> (length all) 100))
(test-assert "and at least 21 are wholly native" (>= (how-many 'native) 21))
(test-assert "and 45 are at least in part" (>= (how-many 'native 'mixed) 45))
(test-assert "which is three quarters of those that visit entities"
  (>= (how-many 'native 'mixed) (* 3/4 (- (length all) (how-many 'once)))))

(test-end)
