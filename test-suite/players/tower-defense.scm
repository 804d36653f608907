;;; Plays Mossy Keep from the title to the win, with the mouse and the keys alone.

(use-modules (reprise) (reprise modes) (reprise vectors))

(load-game (in-vicinity (getenv "REPRISE_SOURCE") "games/tower-defense"))
(use-modules (games tower-defense building)
             (games tower-defense terrain)
             (games tower-defense world))

(define keys
  '((arrow-tower . digit-1) (frost-tower . digit-2) (cannon-tower . digit-3)
    (wall . digit-4) (mud . digit-5)))

(define (wait-until ready?)
  "Let time pass until READY?, or until the battle is over."
  (unless (or (ready?) (mode-on? 'ending))
    (step! 6)
    (wait-until ready?)))

(define (tap! key)
  (press-key! key)
  (step! 3)
  (release-key! key)
  (step! 3))

(define (point-at! spot)
  (move-mouse! (vec-x spot) (vec-y spot))
  (step! 8))

(define (spots-of cells)
  (map (lambda (cell) (apply cell->spot cell)) cells))

(define (build template . cells)
  (tap! (assq-ref keys template))
  (for-each (lambda (spot)
              (point-at! spot)
              (wait-until (lambda () (not (objection template spot))))
              (tap! 'mouse-left))
            (spots-of cells)))

(define (upgrade . cells)
  (for-each (lambda (spot)
              (point-at! spot)
              (wait-until (lambda ()
                            (affordable? (field-ref (tower-at spot) ware 'upgrade))))
              (tap! 'mouse-left))
            (spots-of cells)))

(define (column number top bottom)
  (map (lambda (row) (list number row)) (iota (+ 1 (- bottom top)) top)))

(start-recording!)
(step! 60)
(tap! 'return)

;; The first wave is under way when a wall turns it aside.
(build 'arrow-tower '(7 6) '(7 9) '(10 9))
(tap! 'space)
(step! 60)
(apply build 'wall '(7 7) '(7 8) (column 7 3 5))
(build 'wall '(10 4) '(10 5) '(9 5) '(9 6) '(9 7) '(9 8) '(9 9) '(9 10) '(9 11))
(build 'cannon-tower '(9 7))
(build 'frost-tower '(7 8))
(upgrade '(7 6))
(build 'arrow-tower '(13 8))
(apply build 'wall (column 13 3 7))
(build 'mud '(8 7))
(upgrade '(9 7) '(13 8))
(build 'wall '(13 9) '(13 10))
(build 'frost-tower '(13 6))
(upgrade '(7 8) '(10 9) '(13 8))
(build 'cannon-tower '(10 5))
(build 'mud '(8 6) '(8 8))
(upgrade '(7 6) '(9 7) '(10 5))
(build 'arrow-tower '(16 6) '(17 8))
(upgrade '(13 6) '(16 6) '(10 9) '(7 8) '(16 6) '(17 8) '(17 8) '(7 9) '(13 6) '(7 9))
(wait-until (lambda () (mode-on? 'ending)))
(step! 60)

(unless (positive? (resource-ref realm 'lives))
  (error "the keep has fallen"))
(save-recording (stop-recording!) (cadr (command-line)))
