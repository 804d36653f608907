;;; Making the user's code evaluate operands from left to right.
;;; Guile's baseline compiler does so everywhere, but turns (> a b) into (< b a) first.

(define-module (reprise internal load operand-order)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:export (order-comparisons))

(define (order-comparisons tree)
  (post-order
   (match-lambda
     (($ <call> source
         (and operator (or ($ <toplevel-ref> _ _ (or '> '>=))
                           ($ <module-ref> _ _ (or '> '>=))))
         ((and a (not ($ <const>))) (and b (not ($ <const>)))))
      (let ((symbol (gensym)))
        (make-let source '(left) (list symbol) (list a)
                  (make-call source operator (list (make-lexical-ref #f 'left symbol) b)))))
     (tree tree))
   tree))
