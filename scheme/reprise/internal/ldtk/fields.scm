;;; The custom fields of entities and levels: reading them, and the specs that they ask for.
;;; A field is a list of a name, a type as LDtk writes it, and a value.

(define-module (reprise internal ldtk fields)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal ldtk frames)
  #:use-module (reprise internal ldtk names)
  #:use-module (reprise internal ldtk projects)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (rgb
            read-fields
            fields->alist
            field-specs))

(define (rgb value refuse)
  (logand (color value refuse) #xffffff))

(define (read-reference reference project listing)
  "Return the name of the entity of the node REFERENCE, or #f if it is gone.  If it is not
in LISTING's level, return a list of its level and that name."
  (let* ((home (listing-with-iid project (need reference "levelIid" text)))
         (name (and home (hash-ref (listing-entity-names home)
                                   (need reference "entityIid" text)))))
    (and name (if (eq? home listing) name (list (listing-name home) name)))))

(define (read-tile! table rectangle)
  (match (read-rectangle! table rectangle)
    ((tileset . area) (tileset-frame! table tileset area))
    (#f (warn-here "its tile is in none of the project's pictures, so it is #f")
        #f)))

(define (read-fields owner project listing table cell->point)
  "Return the fields of the node OWNER, in the level of LISTING.  The frames of tiles go in
TABLE, and CELL->POINT gives the vector for a column and a row."
  (define (of-node read)
    (lambda (value refuse) (read (node value refuse))))
  (define (value-type name)
    (match name
      ("Int" (whole (- (ash 1 63)) (ash 1 63)))
      ("Float" (number -1e308 1e308))
      ("Bool" flag)
      ((or "String" "Multilines") text)
      ("Color" rgb)
      ("FilePath" (compose portable-file file-name))
      ("Point" (of-node (lambda (cell)
                          (cell->point (need cell "cx" coordinate)
                                       (need cell "cy" coordinate)))))
      ("Tile" (of-node (lambda (rectangle) (read-tile! table rectangle))))
      ("EntityRef"
       (of-node (lambda (reference) (read-reference reference project listing))))
      ((? (lambda (name) (string-contains name "Enum"))) identifier)
      (_ (fail-here "the type `~a' is not known" name))))
  (define (read-value type value)
    (define (refuse expected) (fail-here "it should be ~a, not ~s" expected value))
    (cond ((eq? value 'null) #f)
          ((not (string-prefix? "Array<" type)) ((value-type type) value refuse))
          ((vector? value)
           (let ((type (string-trim-right (string-drop type (string-length "Array<")) #\>)))
             (map-in-order (lambda (item) (read-value type item)) (vector->list value))))
          (else (refuse "an array"))))
  (define (read-field field)
    (within ("field `~a'" (need field "__identifier" text))
      (let ((type (need field "__type" text)))
        (list (need field "__identifier" identifier) type
              (read-value type
                          (match (assoc "__value" field) (#f 'null) (pair (cdr pair))))))))
  (let ((fields (map-in-order read-field (get owner "fieldInstances" nodes '()))))
    (check-distinct "fields" (map car fields))
    fields))

(define (fields->alist fields)
  "Return the names and values of FIELDS, but for those that are empty."
  (filter-map (match-lambda
                ((_ (not "Bool") #f) #f)
                ((name _ value) (cons name value)))
              fields))

;;; Specs.

(define (field-targeted name)
  "Return a pair of the component and its field that NAME is made of, or #f."
  (define words (string-split (symbol->string name) #\-))
  (define (joined words suffix)
    (string->symbol (string-append (string-join words "-") suffix)))
  (any (lambda (count)
         (let ((component (joined (take words count) "")))
           (and (lookup component 'component)
                (any (lambda (suffix)
                       (and=> (current-field-name (owner-named component)
                                                  (joined (drop words count) suffix))
                              (lambda (field) (cons component field))))
                     '("" "?")))))
       (reverse (iota (- (length words) 1) 1))))

(define (stored-value component field type value)
  (match (list (field-type (owner-named component) field) type value)
    (('entity "EntityRef" (? symbol? name)) (list 'named name))
    (('entity . _) (fail-here "`~a' takes an entity of this level, not ~s" field value))
    (('symbol _ (? string? text)) (and (not (string-null? text)) (string->symbol text)))
    (_ (adding-context (lambda () (%coerce (schema-named component) field value))))))

(define field->spec
  (match-lambda
    (((? (lambda (name) (lookup name 'component)) name) "Bool" on?)
     (if on? (list name) (list 'not name)))
    ((_ (not "Bool") #f) #f)            ;it has been left empty
    ((name type value)
     (match (field-targeted name)
       (#f #f)
       ((component . field)
        (within ("field `~a'" name)
          `(,component (,field . ,(stored-value component field type value)))))))))

(define (field-specs fields)
  "Return the specs that FIELDS ask for, under the current definitions."
  (call-with-values (lambda () (partition part-spec? (filter-map field->spec fields)))
    append))
