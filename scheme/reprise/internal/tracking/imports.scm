;;; Telling which references in the user's code are to a library's variables.

(define-module (reprise internal tracking imports)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal tracking variables)
  #:export (import-finder))

(define (module-named name)
  (resolve-module name #f #:ensure #f))

(define (import-finder module)
  "Return a procedure of a tree in MODULE.  For a reference to a variable that is not the
user's, that returns a list of the name of the module that has it, its own name and its
value."
  (define known (make-hash-table))      ;name → alist by the module that refers to it
  (define (resolve from name)
    (let ((variable (and from (module-variable from name))))
      (and variable
           (variable-bound? variable)
           (let* ((home (module-name (module-import-interface from name)))
                  (owner (module-named home)))
             (and (not (eq? owner module))
                  (not (user-module? owner))
                  (list home name (variable-ref variable)))))))
  (define (look-up from name public?)
    (match (assoc (cons from public?) (hashq-ref known name '()))
      ((_ . found) found)
      (#f (let* ((whole (if from (module-named from) module))
                 (found (resolve (if public? (and=> whole module-public-interface) whole)
                                 name)))
            (hashq-set! known name
                        (acons (cons from public?) found (hashq-ref known name '())))
            found))))
  (match-lambda
    (($ <toplevel-ref> _ from name) (look-up from name #f))
    (($ <module-ref> _ from name public?) (look-up from name public?))
    (_ #f)))
