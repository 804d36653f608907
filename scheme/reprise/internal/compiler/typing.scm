;;; The typed pass, the front end of the unboxed tier.  It infers types in a system's body,
;;; and rewrites the body for a loop over columns, which bytecode.scm compiles.
;;;
;;; What can be proved becomes the operations of arithmetic.scm, and these:
;;;
;;;   (load FIELD)            the row's cell of a <field>
;;;   (store FIELD value)     of the field's type, or for an i32 any number
;;;   (argument N TYPE)       the Nth <argument>: a value that is the same for
;;;                           every row, worked out by Scheme before the loop
;;;
;;; The rest stays Scheme.

(define-module (reprise internal compiler typing)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler arithmetic)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler boxed)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (type-loop
            loop-body
            loop-entity
            loop-fields
            loop-arguments
            loop-watched
            loop-assumptions
            loop-self-contained?
            field-owner
            field-symbol
            field-name
            field-storage
            field-index
            field-written?
            argument-type
            argument-value))

(define-record-type <field>
  (make-field owner symbol name storage index written?)
  field?
  (owner field-owner)                   ;a component
  (symbol field-symbol)                 ;the tree's variable for it
  (name field-name)
  (storage field-storage)               ;f64, f32, i32 or bool
  (index field-index)                   ;among the loop's fields
  (written? field-written? set-field-written!))

(define-record-type <argument>
  (make-argument type thunk)
  argument?
  (type argument-type)
  (thunk argument-thunk))

(define (try thunk)
  (catch #t thunk (const *unspecified*)))

(define (argument-value argument)
  "Return what ARGUMENT is now, which need not be of its type any longer."
  (try (argument-thunk argument)))

(define-record-type <loop>
  (make-loop body entity fields arguments watched assumptions self-contained?)
  loop?
  (body loop-body)
  (entity loop-entity)                  ;the body's variable for the entity
  (fields loop-fields)
  (arguments loop-arguments)
  (watched loop-watched)                ;variables that a row might assign
  (assumptions loop-assumptions)
  (self-contained? loop-self-contained?)) ;fields are only loaded, and stored by statements

;;; The state of the pass.

(define-record-type <pass>
  (make-pass code roles entity assumptions fields arguments variables
             types stores clean? pure? direct?)
  pass?
  (code pass-code)
  (roles pass-roles)
  (entity pass-entity)
  (assumptions pass-assumptions)
  (fields pass-fields set-pass-fields!)
  (arguments pass-arguments set-pass-arguments!)
  (variables pass-variables set-pass-variables!) ;that the arguments read
  (types pass-types)                    ;of lexicals
  (stores pass-stores set-pass-stores!) ;how many have been seen
  (clean? pass-clean? set-pass-clean!)  ;no unknown code runs before this point
  (pure? pass-pure? set-pass-pure!)     ;or anywhere
  (direct? pass-direct? set-pass-direct!)) ;fields are only loaded, and stored by statements

(define (indirect-access! pass)
  (set-pass-direct! pass #f))

(define (runs-unknown-code! pass)
  (set-pass-clean! pass #f)
  (set-pass-pure! pass #f))

(define (value-of pass tree)
  (tree-value tree (pass-code pass)))

(define (is pass procedure)
  (lambda (tree) (eq? (value-of pass tree) procedure)))

;;; Fields.

(define (term-of pass tree)
  "Return (ROLE . OWNER) for the term whose owner TREE refers to, or #f."
  (let ((code (pass-code pass)))
    (and (lexical-ref? tree)
         (any (lambda (symbol role owner)
                (and (eq? symbol (lexical-ref-gensym tree)) (cons role owner)))
              (code-owner-symbols code) (pass-roles pass) (code-owners code)))))

(define (column-field pass owner-tree name)
  "Return the <field> for NAME of OWNER-TREE if the loop can have its column."
  (match (term-of pass owner-tree)
    (('with . (? component? owner))
     (let ((fields (pass-fields pass))
           (storage (assumed-field-type (pass-assumptions pass) owner name)))
       (or (find (lambda (field)
                   (and (eq? (field-owner field) owner) (eq? (field-name field) name)))
                 fields)
           (and (memq storage '(f64 f32 i32 bool))
                (< (length fields) %most-iterated-fields)
                (let ((field (make-field owner (lexical-ref-gensym owner-tree) name
                                         storage (length fields) #f)))
                  (set-pass-fields! pass (append fields (list field)))
                  field)))))
    (_ #f)))

(define (type-load pass tree owner name)
  (match (column-field pass owner name)
    (#f (indirect-access! pass)
        (make-typed tree 'any))
    (field (make-typed (make-primcall #f 'load (list (make-const #f field)))
                       (case (field-storage field)
                         ((f64 f32) 'float)
                         ((i32) i32)
                         ((bool) 'bool))))))

(define (storable field value)
  (case (field-storage field)
    ((f64 f32) (as-float value))
    ((i32) (and (not (memq (typed-type value) '(ratio bool any))) value))
    ((bool) (and (eq? (typed-type value) 'bool) value))))

(define (type-store pass tree owner name value)
  (let* ((field (column-field pass owner name))
         (value (type-operand pass value))
         (stored (and field (storable field value))))
    (set-pass-stores! pass (+ (pass-stores pass) 1))
    (when field
      (set-field-written! field #t))
    (unless stored
      (indirect-access! pass))
    (make-typed (match tree
                  (($ <call> source setter (entity owner name _))
                   (if stored
                       (make-primcall source 'store
                                      (list (make-const #f field) (typed-tree stored)))
                       (make-call source setter
                                  (list entity owner name (typed-tree value))))))
                'any)))

;;; Arguments.

(define (uniform pass tree)
  "If TREE has the same value in every row, return a thunk for that value followed
by the variables that it reads.  Otherwise return #f."
  (match tree
    (($ <const> _ value) (list (const value)))
    ((or ($ <toplevel-ref>) ($ <module-ref>))
     (let ((variable (tree-variable tree (pass-code pass))))
       (and variable
            (or (pass-clean? pass) (eq? variable dt-variable))
            (list (lambda () (variable-ref variable)) variable))))
    (($ <call> _ (= (lambda (tree) (value-of pass tree)) procedure) operands)
     (and (arithmetic? procedure)
          (let ((operands (map (lambda (tree) (uniform pass tree)) operands)))
            (and (every identity operands)
                 (cons (lambda ()
                         (apply procedure (map (lambda (o) ((car o))) operands)))
                       (append-map cdr operands))))))
    (_ #f)))

(define (type-uniform pass tree)
  (match (uniform pass tree)
    (#f #f)
    ((thunk . variables)
     (let ((type (value-type (try thunk)))
           (index (length (pass-arguments pass))))
       (and (not (eq? type 'any))
            (let ((argument (make-argument type thunk)))
              (assume! (pass-assumptions pass)
                       (lambda () (eqv? (value-type (argument-value argument)) type)))
              (set-pass-arguments! pass (append (pass-arguments pass) (list argument)))
              (set-pass-variables! pass (append variables (pass-variables pass)))
              (make-typed (make-primcall #f 'argument (list (make-const #f index)
                                                            (make-const #f type)))
                          type)))))))

;;; Code that stays Scheme.

(define (type-unknown pass tree)
  (runs-unknown-code! pass)
  (make-typed (box-arithmetic tree (pass-code pass)) 'any))

(define (type-variable pass tree)
  (define (untyped?)
    (let ((variable (tree-variable tree (pass-code pass))))
      (or (not variable) (eq? (value-type (variable-ref variable)) 'any))))
  (when (untyped?)
    (assume! (pass-assumptions pass) untyped?))
  (make-typed (box-arithmetic tree (pass-code pass)) 'any))

;;; Expressions.

(define (type-operand pass tree)
  (let* ((stores (pass-stores pass))
         (typed (type-expression pass tree)))
    (unless (= stores (pass-stores pass))
      (indirect-access! pass))
    typed))

(define (type-operands pass trees)
  (map-in-order (lambda (tree) (type-operand pass tree)) trees))

(define (with-source-location typed source)
  (match (typed-tree typed)
    (($ <primcall> _ name operands)
     (make-typed (make-primcall source name operands) (typed-type typed)))
    (_ typed)))

(define (type-call pass tree operator operands)
  (let* ((procedure (value-of pass operator))
         (known? (arithmetic? procedure))
         (operator (type-operator pass operator))
         (operands (type-operands pass operands)))
    (or (and known?
             (not (native-only? procedure))
             (and=> (apply-arithmetic procedure operands)
                    (lambda (typed) (with-source-location typed (tree-il-src tree)))))
        (begin
          (unless known?
            (runs-unknown-code! pass))
          (make-typed (make-call (tree-il-src tree) operator (map typed-tree operands))
                      'any)))))

(define (type-operator pass tree)
  (if (or (toplevel-ref? tree) (module-ref? tree))
      (box-arithmetic tree (pass-code pass))
      (typed-tree (type-expression pass tree))))

(define (type-conditional pass test then else)
  (let* ((condition (type-operand pass test))
         (clean? (pass-clean? pass))
         (then (type-expression pass then))
         (clean-after-then? (pass-clean? pass))
         (else (begin (set-pass-clean! pass clean?)
                      (type-expression pass else))))
    (set-pass-clean! pass (and clean-after-then? (pass-clean? pass)))
    (merge-branches (typed-tree condition) then else)))

(define (type-let pass names symbols inits body)
  (define (entity? tree)
    (and (lexical-ref? tree) (eq? (lexical-ref-gensym tree) (pass-entity pass))))
  (define (bind name symbol init)
    (if (entity? init)                  ;as `p' is, which may be of no use
        (and (mentions? body (list symbol)) (list name symbol init))
        (let ((typed (type-operand pass init)))
          (unless (hashq-ref (pass-types pass) symbol)
            (hashq-set! (pass-types pass) symbol (typed-type typed)))
          (list name symbol (typed-tree typed)))))
  (let* ((bindings (filter identity (map-in-order bind names symbols inits)))
         (body (type-expression pass body)))
    (make-typed (fold-right (match-lambda*
                              (((name symbol init) body)
                               (make-let #f (list name) (list symbol) (list init) body)))
                            (typed-tree body) bindings)
                (typed-type body))))

(define (type-expression pass tree)
  (match tree
    (($ <void>) (make-typed tree 'any))
    (($ <const> _ value)
     (make-typed tree (if (eqv? (value-type value) i32) (abs value) (value-type value))))
    ((= (lambda (tree) (type-uniform pass tree)) (? identity typed)) typed)
    ((or ($ <toplevel-ref>) ($ <module-ref>)) (type-variable pass tree))
    (($ <lexical-ref> _ _ symbol)
     (make-typed tree (hashq-ref (pass-types pass) symbol 'any)))
    (($ <seq> source head tail)
     (let* ((head (type-expression pass head))
            (tail (type-expression pass tail)))
       (make-typed (make-seq source (typed-tree head) (typed-tree tail))
                   (typed-type tail))))
    (($ <conditional> _ test then else) (type-conditional pass test then else))
    (($ <let> _ names symbols inits body) (type-let pass names symbols inits body))
    (($ <letrec> _ #t names symbols inits body)
     (=> next)
     (if (sequential? symbols inits)
         (type-expression pass (fold-right (lambda (name symbol init body)
                                             (make-let #f (list name) (list symbol)
                                                       (list init) body))
                                           body names symbols inits))
         (next)))
    (($ <call> _ (? (is pass bound-ref)) (_ owner ($ <const> _ name)))
     (type-load pass tree owner name))
    (($ <call> _ (? (is pass bound-set!)) (_ owner ($ <const> _ name) value))
     (type-store pass tree owner name value))
    (($ <call> _ operator operands) (type-call pass tree operator operands))
    (_ (type-unknown pass tree))))

(define (sequential? symbols inits)
  "Return true if internal definitions use only those before them, as in `let*'."
  (or (null? symbols)
      (and (not (mentions? (car inits) symbols))
           (sequential? (cdr symbols) (cdr inits)))))

(define (assigned-types tree)
  (let ((types (make-hash-table)))
    (post-order (lambda (tree)
                  (when (lexical-set? tree)
                    (hashq-set! types (lexical-set-gensym tree) 'any))
                  tree)
                tree)
    types))

(define (type-loop code roles)
  "Return the <loop> of the system with CODE, whose terms have ROLES."
  (match (code-tree code)
    (($ <lambda> _ _ ($ <lambda-case> _ _ _ _ _ _ (entity) body))
     (let ((pass (make-pass code roles entity (make-assumptions)
                            '() '() '() (assigned-types body) 0 #t #t #t)))
       (assume-arithmetic! (pass-assumptions pass) body code)
       (let ((body (typed-tree (type-expression pass (normalize body code)))))
         (make-loop body entity (pass-fields pass) (pass-arguments pass)
                    (if (pass-pure? pass)
                        '()
                        (delq dt-variable (delete-duplicates (pass-variables pass) eq?)))
                    (pass-assumptions pass)
                    (and (pass-pure? pass) (pass-direct? pass))))))))
