;;; Finding the name of a script where it does nothing, because the parentheses of a call
;;; have been left out.

(define-module (reprise internal coroutines slips)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal coroutines builder)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal tracking trees)
  #:export (check-statements))

(define (check-statements body source value-used?)
  "Raise an error if BODY, of a script at SOURCE, has a script's name for a statement."
  (define (check-unused tree)
    (match tree
      (($ <toplevel-ref> _ _ (? script-name? name))
       (refuse-uncalled name (source->place (or (user-source tree) source))))
      ((or ($ <seq> _ _ last) ($ <let> _ _ _ _ last) ($ <letrec> _ _ _ _ _ last))
       (check-unused last))
      (($ <conditional> _ _ then else) (check-unused then) (check-unused else))
      (_ #t)))
  (for-each-tree (match-lambda (($ <seq> _ head) (check-unused head)) (_ #t)) body)
  (unless value-used?
    (check-unused body)))
