;;; Vigil's pictures and sounds, which the scripts in sources/ make.

(define-module (games vigil assets)
  #:use-module (reprise draw)
  #:use-module (reprise sound)
  #:export (pixel-font ground-image props-sheet brazier-sheet hero-sheet shade-sheet
            moth-sheet skeleton-sheet witch-sheet golem-sheet queen-sheet motes-sheet
            light-image icons-sheet frames-sheet logo-image spark-sound hit-sound slay-sound
            ember-sound dash-sound hurt-sound boom-sound zap-sound hex-sound click-sound
            bell-sound gift-sound shriek-sound lose-sound dusk-theme night-theme queen-theme
            dawn-theme))

(define-font cyrillic-font "assets/cyrillic.bdf")
(define-font pixel-font "../studio/pixel.bdf" #:size 10 #:fallback (list cyrillic-font))

(define-image ground-image "assets/ground.png" #:origin 'center)
(define-image props-sheet "assets/props.png" #:frame-size '(48 64) #:origin '(24 55))
(define-image brazier-sheet "assets/brazier.png" #:frame-size '(32 50) #:origin '(16 38)
  #:animations '((burn (1 2 3 4 5 6) #:rate 12)))
(define-image hero-sheet "assets/hero.png" #:frame-size '(30 31) #:origin '(15 21)
  #:animations '((idle (0 0 1 2 3) #:rate 5) (run (4 5 6 7 8 9) #:rate 13) (struck (10))))

(define (moves rate)
  `((move (0 1 2 3) #:rate ,rate) (struck (4))))

(define-image shade-sheet "assets/shade.png" #:frame-size '(22 22) #:origin '(11 12)
  #:animations (moves 7))
(define-image moth-sheet "assets/moth.png" #:frame-size '(22 22) #:origin '(11 11)
  #:animations (moves 16))
(define-image skeleton-sheet "assets/skeleton.png" #:frame-size '(24 24) #:origin '(12 15)
  #:animations (moves 8))
(define-image witch-sheet "assets/witch.png" #:frame-size '(28 28) #:origin '(14 18)
  #:animations (moves 6))
(define-image golem-sheet "assets/golem.png" #:frame-size '(42 42) #:origin '(20 28)
  #:animations (moves 4))
(define-image queen-sheet "assets/queen.png" #:frame-size '(96 96) #:origin '(48 46)
  #:animations '((move (0 1 2 3) #:rate 9) (struck (0 1 2 3) #:rate 9))) ;no strobe

(define-image motes-sheet "assets/motes.png" #:frame-size '(16 16) #:origin 'center
  #:animations '((spark (0 1 2 3) #:rate 15) (firefly (4 5 6 7)) (hex (8 9 10 11))
                 (ember (12 13 14 15) #:rate 6)))
(define-image light-image "assets/light.png" #:origin 'center #:smooth? #t)
(define-image icons-sheet "assets/icons.png" #:frame-size '(18 18) #:origin 'center)
(define-image frames-sheet "assets/frames.png" #:frame-size '(18 18))
(define-image logo-image "assets/logo.png" #:origin 'center)

(define-sound spark-sound "assets/spark.wav")
(define-sound hit-sound "assets/hit.wav")
(define-sound slay-sound "assets/slay.wav")
(define-sound ember-sound "assets/ember.wav")
(define-sound dash-sound "assets/dash.wav")
(define-sound hurt-sound "assets/hurt.wav")
(define-sound boom-sound "assets/boom.wav")
(define-sound zap-sound "assets/zap.wav")
(define-sound hex-sound "assets/hex.wav")
(define-sound click-sound "assets/click.wav")
(define-sound bell-sound "assets/bell.ogg")
(define-sound gift-sound "assets/gift.ogg")
(define-sound shriek-sound "assets/shriek.ogg")
(define-sound lose-sound "assets/lose.ogg")

(define-sound dusk-theme "assets/dusk.ogg" #:volume 0.6)
(define-sound night-theme "assets/night.ogg" #:volume 0.5)
(define-sound queen-theme "assets/queen.ogg" #:volume 0.6)
(define-sound dawn-theme "assets/dawn.ogg" #:volume 0.7)
