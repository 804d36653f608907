;;; Procedures on lists that SRFI 1 lacks.

(define-module (reprise internal base lists)
  #:export (numbered))

(define (numbered items)
  "Return an alist from the positions of ITEMS, counted from 0, to those items."
  (let loop ((items items) (index 0) (pairs '())) ;`map' would need a stack as long
    (if (null? items)
        (reverse! pairs)
        (loop (cdr items) (+ index 1) (acons index (car items) pairs)))))
