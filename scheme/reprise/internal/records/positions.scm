;;; A pass over the user's Tree-IL, for code that reaches a record's fields by number.  The
;;; `$' patterns of `match' do, and so does `set-fields'.  After a redefinition, the number
;;; of a field need not be that of its slot.

(define-module (reprise internal records positions)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:export (follow-record-fields))

(define (takes-slot-for-field? module name)
  "Return true if NAME, in the MODULE of that name, is Guile's own, in code that may take
a slot for a field.  The engine's macros do not, and SRFI 9's are for other types."
  (match module
    ((or #f ('reprise 'internal . _) ('srfi 'srfi-9)) #f)
    (_ (eq? (module-variable (resolve-module module #f) name)
            (module-variable the-root-module name)))))

(define instances '(reprise internal records instances))

(define (quick-read source operator struct position)
  "Return a tree that does as the call of OPERATOR, `position-ref', but tries the slot first
while no field has moved.  #f may be from the slot after the last field, so it is checked."
  (let* ((symbols (list (gensym) (gensym)))
         (operands (map (lambda (symbol) (make-lexical-ref #f 'operand symbol)) symbols))
         (symbol (gensym))
         (value (make-lexical-ref #f 'value symbol)))
    (make-let source '(struct position) symbols (list struct position)
              (make-let source '(value) (list symbol)
                        (list (make-conditional
                               source
                               (make-module-ref source '(reprise internal records types)
                                                'any-fields-moved? #t)
                               (make-const #f #f)
                               (make-primcall source 'struct-ref operands)))
                        (make-conditional source value value
                                          (make-call source operator operands))))))

(define (follow-record-fields tree)
  (post-order
   (lambda (tree)
     (match tree
       ((or ($ <toplevel-ref> source module (and name (or 'struct-ref 'struct-set!)))
            ($ <module-ref> source module (and name (or 'struct-ref 'struct-set!))))
        (if (takes-slot-for-field? module name)
            (make-module-ref source instances
                             (if (eq? name 'struct-ref) 'position-ref 'position-set!) #t)
            tree))
       (($ <call> source (and operator ($ <module-ref> _ module 'position-ref))
           (struct position))
        (if (equal? module instances) (quick-read source operator struct position) tree))
       (_ tree)))
   tree))
