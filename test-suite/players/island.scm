;;; Plays Beacon Isle to the win, and saves the recording.  It reads the world, but acts
;;; only through the keys and the mouse.

(use-modules (ice-9 match) (ice-9 receive) (reprise) (reprise draw) (reprise input)
             (reprise modes) (reprise questions) (reprise sprites) (reprise vectors)
             (srfi srfi-1))

(load-game (in-vicinity (getenv "REPRISE_SOURCE") "games/island"))
(use-modules (games island building) (games island camera) (games island chart)
             (games island plans) (games island story) (games island world))

;;; Hands.

(define* (hold! key #:optional (ticks 4))
  (press-key! key)
  (step! ticks)
  (release-key! key)
  (step! 4))

(define (slide-to! x y)
  (receive (from-x from-y) (mouse-position)
    (for-each (lambda (i)
                (move-mouse! (round (+ from-x (* i 1/20 (- x from-x))))
                             (round (+ from-y (* i 1/20 (- y from-y)))))
                (step!))
              (iota 20 1))))

(define (with-pixel view point proceed)
  (call-with-values (lambda () (world->pixel view (vec-x point) (vec-y point))) proceed))

(define (click-on! view point)
  (with-pixel view point slide-to!)
  (step! 15)
  (hold! 'mouse-left))

(define (drag-to-middle! point)
  (with-pixel main-view point slide-to!)
  (press-key! 'mouse-left)
  (step!)
  (slide-to! 320 170)
  (release-key! 'mouse-left)
  (step! 10))

(define (turn-wheel! notches)
  (do ((i 0 (+ i 1))) ((= i (abs notches)))
    (move-wheel! 0 (if (positive? notches) 1 -1))
    (step! 30)))

(define (wait-until ready?)
  (while (not (ready?))
    (when (any mode-on? (list won lost))
      (error "the game has ended:" (current-mode)))
    (step! 10)))

;;; Eyes.

(define (spots-around column row reach)
  "Return the columns and rows within REACH of COLUMN and ROW, the nearest first."
  (define (away spot) (distance (apply vec spot) (vec column row)))
  (define (around place) (iota (+ reach 1 reach) (- place reach)))
  (stable-sort (append-map (lambda (row)
                             (map (lambda (column) (list column row)) (around column)))
                           (around row))
               (lambda (a b) (< (away a) (away b)))))

(define (good-for-hall? column row)
  (and (memq (ground-at column row) '(grass meadow))
       (<= 22 (count-near '(grass meadow sand) column row 2))
       (<= 3 (count-near '(forest) column row 5))
       (<= 3 (count-near '(rock) column row 7))))

(define (roomy? column row)
  "Return true if a building at COLUMN and ROW would block no road, and hide no other."
  (and (not (eq? (ground-at column row) 'road))
       (every (lambda (other)
                (with-entity other ((b building))
                  (> (max (abs (- b.column column)) (abs (- b.row row))) 1)))
              (entities building))))

(define (spot-for plan)
  (with-entity (resource-ref town 'hall) ((hall building))
    (find (lambda (spot) (and (not (apply refusal plan spot)) (apply roomy? spot)))
          (spots-around hall.column hall.row 15))))

;;; The game.

(define (build! name)
  (define (named? plan) (eq? name (template-ref plan sprite 'animation)))
  (let* ((place (list-index named? (plans-on-offer)))
         (plan (list-ref (plans-on-offer) place)))
    (wait-until (lambda () (and (not (shortage plan)) (spot-for plan))))
    (click-on! menu (vec (+ 48 (* 96 place)) 24))
    (let ((site (apply tile-centre (spot-for plan))))
      (unless (eq? main-view (with-pixel main-view site view-at))
        (click-on! minimap site))
      (click-on! main-view site))))

(start-recording!)
(wait-until (lambda () (only-entity (landing))))
(step! (seconds 3))
(hold! 'return)

(define shore (field-ref (only-entity (landing)) position 'xy))

;; Look around: along the coast, at the whole map, at a far island, and back.
(hold! 'right 30)
(slide-to! 400 120)
(turn-wheel! -5)
(turn-wheel! 3)
(click-on! minimap (vec 1820 910))
(slide-to! 320 180)
(turn-wheel! 2)
(click-on! minimap shore)

(receive (column row) (tile-under shore)
  (let ((site (apply tile-centre (find (lambda (spot) (apply good-for-hall? spot))
                                       (spots-around column row 10)))))
    (drag-to-middle! site)
    (click-on! main-view site)))

(for-each build! '(lumber-hut farm house lumber-hut lumber-hut house farm house lumber-hut
                   house quarry farm house quarry house quarry farm house quarry house farm
                   house quarry lighthouse))
(step! (seconds 3))

(unless (mode-on? won)
  (error "the game was not won"))
(match (command-line)
  ((_ file) (save-recording (stop-recording!) file)))
(format #t "Won on day ~a, in ~a ticks.~%" (resource-ref calendar 'day) (current-tick))
