(use-modules (ice-9 receive) (reprise) (reprise draw) (reprise space) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support pictures))

(test-begin "boxes")

(define game (load-game (in-source "games/boxes")))
(define views (map (lambda (name) (module-ref game name)) '(perspective side top front)))
(define box (module-ref game 'box))

(define (pixel-of entity view)
  (with-entity entity ((p position))
    (receive (x y) (world->pixel view p.x p.y p.z)
      (map (compose inexact->exact round) (list x y)))))
(define (pixels-of entity) (map (lambda (view) (pixel-of entity view)) views))
(define (sized size) (find (lambda (e) (= size (field-ref e box 'size))) (entities box)))
(define (golden? color)
  (> (ash color -16) (logand (ash color -8) 255) (* 2 (logand color 255))))

(step!)
(define at-first (pixels-of (sized 22)))
(step! 99)
(define picture (screenshot))

(test-equal "each view shows the gold box where its camera puts it" '(#t #t #t #t)
  (map (lambda (pixel) (golden? (apply picture pixel))) (pixels-of (sized 48))))
(test-assert "and has a label"
  (every (lambda (x y) (memv #xe6ecf0 (colors-in picture x y 100 16)))
         '(10 491 10 491) '(8 8 279 279)))
(test-equal "a box moves in all four" '(#f #f #f #f)
  (map equal? at-first (pixels-of (sized 22))))

(define unsteered (call-with-fork (lambda () (step! 20) (pixels-of (sized 22)))))
(press-key! 'right)
(step! 20)
(test-equal "an arrow orbits the perspective view alone" '(#f #t #t #t)
  (map equal? unsteered (pixels-of (sized 22))))

(test-end)
