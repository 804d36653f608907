;;; What the player is told during the night.

(define-module (games vigil status)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil embers)
  #:use-module (games vigil foes)
  #:use-module (games vigil gifts)
  #:use-module (games vigil hero)
  #:use-module (games vigil night)
  #:use-module (games vigil queen)
  #:use-module (games vigil skin)
  #:use-module (games vigil words)
  #:use-module (games vigil world)
  #:use-module (games vigil yard)
  #:use-module (ice-9 format)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:export (status))

(define-set status #:draw? #t)

(define heart-icon 7)
(define skull-icon 11)

(define-system point-to-braziers ((b brazier) (p position)) #:set status
  (let* ((away (- (world->pixel #f p.xy) 240+135i))
         (beyond (max (/ (abs (vec-x away)) 230) (/ (abs (vec-y away)) 100))))
    (when (and (zero? b.fuel) (> beyond 1.15))
      (with-transform (#:xy (+ 240+135i (/ away beyond)) #:angle (angle away))
        (draw-polygon '((4 0) (-3 4) (-1 0) (-3 -4)) flame #:alpha 0.8)))))

(define-system show-hero ((h hero)) #:set status
  (draw-bar 1 1 478 3 (/ h.embers (embers-needed h.level)) flame)
  (draw-bar 22 12 (* 0.7 h.most-health) 8 (/ h.health h.most-health) #xd2404a)
  (draw-bar 22 22 40 2 (- 1 (/ h.winded dash-rest)) (if (zero? h.winded) frost grey))
  (draw-image icons-sheet 13 18 #:frame heart-icon)
  (draw-words (format #f "~d" (inexact->exact (ceiling h.health))) 26 11 #:align 'left)
  (draw-words (format #f "~a ~a" (tr "Level") h.level) 473 9 #:align 'right #:color gold)
  (draw-image icons-sheet 468 26 #:frame skull-icon)
  (draw-words (number->string h.kills) 459 21 #:align 'right))

(define-system show-gifts ((h hero)) #:set status
  (let ((held (remove (lambda (gift) (zero? (rank-of h gift))) gifts)))
    (for-each (lambda (gift x)
                (draw-nine-slice frames-sheet (- x 11) 244 22 22 #:alpha 0.8)
                (draw-image icons-sheet x 255 #:frame (gift-icon gift))
                (draw-words (number->string (rank-of h gift)) (+ x 8) 258))
              held (iota (length held) 15 23))))

(define-system show-clock () #:set status
  (let ((left (- (* hours hour-length) (floor (/ (mode-age 'playing) (seconds 1))))))
    (when (> left 0)
      (draw-words (format #f "~d:~2,'0d" (quotient left 60) (remainder left 60)) 240 9
                  #:size 20))))

(define-system show-queen (queen (f foe)) #:set status
  (draw-words (tr "The Moth Queen") 240 9 #:color orchid)
  (draw-bar 170 21 140 5 (health-left f) #xb050e0))

(define-system show-caption ((c caption) (f fleeting)) #:set status
  (let ((alpha (min 1 (* 3 f.age) (- f.span f.age))))
    (draw-words (tr c.text) 240 52 #:size 20 #:color gold #:alpha alpha)))
