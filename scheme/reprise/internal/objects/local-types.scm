;;; Record types that are defined inside a procedure, for graph.scm.  Each call makes a new
;;; one, so no name will do for it: a graph holds the type itself, and the fields of it that
;;; closures have captured.  Its accessors are closures with sites, like any others.

(define-module (reprise internal objects local-types)
  #:use-module (ice-9 match)
  #:use-module (reprise internal records instances)
  #:use-module (reprise internal records types)
  #:export (local-type-shape
            local-type-slots
            blank-local-type
            fill-local-type!))

(define (local-type-shape type)
  (list 'local-type (record-type-name type) (record-type-fields type)
        (layout-constructor (type-layout type))))

(define (local-type-slots type)
  (let ((printer (struct-ref type vtable-index-printer)))
    (if (eq? printer print-record) '() `((printer . ,printer)))))

(define blank-local-type
  (match-lambda
    ((_ (? symbol? name) ((? symbol? fields) ...) (and constructor ((? symbol?) ..1)))
     (make-local-type name fields constructor))))

(define (fill-local-type! type slots)
  (and=> (assq-ref slots 'printer)
         (lambda (printer) (struct-set! type vtable-index-printer printer))))
