;;; Finding how the local variables of a tree are used, and renaming them.

(define-module (reprise internal coroutines locals)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal coroutines calls)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (assigned-symbols
            local-procedures
            closure-of
            rename-symbols
            fresh-copy))

(define (assigned-symbols tree)
  "Return a table whose keys are the symbols of the variables that TREE assigns."
  (let ((table (make-hash-table)))
    (for-each-tree (match-lambda
                     (($ <lexical-set> _ _ symbol) (hashq-set! table symbol #t))
                     (_ #t))
                   tree)
    table))

(define (local-procedures tree)
  "Return a table from symbols to lambdas, of the local procedures that TREE only calls."
  (define table (make-hash-table))
  (define operators (make-hash-table))
  (for-each-tree (match-lambda
                   ((or ($ <let> _ _ symbols inits) ($ <letrec> _ _ _ symbols inits))
                    (for-each (lambda (symbol init)
                                (when (lambda? init)
                                  (hashq-set! table symbol init)))
                              symbols inits))
                   ((or (and (? (call-of 'for-each)) ($ <call> _ _ (operator _ . _)))
                        ($ <call> _ (or ($ <letrec> _ _ _ _ _ operator) operator)))
                    (hashq-set! operators operator #t))
                   ((and use (or ($ <lexical-ref> _ _ symbol) ($ <lexical-set> _ _ symbol)))
                    (unless (and (lexical-ref? use) (hashq-ref operators use))
                      (hashq-remove! table symbol)))
                   (_ #t))
                 tree)
  table)

(define (closure-of symbols lambda-of)
  "Return SYMBOLS, and the free variables of what LAMBDA-OF gives for each, and so on.  That
returns #f for a symbol that is not to be followed."
  (define seen (make-hash-table))
  (define (visit symbol found)
    (cond ((hashq-ref seen symbol) found)
          (else (hashq-set! seen symbol #t)
                (fold visit (cons symbol found)
                      (or (and=> (lambda-of symbol) free-symbols) '())))))
  (reverse (fold visit '() symbols)))

(define (rename-symbols tree rename)
  "Return TREE with what RENAME gives in the place of each variable's symbol."
  (post-order
   (match-lambda
     (($ <lexical-ref> source name symbol) (make-lexical-ref source name (rename symbol)))
     (($ <lexical-set> source name symbol value)
      (make-lexical-set source name (rename symbol) value))
     (($ <let> source names symbols inits body)
      (make-let source names (map rename symbols) inits body))
     (($ <letrec> source in-order? names symbols inits body)
      (make-letrec source in-order? names (map rename symbols) inits body))
     (($ <lambda-case> source required optional rest keywords inits symbols body alternate)
      (make-lambda-case source required optional rest
                        (match keywords
                          (#f #f)
                          ((others? (keys names symbols) ...)
                           (cons others? (map list keys names (map rename symbols)))))
                        inits (map rename symbols) body alternate))
     ;; Later passes tell the uses of a variable apart by `eq?'.
     (($ <toplevel-ref> source module name) (make-toplevel-ref source module name))
     (($ <module-ref> source module name public?)
      (make-module-ref source module name public?))
     (tree tree))
   tree))

(define (fresh-copy tree)
  "Return a copy of TREE that has new symbols for the variables that it binds."
  (let ((new (make-hash-table)))
    (for-each (lambda (symbol) (hashq-set! new symbol symbol)) (free-symbols tree))
    (rename-symbols tree (lambda (symbol)
                           (or (hashq-ref new symbol) (hashq-set! new symbol (gensym)))))))
