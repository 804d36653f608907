;;; Intrinsics for parts, and for changes of structure.  The parts of a `spawn!' or an
;;; `attach!' are mostly virtual.  Their layout is then worked out once, and only their
;;; values are passed.

(define-module (reprise internal compiler spawning)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler arguments)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler fields)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (make-part!
            spawning-handlers))

(define (keyword-list fields wrap)
  (append-map (match-lambda ((name . value) (list (wrap (symbol->keyword name)) value)))
              fields))

(define (make-part! component operands)
  "Return a virtual part, whose content is its component and an alist of its fields."
  (define (name-of entry) (keyword->symbol (car entry)))
  (define (checked! entry)
    (map-in-order (match-lambda
                    ((name . value) (cons name (coerced! value component name))))
                  (stored-fields! component (name-of entry) (cdr entry)
                                  (lambda () (call! (known-value component) operands)))))
  (define given (keyword-operands operands))
  (and given
       (known-owner (known-value component) component?)
       (every (lambda (name) (or (xy? component name) (field-type component name)))
              (map name-of given))
       (let ((fields (concatenate (map-in-order checked! given))))
         (virtual (type object) 'part (cons component fields)
                  (lambda ()
                    (as-promised! (call! (known-value component)
                                         (keyword-list fields known-value))
                                  (type object)))))))

;;; A shape is the content of a virtual part, or the handle of a component or a template.

(define (shape-of value)
  (or (virtual-content value 'part)
      (and (handle? (value-datum value)) (value-datum value))))

(define shape-fields (match-lambda ((_ . fields) fields) (_ '())))

(define (shapes->objects shapes data)
  "Return the parts and handles of SHAPES, with DATA for all their fields in turn."
  (match shapes
    (() '())
    (((component . fields) . rest)
     (cons (apply component (keyword-list (map cons (map car fields) data) identity))
           (shapes->objects rest (drop data (length fields)))))
    ((handle . rest) (cons handle (shapes->objects rest data)))))

(define (placeholders shape)
  (map (lambda (field)
         (match (field-type (car shape) (car field))
           ((? number-type?) 0) ('grid '()) (_ #f)))
       (shape-fields shape)))

(define (by-layout! procedure operation result entities objects)
  "Lower a call of PROCEDURE, which is `spawn!' or `attach!', on ENTITIES and OBJECTS."
  (define shapes (map shape-of objects))
  (define (make-site)
    (%make-spawn-site (shapes->objects shapes (append-map placeholders shapes))
                      (edition)
                      (lambda (entities data)
                        (apply procedure (append entities (shapes->objects shapes data))))))
  (and (every identity shapes)
       (let ((given (map (lambda (field) (as-type (cdr field) (type unboxed any)))
                         (append-map shape-fields shapes))))
         (compute! result `(,operation cx ,(current-site) ,(linked make-site)
                                       ,@(map word! entities) ,(length given)
                                       (anys ,@given))))))

(define (change! operation entity . operands)
  (needs-routine!)
  (emit! 'do `(,operation cx ,(current-site) ,(word! entity) ,@operands))
  unspecified)

(define-syntax-rule (changing pattern body)
  (match-lambda*
    ((_ . pattern) (and (not (read-only-pass?)) body))
    (_ #f)))

(define spawning-handlers
  `((,spawn! . ,(changing objects
                          (by-layout! spawn! 'rp_spawn_entity (type fixnum) '() objects)))
    (,attach! . ,(changing (entity . objects)
                           (by-layout! attach! 'rp_attach_parts (type object)
                                       (list entity) objects)))
    (,detach! . ,(changing (entity . components)
                           (match (known-components components)
                             (#f #f)
                             ((one) (change! 'rp_detach_component entity `(component ,one)))
                             (all (call-for-value! %detach! entity
                                                   (known-value (map schema-of all)))))))
    (,despawn! . ,(changing (entity) (change! 'rp_despawn_entity entity)))))
