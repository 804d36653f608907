;;; What the user's procedures refer to.  That is noted as they are compiled, so that what a
;;; piece of code may do can be followed through its helpers.

(define-module (reprise internal references)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:export (references-in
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

(define (references-by-name tree)
  "Return (MODULE NAME REFERENCE ...) for each definition at the top of TREE."
  (match tree
    (($ <seq> _ head tail) (append (references-by-name head) (references-by-name tail)))
    (($ <toplevel-define> _ (? pair? module) name value)
     (list (cons* module name (references-in value))))
    (_ '())))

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
  (or (noted procedure) '()))
