;;; What the walkers know: each one's next steps, and what each tile costs.  O shows it.

(define-module (games tower-defense overlay)
  #:use-module (games tower-defense controls)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense routes)
  #:use-module (games tower-defense scene) ;for #:before
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense widgets)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (srfi srfi-1)
  #:export (overlay))

(define-set overlay #:draw? #t #:enabled? #f)

(define steps-shown 8)

(define-system toggle-overlay ()
  (when (pressed? (named 'overlay-button))
    (if (enabled? overlay) (disable! overlay) (enable! overlay))))

(define-system draw-steps ((w walker)) #:set overlay #:before draw-figures
  (let ((steps (cons (next-spot w) w.route)))
    (for-each (lambda (spot)
                (draw-marker spot 6 white #:radius 3)
                (draw-marker spot 4 blue #:radius 1))
              (take steps (min steps-shown (length steps))))))

(define (costly? spot)
  (> (or (cost-at spot) 0) 1))

(define-system draw-costs () #:set overlay #:before draw-figures
  (for-each (lambda (spot)
              (match (spot->point spot)
                ((x y) (draw-outlined (number->string (cost-at spot)) x (- y 5) white))))
            (filter costly? (all-spots))))
