;;; The Tree-IL of the user's code, kept in its bytecode.
;;;
;;; A procedure's, for the native compiler, is the very tree that the bytecode is made from,
;;; after all passes.  It is kept as bytes among the procedure's own properties, so it is in
;;; any cache that the procedure is in, costs nothing until it is read, and cannot be out of
;;; date.  Its literals are kept beside the bytes, where Guile makes them the same objects
;;; as those of the code.  A definition's body also has its tree from before the passes; and
;;; a procedure, for the debugger, the one from before Guile simplified it.

(define-module (reprise internal base kept-trees)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:autoload (language tree-il optimize) (make-lowerer)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:export (simplify
            literal?
            tree-source
            tree->kept
            kept->tree
            kept
            with-tree
            keep-written-trees
            keep-trees
            keep-unsimplified-trees
            define-helper
            kept-tree
            unsimplified-tree))

(define (simplify tree module)
  "Return TREE, which is in MODULE, as level 1 of Guile's compiler would have it."
  ((make-lowerer 1 '()) tree module))

(define (literal? datum)
  "Return true if DATUM has an identity, which writing and reading it would lose."
  (not (or (number? datum) (memq datum '(#f #t ())) (char? datum) (keyword? datum)
           (and (symbol? datum) (symbol-interned? datum)))))

(define (tree-source tree)
  "Return where TREE stands, as #(FILE LINE COLUMN), or #f."
  (match (tree-il-src tree)
    ((? pair? source)
     (and (assq-ref source 'filename)
          (list->vector (map (lambda (key) (assq-ref source key))
                             '(filename line column)))))
    ((and source #((? string?) _ _)) source)
    (_ #f)))

(define (compiled-source tree)
  "Return the source of TREE, if native code needs that."
  (match tree
    ((or ($ <call>) ($ <primcall>) ($ <let-values>) ($ <lambda>)
         ($ <toplevel-ref> _ (_ . _))
         ($ <toplevel-set> _ (_ . _)) ($ <module-ref> _ (not ((or 'reprise 'guile) . _))))
     (tree-source tree))
    (_ #f)))

(define (stepped-source tree)
  "Return the source of TREE, if the debugger needs that."
  (match tree
    ((or ($ <const>) ($ <toplevel-ref>) ($ <module-ref>) ($ <lambda-case>) ($ <seq>)) #f)
    ((= tree-source (and source #((? user-file?) _ _))) source)
    (_ #f)))

(define* (tree->kept tree #:optional (source-of compiled-source))
  "Return a pair of the bytes of TREE, or #f if it is too deep, and its literals."
  (define literals '())
  (define (number-of datum)
    (unless (memq datum literals)
      (set! literals (cons datum literals)))
    (make-const #f (- (length (memq datum literals)) 1)))
  (define* (located tree #:optional (replacement tree))
    (match (source-of tree)
      (#(file line column)
       (make-primcall #f '%source
                      (list (number-of file) (make-const #f (cons line column))
                            replacement)))
      (#f replacement)))
  (define (encode tree)
    (match tree
      (($ <const> _ (? literal? datum))
       (make-primcall #f '%literal (list (number-of datum))))
      (($ <toplevel-ref> _ (? pair? module) name) ;whose module the text would lack
       (located tree (make-module-ref #f module name #f)))
      (($ <toplevel-set> _ (? pair? module) name value)
       (located tree (make-module-set #f module name #f value)))
      (($ <lambda> source (and properties (('unsimplified . _) . _)) clause)
       (located tree (make-lambda source (cdr properties) clause)))
      (_ (located tree))))
  (let ((bytes (%encode (unparse-tree-il (post-order encode tree)))))
    (cons bytes (list->vector (reverse literals)))))

(define* (kept->tree kept #:optional (at with-source))
  "Return the tree that `tree->kept' has made KEPT of, or #f.  AT is called on each source
and the part that had it."
  (match kept
    (((? identity bytes) . literals) (decode-tree bytes literals at))
    (_ #f)))

(define (with-source source tree)
  (match tree
    (($ <call> _ operator operands) (make-call source operator operands))
    (($ <primcall> _ name operands) (make-primcall source name operands))
    (($ <module-ref> _ module name public?) (make-module-ref source module name public?))
    (($ <module-set> _ module name public? value)
     (make-module-set source module name public? value))
    (($ <let-values> _ values clause) (make-let-values source values clause))
    (($ <lambda> _ properties clause) (make-lambda source properties clause))))

(define (decode-tree bytes literals at)
  (post-order (match-lambda
                (($ <primcall> _ '%literal (($ <const> _ index)))
                 (make-const #f (vector-ref literals index)))
                (($ <primcall> _ '%source (($ <const> _ file) ($ <const> _ (line . column))
                                           tree))
                 (at (vector (vector-ref literals file) line column) tree))
                (tree tree))
              (parse-tree-il (%decode bytes))))

(define (kept procedure)
  "Return PROCEDURE.  If that is a lambda in the user's code, this has its tree kept."
  procedure)

(define (with-tree value . variables)
  "Return a pair of VALUE and of what was kept of its expression, as a lambda of VARIABLES.
The next procedure puts that in their place."
  (cons value (car variables)))

(define (keep-written-trees tree)
  (post-order
   (match-lambda
     (($ <call> source (and operator ($ <module-ref> _ ('reprise . _) 'with-tree))
         (value ($ <lexical-ref> _ names symbols) ...))
      (let ((clause (make-lambda-case #f names #f #f #f '() symbols value #f)))
        (make-call source operator
                   (list value (make-const #f (tree->kept (make-lambda #f '() clause)))))))
     (tree tree))
   tree))

(define most-nodes 10000)

(define (annotate-kept tree key source-of)
  "Return TREE, in which each lambda that a top-level definition names, that is given to
`kept', or that tracking/lifting.scm has lifted, has its own tree as the property KEY."
  (define (small? tree)
    (<= (tree-il-fold (lambda (tree count) (+ count 1)) (lambda (tree count) count) 0 tree)
        most-nodes))
  (define keep
    (match-lambda
      ((and tree ($ <lambda> source properties clause) (? small?))
       (make-lambda source (acons key (tree->kept tree source-of) properties) clause))
      (tree tree)))
  (define (lifted properties)
    (if (assq 'lifted properties) properties (acons 'lifted #t properties)))
  (define keep-lifted
    (match-lambda
      (($ <lambda> _ _ ($ <lambda-case> _ names #f #f #f () symbols
                          ($ <lambda> source properties clause) #f))
       (let ((inner (keep (make-lambda source (lifted properties) clause))))
         (make-lambda #f '() (make-lambda-case #f names #f #f #f '() symbols inner #f))))
      (tree tree)))
  (post-order (match-lambda
                (($ <call> source
                    (and operator ($ <module-ref> _ ('reprise . _) 'define-sites!))
                    operands)
                 (make-call source operator (map keep-lifted operands)))
                (($ <call> source
                    (and operator
                         ($ <module-ref> _ ('reprise . _) (or 'kept 'defined-procedure)))
                    operands)
                 (make-call source operator (map keep operands)))
                (tree tree))
              tree))

(define (keep-trees tree) (annotate-kept tree 'tree compiled-source))
(define (keep-unsimplified-trees tree) (annotate-kept tree 'unsimplified stepped-source))

(define-syntax define-helper
  (lambda (form)
    "Define one of the engine's own procedures, and keep its tree.  It is written as for
`define*', or as a name and the clauses of a `case-lambda'."
    (define (properties name procedure)
      (let ((tree (simplify (macroexpand procedure) (current-module))))
        #`#((tree . #,(datum->syntax name (tree->kept tree))))))
    (syntax-case form ()
      ((_ (name . parameters) body ...)
       #`(define* (name . parameters)
           #,(properties #'name #'(lambda* parameters body ...))
           body ...))
      ((_ name (parameters body) clause ...)
       #`(define name
           (case-lambda
             (parameters #,(properties #'name #'(case-lambda (parameters body) clause ...))
                         body)
             clause ...))))))

(define (kept-tree procedure)
  "Return the Tree-IL of PROCEDURE, or #f if it was not kept."
  (kept->tree (procedure-property procedure 'tree)))

(define (unsimplified-tree procedure)
  "Return the Tree-IL of PROCEDURE with all its variables and expressions, or #f.  Each part
that the user has written is the operand of a primitive `%source', which has its source."
  (kept->tree (procedure-property procedure 'unsimplified)
              (lambda (source tree) (make-primcall source '%source (list tree)))))
