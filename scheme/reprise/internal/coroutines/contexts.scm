;;; Where an expression is in a script, as emit.scm needs to know; and the code by which a
;;; procedure of a script makes its frames, and finds its way back into one.

(define-module (reprise internal coroutines contexts)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base generated-names)
  #:use-module (reprise internal coroutines builder)
  #:use-module (reprise internal coroutines calls)
  #:use-module (reprise internal coroutines formulas)
  #:use-module (reprise internal coroutines locals)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal tracking lifting)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-9 gnu)
  #:export (script-context
            context-builder
            context-source
            context-taker
            role-of
            written?
            entry-of
            with-entry
            with-source
            with-taker
            not-tail
            tail?
            in-lambda
            lambda-properties
            keeping-frame
            in-procedure
            procedure-parameters
            in-label
            point-to-resume
            with-local
            loop-origin
            next-point
            add-entry!
            add-call!
            resuming-in
            plain-if
            if-resuming
            saved-value
            restoring
            call-with-frame))

(define-immutable-record-type <context>
  (make-context builder role boxed? words entries slots source)
  context?
  (builder %context-builder)
  (role context-role)                   ;from `assign-roles'
  (boxed? context-boxed?)               ;a predicate for symbols
  (words context-words)                 ;the symbols in the user's text
  (entries context-entries set-context-entries) ;of the subroutines in scope, by symbol
  (slots context-slots)                 ;(SYMBOL ENTRY SLOT) for each local in scope
  (source %context-source set-context-source)
  (taker %context-taker set-context-taker) ;the name of what it is an operand of, or #f
  (name context-name)                   ;that backtraces give its procedure, or #f
  (procedure context-procedure)         ;its entry
  (stack context-stack)                 ;these four are the symbols of its parameters
  (at context-at set-context-at)
  (frame context-frame)
  (inner context-inner)
  (scope context-scope)                 ;symbols paired with locals, the innermost first
  (tail? context-tail?)                 ;of its procedure
  (last? context-last? set-context-last)) ;in its lambda, which may be a label or inline

(define (script-context builder role boxed? words source)
  (make-context builder role boxed? words '() '() source))

(define (context-builder context) (%context-builder context))
(define (context-source context) (%context-source context))
(define (context-taker context) (%context-taker context))
(define (tail? context) (context-tail? context))
(define (role-of symbol context) ((context-role context) symbol))
(define (written? name context) (memq (stable-name name) (context-words context)))
(define (entry-of symbol context) (assq-ref (context-entries context) symbol))

(define (with-entry context symbol entry)
  (set-context-entries context (acons symbol entry (context-entries context))))

(define (with-source context tree)
  (set-context-source context (or (user-source tree) (context-source context))))

(define (with-taker context name) (set-context-taker context name))

(define (not-tail context)
  (set-fields context ((context-tail?) #f) ((context-last?) #f)))

(define (in-lambda context) (set-context-last context #t))

(define (shown-name name context)
  "Return NAME if the user wrote it, or else the name of what it is in."
  (if (and name (not (eq? name 'start-script!)) (written? name context))
      name
      (or (context-name context) (key-name (builder-key (context-builder context))))))

(define (lambda-properties name context)
  "Return the properties of a lambda in CONTEXT, whose own NAME may be #f."
  (let ((name (shown-name name context)))
    (if name `((name . ,name)) '())))

(define (in-procedure name context)
  "Return the context at the start of the procedure NAME, whose entry is the next point."
  (set-fields (in-lambda context)
    ((context-name) (shown-name name context))
    ((context-procedure) (next-point context))
    ((context-stack) (gensym))
    ((context-at) (gensym))
    ((context-frame) (gensym))
    ((context-inner) (gensym))
    ((context-scope) '())
    ((context-tail?) #t)))

(define (procedure-parameters context)
  (list (context-stack context) (context-at context) (context-frame context)
        (context-inner context)))

(define (in-label context at)
  "Return CONTEXT inside a label, whose parameter AT has the point to resume at."
  (set-context-at (in-lambda context) at))

(define (point-to-resume context) (local (context-at context)))

(define* (with-local context symbol name init #:key (needed? (not init))
                     (origin (and init (list 'value (formula-of init context)))))
  "Return CONTEXT with one more local in its frames.  INIT is the tree of its value, or #f."
  (set-fields context
    ((context-slots)
     (cons (list symbol (context-procedure context) (length (context-scope context)))
           (context-slots context)))
    ((context-scope)
     (acons symbol
            (make-local (stable-name name) (if init (fingerprint init) 0)
                        #:boxed? ((context-boxed? context) symbol)
                        #:written? (written? name context)
                        #:needed? needed?
                        #:origin origin)
            (context-scope context)))))

(define (formula-of tree context)
  (tree->formula tree (lambda (symbol) (assq-ref (context-slots context) symbol))))

(define (loop-origin kind tree context)
  "Return the origin of a loop's variable, whose first value is TREE."
  (list kind (formula-of tree context) (fingerprint tree)))

;;; Points.

(define (next-point context) (builder-count (context-builder context)))

(define (add! role name hash targets operands context)
  (add-point! (context-builder context) (context-source context) role name hash
              (context-procedure context) targets
              (map cdr (reverse (context-scope context)))
              (map (lambda (tree) (cons (fingerprint tree) (formula-of tree context)))
                   operands)))

(define (add-entry! name hash context)
  (add! 'entry name hash '() '() context))

(define (add-call! name tree context targets operands)
  "Add a point for the call TREE.  Return code for its frame, and for the rest of the
suspension if that call is the one to resume, or else #f."
  (let ((point (add! (if (context-tail? context) 'tail-call 'call) name (fingerprint tree)
                     targets operands context)))
    (values (apply call #f (runtime 'stacks 'make-frame)
                   (constant (list (builder-key (context-builder context)) point
                                   (context-procedure context) (context-tail? context)))
                   (map (compose local car) (reverse (context-scope context))))
            (both (resuming-in context point (+ point 1)) (local (context-inner context))))))

;;; Code.

(define (both a b) (make-conditional #f a b (constant #f)))

(define* (resuming-in context from #:optional (to (next-point context)))
  "Return a test for whether the point to resume at is from FROM to before TO; or #f if no
call is."
  (and (has-call? (context-builder context) from to)
       (call #f (runtime 'stacks 'resumes-in?) (point-to-resume context) (constant from)
             (constant to))))

(define (plain-if source test then else)
  "Return a conditional that Guile leaves as it is.  Where a test is an `and', Guile would
put ELSE in a closure, whose call has no line of its own in a backtrace."
  (make-conditional source (make-primcall #f 'eq? (list test (constant #f))) else then))

(define (if-resuming test then else)
  "Return a conditional, or just ELSE if TEST is #f."
  (if test (plain-if #f test then else) else))

(define (keeping-frame code context)
  "Return the call CODE as no tail call, so that an error in it has its line."
  (if (context-last? context)
      (let ((results (gensym)))
        (call #f (guile 'call-with-values) (make-simple-lambda '() '() code)
              (make-lambda #f '()
                           (make-lambda-case #f '() #f 'results #f '() (list results)
                                             (call #f (guile 'apply) (guile 'values)
                                                   (local results))
                                             #f))))
      code))

(define (about-slot name context)
  (call #f (runtime 'stacks name) (local (context-frame context))
        (constant (length (context-scope context)))))

(define (saved-value context)
  "Return code for what the frame has for the innermost local of CONTEXT."
  (about-slot 'frame-ref context))

(define (restoring resuming context init)
  "Return code for the value of the innermost local of CONTEXT: the saved one while
RESUMING, if there is one, or else INIT."
  (define (may-differ?)                 ;so that native code knows which component it is
    (match init
      (($ <toplevel-ref> _ _ name)
       (make-primcall #f 'not (list (call #f (runtime 'stacks 'own-definition?)
                                          (constant name) (fresh-copy init)))))
      (_ (constant #t))))
  (if-resuming (and resuming
                    (both resuming (both (may-differ?) (about-slot 'frame-has? context))))
               (saved-value context) init))

(define (call-with-frame name frame resumed operands context)
  "Return a call of the procedure NAME of stacks.scm.  FRAME and RESUMED are code, as from
`add-call!'."
  (make-call (context-source context) (runtime 'stacks name)
             (cons* frame (local (context-stack context)) resumed operands)))
