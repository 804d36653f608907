;;; The title, and the three ways that the game can end.

(define-module (games island story)
  #:use-module (games island assets)
  #:use-module (games island camera)
  #:use-module (games island chart)
  #:use-module (games island pointer)
  #:use-module (games island scenery)
  #:use-module (games island widgets)
  #:use-module (games island world)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sound)
  #:use-module (reprise sprites)
  #:export (ending))

;;; The title.

(define-set title-card #:draw? #t)
(define-view title-screen #:sets (title-card)
  #:when (not (or (enabled? playing) (enabled? over))))

(define-system strike-up () #:set start
  (play-music! harbour-theme #:volume 0.6 #:fade (seconds 2)))

(define-system come-ashore ((l landing)) #:set title
  (when (null? (entities ship))
    (launch-ships! 1 l.x l.y))
  (glide-to! l.x l.y 0)
  (when (or (key-pressed? 'return) (clicked-in? title-screen))
    (resource-set! eye 'level 0)
    (look-at! l.x l.y)
    (play-sound! bell-sound)
    (switch-mode! title playing)))

(define* (draw-centred text y #:key (color cream) (size 10))
  (draw-words text (/ screen-width 2) y #:align 'center #:color color #:size size))

(define-system show-title () #:set title-card
  (draw-image logo-image (/ screen-width 2) 56)
  (draw-panel 130 272 380 76)
  (draw-centred (format #f "The fleet comes on day ~a, and the shore is dark." fleet-day)
                280)
  (draw-centred "Found a town, and raise a lighthouse to bring it in." 292)
  (draw-centred "Drag or ←↑↓→ to scroll     Wheel to zoom     F11 for full screen" 310
                #:color #x8fdcf5)
  (draw-centred (if (enabled? title) "Click, or press Return" "Charting the islands…") 330
                #:color gold))

;;; The end.

(define-resource ending "The OUTCOME, and the building that it is seen at."
  (outcome symbol)
  (scene entity))

(define (end! outcome scene sound)
  (resource-set! ending 'outcome outcome)
  (resource-set! ending 'scene scene)
  (stop-music! #:fade (seconds 1))
  (play-sound! sound)
  (switch-mode! playing over))

(define-system win (beacon (p position)) #:set playing
  (launch-ships! 9 p.x p.y)
  (end! 'won p win-sound))

(define-system lose ((t town) (c calendar)) #:set playing
  (cond ((>= c.day fleet-day) (end! 'too-late t.hall lose-sound))
        ((and (founded?) (zero? t.settlers)) (end! 'deserted t.hall lose-sound))))

(define-system linger ((e ending)) #:set over
  (with-entity e.scene ((p position))
    (glide-to! p.x p.y 0))
  (when (key-pressed? 'return)
    (restart!)))

(define-particles firework #:count 70 #:seconds '(0.7 1.3) #:speed '(30 80) #:drag 2
  #:gravity 30 #:size '(2 1) #:color '(#xffffff #xffe066 #xf47558))

(define-system celebrate (beacon (p position)) #:set over
  (when (zero? (random 25))
    (emit-particles! firework (+ p.x -130 (random 260)) (- p.y 30 (random 60)))))

(define-set last-card #:draw? #t)
(define-view last-screen #:sets (last-card) #:when (enabled? over))

(define-system show-dusk () #:set last-card
  (with-blend 'multiply
    (draw-rectangle 0 0 screen-width screen-height #xbcacd8)))

(define-system show-lights (beacon (p position)) #:set last-card
  (define angle (* 0.8 dt (current-tick)))
  (with-camera (eye-camera)
    (with-blend 'add
      (draw-particles firework)
      (with-transform (#:x p.x #:y (- p.y 30) #:scale-y 1/2)
        (for-each (lambda (spread)
                    (draw-circle 0 0 800 gold #:from (- angle spread) #:to (+ angle spread)
                                 #:alpha 0.14))
                  '(0.2 0.13 0.06))))))

(define (last-words outcome)
  (match outcome
    ('won (values "The beacon is lit!"
                  (format #f "On day ~a, ~a settlers watch its light bring the fleet in."
                          (resource-ref calendar 'day) (resource-ref town 'settlers))))
    ('too-late (values "Too late" "The fleet found no light, and has sailed on."))
    ('deserted (values "Deserted" "There was nothing to eat, and everyone has left."))))

(define-system show-ending ((e ending)) #:set last-card
  (define-values (headline story) (last-words e.outcome))
  (draw-panel 140 272 360 76)
  (draw-centred headline 281 #:size 20 #:color (if (eq? e.outcome 'won) gold coral))
  (draw-centred story 310)
  (draw-centred "Press Return to play again" 330 #:color gold))
