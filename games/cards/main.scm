;;; Cellar Deck: fight through four rooms, and add a card to your deck after each.
;;;
;;; There are no components here.  The game is in variables, records, tables and closures,
;;; which rewind and replay as fields do.  Change a card's effect while you hold it, or
;;; evaluate (enable! double-dealing) and play Grudge, to see a rule mend a fault.

(define-module (games cards main)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-26))

(define-game #:title "Cellar Deck" #:size '(640 360))

(define-values (ink paper grey) (values #x191524 #xf4ead5 #x8d85a6))
(define-values (red blue green gold) (values #xd9534f #x4f8fd1 #x62ad5a #xf2c14e))

;;; Fighters.

(define-record-type <fighter>
  (make-fighter name color size full-health health statuses moves)
  fighter?
  (name fighter-name)
  (color fighter-color)
  (size fighter-size)
  (full-health full-health)
  (health health set-health!)
  (statuses statuses)                   ;a table from block, poison and rage to amounts
  (moves moves set-moves!)              ;taken in turn, the next one first
  (hurt-at hurt-at set-hurt-at!))       ;a tick, or #f

(define (fighter name color size health . moves)
  (make-fighter name color size health health (make-hash-table) moves))

(define (dead? who) (zero? (health who)))
(define (status who name) (hashq-ref (statuses who) name 0))

(define (add-status! who name amount)
  (match (+ (status who name) amount)
    ((? positive? total) (hashq-set! (statuses who) name total))
    (_ (hashq-remove! (statuses who) name))))

(define (wound! who amount)
  (when (positive? amount)
    (set-health! who (max 0 (- (health who) amount)))
    (set-hurt-at! who (current-tick))))

(define (attack! attacker victim damage)
  (let ((damage (+ damage (status attacker 'rage))))
    (wound! victim (- damage (status victim 'block)))
    (add-status! victim 'block (- damage))))

(define (start-turn! who)
  (hashq-remove! (statuses who) 'block)
  (wound! who (status who 'poison))
  (add-status! who 'poison -1))

;;; The state of play.

(define hero (fighter "You" blue 26 40))
(define room 0)
(define foes '())
(define target #f)
(define energy 0)
(define prizes '())

;; Each card of the deck is in just one of the three piles.
(define deck '())
(define stock '())
(define hand '())
(define discards '())

;;; Cards.  Each call makes a new one, so that two Strikes are not `eq?'.

(define-record-type <card>
  (make-card name cost color describe effect)
  card?
  (name card-name)
  (cost card-cost)
  (color card-color)
  (describe card-describe)              ;a thunk, since the text may change
  (effect card-effect))

(define-syntax-rule (card name cost color text effect ...)
  (make-card name cost color (lambda () text) (lambda () effect ...)))

(define (strike) (card "Strike" 1 red "Deal 6." (attack! hero target 6)))
(define (shield) (card "Shield" 1 blue "Block 5." (add-status! hero 'block 5)))
(define (venom) (card "Venom" 1 green "Add 5 poison." (add-status! target 'poison 5)))
(define (fury) (card "Fury" 1 gold "Attacks here deal 2 more." (add-status! hero 'rage 2)))
(define (scheme) (card "Scheme" 0 gold "Draw 2 cards." (deal! 2)))

(define (grudge)
  (let ((damage 3))
    (card "Grudge" 1 red (format #f "Deal ~a, and 2 more next time." damage)
          (attack! hero target damage)
          (set! damage (+ damage 2)))))

(define (sweep)
  (card "Sweep" 2 red "Deal 8 to every foe." (for-each (cut attack! hero <> 8) foes)))

(define (bash)
  (card "Bash" 1 blue "Block 4, then deal your block."
        (add-status! hero 'block 4)
        (attack! hero target (status hero 'block))))

(define starting-cards (list strike strike strike strike shield shield shield grudge venom))
(define prize-cards (list sweep venom fury scheme bash grudge))

;;; Foes.  A move is (bite damage), or (status amount).

(define (rat) (fighter "Rat" #xa08672 17 11 '(bite 3) '(bite 4)))
(define (ghoul) (fighter "Ghoul" #x6fbf8f 23 18 '(poison 3) '(bite 5)))
(define (imp) (fighter "Imp" #xe0824f 20 16 '(rage 2) '(bite 4) '(bite 4)))
(define (ogre) (fighter "Ogre" #x9a6fc4 36 56 '(bite 8) '(block 9) '(rage 3) '(bite 10)))

(define rooms
  (list (list rat ghoul) (list rat imp rat) (list ghoul imp ghoul) (list imp ogre)))

(define (act! foe)
  (match (moves foe)
    ((move . later)
     (set-moves! foe (append later (list move)))
     (match move
       (('bite damage) (attack! foe hero damage))
       (('poison amount) (add-status! hero 'poison amount))
       ((name amount) (add-status! foe name amount))))))

;;; Play.

(define-event played card)

(define hand-keys '(digit-1 digit-2 digit-3 digit-4 digit-5 digit-6))

(define (affordable? card) (<= (card-cost card) energy))
(define (make-each makers) (map (lambda (make) (make)) makers))

(define (deal! count)
  "Draw COUNT cards, or as many as there are and the hand has room for."
  (when (and (positive? count) (< (length hand) (length hand-keys)))
    (when (null? stock)
      (set! stock (shuffle discards))
      (set! discards '()))
    (unless (null? stock)
      (set! hand (append hand (list (car stock))))
      (set! stock (cdr stock))
      (deal! (- count 1)))))

(define (begin-round!)
  (start-turn! hero)
  (set! energy 3)
  (deal! 5))

(define (enter-room! number)
  (set! room number)
  (set! foes (make-each (list-ref rooms room)))
  (set! target (first foes))
  (set! stock (shuffle deck))
  (set! hand '())
  (set! discards '())
  (hash-clear! (statuses hero))
  (begin-round!))

(define (play! card)
  (set! energy (- energy (card-cost card)))
  (set! hand (delq card hand))
  ((card-effect card))
  (set! discards (cons card discards))
  (emit! (played #:card card)))

(define (end-round!)
  (set! discards (append hand discards))
  (set! hand '())
  (for-each start-turn! foes)
  (for-each act! (remove dead? foes))
  (begin-round!))

;;; Where things are.  A box is (x y width height).

(define end-turn-box '(558 208 74 24))

(define (boxes-of items middle top width height pitch)
  "Return a box for each of ITEMS, in a row that is centred on MIDDLE."
  (let* ((count (length items))
         (left (- middle (/ (+ (* pitch (- count 1)) width) 2))))
    (map (cut list <> top width height) (iota count left pitch))))

(define (hand-boxes) (boxes-of hand 320 244 76 106 82))
(define (prize-boxes) (boxes-of prizes 320 120 76 106 100))
(define (foe-boxes) (boxes-of foes 420 50 100 160 110))

(define (pointed-at? box)
  (receive (x y) (mouse-position)
    (match box
      ((left top width height) (and (< left x (+ left width)) (< top y (+ top height)))))))

(define (clicked? box) (and (key-pressed? 'mouse-left) (pointed-at? box)))

(define (chosen cards boxes)
  "Return the one of CARDS whose box has been clicked or whose key pressed, or #f."
  (any (lambda (card box key) (and (or (clicked? box) (key-pressed? key)) card))
       cards boxes hand-keys))

;;; From mode to mode.

(define-system open-cellar () #:set start
  (set! deck (make-each starting-cards))
  (enter-room! 0))

(define-mode fighting)

(define-mode choosing #:enter (set! prizes (make-each (take (shuffle prize-cards) 3)))
  (set! deck (cons (wait-until (chosen prizes (prize-boxes))) deck))
  (set-health! hero (min (full-health hero) (+ (health hero) 6)))
  (enter-room! (+ room 1))
  (switch-mode! fighting))

(define-mode ending
  (wait-until (key-pressed? 'return))
  (restart!))

(define-system aim () #:set fighting
  (for-each (lambda (foe box) (when (clicked? box) (set! target foe)))
            foes (foe-boxes))
  (when (key-pressed? 'tab)
    (set! target (second (memq target (append foes foes))))))

(define-system take-turn () #:set fighting
  (let ((card (chosen hand (hand-boxes))))
    (cond ((and card (affordable? card)) (play! card))
          ((or (key-pressed? 'space) (clicked? end-turn-box)) (end-round!)))))

(define-particles dust #:count 40 #:speed '(20 110) #:seconds '(0.3 0.8) #:radius 16
  #:drag 3 #:size '(5 1) #:color (list paper grey))

(define-system judge () #:set fighting
  (for-each (lambda (foe box)
              (when (dead? foe) (emit-particles! dust (+ (first box) 50) 140)))
            foes (foe-boxes))
  (set! foes (remove dead? foes))
  (cond ((dead? hero) (switch-mode! ending))
        ((pair? foes) (when (dead? target) (set! target (first foes))))
        ((= (+ room 1) (length rooms)) (switch-mode! ending))
        (else (switch-mode! choosing))))

;;; Rules, and a bug put in on purpose for one of them to catch.

(define (misplaced-cards)
  "Return the cards of the deck that are in no pile, or are there twice."
  (let ((piles (append stock hand discards)))
    (remove (lambda (card) (= 1 (count (cut eq? card <>) piles))) deck)))

(define-repair discard-once (card)
  (set! stock (delq card stock))
  (set! hand (delq card hand))
  (set! discards (cons card (delq card discards))))

(define-rule card-misplaced
  (when (test (pair? (misplaced-cards))))
  (then (for-each (lambda (card) (repair! discard-once card)) (misplaced-cards))))

(define-repair forgive-debt () (set! energy 0))

(define-rule energy-overspent
  (when (test (negative? energy)))
  (then (repair! forgive-debt)))

(define-set double-dealing #:enabled? #f)
(define-system nurse-grudge () #:set double-dealing
  "Put a Grudge back on the stock, but forget to take it from the discards."
  (for-each-event (p played)
    (when (string=? (card-name p.card) "Grudge")
      (set! stock (cons p.card stock)))))

;;; Drawing.

(define* (say thing x y color #:optional (size 10))
  (draw-text (format #f "~a" thing) x y color #:size size #:align 'center))

(define (draw-badge number x y radius color)
  (draw-circle x y (+ radius 1.5) ink)
  (draw-circle x y radius color)
  (say number x (- y (* 0.72 radius)) ink (* 1.25 radius)))

(define (color-of name)
  (match name ('bite red) ('block blue) ('poison green) ('rage gold)))

(define (draw-body who)
  "Draw WHO standing at the origin, one unit in radius."
  (let ((color (fighter-color who))
        (gaze (if (eq? who hero) 0.14 -0.14)))
    (draw-rectangle -1 -2 2 2 color #:radius 0.8)
    (for-each (lambda (side)
                (unless (eq? who hero)
                  (draw-polygon `((,(* 0.2 side) -1.9) (,side -2.4) (,(* 0.9 side) -1.4))
                                color))
                (draw-circle (+ gaze (* 0.38 side)) -1.25 0.26 paper)
                (draw-circle (+ (* 1.6 gaze) (* 0.38 side)) -1.23 0.13 ink))
              '(-1 1))
    (draw-rectangle (- gaze 0.3) -0.72 0.6 0.14 ink #:radius 0.07)))

(define (draw-fighter who x)
  (let ((pain (if (hurt-at who) (max 0 (- 20 (- (current-tick) (hurt-at who)))) 0))
        (size (fighter-size who))
        (breath (* 0.03 (sin (+ x (/ (current-tick) 16))))))
    (with-transform (#:x x #:y 170 #:scale-y 1/5)
      (draw-circle 0 0 (+ size 8) ink #:alpha 0.6))
    (with-transform (#:x (+ x (* 0.4 pain (sin pain))) #:y 170
                     #:scale-x size #:scale-y (* size (+ 1 breath)))
      (draw-body who))
    (draw-rectangle (- x 44) 182 88 14 ink #:radius 4)
    (draw-rectangle (- x 43) 183 (* 86 (/ (health who) (full-health who))) 12 #xa83a42
                    #:radius 3)
    (say (format #f "~a  ~a" (fighter-name who) (health who)) x 183 paper)
    (hash-fold (lambda (name amount y)
                 (say (format #f "~a ~a" name amount) x y (color-of name))
                 (+ y 12))
               199 (statuses who))))

(define (draw-foe foe box)
  (let ((x (+ (first box) 50))
        (y (- 146 (* 2.4 (fighter-size foe)))))
    (when (eq? foe target)
      (with-transform (#:x x #:y 170 #:scale-y 1/5)
        (draw-circle 0 0 50 gold #:outline 7)))
    (draw-fighter foe x)
    (match (first (moves foe))
      ((name amount)
       (draw-badge (+ amount (if (eq? name 'bite) (status foe 'rage) 0))
                   x (- y 8) 9 (color-of name))
       (say name x (+ y 3) (color-of name))))))

(define (draw-cards cards boxes usable?)
  (define (draw-card card box number)
    (with-transform (#:x (first box)
                     #:y (- (second box) (if (and (usable? card) (pointed-at? box)) 8 0)))
      (draw-rectangle -2 -2 80 110 ink #:radius 8)
      (draw-rectangle 0 0 76 106 (card-color card) #:radius 6)
      (draw-rectangle 3 28 70 75 paper #:radius 4)
      (say (card-name card) 41 7 ink 13)
      (draw-text ((card-describe card)) 38 40 ink #:size 10 #:align 'center #:width 64)
      (say number 38 90 grey 9)
      (draw-badge (card-cost card) 4 4 9 gold)
      (unless (usable? card)
        (draw-rectangle 0 0 76 106 ink #:radius 6 #:alpha 0.55))))
  (for-each draw-card cards boxes (iota (length cards) 1)))

(define (draw-pile pile label x)
  (do ((depth 0 (+ depth 1))) ((> depth (min 5 (length pile))))
    (draw-rectangle (- x 21) (- 278 (* 2 depth)) 42 56 #x3b3159 #:radius 5)
    (draw-rectangle (- x 21) (- 278 (* 2 depth)) 42 56 grey #:radius 5 #:outline 1))
  (say (length pile) x 290 paper 16)
  (say label x 338 grey))

(define-system show-cellar () #:set draw
  (draw-rectangle 0 0 640 360 #x221c33)
  (do ((row 0 (+ row 1))) ((= row 6))
    (do ((x (if (odd? row) -32 0) (+ x 64))) ((> x 640))
      (draw-rectangle (+ x 1) (* row 25) 62 23 #x352c4f #:radius 3 #:alpha (/ row 5))))
  (draw-rectangle 0 150 640 88 #x2c2542)
  (say (format #f "Room ~a of ~a" (+ room 1) (length rooms)) 320 5 paper 13)
  (say "Click a card, or press its number.  Click a foe, or Tab, to aim." 320 22 grey 9)
  (draw-fighter hero 130)
  (for-each draw-foe foes (foe-boxes))
  (draw-particles dust))

(define-system show-hand () #:set draw
  (draw-pile stock "stock" 34)
  (draw-pile discards "discards" 606)
  (draw-badge energy 34 208 16 (if (positive? energy) gold grey))
  (say "energy" 34 225 gold)
  (match end-turn-box
    ((x y width height)
     (draw-rectangle x y width height (if (any affordable? hand) grey gold) #:radius 6)
     (say "Space: end" (+ x (/ width 2)) (+ y 6) ink)))
  (draw-cards hand (hand-boxes) affordable?))

(define (draw-banner headline color advice y)
  (draw-rectangle 0 0 640 360 ink #:alpha 0.85)
  (say headline 320 y color 26)
  (say advice 320 (+ y 36) paper 12))

(define-system show-prizes () #:set choosing #:draw? #t
  (draw-banner "The room is clear" gold "Rest, and take a card." 44)
  (draw-cards prizes (prize-boxes) (const #t)))

(define-system show-ending () #:set ending #:draw? #t
  (if (dead? hero)
      (draw-banner "The cellar keeps you" red "Return plays again." 140)
      (draw-banner "The cellar is yours" gold "Return plays again." 140)))
