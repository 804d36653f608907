;;; What is only for show: colours, particles, blasts, rising words and a shaking picture.

(define-module (games tower-defense effects)
  #:use-module (games tower-defense assets)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise sound)
  #:use-module (reprise sprites)
  #:export (night slate steel silver white yellow red green blue ice
            sparks snow smoke dust glitter confetti
            burst! explode! notice announce! tremor shake!))

(define night #x221a33)
(define slate #x2b2842)
(define steel #x434463)
(define silver #xb7c0cf)
(define white #xfffdf5)
(define yellow #xffe066)
(define red #xf4555a)
(define green #x96d654)
(define blue #x2f6bff)
(define ice #x8fdcf5)

(define-particles sparks
  #:count 4 #:seconds 0.2 #:speed '(30 70) #:size 1 #:color (list white yellow))
(define-particles snow
  #:count 8 #:seconds '(0.3 0.6) #:speed '(10 40) #:drag 3 #:size '(2 1)
  #:color (list white ice))
(define-particles smoke
  #:count 12 #:seconds '(0.3 0.6) #:speed '(20 50) #:drag 4 #:gravity -40 #:size '(4 1)
  #:color (list white #xd78fd6 #x6c3d94))
(define-particles dust
  #:count 12 #:seconds '(0.2 0.5) #:speed '(20 50) #:drag 5 #:radius 6 #:size '(3 1)
  #:color '(#xf0d08c #xad7448))
(define-particles glitter
  #:count 20 #:seconds '(0.4 0.8) #:speed '(10 40) #:gravity -90 #:radius 7 #:size '(2 1)
  #:color (list white yellow))
(define-particles confetti
  #:count 50 #:seconds '(0.8 1.5) #:speed '(30 90) #:drag 2 #:gravity 50 #:size '(3 1)
  #:color (list white yellow red))

(define* (burst! entity particles #:optional sound)
  "Let off PARTICLES at ENTITY, with SOUND."
  (with-entity entity ((p position))
    (emit-particles! particles p.x (- p.y 4))
    (when sound
      (play-sound! sound #:pitch (+ 0.9 (random 0.2))))))

(define-component fleeting "Gone in LIFE seconds." (life f64))

(define-system expire ((f fleeting))
  (set! f.life (- f.life dt))
  (when (<= f.life 0)
    (despawn! f)))

(define (explode! x y)
  (spawn! (position #:x x #:y y) (fleeting #:life 0.3)
          (sprite #:image blast-sheet #:animation 'burst #:since (current-tick) #:layer 2))
  (play-sound! boom-sound #:volume 0.6 #:pitch (+ 0.9 (random 0.2))))

(define-component notice (text value "") (color i32))

(define (announce! place text color)
  "Have TEXT rise from PLACE, which is a `position' part."
  (spawn! place (notice #:text text #:color color)
          (fleeting #:life (+ 0.6 (* 0.04 (string-length text))))))

(define-system rise ((p position) notice)
  (set! p.y (- p.y (* 12 dt))))

(define-resource tremor "How many pixels the picture shakes by." (size f64))

(define (shake! size)
  (resource-set! tremor 'size size))

(define-system settle ((t tremor))
  (set! t.size (max 0 (- t.size (* 10 dt)))))
