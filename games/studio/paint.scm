;;; Pixel art as values.
;;;
;;; A picture is a patch of pixels that knows where it lies on an endless, clear page,
;;; so shapes are stacked without a canvas.  A colour is #xRRGGBB, or #f for clear; a
;;; fourth, highest byte makes it translucent.  An ink is a colour, or a procedure from
;;; x and y to one.  A ramp is a list of colours from dark to light.

(define-module (games studio paint)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (left top width height pixel
                 blend translucent fade shade dither
                 whole chance noise wave series
                 rect ellipse ball foliage polygon line sketches
                 at over crop wrap mirror flip transpose repaint swap bevel outline enlarge
                 sheet))

(define-record-type <picture>
  (make-picture left top width height pixels)
  picture?
  (left left)
  (top top)
  (width width)
  (height height)
  (pixels pixels))

(define (right picture) (+ (left picture) (width picture)))
(define (bottom picture) (+ (top picture) (height picture)))

(define (whole x)
  "Return X rounded down to an exact integer."
  (inexact->exact (floor x)))

(define (pixel picture x y)
  "Return the colour of PICTURE at X, Y."
  (let ((x (- x (left picture))) (y (- y (top picture))))
    (and (< -1 x (width picture))
         (< -1 y (height picture))
         (vector-ref (pixels picture) (+ x (* y (width picture)))))))


;;; Colours.

(define (blend from to amount)
  "Return the colour that is AMOUNT, from 0 to 1, of the way from FROM to TO."
  (define (channel shift)
    (let ((a (logand 255 (ash from (- shift)))) (b (logand 255 (ash to (- shift)))))
      (ash (whole (+ a (* amount (- b a)))) shift)))
  (+ (channel 16) (channel 8) (channel 0)))

(define (translucent color opacity)
  "Return COLOR with OPACITY, from 0 to 1."
  (+ color (ash (whole (* 255 (- 1 opacity))) 24)))

(define (fade ramp haze amount)
  "Return RAMP as it looks through AMOUNT of the colour HAZE."
  (map (lambda (color) (blend color haze amount)) ramp))

(define (shade ramp light)
  "Return the colour of RAMP for LIGHT, from 0 to 1."
  (let ((count (length ramp)))
    (list-ref ramp (max 0 (min (- count 1) (whole (* light count)))))))

(define (dither ramp light x y)
  "Like `shade', but weave neighbouring colours together where they meet."
  (let ((weave (vector-ref #(-0.21 0.07 0.21 -0.07) (+ (modulo x 2) (* 2 (modulo y 2))))))
    (shade ramp (+ light (/ weave (length ramp))))))


;;; Variety that is the same on every run.

(define (chance . integers)
  "Return a number from 0 to 1 that depends only on INTEGERS, and looks random."
  (define (stir n state)
    (let ((state (logand (* (+ state n 40503) 73244475) #xffffffff)))
      (logxor state (ash state -15))))
  (/ (stir 1 (fold stir 0 integers)) 4294967296.))

(define* (noise x y seed #:optional (period 4096))
  "Return smooth noise from 0 to 1, with features 1 apart, that repeats after PERIOD."
  (define (corner i j)
    (chance (modulo (+ (whole x) i) period) (modulo (+ (whole y) j) period) seed))
  (define (ease a b position)
    (let ((t (- position (floor position))))
      (+ a (* (- b a) t t (- 3 t t)))))
  (ease (ease (corner 0 0) (corner 1 0) x) (ease (corner 0 1) (corner 1 1) x) y))

(define (wave turns)
  "Return the sine of an angle in TURNS."
  (sin (* 2 (acos -1) turns)))

(define (series count make)
  "Return the results of MAKE for each number below COUNT."
  (list-tabulate count make))


;;; Shapes.

(define (dip ink x y)
  (if (procedure? ink) (ink x y) ink))

(define (rect left top width height ink)
  "Return a rectangle of INK."
  (let ((left (whole left)) (top (whole top)) (pixels (make-vector (* width height))))
    (do ((i 0 (+ i 1))) ((= i (vector-length pixels)))
      (vector-set! pixels i
                   (dip ink (+ left (remainder i width)) (+ top (quotient i width)))))
    (make-picture left top width height pixels)))

(define (between left top right bottom ink)
  (rect left top (- (whole right) (whole left) -1) (- (whole bottom) (whole top) -1) ink))

(define (disc cx cy rx ry color-at)
  "Paint an ellipse with COLOR-AT, which takes x, y and their place in the unit circle."
  (between (- cx rx) (- cy ry) (+ cx rx) (+ cy ry)
           (lambda (x y)
             (let ((u (/ (- (+ x 0.5) cx) rx)) (v (/ (- (+ y 0.5) cy) ry)))
               (and (<= (+ (* u u) (* v v)) 1) (color-at x y u v))))))

(define (ellipse cx cy rx ry ink)
  "Return an ellipse of INK around CX, CY."
  (disc cx cy rx ry (lambda (x y u v) (dip ink x y))))

(define (sunlight u v)
  (- 1.02 (* 0.66 (magnitude (make-rectangular (+ u 0.35) (+ v 0.5))))))

(define (ball cx cy rx ry ramp)
  "Return an ellipse that RAMP makes round, lit from the upper left."
  (disc cx cy rx ry (lambda (x y u v) (shade ramp (sunlight u v)))))

(define (foliage cx cy rx ry ramp)
  "Return a ball of leaves."
  (disc cx cy rx ry
        (lambda (x y u v)
          (let ((leaf (noise (/ x 2) (/ y 1.5) 7)))
            (and (< (+ (* u u) (* v v)) (+ 0.7 (* 0.6 leaf)))
                 (shade ramp (+ (sunlight u v) (* 0.36 (- leaf 0.6)))))))))

(define (polygon ink . coordinates)
  "Return a polygon of INK whose corners are COORDINATES: x, y, x, y and so on."
  (let* ((corners (unfold null? (lambda (rest) (take rest 2)) cddr coordinates))
         (next (append (cdr corners) (list (car corners))))
         (xs (map first corners))
         (ys (map second corners)))
    (define (crosses? x y)
      (match-lambda*
        (((ax ay) (bx by))
         (and (not (eq? (> ay y) (> by y)))
              (< x (+ ax (/ (* (- y ay) (- bx ax)) (- by ay))))))))
    (between (apply min xs) (apply min ys) (apply max xs) (apply max ys)
             (lambda (x y)
               (and (odd? (count (crosses? (+ x 0.5) (+ y 0.5)) corners next))
                    (dip ink x y))))))

(define (line x0 y0 x1 y1 ink)
  "Return a line of INK, one pixel thick."
  (let ((steps (max 1 (whole (+ 0.99 (max (abs (- x1 x0)) (abs (- y1 y0))))))))
    (define (along from to i) (+ from 1/2 (* (- to from) (/ i steps))))
    (over (series (+ steps 1)
                  (lambda (i) (rect (along x0 x1 i) (along y0 y1 i) 1 1 ink))))))

(define (sketches legend text)
  "Return the pictures that stand side by side in TEXT, with spaces between them.
LEGEND is an alist from characters to colours."
  (define (sketch . rows)
    (unless (apply = (map string-length rows))
      (error "the rows of a sketch differ in length:" rows))
    (rect 0 0 (string-length (first rows)) (length rows)
          (lambda (x y)
            (match (assv (string-ref (list-ref rows y) x) legend)
              ((_ . color) color)
              (#f (error "a character is not in the legend:" (list-ref rows y)))))))
  (apply map sketch (remove null? (map string-tokenize (string-split text #\newline)))))


;;; Pictures from pictures.

(define (at x y . parts)
  "Return PARTS, as `over' stacks them, moved by X and Y."
  (let ((picture (over parts)))
    (make-picture (+ (left picture) (whole x)) (+ (top picture) (whole y))
                  (width picture) (height picture) (pixels picture))))

(define (over . parts)
  "Stack PARTS, the last in front.  Each is a picture, a list of parts, or #f."
  (define (flatten part)
    (cond ((list? part) (append-map flatten part)) (part (list part)) (else '())))
  (let* ((parts (flatten parts))
         (extreme (lambda (pick side) (reduce pick 0 (map side parts))))
         (x0 (extreme min left))
         (y0 (extreme min top))
         (page (rect x0 y0 (- (extreme max right) x0) (- (extreme max bottom) y0) #f)))
    (define (stamp! part)
      (do ((y (top part) (+ y 1))) ((= y (bottom part)))
        (do ((x (left part) (+ x 1))) ((= x (right part)))
          (let ((color (pixel part x y)))
            (when color
              (vector-set! (pixels page) (+ (- x x0) (* (- y y0) (width page))) color))))))
    (for-each stamp! parts)
    page))

(define (crop width height . parts)
  "Return what lies of PARTS between 0, 0 and WIDTH, HEIGHT."
  (let ((picture (over parts)))
    (rect 0 0 width height (lambda (x y) (pixel picture x y)))))

(define (wrap width height . parts)
  "Like `crop', but what sticks out at the left or right comes in at the other side."
  (crop width height
        (map (lambda (part) (list (at (- width) 0 part) part (at width 0 part))) parts)))

(define (repaint picture ink)
  "Return PICTURE with each pixel that is not clear in INK."
  (rect (left picture) (top picture) (width picture) (height picture)
        (lambda (x y) (and (pixel picture x y) (dip ink x y)))))

(define (mirror picture)
  "Return PICTURE facing the other way, in the same place."
  (rect (left picture) (top picture) (width picture) (height picture)
        (lambda (x y) (pixel picture (- (+ (left picture) (right picture)) x 1) y))))

(define (transpose picture)
  "Return PICTURE with x and y exchanged."
  (rect (top picture) (left picture) (height picture) (width picture)
        (lambda (x y) (pixel picture y x))))

(define (flip picture)
  "Return PICTURE upside down, in the same place."
  (transpose (mirror (transpose picture))))

(define (swap picture from to)
  "Return PICTURE with the colours in the list FROM replaced by those in TO."
  (let ((changes (map cons from to)))
    (repaint picture (lambda (x y)
                       (let ((color (pixel picture x y)))
                         (or (assv-ref changes color) color))))))

(define (bevel picture light dark)
  "Return PICTURE with its upper edges in the ink LIGHT and its lower edges in DARK."
  (repaint picture (lambda (x y)
                     (cond ((not (pixel picture x (- y 1))) (dip light x y))
                           ((not (pixel picture x (+ y 1))) (dip dark x y))
                           (else (pixel picture x y))))))

(define (outline ink . parts)
  "Return PARTS with a line of INK around them."
  (let* ((picture (over parts)) (rim (repaint picture ink)))
    (over (at -1 0 rim) (at 1 0 rim) (at 0 -1 rim) (at 0 1 rim) picture)))

(define (enlarge picture)
  "Return PICTURE at twice the size, with its corners and stairs smoothed."
  (rect (* 2 (left picture)) (* 2 (top picture))
        (* 2 (width picture)) (* 2 (height picture))
        (lambda (x y)
          (define (near i j)
            (pixel picture
                   (+ (ash x -1) (if (odd? x) i (- i)))
                   (+ (ash y -1) (if (odd? y) j (- j)))))
          (if (and (eqv? (near 1 0) (near 0 1))
                   (not (eqv? (near 1 0) (near 0 -1)))
                   (not (eqv? (near 0 1) (near -1 0))))
              (near 1 0)
              (near 0 0)))))

(define* (sheet width height frames #:optional (columns (length frames)))
  "Lay out FRAMES, each cropped to WIDTH and HEIGHT, in rows of COLUMNS."
  (over (map (lambda (frame i)
               (at (* width (remainder i columns)) (* height (quotient i columns))
                   (crop width height frame)))
             frames (iota (length frames)))))
