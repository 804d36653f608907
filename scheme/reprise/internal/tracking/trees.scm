;;; Making and searching Tree-IL, for the passes over the user's code.

(define-module (reprise internal tracking trees)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (srfi srfi-1)
  #:export (constant
            local
            guile
            ours
            call
            with-values
            with-value
            for-each-tree
            free-symbols
            variable-names))

(define (constant value) (make-const #f value))
(define (local symbol) (make-lexical-ref #f 'value symbol))
(define (guile name) (make-module-ref #f '(guile) name #f))

(define (ours module name)
  (make-module-ref #f `(reprise internal tracking ,module) name #f))

(define (call source operator . operands) (make-call source operator operands))

(define (with-values trees proceed)
  "Return a tree that evaluates TREES in order, and then what PROCEED returns for a list of
thunks that make references to their values."
  (let ((symbols (map (lambda (_) (gensym)) trees)))
    (fold-right (lambda (symbol tree body)
                  (make-let #f '(value) (list symbol) (list tree) body))
                (proceed (map (lambda (symbol) (lambda () (local symbol))) symbols))
                symbols trees)))

(define (with-value tree proceed)
  (with-values (list tree) (lambda (references) (proceed ((car references))))))

(define (for-each-tree visit tree)
  (tree-il-fold (lambda (tree seed) (visit tree) seed) (lambda (tree seed) seed) #f tree))

(define (free-symbols tree)
  "Return the symbols of the variables that TREE uses and does not bind, in order."
  (define seen (make-hash-table))
  (define (see! symbols) (for-each (lambda (symbol) (hashq-set! seen symbol #t)) symbols))
  (define (new? symbol) (not (hashq-ref seen symbol)))
  (reverse
   (tree-il-fold (lambda (tree found)
                   (match tree
                     ((or ($ <let> _ _ symbols) ($ <letrec> _ _ _ symbols)
                          ($ <fix> _ _ symbols) ($ <lambda-case> _ _ _ _ _ _ symbols))
                      (see! symbols)
                      found)
                     ((or ($ <lexical-ref> _ _ (? new? symbol))
                          ($ <lexical-set> _ _ (? new? symbol)))
                      (see! (list symbol))
                      (cons symbol found))
                     (_ found)))
                 (lambda (tree found) found)
                 '() tree)))

(define (variable-names tree)
  "Return a procedure that gives the name for the symbol of each variable in TREE."
  (define names (make-hash-table))
  (for-each-tree (match-lambda
                   ((or ($ <lexical-ref> _ name symbol) ($ <lexical-set> _ name symbol))
                    (hashq-set! names symbol name))
                   (_ #f))
                 tree)
  (lambda (symbol) (hashq-ref names symbol 'value)))
