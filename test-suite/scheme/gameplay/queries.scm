;;; What a query promises, as a system in each tier and as `for-each-entity'.

(use-modules (ice-9 control) (reprise) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "queries")

(define-component position (x f64))
(define-component health (points i32 5) (note symbol))
(define-component frozen)
(define-resource score (points i32 10))

(define seen '())
(define (see! . things) (set! seen (append seen things)))
(define (row . xs) (map (lambda (x) (spawn! (position #:x x))) xs))
(define (xs) (sort (map (lambda (e) (field-ref e position 'x)) (entities position)) <))
(define all '())

(define* (test-query name expected set-up terms body #:optional (result (lambda () seen)))
  (define (try way run)
    (restart!)
    (set! seen '())
    (set! all (set-up))
    (test-equal (format #f "~a (~a)" name way) expected (begin (run) (result))))
  (try "for-each-entity" (lambda () (primitive-eval `(for-each-entity ,terms ,@body))))
  (primitive-eval `(define-system subject ,terms ,@body))
  (for-each (lambda (tier) (with-tier tier (try tier step!))) tiers)
  (undefine! 'subject))

(test-query "terms filter and bind" '(1.0 #f 10 2.0 5 10)
  (lambda ()
    (spawn! (position #:x 1))
    (spawn! (position #:x 3) frozen)
    (spawn! health)
    (attach! (spawn! (position #:x 2)) health))
  '((entity e) (p position) (not frozen) (optional (h health)) (s score))
  '((when (and (eqv? p e) (memv h (list e #f)))
      (set! seen ((if h append (lambda (a b) (append b a)))
                  seen (list p.x (and h h.points) s.points))))))

(test-query "a query of resources alone runs once" '(10)
  (lambda () (row 1 2)) '((s score)) '((see! s.points)))

(test-query "those spawned inside are not visited" '(2.0 3.0 10.0 10.0)
  (lambda () (row 1 2)) '((p position))
  '((spawn! (position #:x 10)) (set! p.x (+ p.x 1)))
  xs)

(test-query "spawning does not move the memory under the loop" 3000
  (lambda () (row 1 1 1)) '((p position))
  '((spawn-many! 999 (position #:x 2)) (set! p.x (+ p.x 1)))
  (lambda () (count (lambda (x) (= x 2)) (xs))))

(test-query "those despawned before their turn are skipped" '(1.0 2.0)
  (lambda () (row 1 2 3)) '((p position))
  '((despawn! (third all)) (despawn! p) (see! p.x)))

(test-query "those detached before their turn are still visited" '(1.0 #f 2.0 #f)
  (lambda () (row 1 2)) '((p position))
  '((for-each (lambda (e) (detach! e position)) all) (see! p.x (has? p position))))

(test-query "one that changes tables is visited once" '(1.0 2.0)
  (lambda () (row 1 2)) '((p position))
  '((attach! p frozen) (see! p.x)))

(test-query "writes from elsewhere are seen at once" '(7.0 8.0 9.0)
  (lambda () (row 1)) '((p position))
  '((field-set! p position 'x 7)
    (see! p.x)
    (with-entity p ((q position)) (set! q.x 8))
    (see! p.x)
    (set! p.x 9.0)
    (see! (field-ref p position 'x))))

(test-query "an attachment is seen at once, and lasts" '(#t 2 new 3)
  (lambda () (row 1)) '((p position))
  '((attach! p (health #:points 2 #:note 'new))
    (see! (has? p health))
    (with-entity p ((h health)) (see! h.points h.note) (set! h.points 3)))
  (lambda () (append seen (list (field-ref (car all) health 'points)))))

(test-query "a nested query sees spawns, despawns and detachments" '(3.0 4.0)
  (lambda () (cons (spawn! frozen) (row 1 2 3))) '(frozen)
  '((despawn! (second all))
    (detach! (third all) position)
    (spawn! (position #:x 4))
    (for-each-entity ((q position)) (see! q.x))))

(test-query "a closure follows its entity" '(2.0)
  (lambda () (row 1 2)) '((p position))
  '((see! (lambda () p.x)))
  (lambda () (despawn! (first all)) (list ((second seen)))))

(test-query "a snapshot taken inside is not written through" '(5.0)
  (lambda () (row 1 2)) '((p position))
  '((set! p.x 5.0) (despawn! (second all)) (see! (snapshot)) (set! p.x 6.0))
  (lambda () (restore! (car seen)) (xs)))

(define total 0.0)
(define (bump!) (set! total (+ total 1.0)))
(test-query "a top-level number that a row changes is read afresh" '(1.0 3.0 5.0)
  (lambda () (set! total 0.0) (row 0 0 0)) '((p position))
  '((set! p.x total) (bump!) (set! p.x (+ p.x total)))
  xs)

(restart!)
(test-equal "with-entity gives #f or its body's value" '(#f #f 4.0)
  (let ((e (spawn! (position #:x 4) frozen)))
    (list (with-entity #f ((p position)) p.x)
          (with-entity e ((p position) (not frozen)) p.x)
          (with-entity e ((p position)) p.x))))

(test-equal "escaping from a query ends it" '()
  (begin (let/ec escape (for-each-entity ((p position)) (despawn! p) (escape #t)))
         (step!)
         (entities position)))

(test-equal "an inner binding shadows an outer one's fields" '(5 2.0)
  (with-entity (spawn! (position #:x 2) health) ((p position))
    (list (with-entity p ((p health)) p.points) p.x)))

(test-match "a malformed term" "expected a term"
  (error-of (evaluate (for-each-entity ((p position extra)) p.x))))
(test-refused "time cannot move inside a query" "`step!' cannot be done inside a query"
  (for-each-entity (position) (step!)))

(test-end)
