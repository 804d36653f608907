;;; Hit-stops and slow motion, which can overlap.

(define-module (reprise time)
  #:use-module (reprise)
  #:use-module (reprise internal gameplay game-time)
  #:export (time-factor)
  #:re-export (scale-time!))

(define-component time-factor
  "Multiplies the time scale by FACTOR, for so many more TICKS."
  (factor f64 1)
  (ticks f64 +inf.0)
  (owner entity #:despawn-with? #t))
