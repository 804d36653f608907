;;; The native pass: it translates a system's body into the statements of one row
;;; (pass.scm).
;;;
;;; Every call of a procedure whose source is known is inlined, and a tail call back into
;;; one that is being inlined becomes a jump.  To find which variables are assigned, and
;;; with what kinds of value, the body is translated again and again until that stops
;;; changing.

(define-module (reprise internal compiler native translate)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (language tree-il)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler boxed)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler native data)
  #:use-module (reprise internal compiler native pass)
  #:use-module (reprise internal compiler native prelude)
  #:use-module (reprise internal compiler native values)
  #:use-module (reprise internal compiler native world)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal load helper-source)
  #:use-module (reprise internal tracking procedures)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (translate-system))

;; What lasts from one translation to the next.
(define-record-type <analysis>
  (make-analysis assigned helpers)
  analysis?
  (assigned analysis-assigned set-analysis-assigned!) ;kinds, by the keys of bindings
  (helpers analysis-helpers set-analysis-helpers!)) ;closures, by procedure

(define current-analysis (make-parameter #f))

(define-record-type <closure>
  (make-closure clause bindings)
  closure?
  (clause closure-clause)
  (bindings closure-bindings))

;; A call whose body is being translated.
(define-record-type <frame>
  (make-frame call closure label parameters)
  frame?
  (call frame-call)
  (closure frame-closure)
  (label frame-label)
  (parameters frame-parameters))

(define current-frames (make-parameter '()))

(define deepest-call 32)
(define most-calls 400)

;;; Local variables.

(define-record-type <binding>
  (make-binding key value assigned?)
  binding?
  (key binding-key)                     ;its symbol, and the calls that it is in
  (value binding-value set-binding-value!) ;#f until `letrec' gets to it
  (assigned? binding-assigned? set-binding-assigned!))

(define (assigned-kinds binding)
  (and=> (assoc (binding-key binding) (analysis-assigned (current-analysis))
                (lambda (a b) (list= eq? a b)))
         cdr))

(define* (new-binding symbol #:optional (calls (map frame-call (current-frames))))
  (make-binding (cons symbol calls) #f #f))

(define (add-kinds! binding value)
  "Record that BINDING is assigned, and may have VALUE.  Return all the kinds that it may
have."
  (let* ((known (assigned-kinds binding))
         (kinds (join (or known '()) (value-kinds value)))
         (analysis (current-analysis)))
    (unless (equal? kinds known)
      (set-analysis-assigned! analysis (acons (binding-key binding) kinds
                                              (analysis-assigned analysis))))
    kinds))

(define (assign! binding value)
  (let ((kinds (add-kinds! binding value)))
    (when (binding-assigned? binding)   ;if not, this translation will be thrown away
      (emit! 'assign (value-tree (binding-value binding)) (coerce value kinds)))))

(define (initialize! binding name value)
  (if (assigned-kinds binding)
      (let ((kinds (add-kinds! binding value)))
        (set-binding-value! binding
                            (make-value kinds (new-variable! name kinds #:mutable? #t)))
        (set-binding-assigned! binding #t)
        (assign! binding value))
      (set-binding-value! binding (freeze! value name)))
  binding)

(define (lookup symbol bindings)
  (let ((binding (find (lambda (binding) (eq? (car (binding-key binding)) symbol))
                       bindings)))
    (if (binding-value binding)
        binding
        (bail! "a variable is used before its definition"))))

;;; Top-level variables.

(define (assumptions)
  (pass-assumptions (current-pass)))

(define (global tree name)
  "Return the value of TREE, a reference to the top-level variable NAME."
  (define (variable-now)
    (tree-variable tree (pass-code (current-pass))))
  (define (fixed? datum)
    (or (procedure? datum) (handle? datum)))
  (define (unsupported!)
    (let ((code (pass-code (current-pass))))
      (assume! (assumptions)
               (match (variable-now)
                 (#f (lambda () (not (tree-variable tree code))))
                 (variable (lambda ()
                             (let ((datum (variable-ref variable)))
                               (and (eq? (datum-kind datum) 'other)
                                    (not (fixed? datum)))))))))
    (bail! "`~a' is not a number, a boolean or a symbol" name))
  (match (variable-now)
    (#f (unsupported!))
    ((and variable (= variable-ref (? fixed? datum)))
     (assume-value! (assumptions) variable datum)
     (constant datum))
    (variable (or (world-free-argument (if (eq? variable dt-variable) 'dt name)
                                       (make-source variable
                                                    (lambda () (variable-ref variable))
                                                    'safe))
                  (unsupported!)))))

(define (helper procedure)
  "Return the closure of PROCEDURE and its tree, or #f if its source is not known."
  (let ((analysis (current-analysis)))
    (unless (assq procedure (analysis-helpers analysis))
      (and=> (procedure-version procedure)
             (lambda (version)
               (assume-value! (assumptions) version (variable-ref version))))
      (set-analysis-helpers!
       analysis
       (acons procedure
              (and=> (or (prelude-tree procedure) (helper-tree procedure))
                     (lambda (tree)
                       (let ((normal (normalize tree (pass-code (current-pass)))))
                         (cons (make-closure (lambda-body normal) '()) tree))))
              (analysis-helpers analysis))))
    (match (assq-ref (analysis-helpers analysis) procedure)
      (#f #f)
      ((closure . tree)
       (assume-arithmetic! (assumptions) tree (pass-code (current-pass)))
       closure))))

;;; Calls.  An expression's context is a list of the frames in which it is in tail position,
;;; with the symbol `effect' too if its value is not used.

(define (jump! frame operands)
  (let* ((parameters (frame-parameters frame))
         (changes (filter-map (lambda (binding value)
                                (and (not (eq? value (binding-value binding)))
                                     (cons binding (freeze! value))))
                              parameters operands)))
    (for-each (match-lambda ((binding . value) (assign! binding value))) changes)
    (add-use! 'jump (frame-label frame))
    (add-use! 'impure 'jump)
    (emit! 'jump (frame-label frame))
    (dead-end!)))

(define (enter call closure operands context)
  "Inline CALL, of CLOSURE on OPERANDS; or if it is a tail call back into CLOSURE, jump
there."
  (define frames (current-frames))
  (define (ours? frame)
    (and (frame? frame) (eq? (frame-closure frame) closure)))
  (match (closure-clause closure)
    (($ <lambda-case> _ names #f #f #f () symbols body #f)
     (cond ((not (= (length symbols) (length operands)))
            (bail! "it has the wrong number of operands"))
           ((find ours? context) => (lambda (frame) (jump! frame operands)))
           ((or (any (lambda (frame) (and (ours? frame) (eq? (frame-call frame) call)))
                     frames)
                (= (length frames) deepest-call))
            (bail! "it recurses, and not by a tail call"))
           ((= (length (uses-of 'call)) most-calls) (bail! "it makes too many calls"))
           (else
            (let* ((calls (cons call (map frame-call frames)))
                   (parameters (map-in-order (lambda (symbol name value)
                                               (initialize! (new-binding symbol calls)
                                                            name value))
                                             symbols names operands))
                   (frame (make-frame call closure (length (uses-of 'call)) parameters)))
              (add-use! 'call call)
              (emit! 'label (frame-label frame))
              (parameterize ((current-frames (cons frame frames)))
                (translate body (append parameters (closure-bindings closure))
                           (cons frame context)))))))
    (_ (bail! "it calls a procedure with optional parameters"))))

(define (callee call operator count context)
  "Return what translates CALL, given the COUNT operands of the value OPERATOR."
  (define (entering closure)
    (lambda operands (enter call closure operands context)))
  (match (value-datum operator)
    ((? closure? closure) (entering closure))
    ((? (lambda (procedure) (eq? procedure visit-entity)))
     (lambda (entity query visit)
       (visit-if-match entity query (callee call visit 1 (filter symbol? context)))))
    ((? procedure? procedure)
     (or (data-primitive procedure count)
         (world-primitive procedure count)
         (and=> (and (not (handle? procedure)) (helper procedure)) entering)
         (bail! "it calls `~a'"
                (if (handle? procedure)
                    (handle-name procedure)
                    (or (procedure-name procedure) 'lambda)))))
    (_ (bail! "the procedure is not known until it runs"))))

;;; Expressions.

(define (translate-operands trees bindings)
  (match trees
    (() '())
    ((tree . rest)
     (let ((value (translate tree bindings '())))
       (receive (statements others) (capture (lambda () (translate-operands rest bindings)))
         (let ((value (if (null? statements) value (freeze! value))))
           (cons value (splice! statements others))))))))

(define (translate-letrec names symbols inits body outer context)
  (let* ((own (map new-binding symbols))
         (bindings (append own outer)))
    (for-each (lambda (binding name init)
                (initialize! binding name (translate init bindings '())))
              own names inits)
    (translate body bindings context)))

(define (translate-conditional test then else bindings context)
  (define (arm tree)
    (lambda ()
      (let ((value (translate tree bindings context)))
        (if (memq 'effect context) unspecified value))))
  (branch (truth (translate test bindings '())) (arm then) (arm else)))

(define (translate-form tree bindings context)
  (match tree
    (($ <void>) unspecified)
    (($ <const> _ datum) (constant datum))
    (($ <lexical-ref> _ _ symbol) (binding-value (lookup symbol bindings)))
    (($ <lexical-set> _ _ symbol value)
     (assign! (lookup symbol bindings) (translate value bindings '()))
     unspecified)
    ((or ($ <toplevel-ref> _ _ name) ($ <module-ref> _ _ name)) (global tree name))
    (($ <seq> _ head tail)
     (translate head bindings '(effect))
     (translate tail bindings context))
    (($ <conditional> _ test then else)
     (translate-conditional test then else bindings context))
    (($ <let> _ names symbols inits body)
     (let ((own (map-in-order (lambda (name symbol init)
                                (initialize! (new-binding symbol) name
                                             (translate init bindings '())))
                              names symbols inits)))
       (translate body (append own bindings) context)))
    ((or ($ <letrec> _ #t names symbols inits body)
         ($ <letrec> _ #f names symbols (and inits (($ <lambda>) ...)) body))
     (translate-letrec names symbols inits body bindings context))
    (($ <lambda> _ _ clause) (static (make-closure clause bindings)))
    ;; What `with-entity' wraps its body in.
    (($ <call> _ ($ <module-ref> _ '(reprise internal gameplay queries) 'call-with-values)
        (($ <lambda> _ _ ($ <lambda-case> _ _ _ _ _ _ _ body)) _))
     (translate body bindings context))
    (($ <call> _ operator operands)
     (apply (callee tree (translate operator bindings '()) (length operands) context)
            (translate-operands operands bindings)))
    ((or ($ <toplevel-set> _ _ name) ($ <module-set> _ _ name))
     (bail! "it assigns the top-level variable `~a'" name))
    (_ (bail! "native code has no such form"))))

(define (translate tree bindings context)
  "Emit the statements of TREE, and return its value."
  (if (and (or (call? tree) (toplevel-set? tree))
           (or (tree-place tree) (lambda? (current-site))))
      (parameterize ((current-site tree))
        (translate-form tree bindings context))
      (translate-form tree bindings context)))

(define (translate-system code roles)
  "Return the pass over the system with CODE, whose terms have ROLES; and the statements
of its row, or #f if every row would bail out."
  (define tree (normalize (code-tree code) code))
  (define analysis (make-analysis '() '()))
  (define (translate-row)
    (assume-arithmetic! (assumptions) (code-tree code) code)
    (let ((owners (map (lambda (symbol owner)
                         (initialize! (new-binding symbol) 'owner (constant owner)))
                       (code-owner-symbols code) (code-owners code))))
      (enter tree (make-closure (lambda-body tree) owners) (list self) '(effect))))
  (let again ()
    (let ((pass (make-pass code roles))
          (known (analysis-assigned analysis)))
      (receive (statements value)
          (parameterize ((current-pass pass) (current-analysis analysis)
                         (current-site tree))
            (capture translate-row))
        (if (eq? known (analysis-assigned analysis))
            (values pass (and value statements))
            (again))))))
