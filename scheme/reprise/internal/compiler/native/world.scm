;;; Translating calls of the engine's procedures to native code: fields, other entities,
;;; spatial queries, input and `random'.
;;;
;;; A row may read anything, but writes only the fields of its own entity, which it reaches
;;; through columns.  Any other entity is looked up: one call into the engine fetches all
;;; the fields that the kernel reads of other entities.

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
  #:export (column-owner
            column-name
            column-storage
            column-index
            column-spatial?
            self
            visit-if-match
            world-primitive))

;; A field that the kernel reads or writes.  The pass records each under the use `column',
;; and again under `iterated' (used of the row's own entity), `written' and `looked-up'
;; (read of another entity), as they apply.
(define-record-type <column>
  (make-column owner name storage index)
  column?
  (owner column-owner)
  (name column-name)
  (storage column-storage)
  (index column-index))

(define (column-spatial? column)
  "Return true if spatial queries depend on COLUMN."
  (memq (handle-name (column-owner column)) '(position hitbox tilemap)))

(define (storage-of owner name)
  (match (assumed-field-type (pass-assumptions (current-pass)) owner name)
    (#f (bail! "there is no such field"))
    ((or 'value 'grid) (bail! "the field `~a' holds data that C has no type for" name))
    (storage storage)))

(define (storage-kind storage)
  (case storage ((f64 f32) 'float) ((i32) 'integer) (else storage)))

(define (column! owner name . uses)
  (let* ((columns (uses-of 'column))
         (column (or (find (lambda (column)
                             (and (eq? (column-owner column) owner)
                                  (eq? (column-name column) name)))
                           columns)
                     (let ((column (make-column owner name (storage-of owner name)
                                                (length columns))))
                       (when (= (length columns) %most-iterated-fields)
                         (bail! "it uses too many fields"))
                       (add-use! 'column column)
                       column))))
    (for-each (lambda (use) (add-use! use column)) uses)
    column))

(define (known value valid? what)
  (unless (and (known? value) (valid? (value-datum value)))
    (bail! "the ~a is not known until it runs" what))
  (value-datum value))

(define (defined! owner)
  "Return OWNER, a handle, unless its definition has been removed."
  (define (defined?) (and (handle-definition owner) #t))
  (let ((was? (defined?)))
    (assume-stable! (pass-assumptions (current-pass)) (lambda () (eq? (defined?) was?)))
    (if was? owner (bail! "`~a' is no longer defined" (handle-name owner)))))

(define (known-component value) (defined! (known value component? "component")))
(define (known-resource value) (defined! (known value resource? "resource")))
(define (known-field value) (known value symbol? "field"))

;;; Which components an entity has.

;; The row's entity.
(define self (bare 'entity (op 'self)))

(define (self? value)
  (eq? (value-tree value) (value-tree self)))

(define (look-up! value)
  "Return the variable that holds the result of looking up the entity VALUE, emitting the
lookup if need be; or #f if VALUE is the row's own entity."
  (cond ((self? value) #f)
        ((assq (value-tree value) (uses-of 'known-lookup)) => cdr)
        (else (let ((entity (dispatch value (lambda (value)
                                              (bare 'entity (as-entity! value)))))
                    (variable (new-variable! 'other '(lookup-result))))
                (emit! 'assign variable (op 'look-up (value-tree entity)))
                (add-use! 'impure 'lookup)
                variable))))

(define (component-bit! component)
  "Return the bit that stands for COMPONENT.  The lowest stands for being alive."
  (unless (memq component (uses-of 'component))
    (when (= (length (uses-of 'component)) %most-tested-components)
      (bail! "it asks about too many components"))
    (add-use! 'component component))
  (ash 2 (list-index (lambda (known) (eq? known component)) (uses-of 'component))))

(define (term? role component)
  (any (lambda (other owner) (and (eq? other role) (eq? owner component)))
       (pass-roles (current-pass)) (code-owners (pass-code (current-pass)))))

(define (has-test other component)
  "Return a tree that is true if an entity has COMPONENT.  OTHER is from `look-up!'."
  (cond (other (op 'other-has? other (component-bit! component)))
        ((term? 'with component) (make-const #f #t))
        ((term? 'not component) (make-const #f #f))
        (else (op 'has? (component-bit! component)))))

(define (alive-test other)
  (if other (op 'other-has? other 1) (make-const #f #t)))

(define (tree->boolean tree)
  (if (const? tree) (constant (const-exp tree)) (bare 'bool tree)))

(define (query roles owners)
  (static (map cons (known roles list? "query") (known owners list? "query"))))

(define (visit-if-match entity query visit)
  "Return what VISIT makes of ENTITY where that matches QUERY, and otherwise #f."
  (let* ((entity (if (self? entity) entity (compute! entity 'other)))
         (other (look-up! entity)))
    (define (require term test)
      (define (has) (has-test other (known-component (static (cdr term)))))
      (match (cons test
                   (match term
                     (('with . (? resource? resource)) (defined! resource) (alive-test #f))
                     (('with . _) (has))
                     (('not . _) (match (has)
                                   (($ <const> _ has?) (make-const #f (not has?)))
                                   (tree (op 'not tree))))
                     (('optional . _) (has) (alive-test #f))
                     (('entity . _) (alive-test #f))))
        ((or (($ <const> _ #t) . tree) (tree . ($ <const> _ #t))) tree)
        ((or (($ <const> _ #f) . _) (_ . ($ <const> _ #f))) (make-const #f #f))
        ((a . b) (op 'iand a b))))
    (when other
      (add-use! 'known-lookup (cons (value-tree entity) other)))
    (branch (fold require (alive-test other) (value-datum query))
            (lambda () (visit entity))
            (const (constant #f)))))

;;; Fields.

(define (read-resource resource name)
  (argument (symbol-append (handle-name resource) '. name)
            (storage-kind (storage-of resource name))
            (source-of-call resource-ref (list (constant resource) (constant name)))
            i32))

(define (read-field entity component name)
  (let* ((other (look-up! entity))
         (column (column! component name (if other 'looked-up 'iterated))))
    (check! (has-test other component))
    (bare (storage-kind (column-storage column))
          (if other (op 'other-field other column) (op 'field column))
          i32)))

(define (as-cell! value storage)
  (bare (storage-kind storage)
        (match (cons storage (value-kind value))
          (('f64 . _) (as-float! value))
          (('f32 . _) (op 'f32 (as-float! value)))
          (('i32 . _) (as-i32! value))
          (('entity . _) (as-entity! value))
          ((or (_ . 'false) ('bool . 'bool) ('symbol . 'symbol)) (value-tree value))
          (_ (bail! "the value may not be of the field's type")))))

(define (as-field! value owner name)
  (dispatch value (lambda (value) (as-cell! value (storage-of owner name)))))

(define (write-field entity owner field value)
  (let ((owner (known owner handle? "component")))
    (unless (and (component? owner) (self? entity))
      (bail! "it changes ~a" (if (resource? owner) "a resource" "another entity")))
    (let* ((column (column! (defined! owner) (known-field field) 'iterated))
           (cell (as-field! value owner (column-name column))))
      (check! (has-test #f owner))
      (add-use! 'written column)
      (emit! 'assign (op 'field column) (value-tree cell))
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
              (value (freeze! (as-field! value component name) name)))
         (acons name value (fields rest))))
      (_ (bail! "a keyword has no value"))))
  (let ((fields (fields operands)))
    (unless (equal? (map car fields) (delete-duplicates (map car fields)))
      (bail! "a field is given twice"))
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
    (_ (bail! "it may add a component"))))

;;; Spatial queries.

(define (search! shape numbers options)
  (define (components keyword)
    (match (memq keyword (map value-datum options))
      (#f '())
      ((_ (? list? components) . _) (map (compose known-component static) components))
      (_ (bail! "the components are not known until it runs"))))
  (match (map (lambda (option) (known option identity "option")) options)
    ((or () ((or #:with #:without) _) (#:with _ #:without _) (#:without _ #:with _)) #t)
    (_ (bail! "it has other options than #:with and #:without")))
  (when (any column-spatial? (uses-of 'written))
    (bail! "it asks what is where after it has moved"))
  (check! (op 'unmoved?))               ;it may have moved in an earlier pass of a loop
  (let ((with (components #:with))
        (without (components #:without))
        (numbers (map-in-order (lambda (number)
                                 (dispatch number (lambda (number)
                                                    (bare 'float (as-float! number)))))
                               numbers)))
    (define-derived (spatial-filter) (make-inquiry with without))
    (add-use! 'impure 'search)
    (compute! (bare 'list (apply op shape
                                 (value-tree
                                  (argument 'filter 'other
                                            (source-of-call spatial-filter '())))
                                 (map value-tree numbers)))
              'found)))

(define (spatial shape count)
  (lambda operands
    (when (< (length operands) count)
      (bail! "it has too few operands"))
    (search! shape (take operands count) (drop operands count))))

;;; Random numbers, time and input.

(define (draw-random limit)
  (add-use! 'impure 'random)
  (dispatch limit
            (lambda (limit)
              (let ((tree (value-tree (freeze! limit))))
                (case (value-kind limit)
                  ((float) (compute! (bare 'float (op 'f* tree (op 'random-unit)))))
                  ((integer) (compute! (bare 'integer (op 'random-below tree)
                                             (value-bound limit))))
                  (else (bail! "the limit is not an integer or a float")))))))

(define (ticks duration)
  (define (rate)
    (exact->inexact (game-tick-rate (current-options))))
  (define (from-float duration)
    (unless (eq? (value-kind duration) 'float)
      (bail! "the number of seconds is exact, and differs between rows"))
    (let ((rate (argument 'tick-rate 'float (source-of-call rate '()))))
      (bare 'integer (as-i32! (calculate round (list (calculate * (list duration rate)))))
            i32)))
  (if (uniform? duration)
      (argument 'seconds 'integer (source-of-call seconds (list duration)))
      (dispatch duration from-float)))

;; Procedures that only read the world, with the kinds of their results.  They are given by
;; their public names, because the modules that define them import this one.  They are
;; called before the loop, and again after each row that bails out.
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
        (bail! "the operands of `~a' differ between rows" name))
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
                  (tree->boolean (has-test (look-up! entity) component)))))
    (,alive? 1 ,(compose tree->boolean alive-test look-up!))
    (,make-query 2 ,query)
    (,entities-near #f ,(spatial 'entities-near 3))
    (,entities-in #f ,(spatial 'entities-in 4))
    (,random 1 ,draw-random)
    (,seconds 1 ,ticks)))

(define (world-primitive procedure count)
  "Return what translates a call of PROCEDURE, given its COUNT operands, or #f."
  (match (assq procedure primitives)
    ((_ arity translate) (and (memv arity (list #f count)) translate))
    (#f (if (component? procedure)
            (lambda operands (apply part procedure operands))
            (reader procedure)))))
