;;; How the platformer looks.

(define-module (games platformer view)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (srfi srfi-1))

(define hero-image (image "hero.xpm" #:frame-size '(12 16)))
(define coin-image (image "coin.xpm" #:frame-size '(8 8)))
(define ground-image (image "ground.xpm" #:frame-size '(16 16)))

(define (beat ticks frames)
  "Return the frame of an animation of FRAMES, each shown for TICKS."
  (modulo (quotient (current-tick) ticks) frames))

(define (draw-hills scroll top radius color)
  (do ((i -1 (+ i 1))) ((= i 8))
    (draw-circle (- (* i radius 1.5) scroll) (+ top radius (* 18 (sin (* i 2.4))))
                 radius color)))

(define-system scenery ((p position) runner) #:set draw
  "Draw what is far away, and point the camera at the hero."
  (let ((left (round (max 0 (min (- level-width 640) (- p.x 280))))))
    (draw-rectangle 0 0 640 360 #x9fd8f5)
    (draw-circle 540 90 30 #xfff6d0)
    (draw-hills (* left 0.2) 170 150 #x86bfd8)
    (draw-hills (* left 0.4) 235 110 #x6fae9c)
    (set-camera! left 0)))

(define-system show-ground ((p position) (s size) solid) #:set draw
  (do ((y 0 (+ y tile))) ((>= y s.height))
    (do ((x 0 (+ x tile))) ((>= x s.width))
      (draw-image ground-image (+ p.x x) (+ p.y y) #:frame (if (= y 0) 0 1) #:scale 2))))

(define-system show-coins ((p position) coin) #:set draw
  (draw-image coin-image p.x p.y #:frame (beat 8 4) #:scale 2))

(define-system show-hero ((p position) (v velocity) (r runner)) #:set draw
  (draw-image hero-image (round p.x) (round p.y) #:scale 2 #:flip? (< r.facing 0)
              #:frame (cond ((not r.grounded?) 3)
                            ((zero? v.x) 0)
                            (else (+ 1 (beat 6 2))))))

(define (just-repaired?)
  (any (lambda (violation) (< (- (current-tick) (violation-tick violation)) (seconds 1)))
       (violations)))

(define (on-or-off switch)
  (if (enabled? switch) "on" "off"))

(define-system show-status ((s score)) #:set draw
  (define left (length (entities coin)))
  (set-camera! 0 0)
  (draw-image coin-image 12 12 #:scale 2)
  (draw-text (format #f "~a of ~a" s.coins (+ s.coins left)) 34 10 #x22203a)
  (draw-text (format #f "[F] fault ~a  [R] rule ~a"
                     (on-or-off 'faults) (on-or-off 'jump-too-high))
             628 12 #x22203a #:size 13 #:align 'right)
  (when (just-repaired?)
    (draw-text "jump too high: repaired" 628 30 #xc0283c #:size 13 #:align 'right))
  (when (zero? left)
    (draw-text "All the coins!" 320 70 #x22203a #:size 32 #:align 'center)
    (draw-text "Return plays again" 320 112 #x22203a #:align 'center)))
