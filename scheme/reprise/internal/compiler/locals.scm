;;; A pass of the unboxed tier that keeps a row's f64 fields in local variables, with one
;;; load at the row's start and one store at its end.  Guile boxes a variable that is
;;; assigned, so each store binds a new one, and the branches of a conditional pass theirs
;;; to a join point.

(define-module (reprise internal compiler locals)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal compiler typing)
  #:use-module (srfi srfi-1)
  #:export (fields->locals))

(define (local symbol)
  (make-lexical-ref #f 'field symbol))

(define (access name field . operands)
  (make-primcall #f name (cons (make-const #f field) operands)))

(define (stored-in tree fields)
  (filter (lambda (field)
            (tree-il-fold (lambda (tree found?)
                            (match tree
                              (($ <primcall> _ 'store (($ <const> _ stored) _))
                               (or found? (eq? stored field)))
                              (_ found?)))
                          (lambda (tree found?) found?)
                          #f tree))
          fields))

(define (substitute tree locals)
  (post-order (match-lambda
                ((and tree ($ <primcall> _ 'load (($ <const> _ field))))
                 (or (and=> (assq-ref locals field) local) tree))
                (tree tree))
              tree))

(define (rewrite tree locals proceed)
  "Return the statement TREE, followed by what PROCEED makes of the LOCALS after it.
They are an alist of the variable that holds each field."
  (match tree
    (($ <seq> _ head tail)
     (rewrite head locals (lambda (locals) (rewrite tail locals proceed))))
    (($ <let> source names symbols (init) body)
     (make-let source names symbols (list (substitute init locals))
               (rewrite body locals proceed)))
    (($ <primcall> _ 'store (($ <const> _ (? (lambda (f) (assq f locals)) field)) value))
     (let ((symbol (gensym)))
       (make-let #f '(field) (list symbol) (list (substitute value locals))
                 (proceed (acons field symbol locals)))))
    (($ <conditional> source test then else)
     (let* ((changed (stored-in tree (delete-duplicates (map car locals) eq?)))
            (symbols (map (lambda (_) (gensym)) changed))
            (join (gensym)))
       (define (go-to-join locals)
         (make-call #f (local join)
                    (map (lambda (field) (local (assq-ref locals field))) changed)))
       (make-let #f '(join) (list join)
                 (list (make-lambda
                        #f '()
                        (make-lambda-case #f (map (const 'field) changed) #f #f #f '()
                                          symbols
                                          (proceed (append (map cons changed symbols)
                                                           locals))
                                          #f)))
                 (make-conditional source (substitute test locals)
                                   (rewrite then locals go-to-join)
                                   (rewrite else locals go-to-join)))))
    (($ <primcall> _ 'widen (operand)) (rewrite operand locals proceed))
    (_ (make-seq #f (substitute tree locals) (proceed locals)))))

(define (fields->locals loop)
  "Return the body of LOOP, with its fields in locals if nothing else can see them."
  (let* ((fields (filter (lambda (field) (eq? (field-storage field) 'f64))
                         (loop-fields loop)))
         (symbols (map (lambda (_) (gensym)) fields)))
    (define (store-all locals)
      (list->seq #f (cons (make-void #f)
                          (map (lambda (field)
                                 (access 'store field (local (assq-ref locals field))))
                               (filter field-written? fields)))))
    (if (loop-self-contained? loop)
        (make-let #f (map (const 'field) fields) symbols
                  (map (lambda (field) (access 'load field)) fields)
                  (rewrite (loop-body loop) (map cons fields symbols) store-all))
        (loop-body loop))))
