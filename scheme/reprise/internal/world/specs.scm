;;; Specs: what an entity is made of, as plain data.  Templates, level files,
;;; edits and recordings all hold lists of them.  A spec is one of:
;;;
;;;   TEMPLATE                         a name
;;;   (COMPONENT (FIELD . VALUE) ...)  a part
;;;   (not COMPONENT)                  takes away what the specs before it gave
;;;   (#:child NAME SPEC ...)          a child, or more of the child NAME before it
;;;   (#:child NAME . #f)              takes that child away
;;;
;;; A child's NAME may be #f, for a new one that is named from its first spec.

(define-module (reprise internal world specs)
  #:use-module (ice-9 match)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (part-spec?
            child-spec?
            map-specs
            all-parts
            specs-stem
            owner-named
            merge-fields
            update-part
            update-specs
            template-parts
            flatten-specs
            name-children
            gather-children
            template-children
            flatten-children
            recipe))

(define part-spec?
  (match-lambda ((or (? symbol?) ('not (? symbol?)) (#:child . _)) #f) (_ #t)))

(define child-spec?
  (match-lambda ((#:child . _) #t) (_ #f)))

(define (map-specs procedure specs)
  "Return SPECS with PROCEDURE applied to each, or for a child to each of its own.  Those
for which it returns #f are left out."
  (filter-map (match-lambda
                ((#:child name . specs)
                 (cons* #:child name (and specs (map-specs procedure specs))))
                (spec (procedure spec)))
              specs))

(define (all-parts specs)
  "Return the parts among SPECS and among those of their children."
  (append-map (match-lambda
                ((#:child _ . specs) (all-parts (or specs '())))
                (spec (if (part-spec? spec) (list spec) '())))
              specs))

(define (specs-stem specs)
  "Return the word that an entity of SPECS is named from."
  (match (remove child-spec? specs)
    (((or (? symbol? name) (name . _)) . _) name)
    (() 'entity)))

(define (owner-named name)
  "Return the handle of the component or resource NAME, or #f."
  (and=> (or (lookup name 'component) (lookup name 'resource)) definition-handle))

(define (merge-fields old new)
  "Return the alist OLD with the values of NEW, in OLD's order."
  (fold (lambda (field merged)
          (if (assq (car field) merged)
              (map (lambda (other) (if (eq? (car other) (car field)) field other)) merged)
              (append merged (list field))))
        old new))

(define (renamer owner)
  (match-lambda
    ((field . value)
     (and=> (current-field-name owner field) (lambda (field) (cons field value))))))

(define (update-part part)
  "Return PART in today's terms: with its fields renamed, and without those that are
gone.  Return #f if its component is."
  (match part
    ((name . fields)
     (let ((owner (owner-named name)))
       (and owner
            (cons name (merge-fields '() (filter-map (renamer owner) fields))))))))

(define (update-specs specs)
  (map-specs (match-lambda
               ((? symbol? name) (and (lookup name 'template) name))
               ((and spec ('not (? symbol? name))) (and (lookup name 'component) spec))
               (part (update-part part)))
             specs))

(define (flatten-specs specs)
  "Return one part for each component that SPECS give.  Later ones override earlier
ones, field by field."
  (define (add part parts)
    (match (assq (car part) parts)
      (#f (append parts (list part)))
      (old (map (lambda (other)
                  (if (eq? other old)
                      (cons (car old) (merge-fields (cdr old) (cdr part)))
                      other))
                parts))))
  (fold (lambda (spec parts)
          (match spec
            ((? symbol? name) (if (null? parts)
                                  (template-parts name)
                                  (fold add parts (template-parts name))))
            (('not (? symbol? name)) (alist-delete name parts eq?))
            ((#:child . _) parts)
            (part (add part parts))))
        '()
        specs))

(define (template-specs name)
  (update-specs (or (lookup-value name 'template) '())))

(define-derived (flattened)
  (make-hash-table))

(define (template-parts name)
  "Return the parts that the template NAME comes to today."
  (or (hashq-ref (flattened) name)
      (hashq-set! (flattened) name
                  (flatten-specs (template-specs name)))))

(define (recipe parts)
  "Return PARTS as the primitives take them."
  (map (match-lambda ((name . fields) (cons (schema-named name) fields))) parts))

;;; Children.

(define (name-children specs)
  "Return SPECS with a name for each child that lacks one: wheel, wheel-2 and so on."
  (define taken (make-hash-table))
  (define numbers (make-hash-table))    ;stem → the last that was tried
  (define (new-name stem)
    (let* ((number (hashq-set! numbers stem (+ (hashq-ref numbers stem 0) 1)))
           (name (if (= number 1)
                     stem
                     (symbol-append stem '- (string->symbol (number->string number))))))
      (if (hashq-ref taken name) (new-name stem) name)))
  (define (take! name)
    (hashq-set! taken name name))
  (if (any child-spec? specs)
      (map-in-order (match-lambda
                      ((? symbol? template)
                       (for-each (compose take! second) (template-children template))
                       template)
                      ((#:child name . own)
                       (cons* #:child (take! (or name (new-name (specs-stem own)))) own))
                      (spec spec))
                    specs)
      specs))

(define (gather-children specs)
  "Return one spec for each child that SPECS give or take away, in order."
  (define gathered (make-hash-table))
  (define (add child names)
    (match child
      ((_ name . own)
       (let ((before (hashq-ref gathered name 'none)))
         (hashq-set! gathered name (if (and own (pair? before)) (append before own) own))
         (if (eq? before 'none) (cons name names) names)))))
  (map (lambda (name) (cons* #:child name (hashq-ref gathered name)))
       (reverse (fold (lambda (spec names)
                        (cond ((symbol? spec) (fold add names (template-children spec)))
                              ((child-spec? spec) (add spec names))
                              (else names)))
                      '() (name-children specs)))))

(define-derived (known-children)
  (make-hash-table))

(define (template-children name)
  "Return the specs of the children that the template NAME has today."
  (or (hashq-ref (known-children) name)
      (hashq-set! (known-children) name (gather-children (template-specs name)))))

(define (flatten-children specs)
  "Return an alist from the name of each child that SPECS give to all its specs, which
start with an offset that lacks only the parent."
  (let ((children (gather-children specs)))
    (filter-map (match-lambda*
                  (((_ name . specs) order)
                   (and specs `(,name (offset (name . ,name) (order . ,order)) ,@specs))))
                children (iota (length children)))))
