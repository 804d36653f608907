;;; Building: choosing a plan from the menu, seeing its ghost, and putting it up.

(define-module (games island building)
  #:use-module (games island assets)
  #:use-module (games island camera)
  #:use-module (games island chart)
  #:use-module (games island plans)
  #:use-module (games island pointer)
  #:use-module (games island widgets)
  #:use-module (games island world)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sound)
  #:use-module (reprise sprites)
  #:use-module (srfi srfi-1)
  #:export (menu))

;; The plan that a click will build, or #f.
(define in-hand hall-plan)

;;; The menu.

(define card-width 96)
(define card-height 48)
(define card-keys '(digit-1 digit-2 digit-3 digit-4 digit-5))

(define-set menu-cards #:draw? #t)

(define-view menu #:sets (menu-cards) #:when (enabled? playing)
  #:area (list 4 308 (* card-width (length (plans-on-offer))) card-height))

(define (plan-pointed-at)
  (and (pointing-at? menu)
       (receive (x y) (pointed-at menu)
         (list-ref (plans-on-offer) (inexact->exact (floor (/ x card-width)))))))

(define (plan-keyed)
  (any (lambda (plan key) (and (key-pressed? key) plan))
       (plans-on-offer) card-keys))

(define-system choose-plan () #:set playing
  (let ((plan (if (clicked-in? menu) (plan-pointed-at) (plan-keyed))))
    (cond (plan
           (set! in-hand plan)
           (play-sound! click-sound))
          ((or (key-pressed? 'escape) (clicked-in? main-view 'mouse-right))
           (set! in-hand #f)))))

(define (draw-card plan place)
  (with-transform (#:x (* place card-width))
    (if (eq? plan in-hand)
        (draw-panel 0 0 (- card-width 2) card-height #:rim gold)
        (draw-panel 0 0 (- card-width 2) card-height))
    (draw-image buildings-sheet 19 39 #:animation (plan-name plan)
                #:alpha (if (shortage plan) 0.45 1))
    (draw-words (number->string (+ place 1)) 4 4 #:color gold)
    (draw-words (plan-title plan) 37 5)
    (for-each (match-lambda*
                (((goods amount) y)
                 (draw-amount goods amount 37 y
                              #:color (if (lacking? goods amount) coral cream))))
              (plan-cost plan) '(17 31))))

(define-system show-menu () #:set menu-cards
  (let ((plans (plans-on-offer)))
    (for-each draw-card plans (iota (length plans)))))

;;; On the map.

(define (tile-pointed-at)
  (receive (x y) (pointed-at main-view)
    (tile-under x y)))

(define-particles dust #:count 24 #:seconds '(0.3 0.7) #:speed '(15 50) #:drag 3 #:radius 8
  #:size '(3 1) #:color '(#xfffdf5 #xd4a05f))

(define (build! plan column row)
  (define-values (x y) (tile-centre column row))
  (for-each (match-lambda
              ((goods amount)
               (resource-set! stock goods (- (resource-ref stock goods) amount))))
            (plan-cost plan))
  (let ((new (spawn! (plan-name plan)
                     (position #:x x #:y y)
                     (building #:column column #:row row))))
    (when (and (eq? (plan-name plan) 'house) (zero? (random 2)))
      (animate! new 'thatched-house))
    (cond ((founded?) (lay-road! new (resource-ref town 'hall)))
          (else (resource-set! town 'hall new)
                (resource-set! town 'settlers (field-ref new home 'beds)))))
  (emit-particles! dust x y)
  (play-sound! build-sound))

(define-system place-plan () #:set playing
  (when (and in-hand (clicked-in? main-view))
    (receive (column row) (tile-pointed-at)
      (cond ((refusal in-hand column row)
             (play-sound! refuse-sound))
            (else
             (build! in-hand column row)
             (set! in-hand #f))))))

(define-system show-border ((t town)) #:set draw
  "A circle of tiles is an ellipse on the screen."
  (when (and in-hand (enabled? playing))
    (with-entity t.hall ((p position))
      (with-transform (#:x p.x #:y p.y #:scale-y 1/2)
        (draw-circle 0 0 (* (town-reach) 16 (sqrt 2)) gold #:outline (/ 2 (zoom))
                     #:alpha 0.8)))))

(define (draw-ghost plan column row)
  (define-values (x y) (tile-centre column row))
  (define why-not (refusal plan column row))
  (define tint (if why-not #xff6060 #xffffff))
  (draw-image cursor-image x y #:tint tint)
  (draw-image buildings-sheet x y #:animation (plan-name plan) #:tint tint #:alpha 0.75)
  (when why-not
    (receive (x y) (world->pixel main-view x y)
      (with-camera #f
        (draw-label why-not (max 80 (min x 560)) (round (+ y 4 (* 8 (zoom))))
                    #:color coral)))))

(define-system show-ghost () #:set draw
  (when (and in-hand (enabled? playing) (pointing-at? main-view))
    (receive (column row) (tile-pointed-at)
      (draw-ghost in-hand column row))))

(define-system show-purpose () #:set draw
  (let ((plan (and (enabled? playing) (or (plan-pointed-at) in-hand))))
    (when plan
      (with-camera #f
        (draw-label (plan-purpose plan) 243 290)))))
