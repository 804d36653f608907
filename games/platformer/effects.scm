;;; The platformer's particles.

(define-module (games platformer effects)
  #:use-module (reprise draw)
  #:export (dust glitter stars smoke fireworks))

(define-particles dust #:count 6 #:seconds '(0.15 0.35) #:speed '(15 45) #:spread 3 #:drag 4
  #:radius 3 #:size '(3 1) #:color #xf4ead2 #:alpha '(0.9 0.3))

(define-particles glitter #:count 10 #:seconds '(0.2 0.45) #:speed '(30 80) #:drag 5
  #:size '(2 1) #:color '(#xffffff #xffd23f #xf29a2e))

(define-particles stars #:count 14 #:seconds '(0.3 0.6) #:speed '(50 120) #:spread 3.6
  #:gravity 300 #:spin '(-9 9) #:size '(4 1) #:color '(#xffffff #xffe98a))

(define-particles smoke #:count 8 #:seconds '(0.3 0.7) #:speed '(5 35) #:gravity -50
  #:drag 2 #:radius 2 #:size '(3 6) #:color '(#xffd9a0 #xb9b4c6 #x77708a) #:alpha '(0.9 0))

(define-particles fireworks #:count 70 #:seconds '(0.7 1.3) #:speed '(40 110) #:gravity 45
  #:drag 2 #:size '(2 1) #:color '(#xffffff #xffd23f #xff6a5c #x9a5cd0) #:blend 'add)
