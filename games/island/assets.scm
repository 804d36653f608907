;;; The island's pictures and sounds, which the scripts in sources/ make.

(define-module (games island assets)
  #:use-module (reprise draw)
  #:use-module (reprise sound)
  #:export (pixel-font tiles-sheet buildings-sheet cursor-image ship-sheet cloud-image
            icons-sheet logo-image build-sound refuse-sound click-sound arrive-sound
            bell-sound win-sound lose-sound harbour-theme))

(define-font pixel-font "../studio/pixel.bdf")

;; The ground is a diamond in the lowest 16 rows.  Each kind has four variants in a row:
;;
;;    0 sand      8 meadow    16 hill        24 snow peak    32 deep water
;;    4 grass    12 forest    20 mountain    28 road         48 shallow water
;;
;; From 64 is shallow water with surf: add the sides that touch land (1 upper right,
;; 2 lower right, 4 lower left, 8 upper left).
(define-image tiles-sheet "assets/tiles.png" #:frame-size '(32 48)
  #:animations (append (map (lambda (tile) `(,tile ,(iota 4 tile 4) #:rate 2))
                            '(32 33 34 35 48 49 50 51))
                       (map (lambda (tile) `(,tile ,(iota 4 tile 16) #:rate 2))
                            (iota 16 64))))

(define-image buildings-sheet "assets/buildings.png"
  #:frame-size '(32 48) #:origin '(16 40)
  #:animations '((house (0) #:rate 1)
                 (thatched-house (1) #:rate 1)
                 (lumber-hut (2) #:rate 1)
                 (quarry (3) #:rate 1)
                 (town-hall (4 5 6 7) #:rate 5)
                 (farm (8 9 10 11) #:rate 5)
                 (lighthouse (12 13 14 15 16 17 18 19) #:rate 5)))

(define-image cursor-image "assets/cursor.png" #:origin '(16 8))
(define-image ship-sheet "assets/ship.png" #:frame-size '(24 24) #:origin '(12 20)
  #:animations '((sail (0 1) #:rate 2)))
(define-image cloud-image "assets/cloud.png" #:origin '(32 16))

;; Wood, stone, food and people.
(define-image icons-sheet "assets/icons.png" #:frame-size '(12 12))
(define-image logo-image "assets/logo.png" #:origin '(130 26))

(define-sound build-sound "assets/build.wav")
(define-sound refuse-sound "assets/refuse.wav")
(define-sound click-sound "assets/click.wav")
(define-sound arrive-sound "assets/arrive.ogg")
(define-sound bell-sound "assets/bell.ogg")
(define-sound win-sound "assets/win.ogg")
(define-sound lose-sound "assets/lose.ogg")

(define-sound harbour-theme "assets/harbour.ogg")
