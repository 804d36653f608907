;;; Drawing the entities that have stock components, and animating sprites.

(define-module (reprise internal draw scene)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw audit)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:export (draw-entities
            animate!
            animation-done?))

(define (stock-schema name)
  (and (lookup name 'component) (schema-named name)))

(define (layer? object)
  (and (exact-integer? object) (<= (- (ash 1 31)) object (- (ash 1 31) 1))))

(define (layer-range keyword layers)
  (match layers
    (#f '(0 -1))
    (#t (list (- (ash 1 31)) (- (ash 1 31) 1)))
    ((? layer?) (list layers layers))
    (((? layer?) (? layer?)) layers)
    (_ (check-option #f keyword "#t, a layer, or a list of the first and the last"
                     layers))))

(define* (draw-entities #:key (with '()) (without '()) (layers #t) y-sort)
  "Draw the sprites and tile maps in LAYERS, of the entities that have the components WITH
and not those WITHOUT.  In the layers Y-SORT, what is lower down is in front."
  (define used '())
  (define (sheet-for image)
    (let ((sheet (sheet-named image)))
      (set! used (cons sheet used))
      (sheet-handle sheet)))
  (define (schemas keyword components)
    (check-option (list? components) keyword "a list of components" components)
    (map component-schema components))
  (match (map stock-schema '(position sprite tilemap parallax tile-stagger))
    ((or (#f . _) (_ #f #f . _))
     (fail "there is nothing for `draw-entities' to draw; use (reprise sprites) or \
(reprise tiles)"))
    (stock
     (note-drawn! (%draw-entities (append stock (list (offset-schema)))
                                  (cons (car stock) (schemas #:with with))
                                  (schemas #:without without)
                                  (layer-range #:layers layers)
                                  (layer-range #:y-sort y-sort)
                                  (cons (tick-length) (real-time?))
                                  sheet-for warn-of-missed-animation (auditing?)))))
  (for-each warn-of-missed-frame used))

(define (sprite) (definition-handle (require-definition 'sprite 'component)))

(define* (animate! entity animation #:key restart?)
  "Have ENTITY's sprite play ANIMATION from its start, unless it is playing it already and
RESTART? is false.  With #f, it shows its `frame' again."
  (when (or restart? (not (eq? animation (field-ref entity (sprite) 'animation))))
    (attach! entity ((sprite) #:animation animation
                     #:since (+ (%world-tick #f) (if (real-time?) %real-time-mark 0))))))

(define (time-playing since)
  (if (< since (/ %real-time-mark 2))
      (%elapsed (- since %real-time-mark) #t)
      (%elapsed since #f)))

(define (animation-done? entity)
  "Return true if ENTITY's sprite has played its animation through, or has none."
  (define (field name) (field-ref entity (sprite) name))
  (or (not (field 'animation))
      (>= (+ (* (tick-length) (time-playing (field 'since))) 1e-6)
          (animation-length (field 'image) (field 'animation)))))
