;;; What is only for show: colours, particles, flashes, numbers and captions.

(define-module (games vigil effects)
  #:use-module (games vigil world)
  #:use-module (reprise game)
  #:export (ink grey white gold flame blood frost venom orchid
            sparks wisps cinders fireball dust splinters glitter glowworms
            shockwave bolt figure caption
            sound! shockwave! bolt! figure! announce!))

;; A colour that has a channel at #xff shines in the dark: see night.glsl.
(define ink #x120e22)
(define grey #xa9a6c4)
(define white #xfffdf5)
(define gold #xffe066)
(define flame #xff9a3c)
(define blood #xff4f6a)
(define frost #x6fe8ff)
(define venom #xb0ff6a)
(define orchid #xff8cf0)

(define-particles sparks
  #:count 4 #:seconds '(0.1 0.3) #:speed '(50 130) #:spread 1.6 #:drag 5 #:size '(2 1)
  #:color (list white gold flame))
(define-particles wisps
  #:count 9 #:seconds '(0.3 0.6) #:speed '(15 60) #:drag 4 #:gravity -70 #:radius 4
  #:size '(4 0) #:color '(#xd0b0ff #x9f5cb8 #x452a6b))
(define-particles cinders
  #:count 1 #:seconds '(0.5 1.3) #:speed '(4 18) #:gravity -35 #:radius 3 #:size '(1.6 0.5)
  #:color (list gold flame #xff5030))
(define-particles fireball
  #:count 36 #:seconds '(0.25 0.6) #:speed '(30 220) #:drag 6 #:gravity -60 #:size '(6 0)
  #:color (list white gold flame #xff5030 #x571d42))
(define-particles dust
  #:count 2 #:seconds '(0.2 0.4) #:speed '(4 16) #:radius 3 #:size '(3 1) #:color grey
  #:alpha '(0.6 0))
(define-particles splinters
  #:count 22 #:seconds '(0.3 0.6) #:speed '(50 160) #:drag 5 #:gravity 120 #:size '(3 0)
  #:color (list white blood))
(define-particles glitter
  #:count 40 #:seconds '(0.6 1.4) #:speed '(20 140) #:drag 3 #:gravity -30 #:radius 8
  #:size '(3 0) #:color (list white orchid frost))
(define-particles glowworms
  #:count 2 #:seconds '(2 4) #:speed '(3 10) #:gravity -2 #:radius 280 #:size '(1.5 0)
  #:color (list frost venom))

(define* (sound! sound #:optional (pitch 1))
  "Play SOUND a little differently each time."
  (play-sound! sound #:pitch (* pitch (+ 0.92 (random 0.16)))))

(define (flash! point radius color)
  (spawn! in-mode (position #:xy point) (lamp #:radius radius #:color color)
          (fleeting #:span 0.4)))

(define-component shockwave (radius f64) (color i32))

(define (shockwave! point radius color)
  (attach! (flash! point (* 1.5 radius) color) (shockwave #:radius radius #:color color)))

(define-component bolt (points value '()))

(define (bolt! from to)
  (define (kink along)
    (+ (lerp from to along) (* 6 (random-direction))))
  (attach! (flash! to 60 frost)
           (bolt #:points `(,from ,@(map kink '(0.25 0.5 0.75)) ,to))))

(define-component figure (amount i32) (color i32))

(define (figure! point amount color)
  "Have the number AMOUNT rise from POINT."
  (spawn! in-mode (position #:xy (- point +16i)) (velocity #:y -26) (fleeting #:span 0.5)
          (figure #:amount (round amount) #:color color)))

(define-component caption "TEXT is in English, and is translated as it is drawn."
  (text value ""))

(define (announce! text)
  (for-each despawn! (entities caption))
  (spawn! in-mode (caption #:text text) (fleeting #:span 4)))
