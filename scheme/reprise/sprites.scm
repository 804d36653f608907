;;; Sprites: entities that `draw-entities' draws.

(define-module (reprise sprites)
  #:use-module (reprise)
  #:use-module (reprise internal draw scene)
  #:use-module (reprise space)
  #:export (sprite
            parallax)
  #:re-export (position
               animate!
               animation-done?))

(define-component sprite
  "FRAME of IMAGE, or the one that ANIMATION has come to SINCE that tick."
  (image symbol)
  (frame i32)
  (animation symbol)
  (since i32)
  (layer i32)
  (angle f32)
  (scale-x f32 1)
  (scale-y f32 1)
  (flip-x? bool)
  (flip-y? bool)
  (tint i32 #xffffff)
  (alpha f32 1)
  (hidden? bool))

(define-component parallax
  "How fast a sprite or a tile map goes by as the camera moves: 0 is not at all."
  (x f32 1)
  (y f32 1)
  (repeat-x? bool)
  (repeat-y? bool))
