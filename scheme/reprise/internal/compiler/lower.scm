;;; Lowering Tree-IL to the typed statements of ir.scm.
;;;
;;; A call of a procedure whose tree is known is inlined, as a block.  Another call of it
;;; with the same continuation jumps to that block, which is what makes loops.  A procedure
;;; that recurses otherwise becomes a function of its own.  Whatever is left is called in
;;; place; and any form that this pass does not know is made a thunk of bytecode for that.

(define-module (reprise internal compiler lower)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (language tree-il)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler arguments)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler bindings)
  #:use-module (reprise internal compiler callees)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler closures)
  #:use-module (reprise internal compiler globals)
  #:use-module (reprise internal compiler instructions)
  #:use-module (reprise internal compiler intrinsics)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler prelude)
  #:use-module (reprise internal compiler scopes)
  #:use-module (reprise internal compiler select)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module ((reprise internal tracking procedures) #:select (procedure-version))
  #:use-module ((reprise internal tracking trees) #:select (free-symbols))
  #:use-module ((reprise internal tracking variables) #:select (reentrant))
  #:use-module (srfi srfi-1)
  #:export (lower-program
            program-functions
            program-assumptions
            program-root-path))

;; What lasts through all the passes over one program, and what is made anew by each.
(define-record-type <work>
  (make-work helpers functions size)
  work?
  (helpers work-helpers)                ;closures by procedure, and trees by address
  (functions work-functions set-work-functions!) ;an alist by closure
  (size work-size set-work-size!))      ;the number of expressions so far

(define current-work (make-parameter #f))

;; Past the first, top-level procedures are no longer inlined; past the second, none are.
(define large 3000)
(define too-large 12000)
(define most-nested 16)                 ;calls of one lambda, in each other

;;; Inlining.

(define-record-type <block>
  (make-block closure operands label parameters open?)
  block?
  (closure block-closure)
  (operands block-operands)
  (label block-label)
  (parameters block-parameters set-block-parameters!) ;bindings
  (open? block-open? set-block-open!))  ;while its body is being lowered

(define (plain-clause? clause count)
  (match clause
    (($ <lambda-case> _ required (or #f ()) #f #f _ _ _ #f) (= (length required) count))
    (_ #f)))

(define (closures-in operands)
  (filter-map (lambda (value) (virtual-content value 'closure)) operands))

(define (deeply-nested? closure scope)
  (define (same-lambda? block)
    (and=> (block-closure block)
           (lambda (other) (eq? (closure-tree other) (closure-tree closure)))))
  (>= (count same-lambda? (scope-calls scope)) most-nested))

(define (block-to-reuse closure operands scope)
  (define (nested-in? block)
    "A lambda that was given to BLOCK calls it with others, as in (with-a (lambda () (with-a
...)))."
    (let ((given (closures-in (block-operands block))))
      (and (any (lambda (call) (memq (block-closure call) given)) (scope-calls scope))
           (not (list= eq? given (closures-in operands)))
           (not (deeply-nested? closure scope)))))
  (and (plain-clause? (lambda-body (closure-tree closure)) (length operands))
       (find (lambda (block)
               (and (eq? (block-closure block) closure)
                    (if (block-open? block)
                        (not (nested-in? block))
                        (every same? operands (block-operands block)))))
             (scope-blocks scope))))

(define (jump! block operands)
  (for-each (lambda (binding value) (assign! binding value 'varying))
            (block-parameters block) operands)
  (when (block-open? block)
    (emit! 'do `(rp_poll cx ,(current-site))))
  (emit! 'goto (block-label block))
  (dead-end!))

(define (recursive? closure operands scope)
  "Return true if CLOSURE is being inlined already, with the same closures for operands."
  (or (deeply-nested? closure scope)
      (any (lambda (block)
             (and (eq? (block-closure block) closure)
                  (list= eq? (closures-in operands) (closures-in (block-operands block)))))
           (scope-calls scope))))

(define (bind-all! clause arguments scope)
  "Return SCOPE with the parameters of CLAUSE bound to ARGUMENTS, as `match-arguments' gives
them."
  (fold (lambda (symbol name argument scope)
          (let ((value (match argument
                         (('default . tree) (lower-value tree scope))
                         (('rest . items)
                          (virtual-list items (path-child (scope-path scope) symbol)))
                         (value value))))
            (with-bindings scope (acons symbol (bind! (scope-path scope) symbol name value)
                                        (scope-bindings scope)))))
        scope (lambda-case-gensyms clause) (parameter-names clause) arguments))

(define (inline! closure operands scope)
  "Return the values of CLOSURE on OPERANDS, or #f if they do not fit it."
  (define tree (closure-tree closure))
  (receive (clause arguments) (match-arguments (lambda-body tree) operands)
    (and clause
         (let* ((block (make-block closure operands (next-number!) #f #t))
                (body (bind-all! clause arguments
                                 (called scope block (path-child (current-path) tree)
                                         (assq-ref (lambda-meta tree) 'name)
                                         (closure-bindings closure)))))
           (set-block-parameters! block (map (lambda (symbol)
                                               (assq-ref (scope-bindings body) symbol))
                                             (lambda-case-gensyms clause)))
           (add-block! scope block)
           (emit! 'label (block-label block))
           (dynamic-wind noop
                         (lambda () (lower (lambda-case-body clause) body))
                         (lambda () (set-block-open! block #f)))))))

(define (function-for closure count)
  "Return the function that CLOSURE is compiled to, for COUNT operands."
  (define work (current-work))
  (define path (path-child (root-path) closure))
  (define (make-one)
    (let* ((parameters (map (lambda (index) (fact->variable 'operand (fact path index)))
                            (iota count)))
           (function (make-function (procedure-name (closure-procedure closure))
                                    (map value-code parameters) '())))
      (set-work-functions! work (acons closure function (work-functions work)))
      (receive (statements _)
          (capture (lambda ()
                     (parameterize ((current-path path) (current-frames '()))
                       (let ((value (inline! closure parameters
                                             (outermost-scope path 'any))))
                         (emit! 'return (kept-any! value))))))
        (set-function-statements! function statements))
      function))
  (or (assq-ref (work-functions work) closure) (make-one)))

(define (call-function! closure operands)
  "Call the top-level CLOSURE as a function.  Deep recursion is left to Guile's own stack."
  (define path (path-child (root-path) closure))
  (needs-routine!)
  (let ((operands (map-in-order kept! operands)))
    (for-each (lambda (index value) (learn! path index (widened (fact path index) value)))
              (iota (length operands)) operands)
    (let ((function (function-for closure (length operands))))
      (branch `(rp_enter cx ,(current-site))
              (lambda ()
                (let ((result (compute! (type unboxed any values)
                                        `((function ,function) cx
                                          ,@(map (lambda (value parameter)
                                                   (as-type value
                                                            (variable-type parameter)))
                                                 operands
                                                 (function-parameters function))))))
                  (emit! 'do '(rp_leave cx))
                  result))
              (lambda ()
                (parameterize ((current-callee #f))
                  (call! (known-value (closure-procedure closure)) operands)))))))

(define (call-closure! closure operands scope)
  (define size (work-size (current-work)))
  (define plain? (plain-clause? (lambda-body (closure-tree closure)) (length operands)))
  (define named? (and=> (closure-procedure closure) procedure-version))
  (cond ((block-to-reuse closure operands scope) => (lambda (block) (jump! block operands)))
        ((or (recursive? closure operands scope) (> size (if named? large too-large)))
         (and named? plain? (< size too-large)
              (fit! (call-function! closure operands) scope)))
        (else (inline! closure operands scope))))

(define (helper procedure)
  "Return the closure for a top-level PROCEDURE, or #f if its tree is not known."
  (define helpers (work-helpers (current-work)))
  (define version (procedure-version procedure))
  (match (or (hashq-ref helpers procedure)
             (hashq-set! helpers procedure
                         (cons (and=> version variable-ref)
                               (and=> (or (prelude-tree procedure) (kept-tree procedure))
                                      (lambda (tree)
                                        (and (null? (free-symbols tree))
                                             (make-closure tree '() #f procedure)))))))
    ((number . closure)
     (when version
       (assume-value! (assumptions) version number))
     closure)))

;;; Calls.

(define (apply-known! procedure operands scope slow)
  (define (invoke operator operands position)
    (apply! operator operands
            (case position
              ((tail) scope)
              ((result) (inner (within-call scope) (scope-arity scope)))
              ((value) (inner (within-call scope) 'one))
              ((effect) (inner (within-call scope) 'none))
              ((wound) (with-wind (inner (within-call scope) 'none))))))
  (define (fitted value) (and value (fit! value scope)))
  (or (fitted (apply-intrinsic! procedure invoke operands))
      (fitted (apply-primitive! procedure slow operands))
      (and=> (helper procedure) (lambda (closure) (call-closure! closure operands scope)))))

(define (within-call scope)
  "Return the scope inside the procedure of the engine's that SCOPE calls."
  (called scope (make-block #f '() #f #f #f) (current-path) #f '()))

(define* (apply! operator operands scope #:optional (slow (const (value-datum operator))))
  "Return the values of a call.  SLOW is as for `apply-primitive!'."
  (or (and=> (virtual-content operator 'closure)
             (lambda (closure) (call-closure! closure operands scope)))
      (and (known? operator) (procedure? (value-datum operator))
           (apply-known! (value-datum operator) operands scope slow))
      (call-unknown! (if (known? operator) (known-value (slow (length operands))) operator)
                     operands scope)))

;; The addresses of the callees that are being inlined on a guess.
(define guesses (make-parameter '()))

(define (guessed-closure address word path)
  "Return the closure for the procedure WORD, where it is known to have that ADDRESS."
  (define helpers (work-helpers (current-work)))
  (let ((tree (or (hashq-ref helpers address)
                  (hashq-set! helpers address (callee-tree address)))))
    (make-closure tree
                  (map (lambda (symbol)
                         (cons symbol (bind! path symbol 'environment
                                             (compute! (type object) `(rp_slot ,word 2)))))
                       (free-symbols tree))
                  #f #f)))

(define (call-unknown! operator operands scope)
  "Call OPERATOR in place, unless it turns out to be one of the callees seen here before."
  (define (in-place operator) (fit! (call! operator operands) scope))
  (define (try addresses operator)
    (match addresses
      ((address . rest)
       (if (or (memv address (guesses)) (> (work-size (current-work)) large))
           (try rest operator)
           (let ((word (word! operator)))
             (branch `(rp_has_code ,word (constant ,address))
                     (lambda ()
                       (or (parameterize ((guesses (cons address (guesses))))
                             (inline! (guessed-closure address word (current-path)) operands
                                      scope))
                           (in-place operator)))
                     (lambda () (try rest operator))))))
      (() (in-place operator))))
  (match (and (current-callee) (not (kernel?)) (< (length (guesses)) 3)
              (assoc-ref (current-callees) (last (current-callee))))
    (#f (in-place operator))
    (addresses (try addresses (real! operator)))))

(define (at-call tree scope name own-frame? thunk)
  (call-in-scope scope name own-frame?
                 (lambda ()
                   (parameterize ((current-path (path-child (scope-path scope) tree)))
                     (thunk)))))

(define operator-name
  (match-lambda
    (($ <module-ref> _ ('reprise . _) name) (list 'engine name))
    ((or ($ <module-ref> _ _ name) ($ <lexical-ref> _ name)) name)
    (($ <call> _ ($ <module-ref> _ _ 'bound-ref) (_ _ ($ <const> _ field))) field)
    ((or ($ <call> _ (= operator-name (or ('engine name) name))) ($ <primcall> _ name))
     (simple-format #f "(~a ...)" name))
    (_ 'lambda)))

(define (lower-call tree scope)
  (match tree
    (($ <call> _ operator operands)
     (match (lower-values (cons operator operands) scope)
       ((procedure . operands)
        (at-call tree scope (operator-name operator) #f
                 (lambda () (apply! procedure operands scope))))))))

(define (lower-primcall tree scope)
  (define (emitting operation trees)
    (needs-routine!)
    (let ((words (map-in-order word! (lower-values trees scope))))
      (at-call tree scope #f #t
               (lambda () (emit! 'do `(,operation cx ,(current-site) ,@words))))
      unspecified))
  (define (applying name operands)
    (let* ((procedure (primitive-named name))
           (slow (lambda (count) (or (instruction procedure count) procedure))))
      (at-call tree scope name
               (or (eq? name 'throw) (instruction procedure (length operands)))
               (lambda () (apply! (known-value procedure) operands scope slow)))))
  (match (cons (primcall-name tree) (primcall-args tree))
    ;; Bytecode evaluates the operands of these three in this order.
    (('> a b) (applying '< (lower-values (list b a) scope)))
    (('>= a b) (applying '<= (lower-values (list b a) scope)))
    (('struct-set! struct index value)
     (let ((value (lower-value value scope)))
       (applying 'struct-set! `(,@(lower-values (list struct index) scope) ,value))
       value))
    (('push-fluid . operands) (emitting 'rp_push_fluid operands))
    (('wind . operands) (emitting 'rp_wind operands))
    (((or 'pop-fluid 'unwind)) (emitting 'rp_unwind '()))
    (((or 'push-dynamic-state 'pop-dynamic-state) . _)
     (give-up! "it changes the dynamic state"))
    (((? primitive-named name) . operands) (applying name (lower-values operands scope)))
    (_ (in-bytecode tree scope))))

(define (in-bytecode tree scope)
  (let ((thunk (make-lambda (tree-il-src tree) `((name . ,(scope-name scope)))
                            (make-lambda-case #f '() #f #f #f '() '() tree #f))))
    (call-in-scope (within-call scope) 'lambda #f
                   (lambda ()
                     (fit! (call! (closure-value (make-closure thunk (scope-bindings scope)
                                                               #f #f))
                                  '())
                           scope)))))

;;; Prompts.  One whose tag is virtual can only be aborted to from code that is inlined.

(define-record-type <prompt-exit>
  (make-prompt-exit tag winds leave)
  prompt-exit?
  (tag prompt-exit-tag)
  (winds prompt-exit-winds)
  (leave prompt-exit-leave))            ;a procedure of the values that are aborted with

(define (lower-prompt tag body handler scope)
  (define label (next-number!))
  (define queries (and (not (kernel?)) (compute! (type fixnum) '(rp_open_queries cx))))
  (define exits '())
  (define (leave! operands)
    (when queries
      (emit! 'do `(rp_close_queries cx ,(value-code queries))))
    (let ((value (apply! handler (cons unspecified operands) scope)))
      (set! exits (acons (hole!) value exits))
      (emit! 'goto label)
      (dead-end!)))
  (receive (statements end)
      (capture (lambda ()
                 (let ((value (lower body (with-prompt (inner scope (scope-arity scope))
                                                       (make-prompt-exit
                                                        tag (scope-winds scope) leave!)))))
                   (cons (hole!) value))))
    (apply emit! 'begin statements)
    (emit! 'label label)
    (join-arms! (cons end exits))))

(define (lower-abort tree scope)
  (match (lower-values `(,(abort-tag tree) ,@(abort-args tree) ,(abort-tail tree)) scope)
    ((and operands (tag items ... rest))
     (at-call tree scope 'abort-to-prompt #f
              (lambda ()
                (match (cons (find (lambda (exit) (eq? (prompt-exit-tag exit) tag))
                                   (scope-prompts scope))
                             (list-items rest))
                  (((? identity exit) . (? list? more))
                   (=> otherwise)
                   (if (= (prompt-exit-winds exit) (scope-winds scope))
                       ((prompt-exit-leave exit) (append items more))
                       (otherwise)))
                  (_ (fit! (call! (known-value apply)
                                  (cons (known-value abort-to-prompt) operands))
                           scope))))))))

(define (escape-only? handler)
  (match handler
    (($ <lambda> _ _ ($ <lambda-case> _ (_ . _) _ _ _ _ (continuation . _) body #f))
     (not (memq continuation (free-symbols body))))
    (_ #f)))

;;; Expressions.

(define (lower-value tree scope)
  (lower tree (inner scope 'one)))

(define (lower-values trees scope)
  (map-in-order (lambda (tree) (lower-value tree scope)) trees))

(define (lower-conditional test then else scope)
  (define true-scope
    (match test
      (($ <lexical-ref> _ _ symbol)
       (lambda ()
         (let ((bindings (scope-bindings scope)))
           (with-bindings scope (acons symbol
                                       (refined (assq-ref bindings symbol)
                                                (lognot (type false)))
                                       bindings)))))
      (_ (const scope))))
  (branch (truth (lower-value test scope))
          (lambda () (lower then (true-scope)))
          (lambda () (lower else scope))))

(define (lower-let-values tree scope)
  (match tree
    (($ <let-values> _ producer
        ($ <lambda-case> _ () (or #f ()) (? symbol?) #f _ (all)
           ($ <primcall> _ 'apply (($ <primitive-ref> _ 'values)
                                   ($ <lexical-ref> _ _ (? (lambda (it) (eq? it all))))))))
     (lower producer (inner scope (scope-arity scope))))
    (($ <let-values> _ producer clause)
     (let ((all (lower producer (inner scope 'any))))
       (lower (lambda-case-body clause)
              (bind-all! clause (at-call tree scope #f #t (lambda () (unpack! all clause)))
                         scope))))))

(define (lower tree outer)
  "Emit the statements of TREE, and return its value."
  (define scope (located outer tree))
  (define (binding symbol) (assq-ref (scope-bindings scope) symbol))
  (set-work-size! (current-work) (+ (work-size (current-work)) 1))
  (match tree
    ((? (lambda (tree)                  ;which is not worth a value
          (and (eq? (scope-arity scope) 'none) (or (const? tree) (lexical-ref? tree)))))
     unspecified)
    (($ <void>) unspecified)
    (($ <const> _ datum) (known-value datum))
    (($ <lexical-ref> _ _ symbol) (binding-value! (binding symbol)))
    (($ <lexical-set> _ _ symbol value)
     (assign! (binding symbol) (lower-value value scope) 'assigned)
     unspecified)
    (($ <primitive-ref> _ (= primitive-named (? identity procedure)))
     (known-value procedure))
    (($ <module-ref> _ module name public?)
     (match (find-variable module name public?)
       (#f (in-bytecode tree scope))
       (variable (global-value variable module name public?))))
    (($ <module-set> _ module name public? value)
     (needs-routine!)
     (match (find-variable module name public?)
       (#f (in-bytecode tree scope))
       (variable (let ((word (word! (lower-value value scope))))
                   (emit! 'do `(rp_set_slot (constant ,variable) 1 ,word))
                   unspecified))))
    (($ <seq> _ head tail)
     (lower head (inner scope 'none))
     (lower tail (if (winds? head) (with-wind scope) scope)))
    (($ <conditional> _ test then else) (lower-conditional test then else scope))
    (($ <let> _ names symbols inits body)
     (lower body (with-bindings scope
                                (fold (lambda (name symbol value bindings)
                                        (acons symbol
                                               (bind! (scope-path scope) symbol name value)
                                               bindings))
                                      (scope-bindings scope)
                                      names symbols (lower-values inits scope)))))
    (($ <fix> _ _ _ _ body)
     (lower body (with-bindings scope (bind-closures! tree (scope-path scope)
                                                      (scope-bindings scope)))))
    (($ <lambda>) (closure-value (make-closure tree (scope-bindings scope) #f #f)))
    (($ <let-values>) (lower-let-values tree scope))
    (($ <call>) (lower-call tree scope))
    (($ <primcall>) (lower-primcall tree scope))
    (($ <prompt> _ inline? (and tag ($ <lexical-ref>)) body (? escape-only? handler))
     (let ((tag (lower-value tag scope)))
       (if (virtual-content tag 'list)
           (lower-prompt tag (if inline? body (thunk-body body))
                         (lower-value handler scope) scope)
           (in-bytecode tree scope))))
    (($ <abort>) (lower-abort tree scope))
    (_ (in-bytecode tree scope))))

(define (winds? tree)
  (match tree
    (($ <primcall> _ (or 'push-fluid 'wind)) #t)
    (($ <seq> _ head tail) (or (winds? head) (winds? tail)))
    (_ #f)))

(define (thunk-body thunk)
  (match thunk
    (($ <lambda> _ _ ($ <lambda-case> _ () (or #f ()) #f #f _ () body #f)) body)
    (_ (give-up! "it has a prompt around a procedure that is not written there"))))

;;; Programs.

(define-record-type <program>
  (make-program functions assumptions root-path)
  program?
  (functions program-functions)         ;the first of which is its entry
  (assumptions program-assumptions)
  (root-path program-root-path))

(define most-passes 60)

(define (allow-for-reentry!)
  "If a call may return twice, keep what changes off C's stack and the scratch area."
  (if (variable-ref reentrant)
      (for-each (lambda (key) (learn! (root-path) key #t)) '(reentrant? lists-escape?))
      (assume-value! (assumptions) reentrant #f)))

(define (lower-program tree outer start kernel? read-only?)
  "Return a program that gives the value of START.  That gets the closure of the lambda
TREE; and before it a procedure like `apply', which first takes the arity of the call.
OUTER is an alist of the data that TREE's free variables have, by symbol."
  (define root (make-root-path))
  (define helpers (make-hash-table))
  (define (lower-entry)
    (define (bound entry)
      (cons (car entry) (bind! root (car entry) 'outer (known-value (cdr entry)))))
    (assume-generics!)
    (unless kernel?
      (allow-for-reentry!))
    (let ((value (start (lambda (arity operator . operands)
                          (apply! operator operands (outermost-scope root arity)))
                        (closure-value (make-closure tree (map bound outer) #f #f)))))
      (unless kernel?
        (emit! 'return (kept-any! value)))
      value))
  (let again ((passes 1))
    (let ((pass (make-pass root kernel? read-only?))
          (work (make-work helpers '() 0)))
      (receive (statements end)
          (parameterize ((current-pass pass) (current-work work) (current-path root))
            (capture lower-entry))
        (cond ((= passes most-passes) (give-up! "its types do not settle"))
              ((pass-learned? pass) (again (+ passes 1)))
              ((and kernel? (not end)) (give-up! "no row gets to its end"))
              (else (make-program (cons (make-function #f '() statements)
                                        (reverse (map cdr (work-functions work))))
                                  (pass-assumptions pass) root)))))))
