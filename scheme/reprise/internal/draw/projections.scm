;;; Projections, which tell tools how to read and write a game's own components.  A tool
;;; knows an entity only by its aspects: `x', `y', `angle', `scale' and `box'.  Each comes
;;; from the last `define-projection' that matches the entity and gives it, or else from the
;;; stock components, found by name.

(define-module (reprise internal draw projections)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (define-projection
            projection-ref
            projection-writable?
            projection-set!
            for-each-projected
            entities-with-own-box
            stock-component
            stock-fields))

(define-record-type <projection>
  (make-projection matches? visit readers writers)
  projection?
  (matches? projection-matches?)
  (visit projection-visit)              ;calls its argument on each entity, x and y; or #f
  (readers projection-readers)          ;by aspect, procedures of an entity
  (writers projection-writers))         ;likewise, of it and a value; for `x', an x and a y

(define-syntax define-projection
  (lambda (form)
    "(define-projection name (term ...) [doc] [#:x x #:y y] [#:angle a] option ...)"
    #((patterns (name terms . options)))
    (define (field? expression)
      (and (identifier? expression)
           (string-index (symbol->string (syntax->datum expression)) #\.)))
    (syntax-case form ()
      ((_ name (term ...) item ...)
       (receive (documentation options)
           (only-options form #'(item ...)
                         '(#:x #:y #:angle #:scale #:box #:move #:turn #:resize))
         (define (option keyword) (option-ref options keyword #f))
         (define (aspect keyword) (datum->syntax #'name (keyword->symbol keyword)))
         (define (reader keyword)
           (and (option keyword)
                #`(cons '#,(aspect keyword)
                        (lambda (e) (with-entity e (term ...) #,(option keyword))))))
         (define (writer own keywords)
           (with-syntax (((place ...) (map option keywords))
                         ((value ...) (generate-temporaries keywords)))
             (when (and (option own) (not (every option keywords)))
               (syntax-violation #f (simple-format #f "~s needs ~s too" own (car keywords))
                                 form))
             (and (or (option own) (every field? #'(place ...)))
                  #`(cons '#,(aspect (car keywords))
                          (lambda (e value ...)
                            (with-entity e (term ...)
                              #,(if (option own)
                                    #`(#,(option own) value ...)
                                    #'(begin (set! place value) ...))))))))
         (unless (eq? (not (option #:x)) (not (option #:y)))
           (syntax-violation #f "#:x and #:y go together" form))
         (definition-form form 'projection #'name documentation
           #`(checked-projection
              (make-projection
               (lambda (e) (with-entity e (term ...) #t))
               (lambda (visit)
                 (for-each-entity ((entity e) term ...)
                   (visit e #,(option #:x) #,(option #:y))))
               (list #,@(filter-map reader '(#:x #:y #:angle #:scale #:box)))
               (list #,@(filter-map writer '(#:move #:turn #:resize)
                                    '((#:x #:y) (#:angle) (#:scale)))))))))
      (_ (syntax-violation #f "expected (define-projection name (term ...) option ...)"
                           form)))))

(define (checked-projection projection)
  ((projection-matches? projection) #f) ;which checks its terms
  projection)

;;; The stock components.

(define (stock-component name . fields)
  "Return the component NAME, if there is one and it has FIELDS."
  (let ((component (and=> (lookup name 'component) definition-handle)))
    (and component
         (every (lambda (field) (field-type component field)) fields)
         component)))

(define (stock-fields entity name . fields)
  "Return a list of FIELDS of ENTITY's component NAME, or #f if it has no such thing."
  (let ((component (apply stock-component name fields)))
    (and component
         (has? entity component)
         (map (lambda (field) (field-ref entity component field)) fields))))

(define (stock-projection name fields readers writers)
  "Return a projection of the component NAME, or #f if it lacks any of the numbers FIELDS.
READERS are called on their values.  WRITERS are called on new values and then those, and
return the keywords and values of a part."
  (define component (apply stock-component name fields))
  (define (values-of entity) (apply stock-fields entity name fields))
  (define (whole? keyword) (eq? (field-type component (keyword->symbol keyword)) 'i32))
  (define fitted
    (match-lambda
      (() '())
      ((keyword value . rest)
       (cons* keyword (if (whole? keyword) (round value) value) (fitted rest)))))
  (define (reader aspect read)
    (cons aspect (lambda (entity) (apply read (values-of entity)))))
  (define (writer aspect write)
    (cons aspect
          (lambda (entity . new)
            (let ((arguments (apply write (append new (values-of entity)))))
              (attach! entity (apply component (fitted arguments)))))))
  (and component
       (every (lambda (field) (number-type? (field-type component field))) fields)
       (make-projection (lambda (entity) (has? entity component))
                        #f
                        (map reader (map first readers) (map second readers))
                        (map writer (map first writers) (map second writers)))))

(define (rescale scale angle across down)
  (if (zero? across)
      (list #:scale-x scale #:scale-y scale)
      (list #:scale-x scale #:scale-y (* down (/ scale across)))))

(define (stock-projections)
  (delq #f
        (list (stock-projection 'position '(x y)
                                `((x ,(lambda (x y) x)) (y ,(lambda (x y) y)))
                                `((x ,(lambda (x y . _) (list #:x x #:y y)))))
              (stock-projection 'sprite '(angle scale-x scale-y)
                                `((angle ,(lambda (angle . _) angle))
                                  (scale ,(lambda (angle across down) across)))
                                `((angle ,(lambda (angle . _) (list #:angle angle)))
                                  (scale ,rescale)))
              (stock-projection 'hitbox '(x y width height) `((box ,list)) '()))))

;;; Using them.

;; Each with the activity to blame for its errors, in the order that they are tried.
(define-derived (projections)
  (append (map (lambda (definition)
                 (cons (definition-value definition) (definition-activity definition)))
               (reverse (definitions 'projection)))
          (map (lambda (projection) (cons projection (make-activity "a tool" #f)))
               (stock-projections))))

(define (source-of entity aspect)
  (unless (memq aspect '(x y angle scale box))
    (fail "an aspect is x, y, angle, scale or box, not ~s" aspect))
  (and (alive? entity)
       (find (match-lambda
               ((projection . activity)
                (and (assq aspect (projection-readers projection))
                     (with-activity activity ((projection-matches? projection) entity)))))
             (projections))))

(define (projection-ref entity aspect)
  "Return ENTITY's ASPECT, which is `x', `y', `angle', `scale' or `box'; or #f if it has
none, or one that is not finite."
  (match (source-of entity aspect)
    (#f #f)
    ((projection . activity)
     (with-activity activity
       (match (cons aspect ((assq-ref (projection-readers projection) aspect) entity))
         (('box . (and box ((? real?) (? real?) (? real?) (? real?))))
          (and (every finite? box) box))
         (('box . other)
          (check-option #f #:box "a list of an x, a y, a width and a height" other))
         ((_ . value)
          (check-option (real? value) (symbol->keyword aspect) "a number" value)
          (and (finite? value) value)))))))

(define (writer-of entity aspect)
  (match (source-of entity aspect)
    (#f #f)
    ((projection . activity)
     (and=> (assq-ref (projection-writers projection) (if (eq? aspect 'y) 'x aspect))
            (lambda (write)
              (lambda values (with-activity activity (apply write entity values))))))))

(define (projection-writable? entity aspect)
  "Return true if `projection-set!' can change ENTITY's ASPECT."
  (->bool (writer-of entity aspect)))

(define* (projection-set! entity #:key x y angle scale)
  "Change ENTITY's components so that it has those of X, Y, ANGLE and SCALE that are given."
  (define (write! aspect . values)
    (for-each (lambda (value)
                (check-option (finite-number? value) (symbol->keyword aspect) "a number"
                              value))
              values)
    (apply (writer aspect) values))
  (define (writer aspect)
    (or (writer-of entity aspect)
        (fail "no projection says how to change the ~a of ~a; see `define-projection'"
              aspect (entity->string entity))))
  (when (or x y)
    (writer 'x)
    (write! 'x (or x (projection-ref entity 'x)) (or y (projection-ref entity 'y))))
  (when angle (write! 'angle angle))
  (when scale (write! 'scale scale)))

(define (visit-those-with aspect procedure)
  (for-each (match-lambda
              ((projection . activity)
               (when (and (projection-visit projection)
                          (assq aspect (projection-readers projection)))
                 (with-activity activity ((projection-visit projection) procedure)))))
            (projections)))

(define (for-each-projected procedure)
  "Call PROCEDURE on each entity that a `define-projection' positions, and its x and y."
  (visit-those-with 'x procedure))

(define (entities-with-own-box)
  "Return the entities to which a `define-projection' gives a box."
  (let ((found '()))
    (visit-those-with 'box (lambda (entity x y) (set! found (cons entity found))))
    found))
