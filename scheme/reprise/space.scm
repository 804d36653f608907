;;; Where things are: the component that sprites, tiles and physics share.

(define-module (reprise space)
  #:use-module (reprise)
  #:export (position))

(define-component position
  "X is to the right, Y is down, and Z, for cameras with depth, is away."
  (x f64) (y f64) (z f64))
