;;; `previous', by which a rule reads a field or a variable as it was before the tick.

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
  (make-sight world index copies variables visits)
  sight?
  (world sight-world)
  (index sight-index)
  (copies sight-copies)
  (variables sight-variables)           ;a table of their values, by name
  (visits sight-visits set-sight-visits!))

(define last-sight #f)

(define (present-sight)
  (let ((world (%require-previous-world)))
    (unless (and last-sight (eq? (sight-world last-sight) world))
      (set! last-sight
            (make-sight world (make-index) (make-hash-table) (make-hash-table) 0)))
    last-sight))

(define (call-in-sight sight thunk)
  (let ((world (%copy-world (sight-world sight))))
    (unwind-protect (call-in-world world thunk)
      (%release-world! world))))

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
  (call-in-sight sight look))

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

(define (previous-value name read)
  "Return what the thunk READ gave for the top-level variable NAME, before this tick."
  (define sight (present-sight))
  (define (look)
    (let ((value (read)))
      (unless (scalar? value)
        (index-add! (sight-index sight) value #f #f))
      (list value)))
  (let ((value (car (or (hash-ref (sight-variables sight) name)
                        (hash-set! (sight-variables sight) name
                                   (call-in-sight sight look))))))
    (if (scalar? value) value (as-indexed value (sight-index sight) (sight-copies sight)))))

(define-syntax previous
  (lambda (form)
    "(previous variable.field), or (previous top-level-variable)"
    (define (refuse)
      (syntax-violation #f "expected the field of a `state' pattern, as in (previous p.x), \
or a top-level variable" form))
    (define (of-variable name variable)
      #`(previous-value '#,(datum->syntax #'here name) (lambda () #,variable)))
    (define (of-field expansion)
      (syntax-case expansion (bound-ref)
        ((bound-ref entity owner field) #'(previous-ref entity owner field))
        ((getter #f #f _) #'#f)         ;a variable that only another alternative has
        (_ (refuse))))
    (syntax-case form (@@)
      ((_ (@@ module name))
       (of-variable (syntax->datum #'(name . module)) #'(@@ module name)))
      ((_ name)
       (identifier? #'name)
       (receive (type value) (syntax-local-binding #'name)
         (cond ((eq? type 'global) (of-variable value #'name))
               ((and (eq? type 'macro)
                     (string-index (symbol->string (syntax->datum #'name)) #\.))
                (of-field (value #'name)))
               (else (refuse)))))
      (_ (refuse)))))
