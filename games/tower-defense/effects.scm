;;; What is only for show: colours, particles and rising words.

(define-module (games tower-defense effects)
  #:use-module (games tower-defense assets)
  #:use-module (reprise game)
  #:export (night slate steel silver white yellow red green blue ice
            sparks snow smoke dust glitter confetti blast burst! notice announce!))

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
(define-particles blast #:image blast-sheet #:count 1 #:seconds 0.3 #:speed 0 #:size 1)

(define* (burst! entity particles #:optional sound)
  "Let off PARTICLES at ENTITY, with SOUND."
  (with-entity entity ((p position))
    (emit-particles! particles (- p.xy (vec 0 4)))
    (when sound
      (play-sound! sound #:pitch (+ 0.9 (random 0.2))))))

(define-component notice (text value "") (color i32))

(define (announce! point text color)
  "Have TEXT rise from POINT, for as long as it takes to read."
  (let ((words (spawn! (position #:xy point) (notice #:text text #:color color)))
        (time (+ 0.6 (* 0.04 (string-length text)))))
    (start-script! (begin (tween! words (position #:xy (- point (* time +12i)))
                                  (seconds time))
                          (despawn! words)))))
