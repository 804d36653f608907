;;; Vigil: a lamplighter holds a graveyard until dawn, against hundreds of the dead.
;;;
;;; This file has the screens, from the title to the end.  To change the game while it runs,
;;; start with the list in gifts.scm, the templates in foes.scm, or the scripts in night.scm
;;; and queen.scm.

(define-module (games vigil main)
  #:use-module (games vigil assets)
  #:use-module (games vigil effects)
  #:use-module (games vigil embers)
  #:use-module (games vigil gifts)
  #:use-module (games vigil hero)
  #:use-module (games vigil night)
  #:use-module (games vigil rules)
  #:use-module (games vigil scene)
  #:use-module (games vigil skin)
  #:use-module (games vigil status)
  #:use-module (games vigil words)
  #:use-module (games vigil world)
  #:use-module (games vigil yard)
  #:use-module (reprise game)
  #:use-module (reprise menus)
  #:use-module (reprise saves)
  #:use-module (reprise settings))

(define-view yard-view #:sets (draw bloom))
(define-view status-view #:sets (status) #:when (mode-on? playing))

(define (button text thunk . options)
  (apply menu-button (tr text) thunk options))

(define-set always #:real-time? #t)

(define-system click () #:set always
  (for-each-event (m menu-worked)
    (play-sound! click-sound #:pitch (if (eq? m.how 'move) 1 1.5))))

;;; The title.

(define (set-title-scene!)
  (let* ((spot (car brazier-spots))
         (fire (spawn! cold-brazier (position #:xy spot))))
    (kindle! fire +inf.0)
    (spawn! in-mode (position #:xy (+ spot -26+6i))
            (sprite #:image hero-sheet #:animation 'idle #:layer 1))
    (for-each (lambda (radius speed)
                (spawn! in-mode position
                        (orbit #:centre fire #:radius radius #:angle radius #:speed speed)
                        (sprite #:image moth-sheet #:animation 'move #:layer 2)))
              '(44 53 60) '(0.7 -0.5 0.4))
    (film! (camera-rig #:xy (- spot 52+8i) #:zoom 2))
    (resource-set! sky 'color #x2c2c58)
    (play-music! dusk-theme #:fade (seconds 1))))

(define (draw-title . _)
  (draw-mesh `((0 0 ,ink 0.9) (300 0 ,ink 0) (300 270 ,ink 0) (0 270 ,ink 0.9)))
  (with-blend 'add
    (draw-image light-image 120 58 #:scale-x 4 #:scale-y 2 #:tint #x803010
                #:alpha (+ 0.8 (* 0.2 (sin (/ (shown-time) 9))))))
  (draw-image logo-image 120 60 #:scale 1.5)
  (draw-words (tr "Keep the light until dawn") 120 94 #:color gold)
  (draw-words (tr "WASD or arrows: run    Space: dash    Escape: pause") 240 254
              #:color grey))

(define-menu title #:enter (set-title-scene!) #:time-scale 1
  #:area '(60 124 120 100) #:row-height 20 #:skin draw-item #:backdrop draw-title
  (when (world-saved? 'night)
    (button "Continue" (lambda () (load-world! 'night))))
  (button "New night" (lambda () (switch-mode! playing)))
  (button "Options" (lambda () (push-mode! options)))
  (button "Quit" exit))

(define-menu options #:title (tr "Options")
  #:area '(90 42 300 222) #:row-height 15 #:skin draw-item #:backdrop draw-veil
  (menu-choice (tr "Language") (language) languages
               (lambda (choice) (set-player-setting! 'language choice)))
  (menu-toggle (tr "Damage numbers") (player-setting 'figures? #t)
               (lambda (on?) (set-player-setting! 'figures? on?)))
  (option-items #:translate tr #:actions (list move-up move-left move-down move-right dash))
  (button "Back" pop-mode!))

;;; The night, and the menus that interrupt it.

(define-mode playing #:sets (combat) #:enter (begin-night!)
  (race (night) (wait-until (fallen?)))
  (when (fallen?)
    (stop-music! #:fade (seconds 1))
    (play-sound! lose-sound)
    (together (tween! (the-hero) (lamp #:radius 0) (seconds 2))
              (tween! (the-hero) (sprite #:angle (/ turn -4)) (seconds 0.6)
                      #:ease 'out-bounce)))
  (push-mode! ending))

(define-menu choosing #:title (tr "Choose a gift") #:back #f
  #:area '(69 76 342 132) #:columns 3 #:row-height 132 #:skin draw-card #:backdrop draw-veil
  (map (lambda (gift)
         ;; It comes up in the thick of a fight, when a dash must not choose.
         (button (gift-name gift) (lambda () (accept! gift))
                 #:value gift #:enabled? (> (mode-age) (seconds 0.4))))
       (resource-ref offer 'gifts)))

(define-action pause escape pad-start)

(define-system open-pause () #:set playing
  (when (action-pressed? pause)
    (push-mode! paused)))

(define (save-and-quit!)
  (pop-mode!)
  (push-mode! paused)                   ;afresh, so that the saved game opens on Resume
  (save-world! 'night)
  (restart!))

(define-menu paused #:title (tr "Paused")
  #:area '(170 104 140 100) #:row-height 20 #:skin draw-item #:backdrop draw-veil
  (button "Resume" pop-mode!)
  (button "Options" (lambda () (push-mode! options)))
  (button "Save and quit" save-and-quit!))

;;; The end.

(define (draw-ending title x y width height)
  (draw-rectangle 0 66 480 134 ink #:alpha 0.7)
  (draw-words title 240 78 #:size 20 #:color (if (fallen?) blood gold))
  (with-entity (the-hero) ((h hero))
    (draw-words (format #f "~a: ~a~%~a: ~a" (tr "Level") h.level (tr "Foes slain") h.kills)
                240 108)))

(define-menu ending #:title (tr (if (fallen?) "The light is out" "Dawn has come"))
  #:area '(180 142 120 50) #:row-height 20 #:skin draw-item #:backdrop draw-ending #:back #f
  (when (> (mode-age) (seconds 1))
    (list (button "New night" (lambda () (switch-mode! playing)))
          (button "Main menu" (lambda () (switch-mode! title))))))
