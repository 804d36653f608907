;;; Reading the custom properties of a Tiled map's entities and tiles, while the game runs.

(define-module (reprise internal tiled lookup)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal tiled names)
  #:use-module (reprise internal world components)
  #:export (tiled-property
            tileset-tile))

(define* (tiled-property entity name #:optional default)
  "Return ENTITY's property NAME, a symbol; or DEFAULT if it has none, or ENTITY is #f."
  (unless (symbol? name)
    (fail "the name of a property is a symbol, not ~s" name))
  (match (and entity
              (%has? entity (schema-named 'tiled))
              (%field-ref entity (schema-named 'tiled) 'properties #f))
    ((and ((_ . _) ...) (= (lambda (properties) (assq name properties)) (_ . value))) value)
    (_ default)))

(define (tileset-tile frame)
  "Return the entity that has the class and the properties of the current map's FRAME; or
#f if that has neither, or is #f."
  (match frame
    (#f #f)
    ((? exact-integer?) (named (tile-name frame)))
    (_ (fail "expected a frame or #f, as from `tile-ref', but got ~s" frame))))
