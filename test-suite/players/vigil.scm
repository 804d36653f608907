;;; Plays Vigil from the title to the dawn, with the keys alone.

(use-modules (reprise game) (srfi srfi-1))

(load-game (in-vicinity (getenv "REPRISE_SOURCE") "games/vigil"))
(use-modules (games vigil embers)
             (games vigil foes)
             (games vigil gifts)
             (games vigil hero)
             (games vigil queen)
             (games vigil world)
             (games vigil yard))

(define (tap! key)
  (press-key! key)
  (step!)
  (release-key! key)
  (step! 5))

;;; Gifts.

(define favourites
  '("Lightning" "Sparks" "Bell" "Fireflies" "Lamp oil" "Gunpowder" "Hourglass" "Dew" "Lens"
    "Brave heart" "Boots"))

(define (choose-gift!)
  (let* ((names (map gift-name (resource-ref offer 'gifts)))
         (best (find (lambda (name) (member name names)) favourites)))
    (hold! '())
    (step! (seconds 1))
    (for-each (lambda (_) (tap! 'right)) (cdr (member best (reverse names))))
    (step! (seconds 0.5))
    (press-key! 'return)
    (release-key! 'return)
    (step!)))

;;; Running.

(define ways
  (cons (list 0.0) (map cons (around 8) '((d) (d s) (s) (s a) (a) (a w) (w) (w d)))))

(define (hold! keys)
  (for-each (lambda (key)
              (unless (eq? (key-down? key) (->bool (memq key keys)))
                (if (memq key keys) (press-key! key) (release-key! key))))
            '(w a s d)))

(define (threats here)
  "Return a list of the place, the velocity and the size of each danger near HERE."
  (let ((found '()))
    (define (note! place speed size)
      (when (< (distance place here) (+ 80 size))
        (set! found (cons (list place speed size) found))))
    (for-each-entity ((f foe) (p position) (v velocity)) (note! p.xy v.xy f.girth))
    (for-each-entity (hex (p position) (v velocity)) (note! p.xy v.xy 5))
    (for-each-entity (obstacle (p position)) (note! p.xy 0 -3))
    (for-each-entity ((o omen) (p position))
      (for-each (lambda (along) (note! (lerp p.xy o.xy along) 0 20)) (iota 6 0 0.2)))
    found))

(define (danger threats here speed)
  (define (at time place drift size)
    (/ 1 (expt (max 1 (- (distance (+ here (* time speed)) (+ place (* time drift))) size))
               2)))
  (fold (lambda (threat sum) (+ sum (apply at 0.2 threat) (* 0.5 (apply at 0.45 threat))))
        0 threats))

(define (goal who)
  (with-entity who ((h hero))
    (and=> (or (and (< h.health (- h.most-health 25))
                    (nearest-entity who ((b brazier)) (zero? b.fuel)))
               (nearest-entity who ((b brazier)) #:within 130 (zero? b.fuel))
               (only-entity (queen))
               (nearest-entity who ((e ember)) #:within 200 (not e.drawn?)))
           spot-of)))

(define (run!)
  (with-entity (the-hero) ((h hero) (p position))
    (let* ((threats (threats p.xy))
           (goal (or (goal h) 0))
           (costs (map (lambda (way)
                         (let ((there (+ p.xy (* 0.3 h.speed (car way)))))
                           (+ (danger threats p.xy (* h.speed (car way)))
                              (* 0.0004 (max 20 (distance there goal)))
                              (* 0.002 (max 0 (- (magnitude there) 390)))
                              (if (every key-down? (cdr way)) 0 0.001))))
                       ways)))
      (hold! (cdr (list-ref ways (list-index (lambda (cost) (= cost (apply min costs)))
                                             costs))))
      (when (and (zero? h.winded) (> (danger threats p.xy 0) 0.4))
        (press-key! 'space)
        (release-key! 'space))))
  (step! (seconds 0.2)))

(start-recording!)
(step! (seconds 2))
(tap! 'return)
(while (and (not (mode-on? 'ending)) (< (current-tick) (seconds 900)))
  (if (mode-on? 'choosing) (choose-gift!) (run!)))
(hold! '())
(step! (seconds 2))

(when (or (fallen?) (not (mode-on? 'ending)))
  (error "the dawn has not come"))
(save-recording (stop-recording!) (cadr (command-line)))
