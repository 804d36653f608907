;;; Plays Mossy Keep from the title to the win, with the mouse and the keys alone.
;;;
;;;   reprise script test-suite/players/tower-defense.scm games/tower-defense/win.recording

(use-modules (ice-9 match) (reprise))

(load-game (in-vicinity (dirname (current-filename)) "../../games/tower-defense"))
(use-modules (games tower-defense building)
             (games tower-defense terrain)
             (games tower-defense waves)
             (games tower-defense world))

(define keys
  '((arrow-tower . digit-1) (frost-tower . digit-2) (cannon-tower . digit-3)
    (wall . digit-4) (mud . digit-5)))

(define (wait-until ready?)
  (unless (or (ready?) (enabled? ending))
    (step! 6)
    (wait-until ready?)))

(define (tap! key)
  (press-key! key)
  (step! 3)
  (release-key! key)
  (step! 3))

(define (point-at! spot)
  (apply move-mouse! (spot->point spot))
  (step! 8))

(define (build template . spots)
  (tap! (assq-ref keys template))
  (for-each (lambda (spot)
              (point-at! spot)
              (wait-until (lambda () (not (objection template spot))))
              (tap! 'mouse-left))
            spots))

(define (upgrade . spots)
  (for-each (lambda (spot)
              (point-at! spot)
              (wait-until (lambda () (affordable? (field-ref (tower-at spot) ware 'upgrade))))
              (tap! 'mouse-left))
            spots))

(define (column x from to)
  (map (lambda (y) (list x y)) (iota (+ 1 (- to from)) from)))

(start-recording!)
(step! 60)
(tap! 'return)

;; The first wave is under way when a wall turns it aside.
(build 'arrow-tower '(7 6) '(9 8) '(7 8))
(tap! 'space)
(step! 60)
(apply build 'wall '(7 7) (column 7 3 5))
(apply build 'wall (column 9 5 7))
(build 'wall '(9 9) '(9 10) '(9 11))
(build 'cannon-tower '(9 6))
(build 'frost-tower '(7 7))
(upgrade '(7 8))
(build 'mud '(8 7))
(upgrade '(7 6) '(9 6))
(apply build 'wall (column 13 3 10))
(build 'arrow-tower '(13 7))
(upgrade '(13 7) '(9 8) '(7 7) '(9 8))
(build 'mud '(8 8) '(8 6))
(upgrade '(9 6) '(13 7))
(build 'frost-tower '(13 6))
(upgrade '(7 6) '(7 8) '(7 7))
(build 'arrow-tower '(13 8))
(upgrade '(13 8) '(13 8) '(13 6))
(wait-until (const #f))
(step! 60)

(unless (positive? (resource-ref realm 'lives))
  (error "the keep has fallen"))
(save-recording (stop-recording!) (cadr (command-line)))
