;;; Reading Tiled's custom properties, as an alist from symbols to values.  The value of a
;;; property of type `class' is another such alist, and a colour stays as its text.

(define-module (reprise internal tiled properties)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled nodes)
  #:use-module (srfi srfi-1)
  #:export (read-properties
            inherit
            resolve-references))

(define-record-type <reference>
  (make-reference id)
  reference?
  (id reference-id))                    ;an object's

(define (inherit . alists)
  "Return the properties of all ALISTS, by name.  The first to have one decides it."
  (let ((table (make-hash-table)))
    (for-each (match-lambda ((name . value) (hashq-set! table name value)))
              (reverse (concatenate alists)))
    (sort (hash-map->list cons table)
          (lambda (a b) (string<? (symbol->string (car a)) (symbol->string (car b)))))))

(define (untyped value)
  "Return VALUE, a member of a class in JSON, which does not give their types."
  (match value
    ('null #f)
    ((? vector?) (map untyped (vector->list value)))
    ((? node?)
     (if (and (string? (assoc-ref value "type")) (assoc "value" value))
         (typed value)                  ;an item of a list
         (inherit (map (match-lambda
                         ((name . value) (cons (string->symbol name) (untyped value))))
                       value))))
    (_ value)))

(define (typed property)
  (define (value type default)
    (get property "value" type default))
  (match (get property "type" text "string")
    ("bool" (value flag #f))
    ("int" (value (whole (- (ash 1 63)) (ash 1 63)) 0))
    ("float" (value (number -1e308 1e308) 0.0))
    ("file" (portable-file (value file-name #f)))
    ("object" (make-reference (value (whole 0 (ash 1 31)) 0)))
    ("list" (map typed (value nodes '())))
    ("class" (value (lambda (members refuse)
                      (if (vector? members)
                          (named-values (nodes members refuse))
                          (untyped (node members refuse))))
                    '()))
    (_ (value (lambda (value _) (untyped value)) ""))))

(define (named-values properties)
  (inherit (map (lambda (property)
                  (let ((name (get property "name" text "")))
                    (within ("property `~a'" name)
                      (cons (string->symbol name) (typed property)))))
                properties)))

(define (read-properties owner)
  "Return the properties of the node OWNER."
  (named-values
   (match (assoc-ref owner "properties")
     ((? node? values)                  ;JSON from before Tiled 1.2
      (let ((types (get owner "propertytypes" node '())))
        (map (match-lambda
               ((name . value)
                `(("name" . ,name) ("type" . ,(get types name text ""))
                  ("value" . ,value))))
             values)))
     (_ (get owner "properties" nodes '())))))

(define (resolve-references value name-of)
  "Return VALUE with each reference to an object replaced by what NAME-OF gives for its id."
  (let resolve ((value value))
    (match value
      ((? reference?) (name-of (reference-id value)))
      ((head . tail) (cons (resolve head) (resolve tail)))
      (_ value))))
