;;; The graveyard: what stands in it, and the braziers that the hero can light.

(define-module (games vigil yard)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil embers)
  #:use-module (games vigil foes)
  #:use-module (games vigil hero)
  #:use-module (games vigil world)
  #:use-module (reprise game)
  #:export (obstacle brazier hearth cold-brazier brazier-spots kindle! film!))

(define ring-radius 290)                ;of the cobbled walk, as ground.png has it
(define brazier-spots (map (lambda (way) (* ring-radius way)) (around 4)))

(define (film! . parts)
  "Have a camera rig of PARTS show the yard."
  (apply spawn! in-mode (camera-rig #:left -520 #:top -520 #:right 520 #:bottom 520) parts))

;;; Scenery.

(define-component obstacle "The hero keeps RADIUS away.  The dead go through it."
  (radius f64 9))

(define-template prop position (sprite #:image props-sheet #:layer 1))
(define-template headstone prop obstacle)
(define-template stone-cross prop obstacle (sprite #:frame 1))
(define-template obelisk prop obstacle (sprite #:frame 2))
(define-template boulder prop obstacle (sprite #:frame 3))
(define-template dead-tree prop obstacle (sprite #:frame 4))
(define-template oak prop obstacle (sprite #:frame 5))
(define-template maple prop obstacle (sprite #:frame 6))
(define-template fir prop (sprite #:frame 7))
(define-template blue-caps prop (sprite #:frame 8) (lamp #:radius 66 #:color #x2080c0))
(define-template green-caps prop (sprite #:frame 9) (lamp #:radius 60 #:color #x389838))
(define-template amethyst prop obstacle (sprite #:frame 10)
  (lamp #:radius 80 #:color #x9038d0))

(define (paved? point)
  (let ((far (magnitude point)))
    (or (< far 100)
        (< (abs (- far ring-radius)) 28)
        (and (< far (+ ring-radius 60))
             (< (min (abs (vec-x point)) (abs (vec-y point))) (if (< far 235) 26 52))))))

(define (prop-for point)
  (cond ((paved? point) #f)
        ((> (magnitude point) (+ yard-radius 12))
         (weighted-choice '((fir . 8) (oak . 2) (maple . 1))))
        (else (weighted-choice '((#f . 52) (headstone . 8) (stone-cross . 5) (obelisk . 2)
                                 (boulder . 2) (dead-tree . 2) (oak . 1) (maple . 1)
                                 (blue-caps . 3) (green-caps . 2) (amethyst . 2))))))

(define-system lay-out-yard () #:set start
  (spawn! position (sprite #:image ground-image #:layer -1))
  (do ((y -520 (+ y 32))) ((> y 560))
    (do ((x -520 (+ x 32))) ((> x 520))
      (let* ((point (vec (+ x (random 14)) (+ y (random 14))))
             (template (prop-for point)))
        (when template
          (spawn! template (position #:xy point)))))))

(define-system keep-clear ((h hero) (p position)) #:set combat
  (with-entity (nearest-entity h (obstacle) #:within 16) ((o obstacle) (at position))
    (when (< (distance p.xy at.xy) o.radius)
      (set! p.xy (+ at.xy (* o.radius (toward at.xy p.xy))))))
  (set! p.xy (within-yard p.xy)))

;;; Braziers.

(define-component brazier "It catches when its HEAT is 1, and burns for FUEL seconds more."
  (heat f64) (fuel f64))

(define hearth 38)                      ;how near the hero must stand

(define-template cold-brazier
  brazier in-mode position (obstacle #:radius 12) (lamp #:color #xff7830)
  (sprite #:image brazier-sheet #:layer 1))

(define (kindle! who seconds)
  (attach! who (brazier #:heat 0 #:fuel seconds)))

(define-system warm ((b brazier) (p position)) #:set combat
  (let ((tended? (and (zero? b.fuel) (< (distance p.xy (hero-spot)) hearth))))
    (set! b.heat (max 0 (+ b.heat (* dt (if tended? 0.5 -0.25)))))
    (when (>= b.heat 1)
      (kindle! b 75)
      (blast! p.xy 140 60 flame)
      (heal! (the-hero) 30)
      (for-each-entity ((e ember)) (set! e.drawn? #t))
      (emit-particles! fireball (- p.xy +14i) #:count 120)
      (sound! boom-sound 0.7)
      (scale-time! 0 (seconds 0.13))
      (shake! 6))))

(define-system blaze ((b brazier) (p position) (l lamp))
  (set! b.fuel (max 0 (- b.fuel dt)))
  (set! l.radius (+ 40 (* 50 b.heat) (* (min 1 (/ b.fuel 8)) (+ 100 (random 8.0)))))
  (animate! b (and (> b.fuel 0) 'burn))
  (when (< (random 2.0) (+ b.heat (min 1 b.fuel)))
    (emit-particles! cinders (- p.xy +20i))))

(define-system glimmer ((c camera-rig))
  (when (zero? (modulo (current-tick) (seconds 0.1)))
    (emit-particles! glowworms c.xy)))
