;;; How the yard is drawn: first as by day, then darkened but for its lamps, and then with a
;;; bloom about all that shines.

(define-module (games vigil scene)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil hero)
  #:use-module (games vigil queen)
  #:use-module (games vigil skin)
  #:use-module (games vigil world)
  #:use-module (games vigil yard)
  #:use-module (reprise game)
  #:use-module (reprise settings)
  #:export (bloom))

(define-canvas daylit)
(define-canvas lighting #:resolution 1/4 #:smooth? #t)
(define-canvas highlights #:size '(240 135) #:smooth? #t)
(define-canvas streaks #:size '(240 135) #:smooth? #t)

(define-shader nightfall "night.glsl")
(define-shader shining "shining.glsl")
(define-shader blur "blur.glsl")

(define (life-left who)
  "Return the share of its life that WHO has left, which is 1 if it is not fleeting."
  (or (with-entity who ((f fleeting)) (- 1 (/ f.age f.span))) 1))

(define (draw-markings)
  (for-each-entity ((b brazier) (p position))
    (when (zero? b.fuel)
      (for-each (lambda (way) (draw-circle (+ p.xy (* hearth way)) 1 flame))
                (around 20 (/ (shown-time) 90)))
      (draw-circle p.xy (+ hearth 1) gold #:outline 2 #:to (* turn b.heat))))
  (for-each-entity ((o omen) (p position))
    (draw-line p.xy o.xy blood #:width 40 #:alpha 0.35)
    (draw-circle o.xy 20 blood #:outline 2)))

(define (draw-magic)
  (for-each-entity ((s shockwave) (p position))
    (let ((left (life-left s)))
      (draw-circle p.xy (* s.radius (- 1 (expt left 4))) s.color #:outline (* 4 left))))
  (for-each-entity ((b bolt))
    (when (> (life-left b) 0.4)
      (draw-lines b.points frost #:width (* 3 (life-left b)))
      (draw-lines b.points white #:width (life-left b)))))

(define-system paint-yard () #:set draw
  (with-canvas daylit
    (draw-entities #:layers '(-1 0))
    (draw-markings)
    (draw-entities #:layers '(1 3) #:y-sort 1)
    (draw-magic)
    (draw-particles)))

(define-system light-lamps ((s sky)) #:set draw
  (clear-canvas lighting s.color)
  (with-canvas lighting
    (with-blend 'screen
      (for-each-entity ((l lamp) (p position))
        (draw-image light-image p.xy #:scale (/ l.radius 32) #:tint l.color
                    #:alpha (min 1 (* 1.5 (life-left l))))))))

(define (pain)
  "Return how red the edges of the picture are: after a wound, and near to death."
  (or (with-entity (the-hero) ((h hero))
        (max (* 3 (- h.safe (/ grace 2)))
             (* (- 1 (/ h.health 35)) (+ 0.7 (* 0.2 (sin (/ (shown-time) 4)))))
             0))
      0))

(define-system darken () #:set draw
  (with-shader (nightfall #:lighting lighting #:pain (pain))
    (draw-canvas daylit)))

(define-set bloom #:draw? #t)

(define (pass from shader to)
  (clear-canvas to)
  (with-canvas to
    (with-shader shader (draw-canvas from))))

(define-system add-bloom () #:set bloom
  (pass daylit shining highlights)
  (pass highlights (blur #:stride '(1 0)) streaks)
  (pass streaks (blur #:stride '(0 1)) highlights)
  (with-blend 'add (draw-canvas highlights)))

(define-system show-figures ((f figure) (p position)) #:set draw
  (when (player-setting 'figures? #t)
    (draw-words (number->string f.amount) p.x p.y #:color f.color
                #:alpha (min 1 (* 3 (life-left f))))))
