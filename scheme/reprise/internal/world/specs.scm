;;; Specs: what an entity is made of, as plain data.  Templates, level files,
;;; edits and recordings all hold lists of them.  A spec is one of:
;;;
;;;   TEMPLATE                         a name
;;;   (COMPONENT (FIELD . VALUE) ...)  a part
;;;   (not COMPONENT)                  takes away what the specs before it gave

(define-module (reprise internal world specs)
  #:use-module (ice-9 match)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (part-spec?
            owner-named
            merge-fields
            update-part
            update-specs
            template-parts
            flatten-specs
            recipe))

(define part-spec?
  (match-lambda ((or (? symbol?) ('not (? symbol?))) #f) (_ #t)))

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
  (filter-map (match-lambda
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
            (part (add part parts))))
        '()
        specs))

(define-derived (flattened)
  (make-hash-table))

(define (template-parts name)
  "Return the parts that the template NAME comes to today."
  (or (hashq-ref (flattened) name)
      (hashq-set! (flattened) name
                  (flatten-specs (update-specs (or (lookup-value name 'template) '()))))))

(define (recipe parts)
  "Return PARTS as the primitives take them."
  (map (match-lambda ((name . fields) (cons (schema-named name) fields))) parts))
