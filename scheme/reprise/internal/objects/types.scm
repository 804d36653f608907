;;; The names of record types and classes, which are the same in every process.

(define-module (reprise internal objects types)
  #:use-module (ice-9 match)
  #:use-module (reprise internal records types)
  #:export (type-key
            key->type
            engine-type?))

(define keys (make-weak-key-hash-table)) ;with #f for a type that no variable holds

(define (find-types!)
  (define (note! module name value)
    (when (and (struct? value) (struct-vtable? value) (not (hashq-ref keys value)))
      (hashq-set! keys value (list (module-name module) name))))
  (let visit ((module (resolve-module '() #f)))
    (module-for-each (lambda (name variable)
                       (when (variable-bound? variable)
                         (note! module name (variable-ref variable))))
                     module)
    (hash-for-each (lambda (_ inner) (visit inner)) (module-submodules module))))

(define (type-key type)
  "Return a list of the names of a module and of a variable that holds TYPE, or #f."
  (if (type-layout type)
      (layout-key (type-layout type))
      (match (hashq-ref keys type 'unknown)
        ('unknown (hashq-set! keys type #f)
                  (find-types!)
                  (hashq-ref keys type))
        (key key))))

(define (key->type key)
  (or (type-for-key key)
      (match key
        ((module name)
         (let* ((module (resolve-module module #f #:ensure #f))
                (type (and module (module-ref module name #f))))
           (and (struct? type) (struct-vtable? type) (not (engine-type? type)) type))))))

(define (engine-type? type)
  "Return true if the instances of TYPE are none of a game's data."
  (or (eq? type module-type)
      (match (type-key type)
        ((('reprise 'internal . _) name) (not (memq name '(<event> <flow-field>))))
        ((('srfi 'srfi-64) _) #t)
        (_ #f))))
