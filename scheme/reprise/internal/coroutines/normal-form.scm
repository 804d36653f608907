;;; Bringing the code of a script to the few forms that emit.scm can resume.
;;;
;;; - A `for-each' or a `for-each-entity' that may wait becomes a loop.
;;; - A lambda that is called once and on the spot, by `call-with-values', `with-entity' or
;;;   `call-with-prompt', is marked as inline.  Making the call again gets back into it.
;;; - A `let' binds one value, and a `letrec' only procedures that are never used as values.

(define-module (reprise internal coroutines normal-form)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal coroutines calls)
  #:use-module (reprise internal coroutines locals)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (normalize))

(define (with-name name tree proceed)
  "Return what PROCEED does for a thunk that makes references to the value of TREE."
  (if (or (lexical-ref? tree) (const? tree))
      (proceed (lambda () (fresh-copy tree)))
      (let ((symbol (gensym)))
        (make-let #f (list name) (list symbol) (list tree)
                  (proceed (lambda () (make-lexical-ref #f name symbol)))))))

(define (call-inline source operator operands)
  (match (simple-lambda operator)
    ((names (? (lambda (symbols) (= (length symbols) (length operands))) symbols) body)
     (make-let source names symbols operands body))
    (_ (make-call source operator operands))))

;;; Loops.

(define (loop-over source variable lists visit)
  "Return a loop that does what VISIT returns for the next elements of LISTS.  A
redefinition will know it by the name of its VARIABLE."
  (define loop (gensym))
  (define rests (map (lambda (_) (gensym)) lists))
  (define (each name) (map (lambda (rest) (call source (guile name) (local rest))) rests))
  (make-letrec
   source #f '(for-each) (list loop)
   (list (make-simple-lambda (map (const (symbol-append variable '-rest)) lists) rests
                    (make-conditional
                     #f
                     (reduce (lambda (a b) (make-conditional #f b (constant #t) a))
                             #f (each 'null?))
                     (make-void #f)
                     (make-seq #f (visit (each 'car))
                               (make-call #f (local loop) (each 'cdr))))))
   (make-call #f (local loop) lists)))

(define (for-each->loop source visitor lists)
  (define (loop name make-visitor)
    (loop-over source name lists
               (lambda (elements) (call-inline source (make-visitor) elements))))
  (match visitor
    ((= simple-lambda ((name . _) . _)) (loop name (const visitor)))
    ((or ($ <toplevel-ref>) ($ <module-ref>)) (loop 'element (const visitor)))
    (_ (with-name 'visitor visitor (lambda (visitor) (loop 'element visitor))))))

(define (query->loop source run-query query visitor)
  (define (beside-run-query name)
    (make-module-ref #f (car ((%import-of) run-query)) name #f))
  (loop-over source 'entity (list (call source (beside-run-query 'query-rows) query))
             (match-lambda
               ((row) (with-name 'row row
                                 (lambda (row)
                                   (call source (beside-run-query 'visit-row) (row)
                                         (fresh-copy query) (inline 'tail visitor))))))))

;;; Inline lambdas.

(define (inline position tree)
  (make-lambda (tree-il-src tree) (acons 'inline position (lambda-meta tree))
               (lambda-body tree)))

(define (with-receiver receiver ignored proceed)
  "Move the body of the lambda RECEIVER to a local procedure, less its first IGNORED
parameters, so that it can be entered without getting its values again.  Give PROCEED an
inline lambda that calls that."
  (match receiver
    (($ <lambda> source _ ($ <lambda-case> _ required _ rest _ _ symbols body))
     (let ((label (gensym))
           (passed (map (lambda (_) (gensym)) symbols)))
       (make-letrec
        source #f '(receive) (list label)
        (list (make-simple-lambda (drop (append required (if rest (list rest) '())) ignored)
                         (drop symbols ignored) body))
        (proceed (make-lambda source '((inline . tail))
                              (make-lambda-case source required #f rest #f '() passed
                                                (make-call #f (local label)
                                                           (map local
                                                                (drop passed ignored)))
                                                #f))))))))

(define thunk?
  (match-lambda ((and (= simple-lambda (() () _)) (not (? inline-position))) #t) (_ #f)))

(define receiver?
  (match-lambda
    (($ <lambda> _ _ ($ <lambda-case> _ _ (or #f ()) _ #f _ _ _ #f)) #t)
    (_ #f)))

(define (escape-handler? tree)
  "Return true if TREE is the handler of a prompt, and ignores the continuation."
  (match tree
    ((and (? receiver?) ($ <lambda> _ _ ($ <lambda-case> _ (_ . _) _ _ _ _ (k . _) body)))
     (not (memq k (free-symbols body))))
    (_ #f)))

(define passes-values-on?               ;as the receiver in `with-entity' does
  (match-lambda
    (($ <lambda> _ _ ($ <lambda-case> _ () _ (? symbol?) _ _ (all)
                        ($ <call> _ (= library-name 'apply)
                           ((= library-name 'values) ($ <lexical-ref> _ _ all)))))
     #t)
    (_ #f)))

(define (open-call tree)
  (define (waiting? tree) (any-tree may-wait? tree))
  (define (waiting-operator? tree)
    (if (lambda? tree) (waiting? tree) (may-wait? (call #f tree))))
  (match tree
    (($ <call> source ($ <letrec> start in-order? names symbols inits body) operands)
     (make-letrec start in-order? names symbols inits (make-call source body operands)))
    (($ <call> source (? lambda? operator) operands) (call-inline source operator operands))
    (($ <call> source operator operands)
     (match (cons (library-name operator) operands)
       (('for-each (? waiting-operator? visitor) lists ..1)
        (for-each->loop source visitor lists))
       (('run-query query (? waiting? visitor)) (query->loop source operator query visitor))
       (('apply (and (not (? lambda?)) (? waiting-operator?)) _ ..1)
        (make-call source (runtime 'stacks 'apply-script) operands))
       (('visit-entity entity query (and (? waiting?) (not (? inline-position)) visitor))
        (with-name 'entity entity
                   (lambda (entity)
                     (call source operator (entity) query (inline 'tail visitor)))))
       (('call-with-values (? thunk? producer) (? passes-values-on?))
        (third (simple-lambda producer)))
       (('call-with-values (? thunk? producer) (? receiver? receiver))
        (with-receiver receiver 0
                       (lambda (receiver)
                         (call source operator (inline 'inner producer) receiver))))
       (('call-with-values (? thunk? producer) (? library-name receiver))
        (call source operator (inline 'inner producer) receiver))
       (('call-with-prompt tag (? thunk? body) (? escape-handler? handler))
        (with-name 'tag tag
                   (lambda (tag)
                     (with-receiver handler 1
                                    (lambda (handler)
                                      (call source operator (tag) (inline 'inner body)
                                            handler))))))
       (_ tree)))
    (_ tree)))

;;; Bindings.  One is a list of a name, a symbol and a tree.

(define (bind-procedures bindings body)
  (match bindings
    (() body)
    (((names symbols inits) ...) (make-letrec #f #f names symbols inits body))))

(define (order-bindings source procedures others body)
  "Return BODY in the scope of the recursive bindings PROCEDURES and OTHERS.  The second are
made in turn, and each procedure as soon as it has those that it uses."
  (define (lambda-of symbol)
    (any (match-lambda ((_ other init) (and (eq? symbol other) init))) procedures))
  (define (used-by tree) (closure-of (free-symbols tree) lambda-of))
  (define early                         ;the symbols that are used before they are bound
    (pair-fold (lambda (rest found)
                 (lset-union eq? found (lset-intersection eq? (map second rest)
                                                          (used-by (third (car rest))))))
               '() others))
  (define (bind others procedures)
    (define unbound (lset-difference eq? (map second others) early))
    (define (ready? procedure)
      (null? (lset-intersection eq? unbound (used-by (third procedure)))))
    (call-with-values (lambda () (partition ready? procedures))
      (lambda (ready later)
        (bind-procedures
         ready
         (match others
           (() body)
           (((name symbol init) . others)
            (let ((rest (bind others later)))
              (cond ((memq symbol early)
                     (make-seq #f (make-lexical-set source name symbol init) rest))
                    ((and (eq? name '_) (not (memq symbol (free-symbols rest))))
                     (make-seq #f init rest)) ;an expression among the definitions
                    (else (make-let source (list name) (list symbol) (list init)
                                    rest))))))))))
  (fold-right (match-lambda*
                (((name symbol _) body)
                 (if (memq symbol early)
                     (make-let source (list name) (list symbol) (list (make-void #f)) body)
                     body)))
              (bind others procedures) others))

(define (normalize tree)
  "Return TREE, the lambda of a script, in normal form."
  (let* ((opened (post-order open-call tree))
         (procedures (local-procedures opened)))
    (post-order (match-lambda
                  ((or ($ <let> source names symbols inits body)
                       ($ <letrec> source _ names symbols inits body))
                   (call-with-values
                       (lambda ()
                         (partition (lambda (binding)
                                      (hashq-ref procedures (second binding)))
                                    (map list names symbols inits)))
                     (lambda (procedures others)
                       (order-bindings source procedures others body))))
                  (tree tree))
                opened)))
