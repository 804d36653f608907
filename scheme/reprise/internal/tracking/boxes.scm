;;; Putting local variables in boxes, whose changes are tracked and which can be saved.

(define-module (reprise internal tracking boxes)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal tracking barrier-calls)
  #:use-module ((reprise internal tracking closures) #:select ()) ;which the code calls
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (box-variables
            track-box-assignment))

(define (make-box value)
  (call #f (ours 'closures 'box-captured) value))

(define (box-ref source name symbol)
  (call source (guile 'vector-ref) (make-lexical-ref source name symbol) (constant 0)))

(define (box-set source box value)
  (make-primcall source 'vector-set! (list box (constant 0) value)))

(define (box-letrec tree boxed? name-of)
  "Make the boxes of the `letrec' TREE first, and fill them where it would bind them."
  (match tree
    (($ <letrec> source in-order? names symbols inits body)
     (fold (lambda (symbol tree)
             (make-let #f (list (name-of symbol)) (list symbol)
                       (list (make-box (make-void #f))) tree))
           (make-letrec source in-order? names
                        (map (lambda (symbol) (if (boxed? symbol) (gensym) symbol)) symbols)
                        (map (lambda (symbol init)
                               (if (boxed? symbol)
                                   (make-seq #f (box-set #f (local symbol) init)
                                             (make-void #f))
                                   init))
                             symbols inits)
                        body)
           (filter boxed? symbols)))))

(define (box-parameters clause boxed? name-of)
  "Give the parameters of CLAUSE that are BOXED? new symbols, and box them in its body."
  (match clause
    (($ <lambda-case> source required optional rest keywords inits symbols body alternate)
     (define renamed (map (lambda (symbol) (cons symbol (gensym))) (filter boxed? symbols)))
     (define (rename symbol) (or (assq-ref renamed symbol) symbol))
     (define box-in-init                ;the default values come before the body
       (match-lambda
         (($ <lexical-ref> source _ (? (lambda (symbol) (assq symbol renamed)) symbol))
          (make-box (local (rename symbol))))
         (tree tree)))
     (make-lambda-case source required optional rest
                       (match keywords
                         (#f #f)
                         ((others? (keys names symbols) ...)
                          (cons others? (map list keys names (map rename symbols)))))
                       (map (lambda (init) (post-order box-in-init init)) inits)
                       (map rename symbols)
                       (fold (match-lambda*
                               (((symbol . parameter) body)
                                (make-let #f (list (name-of symbol)) (list symbol)
                                          (list (make-box (local parameter))) body)))
                             body renamed)
                       alternate))))

(define (box-variables tree boxed? name-of)
  "Return TREE, whose parts have been through this, with the variables whose symbols are
BOXED? in boxes.  NAME-OF gives the name for a symbol."
  (match tree
    (($ <lexical-ref> source name (? boxed? symbol)) (box-ref source name symbol))
    (($ <lexical-set> source _ (? boxed? symbol) value)
     (call source (ours 'closures 'set-captured-value!) (local symbol) value))
    (($ <let> source names symbols inits body)
     (make-let source names symbols
               (map (lambda (symbol init) (if (boxed? symbol) (make-box init) init))
                    symbols inits)
               body))
    (($ <letrec>) (box-letrec tree boxed? name-of))
    (($ <lambda-case>) (box-parameters tree boxed? name-of))
    (_ tree)))

(define (track-box-assignment tree)
  "Return TREE with a barrier, if it is an assignment that `box-variables' has made.  That
has a place in the source, so it is left until the code around it has been fingerprinted."
  (match tree
    (($ <call> source ($ <module-ref> _ _ 'set-captured-value!) (box value))
     (with-values (list value box)
                  (match-lambda
                    ((value box)
                     (make-seq #f (barrier-once source 'set! '%touch-box! box)
                               (box-set source (box) (value)))))))
    (_ tree)))
