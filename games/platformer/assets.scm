;;; Pictures and sounds, which the scripts in sources/ make; and particles.

(define-module (games platformer assets)
  #:use-module (reprise draw)
  #:use-module (reprise sound)
  #:export (pixel-font hero-sheet friend-sheet beetle-sheet crow-sheet cannon-sheet
            ball-image coin-sheet key-sheet door-sheet flag-sheet sign-image platform-image
            heart-sheet logo-image jump-sound land-sound coin-sound stomp-sound hurt-sound
            cannon-sound key-sound door-sound checkpoint-sound caw-sound click-sound
            win-sound lose-sound dust glitter stars smoke fireworks))

(define-font pixel-font "../studio/pixel.bdf")

;; Both sheets of tiles have this layout.
;;
;;    0-15  ground: the sum of its sides open to the air (1 up, 2 right, 4 down, 8 left)
;;   16-19  rarer variants of 0
;;   20-22  the left, middle and right of a plank
;;   23     spikes
;;   24     a solid block
;;   25-31  meadow: two grasses, two flowers, toadstools, bush, stone
;;          castle: weeds, skull, candles, crystals, toadstools, banner, rubble
;;   32     fence or railing, which repeats sideways
;;   33     vine or chain, which repeats downwards
;;   34     torch
;;   37-38  slopes that rise to the right and to the left
;;   39-40  the ground under those
(define-image meadow-tiles-sheet "assets/meadow-tiles.png" #:frame-size '(16 16)
  #:animations '((34 (34 35 36) #:rate 8)))
(define-image castle-tiles-sheet "assets/castle-tiles.png" #:frame-size '(16 16)
  #:animations '((34 (34 35 36) #:rate 8)))

;; Each is 480 by 270.  The far and near layers repeat sideways.
(define-image meadow-sky-image "assets/meadow-sky.png")
(define-image meadow-far-image "assets/meadow-far.png")
(define-image meadow-near-image "assets/meadow-near.png")
(define-image castle-sky-image "assets/castle-sky.png")
(define-image castle-far-image "assets/castle-far.png")
(define-image castle-near-image "assets/castle-near.png")

(define-image hero-sheet "assets/hero.png" #:frame-size '(16 24) #:origin '(8 24)
  #:animations '((idle (0 0 1 1 0 0 1 1 0 9 1 1) #:rate 5)
                 (run (2 3 4 5) #:rate 12)
                 (jump (6) #:rate 1)
                 (fall (7) #:rate 1)
                 (hurt (8) #:rate 1)
                 (cheer (10 11) #:rate 4)))
(define-image friend-sheet "assets/friend.png" #:frame-size '(16 20) #:origin '(8 20)
  #:animations '((idle (0 1) #:rate 2) (cheer (2 3) #:rate 5)))
(define-image beetle-sheet "assets/beetle.png" #:frame-size '(20 20) #:origin '(10 20)
  #:animations '((walk (0 1 2 3) #:rate 8) (stunned (4 5) #:rate 6)))

;; The origin is in the claws: a friend who stands 14 pixels lower hangs from them.
(define-image crow-sheet "assets/crow.png" #:frame-size '(48 40) #:origin '(24 34)
  #:animations '((fly (0 1 2 3 4 5) #:rate 12)))

;; The muzzle is 9 pixels ahead of the origin, and 8 above it.
(define-image cannon-sheet "assets/cannon.png" #:frame-size '(32 16) #:origin '(15 16)
  #:animations '((idle (0) #:rate 1) (fire (1 2 3 0) #:rate 12 #:loop? #f)))
(define-image ball-image "assets/ball.png" #:origin '(5 5))

(define-image coin-sheet "assets/coin.png" #:frame-size '(12 12) #:origin '(6 6)
  #:animations '((spin (0 1 2 3) #:rate 8)))
(define-image key-sheet "assets/key.png" #:frame-size '(16 16) #:origin '(8 8)
  #:animations '((shine (0 0 0 0 1 2) #:rate 6)))
(define-image door-sheet "assets/door.png" #:frame-size '(24 32) #:origin '(12 32)
  #:animations '((closed (0) #:rate 1)
                 (opening (0 1 2 3) #:rate 8 #:loop? #f)
                 (open (3) #:rate 1)))
(define-image flag-sheet "assets/flag.png" #:frame-size '(28 32) #:origin '(14 32)
  #:animations '((down (0) #:rate 1) (up (1 2 3 4) #:rate 8)))
(define-image sign-image "assets/sign.png" #:origin '(8 16))
(define-image platform-image "assets/platform.png") ;48 by 8

;; A full heart, then an empty one.
(define-image heart-sheet "assets/heart.png" #:frame-size '(11 10))
(define-image logo-image "assets/logo.png" #:origin '(131 22))

(define-sound jump-sound "assets/jump.wav")
(define-sound land-sound "assets/land.wav")
(define-sound coin-sound "assets/coin.wav")
(define-sound stomp-sound "assets/stomp.wav")
(define-sound hurt-sound "assets/hurt.wav")
(define-sound cannon-sound "assets/cannon.wav")
(define-sound key-sound "assets/key.wav")
(define-sound door-sound "assets/door.wav")
(define-sound checkpoint-sound "assets/checkpoint.wav")
(define-sound caw-sound "assets/caw.wav")
(define-sound click-sound "assets/click.wav")
(define-sound win-sound "assets/win.ogg")
(define-sound lose-sound "assets/lose.ogg")

(define-sound meadow-theme "assets/meadow.ogg")
(define-sound castle-theme "assets/castle.ogg")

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
