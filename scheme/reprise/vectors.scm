;;; Vectors in the plane, which are complex numbers.  A real is a vector along x.
;;;
;;; Native code takes these procedures in as it does a game's own helpers, so this is their
;;; only definition.

(define-module (reprise vectors)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:export (vec
            vec-x
            vec-y
            dot
            cross
            distance
            normalize
            rotate
            lerp))

(define-syntax-rule (checked valid? who wanted object)
  (if (valid? object) object (fail "`~a' takes ~a, not ~s" 'who wanted object)))

(define-syntax-rule (as-vector who v)
  (checked number? who "a vector, such as (vec 3 4) or p.xy" v))

(define-syntax-rule (x-of who v) (exact->inexact (real-part (as-vector who v))))
(define-syntax-rule (y-of who v) (exact->inexact (imag-part (as-vector who v))))

(define-helper (vec x y)
  "Return the vector whose coordinates are the real numbers X and Y."
  (make-rectangular (exact->inexact (checked real? vec "two real numbers" x))
                    (exact->inexact (checked real? vec "two real numbers" y))))

(define-helper (vec-x v)
  "Return the x of the vector V."
  (x-of vec-x v))

(define-helper (vec-y v)
  "Return the y of the vector V."
  (y-of vec-y v))

(define-helper (dot a b)
  "Return the dot product of the vectors A and B."
  (+ (* (x-of dot a) (x-of dot b)) (* (y-of dot a) (y-of dot b))))

(define-helper (cross a b)
  "Return the cross product of the vectors A and B, a real number.  It is positive if B is
less than half a turn from A, in the direction from x to y."
  (- (* (x-of cross a) (y-of cross b)) (* (y-of cross a) (x-of cross b))))

;; `magnitude' takes several times as long as a square root.  But squares overflow and
;; underflow, so this first multiplies X and Y by SCALE, a power of two that prevents it.
(define-syntax-rule (with-scaled-length (x y scale length) body)
  (let* ((square (+ (* x x) (* y y)))
         (scale (cond ((> square 1e300) 2.913414348125081e-157)   ;2^-520
                      ((< square 1e-300) 4.149515568880993e180)   ;2^600
                      (else 1.0)))
         (x (* x scale))
         (y (* y scale))
         (length (sqrt (+ (* x x) (* y y)))))
    body))

(define-helper (distance a b)
  "Return the distance between the points A and B."
  (let ((x (- (x-of distance a) (x-of distance b)))
        (y (- (y-of distance a) (y-of distance b))))
    (with-scaled-length (x y scale length)
      (/ length scale))))

(define-helper (normalize v)
  "Return the vector of length 1 in the direction of V, or zero if V is zero."
  (let ((x (x-of normalize v))
        (y (y-of normalize v)))
    (with-scaled-length (x y scale length)
      (if (= length 0.0)
          0.0+0.0i
          (make-rectangular (/ x length) (/ y length))))))

(define-helper (rotate v angle)
  "Return the vector V turned by ANGLE radians, in the direction from x to y."
  (let* ((x (x-of rotate v))
         (y (y-of rotate v))
         (angle (exact->inexact (checked real? rotate "an angle after its vector" angle)))
         (cosine (cos angle))
         (sine (sin angle)))
    (make-rectangular (- (* x cosine) (* y sine)) (+ (* x sine) (* y cosine)))))

(define-helper (lerp from to fraction)
  "Return what is FRACTION of the way between FROM and TO, which are vectors or real
numbers.  That is just FROM at 0, and just TO at 1."
  (checked number? lerp "vectors or numbers" from)
  (checked number? lerp "vectors or numbers" to)
  (checked real? lerp "a real number as its fraction" fraction)
  (if (= (exact->inexact fraction) 1.0)
      to
      (+ from (* fraction (- to from)))))
