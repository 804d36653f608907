;;; Templates: named lists of parts.

(define-module (reprise internal templates)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal components)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal registry)
  #:use-module (reprise internal syntax)
  #:use-module (srfi srfi-1)
  #:export (define-template
            flatten-parts))

(define (ingredient object)
  "Return OBJECT as a part or as the handle of a template."
  (cond ((or (resource? object) (and (part? object) (resource? (part-component object))))
         (fail "a resource belongs to the world, not to an entity: ~s" object))
        ((or (part? object) (handle-of? 'template object)) object)
        ((component? object) (make-part object '()))
        ((symbol? object) (definition-handle (require-definition object 'template)))
        (else (fail "expected a part or a template, but got ~s" object))))

(define (flatten-parts objects)
  "Return the parts that OBJECTS, which are parts and templates, come to.  Later
ones override earlier ones."
  (append-map (lambda (object)
                (let ((object (ingredient object)))
                  (if (part? object)
                      (list object)
                      (flatten-parts (handle-value 'template object)))))
              objects))

(define (includes? ingredients name)
  (any (lambda (object)
         (and (handle? object)
              (or (eq? (handle-name object) name)
                  (includes? (handle-value 'template object) name))))
       ingredients))

(define (template name objects)
  (let ((ingredients (map ingredient objects)))
    (when (includes? ingredients name)
      (fail "a template cannot include itself, even through others"))
    ingredients))

(define-syntax define-template
  (lambda (form)
    "(define-template name [doc] part-or-template ...)"
    #((patterns (name . parts)))
    (syntax-case form ()
      ((_ name object ...)
       (receive (documentation objects) (split-documentation #'(object ...))
         (definition-form form 'template #'name documentation
           #`(template 'name (list #,@objects))))))))
