;;; `previous', by which a rule reads a field as it was before the tick.

(define-module (reprise internal gameplay previous)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal objects earlier)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world xy)
  #:use-module (system syntax)
  #:export (previous
            previous-ref))

;;; An object shows the present, so one that this tick has changed is copied as it was.

;; What has been seen of the world before one tick.
(define-record-type <sight>
  (make-sight world index copies visits)
  sight?
  (world sight-world)
  (index sight-index)
  (copies sight-copies)
  (visits sight-visits set-sight-visits!))

(define last-sight #f)

(define (present-sight)
  (unless (and last-sight (eq? (sight-world last-sight) %previous-world))
    (set! last-sight (make-sight %previous-world (make-index) (make-hash-table) 0)))
  last-sight)

;; A visit to that world undoes and redoes the whole tick.  So after this many, each takes
;; in the field of every entity.
(define single-visits 4)

(define (visit! sight object owner field)
  (define (add! object) (index-add! (sight-index sight) object #f #f))
  (define (look)
    (add! object)
    (when (and (> (sight-visits sight) single-visits) (component? owner))
      (for-each (lambda (entity) (add! (%field-ref entity (schema-of owner) field #f)))
                (%matches (list (schema-of owner)) '()))))
  (set-sight-visits! sight (+ (sight-visits sight) 1))
  (let ((world (%copy-world (sight-world sight))))
    (unwind-protect (call-in-world world look)
      (%release-world! world))))

(define (as-it-was object owner field)
  (let ((sight (present-sight)))
    (unless (index-ref (sight-index sight) object)
      (visit! sight object owner field))
    (as-indexed object (sight-index sight) (sight-copies sight))))

(define (previous-ref entity owner field)
  (define (read field)
    (let ((value (%previous-field entity (schema-of owner) field)))
      (if (or (scalar? value) (not (%previous-may-differ? entity (schema-of owner) field)))
          value
          (as-it-was value owner field))))
  (if (xy? owner field) (fields->xy (handle-name owner) (read 'x) (read 'y)) (read field)))

(define-syntax previous
  (lambda (form)
    "(previous variable.field)"
    (define (expansion identifier)
      (receive (type transformer) (syntax-local-binding identifier)
        (and (eq? type 'macro)
             (string-index (symbol->string (syntax->datum identifier)) #\.)
             (transformer identifier))))
    (syntax-case (syntax-case form ()
                   ((_ field) (identifier? #'field) (expansion #'field))
                   (_ #f))
        (bound-ref)
      ((bound-ref entity owner field) #'(previous-ref entity owner field))
      ((getter #f #f _) #'#f)           ;a variable that only another alternative has
      (_ (syntax-violation #f
                           "expected the field of a `state' pattern, as in (previous p.x)"
                           form)))))
