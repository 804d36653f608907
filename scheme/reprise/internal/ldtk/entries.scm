;;; Turning the items of an LDtk level into entries, under the game's definitions.

(define-module (reprise internal ldtk entries)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal ldtk fields)
  #:use-module (reprise internal ldtk levels)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (level->entries))

(define (check-grid part)
  "Return PART, with any grid as a field holds it."
  (define (checked field)
    (match field
      (('grid . runs)
       (cons 'grid (or (false-if-exception (%coerce (schema-named 'tilemap) 'grid runs))
                       (fail-here "a layer can have tiles in at most 1024 squares of 32 by \
32, within a million tiles of the origin"))))
      (_ field)))
  (cons (car part) (map checked (cdr part))))

(define (sprite-parts item given)
  "Return ITEM's sprite, if any, in a list.  GIVEN is that of its template, or #f.  If that
has an image, the item's picture is only a stand-in for the editor."
  (match (and (not (and given (assq-ref given 'image))) (item-picture item))
    (#f (if given `((sprite ,@(item-look item))) '()))
    ((? string? warning) (warn-here "~a" warning) '())
    (fields `((sprite ,@fields ,@(item-look item))))))

(define (hitbox-parts item specs)
  "Return a hitbox of ITEM's size in a list, if it is an entity to which SPECS give none
though it needs one."
  (define (field name) (assq-ref (item-description item) name))
  (define (has-any? . names)
    (any (lambda (part) (memq (car part) names)) (flatten-specs specs)))
  (if (and (eq? (field 'kind) 'entity) (has-any? 'solid 'trigger 'body)
           (not (has-any? 'hitbox 'collider)))
      `((hitbox (x . ,(- (* (field 'pivot-x) (field 'width))))
                (y . ,(- (* (field 'pivot-y) (field 'height))))
                (width . ,(field 'width)) (height . ,(field 'height))))
      '()))

(define (item->entry item)
  (parameterize ((error-context (item-context item)))
    (let* ((class (item-class item))
           (templates (if (and class (lookup class 'template)) (list class) '()))
           (fields (item-fields item))
           (asked (field-specs fields)))
      `(,(item-name item) ,@templates
        (ldtk ,@(item-description item)
              ,@(if (null? fields) '() `((fields . ,(fields->alist fields)))))
        ,@(map check-grid (item-parts item))
        ,@(sprite-parts item (assq-ref (flatten-specs templates) 'sprite))
        ,@(hitbox-parts item (append templates asked))
        ,@asked))))

(define (level->entries level)
  (update-entries (map item->entry (level-items level))))
