;;; Versions of the user's procedures that tell of each expression as they come to it.  One
;;; is made from the procedure's kept tree when it is first wanted, and run by Guile's
;;; evaluator.

(define-module (reprise internal debug instrumentation)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base generated-names)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal tracking closures)
  #:use-module ((reprise internal tracking trees) #:select (constant local))
  #:use-module (srfi srfi-1)
  #:use-module (system vm program)
  #:export (expression-place
            expression-parent
            expression-within?
            frame-expression
            frame-procedure
            frame-caller
            frame-depth
            frame-variables
            frame-step
            set-frame-step!
            listener
            make-listener
            instrumented
            procedure-places))

;; One that the user has written, and can stop at.
(define-record-type <expression>
  (make-expression place parent names)
  expression?
  (place expression-place)
  (parent expression-parent)            ;the one around it, or #f
  (names expression-names))             ;of the variables in scope, the innermost first

(define (expression-within? inner outer)
  (match (expression-parent inner)
    (#f #f)
    (parent (or (eq? parent outer) (expression-within? parent outer)))))

;; A call of one of the user's procedures.  The lambdas inside that count as part of it.
(define-record-type <activation>
  (make-activation procedure caller depth)
  activation?
  (procedure called-procedure)
  (caller called-from)                  ;a frame, or #f
  (depth call-depth))

;; Such a call, at one expression.
(define-record-type <frame>
  (make-frame call expression readers step)
  frame?
  (call frame-call)
  (expression frame-expression)
  (readers frame-readers)               ;a thunk for a list of thunks for the variables
  (step frame-step set-frame-step!))    ;which the listener gives it

(define (frame-procedure frame) (called-procedure (frame-call frame)))
(define (frame-caller frame) (called-from (frame-call frame)))
(define (frame-depth frame) (call-depth (frame-call frame)))

(define (frame-variables frame)
  "Return an alist from the names of FRAME's variables to their values or boxes."
  (append (filter-map (lambda (name read) (false-if-exception (cons name (read))))
                      (expression-names (frame-expression frame)) ((frame-readers frame)))
          (if (closure? (frame-procedure frame))
              (map (match-lambda (((or (name) name) . value) (cons name value)))
                   (closure-variables (frame-procedure frame)))
              '())))

;;; What the instrumented code calls.

(define-record-type <listener>
  (make-listener on-expression on-call)
  listener?
  (on-expression listener-on-expression) ;called on a frame, before its expression
  (on-call listener-on-call))           ;on a frame, an operator and its operands

(define listener (make-fluid #f))

(define (reach call expression readers)
  (let ((frame (make-frame call expression readers #f)))
    (and=> (fluid-ref listener)
           (lambda (listener) ((listener-on-expression listener) frame)))
    frame))

(define (note-call frame operator operands)
  (and=> (fluid-ref listener)
         (lambda (listener) ((listener-on-call listener) frame operator operands))))

;; Guile's, which call a procedure that they are given and do not keep it.
(define higher-order
  '(apply map map-in-order for-each filter remove filter-map append-map fold fold-right
    reduce count find any every sort sort! partition hash-for-each hash-fold hash-map->list
    vector-for-each vector-map call-with-values))

(define (higher-order? tree)
  (match tree
    ((or ($ <module-ref> _ _ name) ($ <toplevel-ref> _ _ name)) (memq name higher-order))
    (_ #f)))

(define (call-in frame operator . operands)
  (note-call frame operator operands)
  (apply (instrumented operator frame) operands))

(define (call-passing-in frame operator . operands)
  (if (maker-of operator '())
      (apply call-in frame operator operands)
      (apply call-in frame operator
             (map (lambda (operand) (instrumented operand frame)) operands))))

;;; The pass.

(define (call procedure . operands)
  (make-call #f (constant procedure) operands))

(define (thunk-of body)
  (make-lambda #f '() (make-lambda-case #f '() #f #f #f '() '() body #f)))

(define (with-variable value proceed)
  (let ((symbol (gensym)))
    (make-let #f (list symbol) (list symbol) (list value) (proceed (local symbol)))))

(define (in-order trees proceed)
  (match trees
    (() (proceed '()))
    ((first . rest)
     (with-variable first
                    (lambda (value)
                      (in-order rest (lambda (values) (proceed (cons value values)))))))))

(define (collect tree pick)
  (tree-il-fold (lambda (tree found)
                  (match (pick tree) (#f found) (item (cons item found))))
                (lambda (tree found) found)
                '() tree))

(define (field-read? tree)
  (match tree
    (($ <call> _ ($ <module-ref> _ _ (or 'bound-ref 'bound-event-ref 'matched-event-ref)))
     #t)
    (_ #f)))

(define (instrument tree free)
  "Return a lambda of an <activation> and of the variables FREE, a list of (NAME . SYMBOL),
which makes the procedure of TREE.  Return the places of its expressions too."
  (define this-call (gensym))
  (define places '())
  ;; Only a variable that the user's own text refers to is theirs, and not a macro's.
  (define written
    (collect tree (match-lambda
                    (($ <primcall> _ '%source (($ <lexical-ref> _ _ symbol))) symbol)
                    (_ #f))))
  (define (extend scope names symbols)
    (define (term-variable? name)
      (any (lambda (entry) (eq? (name-annotation (car entry)) name)) scope))
    (fold (lambda (name symbol scope)
            (if (or (memq symbol written) (name-annotation name) (term-variable? name))
                (acons name symbol scope)
                scope))
          scope names symbols))
  (define (stop-at source body scope outer)
    (let ((expression (make-expression (source->place source) (and outer (second outer))
                                       (map car scope)))
          (readers (map (compose thunk-of local cdr) scope)))
      (set! places (cons (expression-place expression) places))
      (with-variable (call reach (local this-call) (constant expression)
                           (thunk-of (apply call list readers)))
                     (lambda (frame) (visit body scope (list source expression frame))))))
  ;; OUTER is #f, or the source, the <expression> and the frame of the innermost stop.
  (define (visit tree scope outer)
    (define (recur tree) (visit tree scope outer))
    (define frame (if outer (third outer) (constant #f)))
    (define (calling operator operands)
      (in-order (map recur (cons operator operands))
                (lambda (values)
                  (apply call (if (higher-order? operator) call-passing-in call-in)
                         frame values))))
    (match tree
      (($ <primcall> source '%source (inner))
       (if (or (lexical-ref? inner) (lambda? inner) (field-read? inner)
               (equal? source (if outer (first outer) (tree-source top))))
           (recur inner)
           (stop-at source inner scope outer)))
      (($ <primcall> _ name operands) (calling (make-primitive-ref #f name) operands))
      (($ <call> _ operator operands) (calling operator operands))
      (($ <module-ref> _ module name public?)
       (if (module-bound? (resolve-module module #f) name)
           tree
           (make-seq #f (call note-call frame (constant #f) (constant '())) tree)))
      (($ <conditional> _ test then else)
       (make-conditional #f (recur test) (recur then) (recur else)))
      (($ <seq> _ head tail) (make-seq #f (recur head) (recur tail)))
      (($ <lexical-set> _ name symbol value)
       (make-lexical-set #f name symbol (recur value)))
      (($ <module-set> _ module name public? value)
       (make-module-set #f module name public? (recur value)))
      (($ <let> _ names symbols inits body)
       (fold-right (lambda (name symbol init body)
                     (make-let #f (list name) (list symbol) (list (recur init)) body))
                   (visit body (extend scope names symbols) outer) names symbols inits))
      (($ <letrec> _ _ names symbols inits body)
       (let ((scope (extend scope names symbols)))
         (make-letrec #f #t names symbols
                      (map (lambda (init) (visit init scope outer)) inits)
                      (visit body scope outer))))
      (($ <let-values> _ producer consumer)
       (call call-with-values (thunk-of (recur producer))
             (make-lambda #f '() (recur consumer))))
      (($ <lambda> _ properties clause) (make-lambda #f properties (and=> clause recur)))
      (($ <lambda-case> _ required optional rest keywords inits symbols body alternate)
       (let ((names (append required (or optional '()) (if rest (list rest) '())
                            (if keywords (map second (cdr keywords)) '()))))
         (make-lambda-case #f required optional rest keywords (map recur inits) symbols
                           (visit body (extend scope names symbols) outer)
                           (and=> alternate recur))))
      (_ tree)))
  (define top tree)
  (let ((symbols (cons this-call (map cdr free))))
    (define body (visit tree (extend '() (map car free) (map cdr free)) #f))
    (values (make-lambda #f '() (make-lambda-case #f symbols #f #f #f '() symbols body #f))
            places)))

(define (free-variables tree)
  (let ((bound (concatenate (collect tree (match-lambda
                                            ((or ($ <let> _ _ symbols)
                                                 ($ <letrec> _ _ _ symbols)
                                                 ($ <lambda-case> _ _ _ _ _ _ symbols))
                                             symbols)
                                            (_ #f))))))
    (delete-duplicates (collect tree (match-lambda
                                       (($ <lexical-ref> _ name symbol)
                                        (and (not (memq symbol bound)) (cons name symbol)))
                                       (_ #f))))))

;;; Procedures.

(define-record-type <maker>
  (make-maker procedure names places)
  maker?
  (procedure maker-procedure)           ;what `instrument' gives, evaluated
  (names maker-names)                   ;of its free variables
  (places maker-places))

(define makers (make-hash-table))       ;by the address of the code, which is never freed

(define (maker-of procedure owners)
  (define (make tree)
    (let* ((used (free-variables tree))
           (free (append used (filter-map (match-lambda
                                            ((name . _)
                                             (and (not (assq name used))
                                                  (cons name (gensym)))))
                                          owners))))
      (call-with-values (lambda () (instrument tree free))
        (lambda (tree places) (make-maker (primitive-eval tree) (map car free) places)))))
  (and (program? procedure)
       (cdr (or (hashv-get-handle makers (program-code procedure))
                (hashv-create-handle! makers (program-code procedure)
                                      (and=> (unsimplified-tree procedure) make))))))

(define* (instrumented procedure caller #:optional (owners '()))
  "Return a procedure that does as PROCEDURE, when that is called from the frame CALLER or
#f, and tells the listener; or else PROCEDURE itself.  OWNERS is as for `steppable'."
  (define (value-of name)
    (cond ((assq name owners) => cdr)
          (else (and (closure? procedure) (program-free-variable-ref procedure 0)))))
  (match (maker-of procedure owners)
    (#f procedure)
    (maker (let ((free (map value-of (maker-names maker))))
             (if (every (lambda (name value) (or value (assq name owners)))
                        (maker-names maker) free)
                 (apply (maker-procedure maker)
                        (make-activation procedure caller
                                         (if caller (+ (frame-depth caller) 1) 0))
                        free)
                 procedure)))))

(define* (procedure-places procedure #:optional (owners '()))
  "Return the places of the expressions in PROCEDURE itself."
  (match (maker-of procedure owners)
    (#f '())
    (maker (maker-places maker))))
