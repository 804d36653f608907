;;; The tower defense's pictures and sounds, which the scripts in sources/ make.

(define-module (games tower-defense assets)
  #:use-module (reprise draw)
  #:use-module (reprise sound)
  #:export (pixel-font tiles-sheet towers-sheet keep-sheet gate-sheet rat-sheet
            goblin-sheet brute-sheet bat-sheet dragon-sheet shadow-image arrow-image
            shard-image ball-image blast-sheet icons-sheet logo-image arrow-sound
            frost-sound boom-sound pop-sound build-sound upgrade-sound sell-sound
            refuse-sound leak-sound horn-sound win-sound lose-sound battle-theme))

(define-font pixel-font "../studio/pixel.bdf")

;; Every tile is opaque.  Water, mud and wall have sixteen each: add to the first the
;; sides where the neighbour is of another kind (1 up, 2 right, 4 down, 8 left).
;;
;;    0-15  water, which 16-47 animate
;;   48-63  mud
;;   64-79  wall
;;   80-87  grass: the first is kept for under towers, and the last two have flowers
;;   88-90  boulders
;;   91-94  trees, the last in autumn
(define-image tiles-sheet "assets/tiles.png" #:frame-size '(16 16)
  #:animations (map (lambda (tile)
                      `(,tile (,tile ,(+ tile 16) ,(+ tile 32) ,(+ tile 16)) #:rate 3))
                    (iota 16)))

;; The origins of buildings go on the centre of a tile.  The towers are three levels of
;; arrow (0-2), frost (3-5) and cannon (6-8).
(define-image towers-sheet "assets/towers.png" #:frame-size '(16 24) #:origin '(8 16))
(define-image keep-sheet "assets/keep.png" #:frame-size '(32 40) #:origin '(16 30)
  #:animations '((idle (0 1 2 3) #:rate 6)))
(define-image gate-sheet "assets/gate.png" #:frame-size '(32 32) #:origin '(16 22)
  #:animations '((idle (0 1 0 1 0 1 2 1) #:rate 3)))

(define-image rat-sheet "assets/rat.png" #:frame-size '(16 16) #:origin '(8 13)
  #:animations '((move (0 1 2 3) #:rate 14)))
(define-image goblin-sheet "assets/goblin.png" #:frame-size '(16 16) #:origin '(8 13)
  #:animations '((move (0 1 2 3) #:rate 8)))
(define-image brute-sheet "assets/brute.png" #:frame-size '(24 24) #:origin '(12 21)
  #:animations '((move (0 1 2 3) #:rate 5)))

;; The origins of flyers are on the ground below them, where the shadow goes.
(define-image bat-sheet "assets/bat.png" #:frame-size '(20 20) #:origin '(10 20)
  #:animations '((move (0 1 2 3) #:rate 12)))
(define-image dragon-sheet "assets/dragon.png" #:frame-size '(28 28) #:origin '(14 28)
  #:animations '((move (0 1 2 3) #:rate 7)))
(define-image shadow-image "assets/shadow.png" #:origin '(6 0))

(define-image arrow-image "assets/arrow.png" #:origin '(5 2))
(define-image shard-image "assets/shard.png" #:origin '(5 2))
(define-image ball-image "assets/ball.png" #:origin '(4 4))
(define-image blast-sheet "assets/blast.png" #:frame-size '(32 32) #:origin '(16 16))

;; Coin, heart and wave.
(define-image icons-sheet "assets/icons.png" #:frame-size '(12 12))
(define-image logo-image "assets/logo.png" #:origin '(134 24))

(define-sound arrow-sound "assets/arrow.wav")
(define-sound frost-sound "assets/frost.wav")
(define-sound boom-sound "assets/boom.wav" #:volume 0.6)
(define-sound pop-sound "assets/pop.wav")
(define-sound build-sound "assets/build.wav")
(define-sound upgrade-sound "assets/upgrade.wav")
(define-sound sell-sound "assets/sell.wav")
(define-sound refuse-sound "assets/refuse.wav")
(define-sound leak-sound "assets/leak.wav")
(define-sound horn-sound "assets/horn.ogg")
(define-sound win-sound "assets/win.ogg")
(define-sound lose-sound "assets/lose.ogg")

(define-sound battle-theme "assets/battle.ogg")
