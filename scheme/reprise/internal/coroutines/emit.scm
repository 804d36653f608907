;;; Making the code of a script resumable, and writing its stack map.  stacks.scm says how
;;; that code is run.
;;;
;;; A procedure becomes (lambda (stack at frame inner) ...).  AT is the point to resume at,
;;; or no point for a new call, and FRAME has its locals or its arguments.  On the way to
;;; that point, a sequence skips what comes before it, a conditional takes the branch that
;;; has it, and a `let' takes its value from FRAME.  So local procedures are made anew by
;;; today's code, and a local that FRAME lacks gets its value as it would have.

(define-module (reprise internal coroutines emit)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (language tree-il)
  #:use-module (reprise internal base generated-names)
  #:use-module (reprise internal coroutines builder)
  #:use-module (reprise internal coroutines calls)
  #:use-module (reprise internal coroutines contexts)
  #:use-module (reprise internal coroutines locals)
  #:use-module (reprise internal coroutines roles)
  #:use-module (reprise internal tracking lifting)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (emit-script))

(define (emit-script builder name tree boxed? words)
  "Add the script NAME, whose lambda TREE is in normal form, to the program of BUILDER, and
return its entry.  Any variable that it assigns is BOXED?, and its text has the symbols
WORDS."
  (let* ((context (script-context builder (assign-roles (third (simple-lambda tree)))
                                  boxed? words (user-source tree)))
         (entry (next-point context)))
    (add-code! builder entry ((open-procedure name tree context) identity))
    entry))

;;; Expressions.

(define (emit tree outer)
  (define context (with-source outer tree))
  (define (emit-inner tree) (emit tree (not-tail context)))
  (match tree
    (($ <seq> source head tail)
     (let ((head (emit-statement head (not-tail context))))
       (receive (tail resuming) (emit-part emit-statement tail context)
         (make-seq source (if-resuming resuming (make-void #f) head) tail))))
    (($ <conditional> source test then else)
     (let ((test (emit-inner test)))
       (receive (then in-then) (emit-part emit then context)
         (receive (else in-else) (emit-part emit else context)
           (plain-if source
                     (if-resuming in-then (constant #t)
                                  (if-resuming in-else (constant #f) test))
                     then else)))))
    (($ <let>) (emit-let tree context))
    (($ <letrec>) (emit-letrec tree context))
    (($ <call>) (emit-call tree context))
    (($ <primcall> source name operands)
     (emit-operands operands (with-taker context name)
                    (lambda (operands) (make-primcall source name operands))))
    (($ <toplevel-set> source module name value)
     (make-toplevel-set source module name (emit-inner value)))
    (($ <module-set> source module name public? value)
     (make-module-set source module name public? (emit-inner value)))
    (_ (add-plain-code! (context-builder context) tree (context-source context)
                        (context-taker context))
       tree)))

(define (emit-part emit tree context)
  "Return what EMIT does, and a test for whether the point to resume at is in it, or #f."
  (let* ((from (next-point context))
         (code (emit tree context)))
    (values code (resuming-in context from))))

(define (emit-statement tree context)
  "Do as `emit', and if TREE has no point, add a landmark for it."
  (let* ((before (next-point context))
         (code (emit tree context)))
    (when (= before (next-point context))
      (add-point! (context-builder context) #f 'landmark
                  (if (call? tree) (operator-name (call-proc tree)) 'other)
                  (fingerprint tree)))
    code))

(define (operator-name tree)
  (match tree
    ((or ($ <toplevel-ref> _ _ name) ($ <module-ref> _ _ name) ($ <lexical-ref> _ name))
     (stable-name name))
    (_ 'call)))

(define (emit-let tree context)
  (match tree
    (($ <let> source (name) (symbol) (init) body)
     (let ((value (emit init (not-tail context)))
           (inner (match (and (not (written? name context)) init)
                    ((? (lambda (_) (eq? (role-of symbol context) 'tag))) #f)
                    ;; A macro's other name for a value need not be saved.  Its name for a
                    ;; component, say, is not the same local once that is another component.
                    ((or ($ <const>) ($ <lexical-ref>)) #f)
                    (($ <toplevel-ref> _ _ of)
                     (with-local context symbol (symbol-append of '-value) init))
                    (_ (with-local context symbol name init)))))
       (receive (body resuming) (emit-part emit body (or inner context))
         (make-let source (list name) (list symbol)
                   (list (if inner (restoring resuming inner value) value))
                   body))))))

;;; Procedures.

(define (with-parameters context symbols names origins)
  "Return a list of CONTEXT with none of some parameters, with the first, with two, and so
on.  ORIGINS has that of each that a frame may lack, and #f for the others."
  (reverse (fold (lambda (symbol name origin contexts)
                   (cons (with-local (car contexts) symbol name #f
                                     #:needed? (not origin) #:origin origin)
                         contexts))
                 (list context) symbols names origins)))

(define (open-procedure name tree outer)
  "Add the entry of the lambda TREE.  Return a procedure that emits its code, given one that
adds to a context the entries of the subroutines that it may call."
  (match (simple-lambda tree)
    ((names symbols body)
     (let ((contexts (with-parameters (in-procedure name outer) symbols names
                                      (map (const #f) symbols))))
       (add-entry! name (if (memq name '(start-script! branch)) (fingerprint body) 0)
                   (last contexts))
       (lambda (with-entries)
         (make-simple-lambda '(stack at frame inner) (procedure-parameters (car contexts))
                             (make-let #f names symbols (map saved-value (cdr contexts))
                                       (emit-statement body (with-entries (last contexts))))
                             (tree-il-src tree) (lambda-properties #f (car contexts))))))))

(define (emit-label name symbol tree defaults context)
  "Return a pair of the code of the label NAME, whose lambda is TREE, and a procedure that
makes other code go to the label instead, to resume it.  DEFAULTS has a tree or #f for each
parameter, for a frame that lacks it."
  (define (origin default)
    (and default (loop-origin (if (eq? name 'for-each) 'list 'first) default context)))
  (define (saved context default)
    (if default
        (restoring (constant #t) context (fresh-copy default))
        (saved-value context)))
  (match (simple-lambda tree)
    ((names symbols body)
     (let* ((at (gensym))
            (contexts (with-parameters context symbols names (map origin defaults)))
            (from (next-point context))
            (body (emit-statement body (in-label (last contexts) at)))
            (resuming (resuming-in context from)))
       (cons (make-simple-lambda (cons 'at names) (cons at symbols) body
                                 (context-source context)
                                 (lambda-properties (and (not (eq? name 'for-each)) name)
                                                    context))
             (lambda (otherwise)
               (if-resuming resuming
                            (apply call (context-source context) (local symbol)
                                   (point-to-resume context)
                                   (map saved (cdr contexts) defaults))
                            otherwise)))))))

(define (label-defaults symbol tree body context)
  "Return a tree or #f for each parameter of the label SYMBOL, whose lambda is TREE: its
first value, if BODY calls it as in a named `let', and that has nothing to be resumed in."
  (define resumable?
    (match-lambda
      (($ <lexical-ref> _ _ symbol) (memq (role-of symbol context) '(label subroutine)))
      (part (or (wait-name part) (inline-position part)))))
  (match body
    (($ <call> _ ($ <lexical-ref> _ _ (? (lambda (it) (eq? it symbol)))) operands)
     (map (lambda (operand) (and (not (any-tree resumable? operand)) operand)) operands))
    (_ (map (const #f) (second (simple-lambda tree))))))

(define (emit-letrec tree outer)
  (match tree
    (($ <letrec> source _ names symbols inits body)
     (define subroutines                ;each is (SYMBOL ENTRY EMIT)
       (fold (lambda (name symbol init found)
               (if (eq? (role-of symbol outer) 'subroutine)
                   (let ((entry (next-point outer)))
                     (cons (list symbol entry
                                 (open-procedure (stable-name name) init outer))
                           found))
                   found))
             '() names symbols inits))
     (define (with-entries context)
       (fold (match-lambda* (((symbol entry _) context) (with-entry context symbol entry)))
             context subroutines))
     (define context (with-entries outer))
     (define (emit-binding name symbol init)
       (match (role-of symbol context)
         ('label (emit-label name symbol init (label-defaults symbol init body context)
                             context))
         ('subroutine (cons ((third (assq symbol subroutines)) with-entries) identity))
         (_ (cons (emit init context) identity))))
     (match (map-in-order emit-binding names symbols inits)
       (((codes . detours) ...)
        (make-letrec source #f names symbols codes
                     (fold (lambda (detour code) (detour code)) (emit body context)
                           detours)))))))

;;; Calls.

(define (emit-call tree context)
  (match tree
    (($ <call> _ operator operands)
     (define (plain-call operands) (make-call (context-source context) operator operands))
     (match (and (lexical-ref? operator) (role-of (lexical-ref-gensym operator) context))
       ('label (emit-operands operands context
                              (lambda (operands)
                                (plain-call (cons (constant -1) operands)))))
       ('subroutine (emit-subroutine-call tree context))
       ('plain (emit-operands operands context plain-call))
       (#f (cond (((call-of 'branches) tree) (emit-branches tree context))
                 ((any inline-position operands)
                  (plain-call (map-in-order (lambda (it) (emit-inline it context))
                                            operands)))
                 ((may-wait? tree) (emit-script-call tree context))
                 (else (emit-operands operands (with-taker context (library-name operator))
                                      (lambda (operands)
                                        (keeping-frame (plain-call operands)
                                                       context))))))))))

(define (name-operands trees context)
  "Emit TREES.  Return a list for each: of its code, the symbol of a new local for its value
or #f if it needs none, the context with that, and the point after it."
  (match trees
    (() '())
    ((tree . rest)
     (let* ((code (emit tree context))
            (symbol (and (not (or (const? tree) (void? tree) (lexical-ref? tree)))
                         (gensym)))
            (context (if symbol (with-local context symbol 'operand tree) context))
            (operand (list code symbol context (next-point context))))
       (cons operand (name-operands rest context))))))

(define (operand-values operands)
  (map (match-lambda ((code symbol . _) (if symbol (local symbol) (fresh-copy code))))
       operands))

(define* (bind-operands operands body #:optional skip)
  "Return BODY in the scope of OPERANDS, which are from `name-operands'.  Each value is kept
while a later one waits.  None is needed if the variable with the symbol SKIP is true."
  (define (bind operand body)
    (match operand
      ((_ #f . _) body)
      ((code symbol context after)
       (let ((in-later (resuming-in context after (fourth (last operands))))
             (value (if-resuming (and=> skip local) (constant #f) code)))
         (make-let #f '(operand) (list symbol) (list (restoring in-later context value))
                   body)))))
  (fold-right bind body operands))

(define (emit-operands trees context finish)
  "Return what FINISH does for a list of code for the values of TREES."
  (let* ((from (next-point context))
         (operands (name-operands trees (not-tail context))))
    (if (resuming-in context from)
        (bind-operands operands (finish (operand-values operands)))
        (finish (map first operands)))))

(define (emit-waiting-call name tree trees targets context finish)
  "Return code for TREE, a call of NAME that may wait, and that needs the values of TREES.
FINISH is given code for its frame, the symbol of a variable that says whether it is being
resumed, and what `name-operands' returns."
  (let ((operands (name-operands trees (not-tail context)))
        (resumed (gensym)))
    (receive (frame test) (add-call! name tree context targets (call-args tree))
      (make-let #f '(resumed) (list resumed) (list test)
                (bind-operands operands (finish frame resumed operands) resumed)))))

(define (emit-script-call tree context)
  "Return code for the call TREE, of a script or of a plain procedure, whichever it finds."
  (match tree
    (($ <call> _ operator operands)
     (define source (context-source context))
     (define global? (or (toplevel-ref? operator) (module-ref? operator)))
     (define (finish frame resumed operands)
       (define (parts)
         (append (if global? (list (fresh-copy operator)) '()) (operand-values operands)))
       (define waiting                  ;a script may loop by a tail call
         (let ((code (call-with-frame 'call-script frame (local resumed) (parts) context)))
           (if (and (tail? context) (not (wait-name tree)))
               code
               (keeping-frame code context))))
       (define (script?) (call source (runtime 'stacks 'waits?) (car (parts))))
       (if (library-name operator)
           waiting
           (plain-if #f (if-resuming (local resumed) (constant #t) (script?))
                     waiting
                     (keeping-frame (apply call source (parts)) context))))
     (emit-waiting-call (or (wait-name tree) (operator-name operator)) tree
                        (if global? operands (cons operator operands)) '() context
                        finish))))

(define (emit-subroutine-call tree context)
  (match tree
    (($ <call> _ (and operator ($ <lexical-ref> _ name symbol)) operands)
     (define entry (entry-of symbol context))
     (define (finish frame resumed operands)
       (call-with-frame 'call-subroutine frame (local resumed)
                        (list operator (constant entry)
                              (apply call #f (runtime 'stacks 'make-frame) (constant #f)
                                     (operand-values operands)))
                        context))
     (emit-waiting-call (stable-name name) tree operands (list entry) context finish))))

(define (emit-branches tree context)
  (define (emit-branch branch)
    (let ((entry (next-point context)))
      (cons entry ((open-procedure 'branch branch context) identity))))
  (match tree
    (($ <call> _ _ ((and kind ($ <const> _ name)) . branches))
     (match (map-in-order emit-branch branches)
       (((entries . codes) ...)
        (receive (frame test) (add-call! name tree context entries '())
          (call-with-frame 'run-branches frame test (cons kind codes) context)))))))

(define (emit-inline tree context)
  (match (cons (inline-position tree) tree)
    ((#f . _) tree)
    ((position . ($ <lambda> source _ ($ <lambda-case> _ required _ rest _ _ symbols body)))
     (let* ((inner (in-lambda (if (eq? position 'tail) context (not-tail context))))
            (body (emit-statement body inner)))
       (make-lambda source (lambda-properties #f context)
                    (make-lambda-case source required #f rest #f '() symbols body #f))))))
