;;; Offsets: how a child stands to its parent.  (reprise parents) defines the component, and
;;; until a game imports that, nothing here does anything.  engine/sim/parents.c does the
;;; placing.
;;;
;;; A pose is an alist of a position's fields, and of a sprite's angle, scales and flips.
;;; An offset has fields of the same names.

(define-module (reprise internal world offsets)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (offset-schema
            parent-of
            children-of
            child-name
            child-named
            place-family!
            place-children!
            offset-part
            given-parent
            check-parent
            spawned-parts
            attached-parts
            pose-parts
            offset-for
            edited-parts))

(define-derived (stock-schemas)
  (and (every (lambda (name) (lookup name 'component)) '(offset position sprite))
       (owning-field? (owner-named 'offset) 'parent)
       (map schema-named '(offset position sprite))))

(define (offset-schema)
  "Return the schema of the stock `offset', or #f.  A game may have one of its own."
  (and=> (stock-schemas) first))

(define (offset-ref entity field)
  (let ((schema (offset-schema)))
    (and schema (%has? entity schema) (%field-ref entity schema field #f))))

(define (parent-of entity)
  "Return the parent of ENTITY, or #f if it has none."
  (let ((parent (offset-ref entity 'parent)))
    (and (%alive? parent) parent)))

(define (children-of entity)
  "Return a list of the children of ENTITY, from the back to the front."
  (if (and (%alive? entity) (offset-schema))
      (map cdr (stable-sort (map (lambda (child) (cons (offset-ref child 'order) child))
                                 (%dependents entity (offset-schema)))
                            (lambda (a b) (< (car a) (car b)))))
      '()))

(define (child-name entity)
  (offset-ref entity 'name))

(define (child-named entity name)
  (find (lambda (child) (eq? (child-name child) name)) (children-of entity)))

(define (place-family! entity)
  "Put ENTITY, if it is a child, and its descendants where their offsets say."
  (when (stock-schemas)
    (%place-family! (stock-schemas) entity)))

(define (place-children!)
  (when (stock-schemas)
    (%place-children! (stock-schemas))))

;;; Becoming a child.

(define position-fields '(x y z))
(define sprite-fields '(angle scale-x scale-y flip-x? flip-y?))

(define (among names)
  (lambda (field) (memq (car field) names)))

(define (fields-in parts name)
  (or (assq-ref parts name) '()))

(define (offset-part parts)
  (and (offset-schema) (assq 'offset parts)))

(define (given-parent parts)
  (and=> (offset-part parts) (lambda (part) (assq-ref (cdr part) 'parent))))

(define (check-parent parts)
  (let ((parent (given-parent parts)))
    (when (and parent (not (%alive? parent)))
      (fail "entity ~a is not alive, so it cannot be a parent" parent))))

(define (spawned-parts specs)
  "Return the parts of an entity that is spawned from SPECS.  A child also has a position
and a sprite, and its offset starts from that sprite's angle, scales and flips."
  (let ((parts (flatten-specs specs)))
    (if (offset-part parts)
        (flatten-specs
         `((position) (sprite)
           (offset ,@(filter (among sprite-fields) (fields-in parts 'sprite)))
           ,@specs))
        parts)))

(define (has? entity name)
  (%has? entity (schema-named name)))

(define (fields-of entity name fields)
  (map (lambda (field)
         (cons field (if (has? entity name)
                         (%field-ref entity (schema-named name) field #f)
                         (%default (schema-named name) field))))
       fields))

(define (attached-parts entity parts)
  "Return PARTS; and if they give ENTITY an offset, all that `spawned-parts' would add."
  (define (changed? field)
    (not (equal? (cdr field) (%default (offset-schema) (car field)))))
  (if (and (offset-part parts) (not (has? entity 'offset)))
      (flatten-specs
       `(,@(map list (remove (lambda (name) (has? entity name)) '(position sprite)))
         (offset ,@(filter changed? (fields-of entity 'sprite sprite-fields))
                 ,@(filter (among sprite-fields) (fields-in parts 'sprite)))
         ,@parts))
      parts))

;;; From a pose in the world to an offset.

(define (pose-parts entity)
  "Return the parts that would put ENTITY where it is now."
  (filter-map (lambda (name fields)
                (and (has? entity name) (cons name (fields-of entity name fields))))
              '(position sprite) (list position-fields sprite-fields)))

(define (pose-of entity)
  (append (fields-of entity 'position position-fields)
          (fields-of entity 'sprite sprite-fields)))

(define (relative-pose pose parent)
  "Return the offset that gives POSE to a child of an entity whose pose is PARENT.  It lacks
what makes no difference, as along an axis whose scale is zero."
  (match (list (map cdr pose) (map cdr parent))
    (((x y z angle scale-x scale-y flip-x? flip-y?)
      (left top depth turn wider taller backward? upside-down?))
     (let ((across (if backward? (- wider) wider))
           (down (if upside-down? (- taller) taller))
           (point (* (make-rectangular (- x left) (- y top)) (make-polar 1 (- turn)))))
       (define (divided field value scale)
         (if (zero? scale) '() `((,field . ,(+ 0.0 (/ value scale))))))
       `(,@(divided 'x (real-part point) across)
         ,@(divided 'y (imag-part point) down)
         (z . ,(- z depth))
         (angle . ,(if (eq? (negative? across) (negative? down))
                       (- angle turn)
                       (- turn angle)))
         ,@(divided 'scale-x scale-x wider)
         ,@(divided 'scale-y scale-y taller)
         (flip-x? . ,(not (eq? flip-x? backward?)))
         (flip-y? . ,(not (eq? flip-y? upside-down?))))))))

(define (coerced fields)
  (map (match-lambda ((name . value) (cons name (%coerce (offset-schema) name value))))
       fields))

(define (offset-for entity parent)
  "Return the fields of an offset from PARENT that leaves ENTITY where it is, less those
that need not be given."
  (let ((known (attached-parts entity '((offset)))))
    (lset-difference equal?
                     (coerced (relative-pose (pose-of entity) (pose-of parent)))
                     (merge-fields (fields-of entity 'offset
                                              (append position-fields sprite-fields))
                                   (fields-in known 'offset)))))

(define (moved-child child parent parts)
  "Return PARTS, with a change of CHILD's offset for any that they make to its pose."
  (define (split name fields)
    (partition (among fields) (fields-in parts name)))
  (define (instead name fields parts)
    (match (assq name parts)
      ((or #f (_)) parts)
      (part (append (if (null? fields) '() (list (cons name fields))) (delq part parts)))))
  (receive (place other-place) (split 'position position-fields)
    (receive (look other-look) (split 'sprite sprite-fields)
      (let* ((given (map car (append place look)))
             (wanted (if (any (lambda (name) (memq name '(x y))) given)
                         (cons* 'x 'y given)
                         given))
             (pose (merge-fields (pose-of child) (append place look)))
             (offset (filter (among wanted) (relative-pose pose (pose-of parent)))))
        (if (null? given)
            parts
            (flatten-specs (cons (cons 'offset (coerced offset))
                                 (instead 'position other-place
                                          (instead 'sprite other-look parts)))))))))

(define (edited-parts entity parts)
  "Return what an edit attaches to ENTITY when it is asked to attach PARTS.  Moving a child
changes its offset, and one that loses its parent stays where it is, in the level too."
  (match (cons (parent-of entity) (and=> (offset-part parts)
                                         (lambda (part) (assq 'parent (cdr part)))))
    ((#f . _) (attached-parts entity parts))
    ((_ _ . #f) (flatten-specs (append (pose-parts entity) parts)))
    ((or (_ _ . parent) (parent . #f))
     (if (and (has? entity 'position) (has? entity 'sprite))
         (moved-child entity parent parts)
         parts))))
