;;; Reading what Tiled or LDtk says of a level's entities and tiles, while the game runs.

(define-module (reprise internal tiled lookup)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal tiled names)
  #:use-module (reprise internal world components)
  #:export (tiled-property
            ldtk-field
            tileset-tile))

(define (look-up entity component field name default)
  "Return what the alist in FIELD of ENTITY's COMPONENT has for NAME, or else DEFAULT."
  (match (and entity
              (%has? entity (schema-named component))
              (%field-ref entity (schema-named component) field #f))
    ((and ((_ . _) ...) (= (lambda (alist) (assq name alist)) (_ . value))) value)
    (_ default)))

(define* (tiled-property entity name #:optional default)
  "Return ENTITY's property NAME, a symbol; or DEFAULT if it has none, or ENTITY is #f."
  (unless (symbol? name)
    (fail "the name of a property is a symbol, not ~s" name))
  (look-up entity 'tiled 'properties name default))

(define* (ldtk-field entity name #:optional default)
  "Return ENTITY's field NAME, a symbol; or DEFAULT if that is missing or empty, or ENTITY
is #f."
  (unless (symbol? name)
    (fail "the name of a field is a symbol, not ~s" name))
  (look-up entity 'ldtk 'fields name default))

(define (tileset-tile frame)
  "Return the entity that has the class and the properties of the current map's FRAME; or
#f if that has neither, or is #f."
  (match frame
    (#f #f)
    ((? exact-integer?) (named (tile-name frame)))
    (_ (fail "expected a frame or #f, as from `tile-ref', but got ~s" frame))))
