;;; `previous', by which a rule reads a field as it was before the tick.

(define-module (reprise internal gameplay previous)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world xy)
  #:use-module (system syntax)
  #:export (previous
            previous-ref))

(define (previous-ref entity owner field)
  (define (read field) (%previous-field entity (schema-of owner) field))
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
