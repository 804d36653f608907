;;; Fractal noise, a row at a time.  A row depends only on its seed and its number, so
;;; a map can be made in bands, and the bands will meet.

(define-module (games island noise)
  #:use-module (ice-9 match)
  #:export (scramble
            noise-row))

(define shortest-wave 4)
(define roughness 0.6)                  ;how high a wave is, beside one twice as long

(define (scramble seed x y)
  "Return a number below 65,536 that looks random, and depends only on the arguments."
  (let* ((n (logand (+ seed (* x 1836311) (* y 7368787)) #xfffffff))
         (n (logand (* (logxor n (ash n -13)) 9737333) #xfffffff)))
    (logand (ash (* (logxor n (ash n -15)) 5915587) -16) #xffff)))

(define (wave seed row width wavelength height)
  "Return the values in ROW, WAVELENGTH apart, of a wave that keeps within HEIGHT of 0."
  (let ((above (quotient row wavelength))
        (below-share (/ (remainder row wavelength) 1.0 wavelength)))
    (define (crest x y)
      (- (/ (scramble (* seed wavelength) x y) 32768.0) 1))
    (map (lambda (x)
           (* height (+ (* (crest x above) (- 1 below-share))
                        (* (crest x (+ above 1)) below-share))))
         (iota (+ (/ width wavelength) 1)))))

(define (subdivide points)
  (match points
    ((a . (and rest (b . _))) (cons* a (* 0.5 (+ a b)) (subdivide rest)))
    (last last)))

(define (noise-row seed row width wavelength)
  "Return a list of the values in ROW, from column 0 to WIDTH: a wave of WAVELENGTH, a
power of two, with ever shorter and lower ones on top.  Most are between -1 and 1."
  (let refine ((points (wave seed row width wavelength 1.0))
               (wavelength (quotient wavelength 2))
               (height roughness))
    (if (zero? wavelength)
        points
        (refine (if (< wavelength shortest-wave)
                    (subdivide points)
                    (map + (subdivide points) (wave seed row width wavelength height)))
                (quotient wavelength 2)
                (* height roughness)))))
