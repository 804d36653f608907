;;; What the user's procedures refer to.  That is noted as they are compiled, so that what a
;;; piece of code may do can be followed through its helpers.

(define-module (reprise internal definitions references)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:export (references-in
            map-definitions
            references-by-name
            note-references!
            procedure-references))

(define (references-in tree)
  "Return the parts of TREE that refer to top-level variables, in order."
  (reverse! (tree-il-fold (lambda (tree found)
                            (if (or (toplevel-ref? tree) (module-ref? tree))
                                (cons tree found)
                                found))
                          (lambda (tree found) found)
                          '() tree)))

(define reference->datum
  (match-lambda
    (($ <toplevel-ref> _ module name) (list module name))
    (($ <module-ref> _ module name public?) (list module name public?))))

(define datum->reference
  (match-lambda
    ((module name) (make-toplevel-ref #f module name))
    ((module name public?) (make-module-ref #f module name public?))))

(define (map-definitions procedure tree)
  "Return what PROCEDURE makes of the module, the name and the value of each variable that
is defined or set at the top of TREE."
  (let walk ((tree tree) (rest '()))
    (match tree
      (($ <seq> _ head tail) (walk head (walk tail rest)))
      ((or ($ <toplevel-define> _ (? pair? module) name value)
           ($ <toplevel-set> _ (? pair? module) name value))
       (cons (procedure module name value) rest))
      (_ rest))))

(define (references-by-name tree)
  "Return (MODULE NAME REFERENCE ...), as plain data, for each definition in TREE."
  (map-definitions (lambda (module name value)
                     (cons* module name (map reference->datum (references-in value))))
                   tree))

(define noted (make-object-property))

(define (note-references! definitions)
  "Note the references of DEFINITIONS, which have just been evaluated."
  (for-each (match-lambda
              ((module name . references)
               (let ((value (module-ref (resolve-module module #f) name #f)))
                 (when (procedure? value)
                   (set! (noted value) references)))))
            definitions))

(define (procedure-references procedure)
  (map datum->reference (or (noted procedure) '())))
