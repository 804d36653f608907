;;; Particles: sparks, smoke and dust.  They are only drawn, and have no effect on gameplay.

(define-module (reprise internal draw particles)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw interpolation)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw sheets)
  #:use-module (srfi srfi-1)
  #:export (define-particles
            emit-particles!
            draw-particles))

(define-record-type <style>
  (make-style count direction ranges numbers colors image blend)
  style?
  (count style-count)
  (direction style-direction)
  (ranges style-ranges)                 ;these three are as the primitive takes them
  (numbers style-numbers)
  (colors style-colors)
  (image style-image)
  (blend style-blend))

(define most-in-a-burst 10000)
(define longest-life 600)

(define (check-count count)
  (check-option (and (exact-integer? count) (<= 0 count most-in-a-burst)) #:count
                (simple-format #f "a whole number up to ~a" most-in-a-burst) count))

(define (range keyword value)
  (match value
    ((? finite-number?) (list value value))
    (((? finite-number?) (? finite-number?)) value)
    (_ (check-option #f keyword "a number, or a list of two" value))))

(define (number keyword value)
  (check-option (finite-number? value) keyword "a number" value)
  value)

(define (color? object)
  (and (exact-integer? object) (<= 0 object #xffffff)))

(define* (style #:key (count 10) (life 1 #:seconds) (speed 50) (direction (/ turn -4))
                (spread turn) (radius 0) (gravity 0) (drag 0) (spin 0) image
                (size (if image 1 2)) (alpha 1) (color #xffffff) (blend 'alpha))
  (define colors (if (list? color) color (list color)))
  (check-count count)
  (check-option (every (lambda (life) (<= 0 life longest-life)) (range #:seconds life))
                #:seconds (simple-format #f "from 0 to ~a" longest-life) life)
  (check-option (and (<= 1 (length colors) %most-particle-colors) (every color? colors))
                #:color
                (simple-format #f "a colour, or a list of up to ~a" %most-particle-colors)
                color)
  (check-option (or (not image) (symbol? image)) #:image "an image" image)
  (make-style count (number #:direction direction)
              (map range '(#:seconds #:speed #:spin #:size #:alpha)
                   (list life speed spin size alpha))
              (map number '(#:spread #:radius #:gravity #:drag)
                   (list spread radius gravity drag))
              colors image (blend-number blend)))

(define-syntax define-particles
  (lambda (form)
    "(define-particles name [doc] [#:count 10] [#:seconds 1] [#:speed 50] option ...)"
    #((patterns (name . options)))
    (syntax-case form ()
      ((_ name item ...)
       (receive (documentation options)
           (only-options form #'(item ...)
                         '(#:count #:seconds #:speed #:direction #:spread #:radius #:gravity
                           #:drag #:spin #:size #:alpha #:color #:image #:blend))
         (definition-form form 'particles #'name documentation
           #`(style #,@(option-arguments options))))))))

(define-with-points (emit-particles! particles (x y) #:key count direction)
  "Let off a burst of PARTICLES at X, Y."
  (let* ((definition (require-definition particles 'particles))
         (style (definition-value definition)))
    (and=> count check-count)
    (%add-burst! (definition-name definition) x y (or direction (style-direction style))
                 (or count (style-count style))
                 (+ 1 (seconds (apply max (car (style-ranges style)))))
                 (real-time?))))

(define (draw-kind definition)
  (match (definition-value definition)
    (($ <style> _ _ ranges numbers colors image blend)
     (%with-blend blend
                  (lambda ()
                    (%draw-particles (definition-name definition) ranges numbers colors
                                     (and image (sheet-handle (sheet-named image)))
                                     (tick-length) (real-time?) (current-lag)))))))

(define-derived (all-kinds)
  (definitions 'particles))

(define (draw-particles . chosen)
  "Draw the particles of the CHOSEN kinds, or of all."
  (for-each draw-kind
            (if (null? chosen)
                (all-kinds)
                (map (lambda (one) (require-definition one 'particles)) chosen))))
