;;; Scheme definitions of some of Guile's procedures, for the native pass to inline as it
;;; does the game's own helpers.  Each need be right only for the values that native code
;;; has.

(define-module (reprise internal compiler native prelude)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (srfi srfi-1)
  #:export (prelude-tree))

(define-syntax define-prelude
  (lambda (form)
    (define (expanded form)
      (datum->syntax #'here (unparse-tree-il (macroexpand (syntax->datum form)))))
    (syntax-case form ()
      ((_ table ((procedure ...) definition) ...)
       (with-syntax (((tree ...) (map expanded #'(definition ...))))
         #'(define table `(((,procedure ...) . tree) ...)))))))

(define-prelude prelude
  ((identity) (lambda (x) x))
  ((and=>) (lambda (x proceed) (and x (proceed x))))
  ((even?) (lambda (n) (= (remainder n 2) 0)))
  ((odd?) (lambda (n) (not (= (remainder n 2) 0))))
  ((logtest) (lambda (a b) (not (= (logand a b) 0))))
  ;; With `logior' these fail on floats, which they would get wrong.
  ((floor-remainder) (lambda (a b) (logior a b) (modulo a b)))
  ((floor-quotient) (lambda (a b) (quotient (- a (floor-remainder a b)) b)))
  ((ceiling-quotient) (lambda (a b) (quotient (+ a (floor-remainder (- 0 a) b)) b)))
  ((length)
   (lambda (items)
     (let next ((items items) (total 0))
       (if (null? items) total (next (cdr items) (+ total 1))))))
  ((for-each (@ (guile) for-each))
   (lambda (visit items)
     (let next ((items items))
       (unless (null? items)
         (visit (car items))
         (next (cdr items))))))
  ((fold)
   (lambda (combine seed items)
     (let next ((seed seed) (items items))
       (if (null? items) seed (next (combine (car items) seed) (cdr items))))))
  ((reduce)
   (lambda (combine default items)
     (if (null? items) default (fold combine (car items) (cdr items)))))
  ((count)
   (lambda (wanted? items)
     (fold (lambda (item total) (if (wanted? item) (+ total 1) total)) 0 items)))
  ((find)
   (lambda (wanted? items)
     (let next ((items items))
       (and (pair? items) (if (wanted? (car items)) (car items) (next (cdr items)))))))
  ((any)
   (lambda (test items)
     (let next ((items items))
       (and (pair? items) (or (test (car items)) (next (cdr items)))))))
  ((every)
   (lambda (test items)
     (let next ((items items) (last #t))
       (if (and last (pair? items)) (next (cdr items) (test (car items))) last)))))

(define (prelude-tree procedure)
  "Return Tree-IL for PROCEDURE, or #f."
  (define name-module
    (match-lambda
      (($ <toplevel-ref> _ _ name)
       (make-module-ref #f '(reprise internal compiler native prelude) name #f))
      (tree tree)))
  (any (match-lambda
         ((procedures . tree)
          (and (memq procedure procedures) (post-order name-module (parse-tree-il tree)))))
       prelude))
