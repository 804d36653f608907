;;; How the town is doing: the bar at the top, the news, and signs over the workplaces.

(define-module (games island status)
  #:use-module (games island camera)
  #:use-module (games island economy)
  #:use-module (games island widgets)
  #:use-module (games island world)
  #:use-module (reprise game))

(define-set status #:draw? #t)
(define-view status-bar #:area '(4 4 632 20) #:sets (status) #:when (enabled? hud))

(define-system show-stock ((s stock) (t town)) #:set status
  (draw-panel 0 0 632 20)
  (draw-amount 'wood s.wood 8 4)
  (draw-amount 'stone s.stone 58 4)
  (draw-amount 'food s.food 108 4 #:color (if (< s.food t.settlers) coral cream))
  (draw-amount 'settlers (format #f "~a/~a, ~a idle" t.settlers t.beds t.idle) 158 4))

(define-system show-calendar ((c calendar)) #:set status
  (draw-words (format #f "Day ~a" c.day) 374 6 #:align 'right #:color gold)
  (draw-rectangle 382 8 120 4 #x434463)
  (draw-rectangle 382 8 (round (* 120 c.voyage)) 4
                  (if (< (- fleet-day c.day) 5) coral gold))
  (draw-words (format #f "Fleet due on day ~a" fleet-day) 624 6 #:align 'right))

(define-system show-news ((n news)) #:set hud
  (when n.text
    (draw-label n.text 320 30 #:color gold)))

(define-system show-work ((w workplace) (p position)) #:set hud
  "Each batch floats up from where it was made, and a place that lacks workers says so."
  (define-values (x y) (world->pixel main-view p.x (- p.y 24)))
  (define age (* dt (remainder w.ticks (shift-length))))
  (when (>= (zoom) 1/2)
    (with-camera #f
      (with-transform (#:x (round x) #:y (round y))
        (cond ((not w.staffed?)
               (draw-panel -14 -16 28 16 #:rim coral)
               (draw-amount 'settlers w.workers -11 -14 #:color coral))
              ((and (>= w.ticks (shift-length)) (< age 1.2))
               (draw-amount w.goods (format #f "+~a" w.batch)
                            -12 (round (- -8 (* 12 age))))))))))
