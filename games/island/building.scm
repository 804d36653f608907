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
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-71)
  #:export (menu))

;; The plan that a click will build, or #f.
(define in-hand town-hall)

;;; The menu.

(define card-width 96)
(define card-height 48)
(define card-keys '(digit-1 digit-2 digit-3 digit-4 digit-5))

(define-set menu-cards #:draw? #t)

(define-view menu #:sets (menu-cards) #:when (enabled? hud)
  #:area (list 4 308 (* card-width (length (plans-on-offer))) card-height))

(define (plan-pointed-at)
  (and (pointing-at? menu)
       (list-ref (plans-on-offer)
                 (inexact->exact (floor (/ (vec-x (pointed-at menu)) card-width))))))

(define (plan-keyed)
  (any (lambda (plan key) (and (key-pressed? key) plan))
       (plans-on-offer) card-keys))

(define-system choose-plan () #:set controls
  (let ((plan (if (clicked-in? menu) (plan-pointed-at) (plan-keyed))))
    (cond (plan
           (set! in-hand plan)
           (play-sound! click-sound))
          ((or (key-pressed? 'escape) (clicked-in? main-view 'mouse-right))
           (set! in-hand #f)))))

(define (draw-card plan place)
  (with-transform (#:x (* place card-width))
    (draw-panel 0 0 (- card-width 2) card-height #:rim (if (eq? plan in-hand) gold slate))
    (draw-image buildings-sheet 19 39 #:animation (template-ref plan sprite 'animation)
                #:alpha (if (shortage plan) 0.45 1))
    (draw-words (number->string (+ place 1)) 4 4 #:color gold)
    (draw-words (plan-ref plan 'title) 37 5)
    (for-each (match-lambda*
                (((goods amount) y)
                 (draw-amount goods amount 37 y
                              #:color (if (lacking? goods amount) coral cream))))
              (plan-ref plan 'cost) '(17 31))))

(define-system show-menu () #:set menu-cards
  (let ((plans (plans-on-offer)))
    (for-each draw-card plans (iota (length plans)))))

;;; On the map.

(define-particles dust #:count 24 #:seconds '(0.3 0.7) #:speed '(15 50) #:drag 3 #:radius 8
  #:size '(3 1) #:color '(#xfffdf5 #xd4a05f))

(define (build! plan column row)
  (define place (tile-centre column row))
  (for-each (match-lambda
              ((goods amount)
               (resource-set! stock goods (- (resource-ref stock goods) amount))))
            (plan-ref plan 'cost))
  (let ((new (spawn! plan (position #:xy place) (building #:column column #:row row))))
    (when (and (eq? plan house) (zero? (random 2)))
      (animate! new 'thatched-house))
    (cond ((founded?) (lay-road! new (resource-ref town 'hall)))
          (else (resource-set! town 'hall new)
                (resource-set! town 'settlers (field-ref new home 'beds)))))
  (emit-particles! dust place)
  (play-sound! build-sound))

(define-system place-plan () #:set controls
  (when (and in-hand (clicked-in? main-view))
    (let ((column row (tile-under (pointed-at main-view))))
      (cond ((refusal in-hand column row)
             (play-sound! refuse-sound))
            (else
             (build! in-hand column row)
             (set! in-hand #f))))))

(define-system show-border ((t town)) #:set hud
  "A circle of tiles is an ellipse on the screen."
  (when in-hand
    (with-entity t.hall ((p position))
      (with-transform (#:xy p.xy #:scale-y 1/2)
        (draw-circle 0 0 (* (town-reach) 16 (sqrt 2)) gold #:outline (/ 2 (zoom))
                     #:alpha 0.8)))))

(define-system show-ghost () #:set hud
  (when (and in-hand (pointing-at? main-view))
    (let* ((column row (tile-under (pointed-at main-view)))
           (place (tile-centre column row))
           (foot (world->pixel main-view (+ place (vec 0 8))))
           (why-not (refusal in-hand column row))
           (tint (if why-not #xff6060 #xffffff)))
      (draw-image cursor-image place #:tint tint)
      (draw-image buildings-sheet place #:tint tint #:alpha 0.75
                  #:animation (template-ref in-hand sprite 'animation))
      (when why-not
        (draw-label why-not (max 80 (min (vec-x foot) 560)) (round (+ (vec-y foot) 4))
                    #:color coral)))))

(define-system show-purpose () #:set hud
  (let ((plan (or (plan-pointed-at) in-hand)))
    (when plan
      (draw-label (plan-ref plan 'purpose) 243 290))))
