;;; The game from its title to the three ways that it can end, and the cards that tell it.

(define-module (games island story)
  #:use-module (games island assets)
  #:use-module (games island camera)
  #:use-module (games island chart)
  #:use-module (games island economy)
  #:use-module (games island pointer)
  #:use-module (games island scenery)
  #:use-module (games island widgets)
  #:use-module (games island world)
  #:use-module (reprise game)
  #:export (title playing won lost ending))

(define-set last-card #:draw? #t)

(define-mode title
  (play-music! harbour-theme #:volume 0.6 #:fade (seconds 2))
  (chart-islands)
  (let ((shore (scout)))
    (launch-ships! 1 shore)
    (start-script! (glide-to shore) #:owner (mode-entity))
    (wait-until (or (key-pressed? 'return) (clicked-in? cards)))
    (cut-to! shore))
  (play-sound! bell-sound)
  (switch-mode! playing))

(define-mode playing #:sets (town-life controls hud)
  (wait-until (founded?))
  (race (begin (wait-until (only-entity (beacon)))
               (end! won "The beacon is lit!"
                     (format #f "On day ~a, ~a settlers watch its light bring the fleet in."
                             (resource-ref calendar 'day) (resource-ref town 'settlers))))
        (begin (pass-the-days)
               (end! lost "Too late" "The fleet found no light, and has sailed on."))
        (begin (wait-until (zero? (resource-ref town 'settlers)))
               (end! lost "Deserted" "There was nothing to eat, and everyone has left."))
        (welcome-settlers)))

(define-mode won #:sets (last-card)
  (launch-ships! 9 (only-entity (beacon)))
  (linger-at (only-entity (beacon)) win-sound))

(define-mode lost #:sets (last-card)
  (linger-at (resource-ref town 'hall) lose-sound))

(define-resource ending (headline value "") (story value ""))

(define (end! mode headline story)
  (resource-set! ending 'headline headline)
  (resource-set! ending 'story story)
  (switch-mode! mode))

(define-script linger-at (scene sound)
  (stop-music! #:fade (seconds 1))
  (play-sound! sound)
  (start-script! (glide-to scene))
  (wait-until (key-pressed? 'return))
  (restart!))

;;; The title card.

(define-view cards #:sets (title last-card) #:when (not (enabled? hud)))

(define* (draw-centred text y #:key (color cream) (size 10))
  (draw-words text (/ screen-width 2) y #:align 'center #:color color #:size size))

(define-system show-title () #:set title #:draw? #t
  (draw-image logo-image (/ screen-width 2) 56)
  (draw-panel 130 272 380 76)
  (draw-centred (format #f "The fleet comes on day ~a, and the shore is dark." fleet-day)
                280)
  (draw-centred "Found a town, and raise a lighthouse to bring it in." 292)
  (draw-centred "Drag or ←↑↓→ to scroll     Wheel to zoom     F11 for full screen" 310
                #:color #x8fdcf5)
  (draw-centred (if (only-entity (landing))
                    "Click, or press Return"
                    "Charting the islands…")
                330 #:color gold))

;;; The last card.

(define-particles firework #:count 70 #:seconds '(0.7 1.3) #:speed '(30 80) #:drag 2
  #:gravity 30 #:size '(2 1) #:color '(#xffffff #xffe066 #xf47558))

(define-system celebrate (beacon (p position)) #:set won
  (when (zero? (random 25))
    (emit-particles! firework (+ p.x -130 (random 260)) (- p.y 30 (random 60)))))

(define-system show-dusk () #:set last-card
  (with-blend 'multiply
    (draw-rectangle 0 0 screen-width screen-height #xbcacd8)))

(define-system show-lights (beacon (p position)) #:set last-card
  (define angle (* 0.8 dt (current-tick)))
  (with-camera (current-rig)
    (with-blend 'add
      (draw-particles firework)
      (with-transform (#:xy (- p.xy (vec 0 30)) #:scale-y 1/2)
        (for-each (lambda (spread)
                    (draw-circle 0 0 800 gold #:from (- angle spread) #:to (+ angle spread)
                                 #:alpha 0.14))
                  '(0.2 0.13 0.06))))))

(define-system show-ending ((e ending)) #:set last-card
  (draw-panel 140 272 360 76)
  (draw-centred e.headline 281 #:size 20 #:color (if (mode-on? won) gold coral))
  (draw-centred e.story 310)
  (draw-centred "Press Return to play again" 330 #:color gold))
