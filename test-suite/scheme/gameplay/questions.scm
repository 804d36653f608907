;;; The nearest entity, the only one, and counts.

(use-modules (reprise) (reprise questions) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "questions")

(define-component position (x f32) (y i32))     ;a game's own
(define-component foe (health i32 3))
(define-component asleep)
(define-resource rules (least i32 2))

(define (foe-at x y . parts) (apply spawn! foe (position #:x x #:y y) parts))
(define me (spawn! position))
(define far (foe-at 30 40 (foe #:health 1)))
(define east (foe-at 10 0 asleep))
(define north (foe-at 0 -10 (foe #:health 2)))
(define nowhere (spawn! foe))

(test-group "counting"
  (test-equal "by terms" '(4 3 1 5)
    (list (entity-count (foe)) (entity-count (foe (not asleep)))
          (entity-count (foe asleep)) (entity-count ())))
  (test-equal "with a test, which may read a resource" 3
    (entity-count ((f foe) (r rules)) (>= f.health r.least)))
  (test-equal "a test that is plainly false" 0 (entity-count (foe) #f))
  (test-equal "the terms are evaluated once" 1
    (let ((times 0))
      (entity-count ((f (begin (set! times (+ times 1)) foe))) f.health)
      times))
  (test-match "too many tests" "expected \\(entity-count \\(term"
    (error-of (evaluate (entity-count (foe) #t #t))))
  (test-match "forgotten parentheses" "needs a term with a variable"
    (error-of (evaluate (entity-count (me foe) me.health)))))

(test-group "the only one"
  (test-equal "is found" (list east far)
    (list (only-entity (asleep)) (only-entity ((f foe)) (= f.health 1))))
  (test-equal "none is #f" #f (only-entity (asleep (not foe))))
  (test-refused "several are an error" "`only-entity' found 4 entities.*add a term"
    (only-entity (foe)))
  (test-refused "also with a test" "found 2 entities"
    (only-entity ((f foe)) (= f.health 3))))

(test-group "the nearest"
  (test-equal "to a point" (list far north)
    (list (nearest-entity 25+25i (foe)) (nearest-entity 0.0-3.0i (foe))))
  (test-equal "of equals, the lowest id" (min east north) (nearest-entity me (foe)))
  (test-equal "is never oneself" (list me north)
    (list (nearest-entity east ()) (nearest-entity east (foe))))
  (test-equal "within a distance, which counts" (list #f far)
    (map (lambda (range) (nearest-entity me ((f foe)) #:within range (= f.health 1)))
         '(49.99 50)))
  (test-equal "by a measure" (list far north east)
    (list (nearest-entity me ((f foe)) #:by f.health)
          (nearest-entity me ((f foe)) #:within 20 #:by f.health)
          (nearest-entity me ((f foe)) #:by (and (> f.health 1) f.health) (odd? f.health))))
  (test-equal "of equal measures, the nearest" far (nearest-entity 25+25i (foe) #:by 0))
  (test-refused "no point" "expected an entity, or a point" (nearest-entity '(1 2) (foe)))
  (test-refused "no position" "has no `position'" (nearest-entity nowhere (foe)))
  (test-refused "no number" "nothing is nearest to" (nearest-entity +nan.0 (foe)))
  (test-refused "no distance" "#:within takes a distance"
    (nearest-entity me (foe) #:within -1))
  (test-refused "no measure" "#:by gave near for entity"
    (nearest-entity me (foe) #:by 'near))
  (test-match "an unknown option" "the options are #:within #:by"
    (error-of (evaluate (nearest-entity me (foe) #:radius 3)))))

(test-group "inside a query"
  (define seen '())
  (define (look!)
    (set! seen (cons (list (entity-count (foe (not asleep))) (only-entity (asleep))
                           (nearest-entity me (foe (not asleep))))
                     seen)))
  (with-entity me (position)
    (despawn! north)
    (look!)
    (detach! east asleep)
    (look!)
    (attach! nowhere (position #:x 1))
    (attach! far asleep)
    (look!))
  (test-equal "every change is seen at once"
    `((2 ,east ,far) (3 #f ,east) (2 ,far ,nowhere)) (reverse seen)))

(test-group "in a crowd"
  (restart!)
  (let ((row (map-in-order (lambda (x) (foe-at x 0)) (iota 700)))
        (tried '()))
    (test-equal "a test is tried from the nearest outward, once each, until one passes"
      (list (list-ref row 99) (take row 100))
      (let ((found (nearest-entity -1.0 (foe (p position))
                                   (begin (set! tried (cons p tried)) (= p.x 99)))))
        (list found (reverse tried))))
    (test-equal "none may pass" #f (nearest-entity 0.0 (foe) #f))))

(define-component seeker (prey entity))
(define-system seek ((s seeker) (p position))
  (set! p.x (+ p.x 7))
  (set! s.prey (nearest-entity p (seeker))))

(test-equal "every tier sees those that have moved before it in the same way" 1
  (length (delete-duplicates
           (map (lambda (tier)
                  (with-tier tier
                    (restart!)
                    (do ((n 0 (+ n 1))) ((= n 200))
                      (spawn! seeker (position #:x (random 300) #:y (random 30))))
                    (step! 3)
                    (world-hash)))
                tiers))))

(start-afresh!)
(evaluate (define-component position (x symbol) (y f64)))
(test-refused "a position that is no number" "the `x' of `position' must be of type f64"
  (nearest-entity 0.0 ()))

(test-end)
