;;; The engine's procedures in native code: fields, other entities, input and `random'.
;;;
;;; A row reads what it likes, and writes only the fields of its own entity.  Those are in
;;; columns.  Any other entity is sighted: one call fetches all that is wanted of it.

(define-module (reprise internal compiler native world)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler arithmetic)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler native data)
  #:use-module (reprise internal compiler native pass)
  #:use-module (reprise internal compiler native values)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal gameplay random)
  #:use-module (reprise internal physics bodies)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (lane-owner
            lane-name
            lane-storage
            lane-index
            lane-shapes?
            self
            visit-if-match
            world-primitive))

;; A field that the kernel reads or writes.  The pass remembers each under `lane', and
;; again under `swept', `written' and `sighted' for each such use.
(define-record-type <lane>
  (make-lane owner name storage index)
  lane?
  (owner lane-owner)
  (name lane-name)
  (storage lane-storage)
  (index lane-index))

(define (lane-shapes? lane)
  "Return true if spatial queries depend on LANE."
  (memq (handle-name (lane-owner lane)) '(position hitbox tilemap)))

(define (storage-of owner name)
  (match (assumed-field-type (pass-premises (current-pass)) owner name)
    (#f (leave! "there is no such field"))
    ((or 'value 'grid) (leave! "the field `~a' holds data that C has no type for" name))
    (storage storage)))

(define (storage-kind storage)
  (case storage ((f64 f32) 'float) ((i32) 'integer) (else storage)))

(define (lane! owner name . uses)
  (let* ((lanes (recall 'lane))
         (lane (or (find (lambda (lane)
                           (and (eq? (lane-owner lane) owner) (eq? (lane-name lane) name)))
                         lanes)
                   (let ((lane (make-lane owner name (storage-of owner name)
                                          (length lanes))))
                     (when (= (length lanes) %most-iterated-fields)
                       (leave! "it uses too many fields"))
                     (remember! 'lane lane)
                     lane))))
    (for-each (lambda (use) (remember! use lane)) uses)
    lane))

(define (known value valid? what)
  (unless (and (known? value) (valid? (value-datum value)))
    (leave! "the ~a is not known until it runs" what))
  (value-datum value))

(define (defined! owner)
  "Return OWNER, a handle, unless its definition has been removed."
  (define (defined?) (and (handle-definition owner) #t))
  (let ((was? (defined?)))
    (assume-firmly! (pass-premises (current-pass)) (lambda () (eq? (defined?) was?)))
    (if was? owner (leave! "`~a' is no longer defined" (handle-name owner)))))

(define (known-component value) (defined! (known value component? "component")))
(define (known-resource value) (defined! (known value resource? "resource")))
(define (known-field value) (known value symbol? "field"))

;;; Which components an entity has.

;; The row's entity.
(define self (bare 'entity (op 'self)))

(define (self? value)
  (eq? (value-tree value) (value-tree self)))

(define (sighting value)
  "Return the variable of a sighting of the entity VALUE, or #f if it is the row's own."
  (cond ((self? value) #f)
        ((assq (value-tree value) (recall 'in-sight)) => cdr)
        (else (let ((entity (dispatch value (lambda (value)
                                              (bare 'entity (as-entity! value)))))
                    (variable (new-variable! 'seen '(sighting))))
                (emit! 'assign variable (op 'sight (value-tree entity)))
                (remember! 'impure 'lookup)
                variable))))

(define (component-bit! component)
  "Return the bit that stands for COMPONENT.  The lowest stands for being alive."
  (unless (memq component (recall 'component))
    (when (= (length (recall 'component)) %most-tested-components)
      (leave! "it asks about too many components"))
    (remember! 'component component))
  (ash 2 (list-index (lambda (other) (eq? other component)) (recall 'component))))

(define (term? role component)
  (any (lambda (other owner) (and (eq? other role) (eq? owner component)))
       (pass-roles (current-pass)) (code-owners (pass-code (current-pass)))))

(define (possession sighting component)
  "Return a tree that is true if the entity of SIGHTING has COMPONENT."
  (cond (sighting (op 'seen-has? sighting (component-bit! component)))
        ((term? 'with component) (make-const #f #t))
        ((term? 'not component) (make-const #f #f))
        (else (op 'has? (component-bit! component)))))

(define (life sighting)
  (if sighting (op 'seen-has? sighting 1) (make-const #f #t)))

(define (tree->boolean tree)
  (if (const? tree) (constant (const-exp tree)) (bare 'bool tree)))

(define (query roles owners)
  (static (map cons (known roles list? "query") (known owners list? "query"))))

(define (visit-if-match entity query visit)
  "Return what VISIT makes of ENTITY where that matches QUERY, and otherwise #f."
  (let* ((entity (if (self? entity) entity (compute! entity 'other)))
         (seen (sighting entity)))
    (define (require term test)
      (define (has) (possession seen (known-component (static (cdr term)))))
      (match (cons test
                   (match term
                     (('with . (? resource? resource)) (defined! resource) (life #f))
                     (('with . _) (has))
                     (('not . _) (match (has)
                                   (($ <const> _ has?) (make-const #f (not has?)))
                                   (tree (op 'not tree))))
                     (('optional . _) (has) (life #f))
                     (('entity . _) (life #f))))
        ((or (($ <const> _ #t) . tree) (tree . ($ <const> _ #t))) tree)
        ((or (($ <const> _ #f) . _) (_ . ($ <const> _ #f))) (make-const #f #f))
        ((a . b) (op 'iand a b))))
    (when seen
      (remember! 'in-sight (cons (value-tree entity) seen)))
    (branch (fold require (life seen) (value-datum query))
            (lambda () (visit entity))
            (const (constant #f)))))

;;; Fields.

(define (read-resource resource name)
  (argument (symbol-append (handle-name resource) '. name)
            (storage-kind (storage-of resource name))
            (source-of-call resource-ref (list (constant resource) (constant name)))
            i32))

(define (read-field entity component name)
  (let* ((seen (sighting entity))
         (lane (lane! component name (if seen 'sighted 'swept))))
    (check! (possession seen component))
    (bare (storage-kind (lane-storage lane))
          (if seen (op 'seen-field seen lane) (op 'field lane))
          i32)))

(define (as-cell! value storage)
  (bare (storage-kind storage)
        (match (cons storage (value-kind value))
          (('f64 . _) (as-float! value))
          (('f32 . _) (op 'f32 (as-float! value)))
          (('i32 . _) (as-i32! value))
          (('entity . _) (as-entity! value))
          ((or (_ . 'false) ('bool . 'bool) ('symbol . 'symbol)) (value-tree value))
          (_ (leave! "the value may not be of the field's type")))))

(define (as-field! value owner name)
  (dispatch value (lambda (value) (as-cell! value (storage-of owner name)))))

(define (write-field entity owner field value)
  (let ((owner (known owner handle? "component")))
    (unless (and (component? owner) (self? entity))
      (leave! "it changes ~a" (if (resource? owner) "a resource" "another entity")))
    (let* ((lane (lane! (defined! owner) (known-field field) 'swept))
           (cell (as-field! value owner (lane-name lane))))
      (check! (possession #f owner))
      (remember! 'written lane)
      (emit! 'assign (op 'field lane) (value-tree cell))
      unspecified)))

;; What (position #:x 3) makes.
(define-record-type <part>
  (make-part component fields)
  part?
  (component part-component)
  (fields part-fields))                 ;an alist of values

(define (part component . operands)
  (define (fields operands)
    (match operands
      (() '())
      ((keyword value . rest)
       (let* ((name (keyword->symbol (known keyword keyword? "field")))
              (value (settle! (as-field! value component name) name)))
         (acons name value (fields rest))))
      (_ (leave! "a keyword has no value"))))
  (let ((fields (fields operands)))
    (unless (equal? (map car fields) (delete-duplicates (map car fields)))
      (leave! "a field is given twice"))
    (static (make-part (defined! component) fields))))

(define (attach entity part)
  "Write the fields of PART, which is all that there is to do if the query requires it."
  (match (value-datum part)
    (($ <part> component fields)
     (=> otherwise)
     (unless (and (self? entity) (term? 'with component))
       (otherwise))
     (for-each (match-lambda
                 ((name . value)
                  (write-field entity (constant component) (constant name) value)))
               fields)
     unspecified)
    (_ (leave! "it may add a component"))))

;;; Spatial queries.

(define (search! shape numbers options)
  (define (components keyword)
    (match (memq keyword (map value-datum options))
      (#f '())
      ((_ (? list? components) . _) (map (compose known-component static) components))
      (_ (leave! "the components are not known until it runs"))))
  (match (map (lambda (option) (known option identity "option")) options)
    ((or () ((or #:with #:without) _) (#:with _ #:without _) (#:without _ #:with _)) #t)
    (_ (leave! "it has other options than #:with and #:without")))
  (when (any lane-shapes? (recall 'written))
    (leave! "it asks what is where after it has moved"))
  (check! (op 'unmoved?))               ;as it might have, in an earlier turn of a loop
  (let ((with (components #:with))
        (without (components #:without))
        (numbers (map-in-order (lambda (number)
                                 (dispatch number (lambda (number)
                                                    (bare 'float (as-float! number)))))
                               numbers)))
    (define-derived (inquiry) (make-inquiry with without))
    (remember! 'impure 'search)
    (compute! (bare 'list (apply op shape
                                 (value-tree
                                  (argument 'inquiry 'other (source-of-call inquiry '())))
                                 (map value-tree numbers)))
              'found)))

(define (spatial shape count)
  (lambda operands
    (when (< (length operands) count)
      (leave! "it has too few operands"))
    (search! shape (take operands count) (drop operands count))))

;;; Chance, time and input.

(define (draw limit)
  (remember! 'impure 'random)
  (dispatch limit
            (lambda (limit)
              (let ((tree (value-tree (settle! limit))))
                (case (value-kind limit)
                  ((float) (compute! (bare 'float (op 'f* tree (op 'random-unit)))))
                  ((integer) (compute! (bare 'integer (op 'random-below tree)
                                             (value-bound limit))))
                  (else (leave! "the limit is not an integer or a float")))))))

(define (ticks duration)
  (define (rate)
    (exact->inexact (settings-tick-rate (current-settings))))
  (define (from-float duration)
    (unless (eq? (value-kind duration) 'float)
      (leave! "the number of seconds is exact, and differs between rows"))
    (let ((rate (argument 'tick-rate 'float (source-of-call rate '()))))
      (bare 'integer (as-i32! (calculate round (list (calculate * (list duration rate)))))
            i32)))
  (if (uniform? duration)
      (argument 'seconds 'integer (source-of-call seconds (list duration)))
      (dispatch duration from-float)))

;; What only reads the world, by its public name: the modules that define these are above
;; this one.  They are called before the loop, and again after each row that is left.
(define readers
  '(((reprise) (integer current-tick) (entity named)
     (bool key-down? key-pressed? key-released? enabled? forked?))
    ((reprise input) (float action-value axis-value)
     (bool key-typed? button-down? button-pressed? button-released? pad-connected?
           action-down? action-pressed? action-released?))))

(define (reader procedure)
  (define (translator kind name)
    (lambda operands
      (unless (every uniform? operands)
        (leave! "the operands of `~a' differ between rows" name))
      (argument name kind (source-of-call procedure operands))))
  (any (match-lambda
         (((= (lambda (name) (resolve-module name #f #:ensure #f)) module) . groups)
          (any (match-lambda
                 ((kind . names)
                  (any (lambda (name)
                         (and module (eq? (module-ref module name #f) procedure)
                              (translator kind name)))
                       names)))
               groups)))
       readers))

(define primitives
  `((,bound-ref
     3 ,(lambda (entity owner field)
          (if (resource? (value-datum owner))
              (read-resource (known-resource owner) (known-field field))
              (read-field entity (known-component owner) (known-field field)))))
    (,field-ref
     3 ,(lambda (entity owner field)
          (read-field entity (known-component owner) (known-field field))))
    (,resource-ref
     2 ,(lambda (owner field) (read-resource (known-resource owner) (known-field field))))
    (,bound-set! 4 ,write-field)
    (,field-set! 4 ,write-field)
    (,attach! 2 ,attach)
    (,has? 2 ,(lambda (entity component)
                (let ((component (known-component component)))
                  (tree->boolean (possession (sighting entity) component)))))
    (,alive? 1 ,(compose tree->boolean life sighting))
    (,make-query 2 ,query)
    (,entities-near #f ,(spatial 'entities-near 3))
    (,entities-in #f ,(spatial 'entities-in 4))
    (,random 1 ,draw)
    (,seconds 1 ,ticks)))

(define (world-primitive procedure count)
  "Return what translates a call of PROCEDURE, given its COUNT operands, or #f."
  (match (assq procedure primitives)
    ((_ arity translate) (and (memv arity (list #f count)) translate))
    (#f (if (component? procedure)
            (lambda operands (apply part procedure operands))
            (reader procedure)))))
