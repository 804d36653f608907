;;; Cameras that follow an entity, keep within bounds, and shake.

(define-module (reprise cameras)
  #:use-module (reprise)
  #:use-module (reprise internal gameplay rigs)
  #:use-module (reprise internal gameplay shakes)
  #:export (camera-rig)
  #:re-export (current-rig
               shake!))

(define-component camera-rig
  "The camera of VIEW, with X, Y in its middle.  It follows TARGET once that leaves the dead
zone, and goes half of the way in SMOOTHING seconds, or all of it if SNAP?.  It keeps within
the tile map BOUNDS, and the edges that are given.  If REAL-TIME?, its smoothing ignores
the time scale."
  (x f64) (y f64) (zoom f64 1) (angle f64)
  (target entity) (offset-x f64) (offset-y f64)
  (dead-zone-width f64) (dead-zone-height f64)
  (smoothing f64) (snap? bool #t) (real-time? bool)
  (bounds entity) (left f64 -inf.0) (top f64 -inf.0) (right f64 +inf.0) (bottom f64 +inf.0)
  (view symbol) (priority i32))

(define-resource camera-shakes
  "What `shake!' has started: each a view or #f, a strength, a first tick and an end."
  (shakes value '()))
