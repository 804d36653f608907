;;; Things that more than one game shows.

(define-module (games studio props)
  #:use-module (games studio paint)
  #:use-module (games studio palette)
  #:use-module (srfi srfi-1)
  #:export (heart coins bricks pillar pennant pine rock scatter))

(define heart
  (sprite "
    .rrr.rrr.
    rPwprrrrR
    rPprrrrrR
    rrrrrrrrR
    .rrrrrrR.
    ..rrrrR..
    ...rRR...
    ....R...."))

(define coins
  (sprites "
    ...YYYY... ....YY.... ....WY.... ....YY....
    .YYWWyyyo. ...YWyoO.. ....Wy.... ..oYWyy...
    .YWyoooyo. ..YWyoyoO. ....Wy.... .oYWyoyo..
    YWyoyyYyyo ..YyoyYoO. ....Yy.... .oYyoyYo..
    YWyoyyYyyo ..YyoyYoO. ....Yo.... .oYyoyYo..
    YyyoyyYyyo ..YyoyYoO. ....Yo.... .oYyoyYo..
    YyyoyyYyyo ..YyoyYoO. ....Yo.... .OyyoyYo..
    .yyyYYYyo. ..yyyYyoO. ....yo.... .OyyyYyo..
    .oyyyyyoo. ...yyyoO.. ....yO.... ..Oyyyo...
    ...oooo... ....oo.... ....oO.... ....oo...."))

(define (bricks wide high ramp)
  "Return an ink of bricks.  RAMP has the mortar, two kinds of brick, and their edge."
  (lambda (x y)
    (let* ((row (floor-quotient y high)) (x (+ x (* row (quotient wide 2)))))
      (cond ((or (= (modulo y high) (- high 1)) (= (modulo x wide) (- wide 1)))
             (first ramp))
            ((< (chance (modulo (floor-quotient x wide) (quotient 16 wide)) row) 0.4)
             (second ramp))
            ((zero? (modulo y high)) (fourth ramp))
            (else (third ramp))))))

(define (pillar x y wide high ramp)
  "Return a round wall of masonry, lit from the left."
  (rect x y wide high
        (lambda (i j)
          (let ((joint? (and (zero? (modulo j 2)) (< (modulo (+ i j j) 8) 2))))
            (shade ramp (- 1 (abs (* 1.15 (- (/ (- i x -0.5) wide) 0.25)))
                           (if joint? 0.25 0)))))))

(define (pennant long high ramp phase)
  "Return a flag that flies to the right from 0, 0, at PHASE of its waving."
  (rect 0 -2 long (+ high 4)
        (lambda (x y)
          (let* ((along (/ x long)) (turns (- along phase)))
            (and (< (abs (- y -0.5 (/ high 2) (* high 0.2 along (wave turns))))
                    (* high 0.5 (- 1 (* 0.75 along))))
                 (shade ramp (+ 0.5 (* 0.4 (wave (+ turns 0.25))))))))))

(define (pine x y high ramp)
  "Return a fir tree that stands on X, Y."
  (let ((tiers (max 3 (quotient high 7))))
    (define (tier i)
      (let* ((step (/ high (+ tiers 1)))
             (foot (- y (* step (+ i 0.4))))
             (half (* high 0.32 (- 1 (/ i (+ tiers 0.8))))))
        (polygon (lambda (u v)
                   (shade ramp (+ 0.3 (/ (- x u 0.5) half 2) (/ (- foot v 1) step 3))))
                 (- x half) foot (+ x half) foot x (- foot (* 1.9 step)))))
    (over (rect (- x 1) (- y 4) 2 4 (first ramp)) (series tiers tier))))

(define (rock x y rx ry ramp)
  "Return a boulder around X, Y whose faces have the four colours of RAMP."
  (define (face color . corners)
    (apply polygon color (map (lambda (n middle radius) (+ middle (* n radius 0.1)))
                              corners (circular-list x y) (circular-list rx ry))))
  (over (face (first ramp) -10 6 -9 -4 -4 -10 4 -9 9 -3 10 7 5 10 -6 10)
        (face (second ramp) -10 6 -9 -4 4 -9 9 -3 3 7 -5 8)
        (face (third ramp) -10 4 -9 -4 -4 -10 4 -9 6 -4 0 2)
        (face (fourth ramp) -8 -3 -4 -10 3 -9 -2 -4)))

(define (scatter count wide high seed make)
  "Call MAKE with COUNT places within WIDE and HIGH, spread out from the back to the
front, and stack what it returns."
  (define (place i)
    (let ((across (+ (* i 0.618) (chance seed) (* 0.2 (chance i seed))))
          (down (/ (+ i (chance seed i 1)) count)))
      (make (modulo (whole (* wide across)) wide) (whole (* high down)))))
  (over (series count place)))
