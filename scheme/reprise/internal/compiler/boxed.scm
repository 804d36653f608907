;;; Arithmetic on boxed numbers that gives exactly the results of the generic tier.
;;;
;;; Guile's optimizer does not agree with its baseline compiler.  It gets signed zeros and
;;; division by an exact zero wrong, and names other procedures in its errors.  So
;;; arithmetic whose types the typed pass (typing.scm) cannot prove goes through the
;;; wrappers here, which the optimizer cannot see into.  This file is compiled at level 1.

(define-module (reprise internal compiler boxed)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (language tree-il primitives)
  #:use-module (reprise internal compiler arithmetic)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler code)
  #:export (assume-arithmetic!
            normalize
            boxed-operator
            box-arithmetic))

(define-syntax-rule (define-wrappers table wrap (operator alias) ...)
  (begin
    (define alias (wrap operator))
    ...
    (define table (list (list operator 'operator 'alias) ...))))

;; Generic code has instructions for these, with errors of their own.
(define-syntax-rule (instruction operator)
  (case-lambda ((a b) (operator a b))
               (operands (apply operator operands))))

(define-wrappers operators instruction
  (+ plus) (- minus) (* times) (/ divided)
  (< less) (> greater) (<= at-most) (>= at-least) (= equal))

(define-wrappers divisions instruction
  (quotient whole-part) (remainder rest) (modulo residue))

(define-wrappers functions identity
  (abs absolute) (floor round-down) (ceiling round-up) (sqrt root) (expt power)
  (sin sine) (cos cosine) (tan tangent) (asin arcsine) (acos arccosine) (atan arctangent)
  (exact->inexact inexact))

(define wrappers (append operators divisions functions))

(define (boxed-operator procedure source)
  "Return a reference to the wrapper for PROCEDURE, or #f if it needs none."
  (match (assq procedure wrappers)
    ((_ _ alias) (make-module-ref source '(reprise internal compiler boxed) alias #f))
    (#f #f)))

(define (box-arithmetic tree code)
  "Return TREE, a part of CODE, with wrappers for its arithmetic."
  (post-order (lambda (tree)
                (or (boxed-operator (tree-value tree code) (tree-il-src tree)) tree))
              tree))

(define expandable
  (append operators
          `((,1+ 1+) (,1- 1-) (,zero? zero?)
            (,positive? positive?) (,negative? negative?))))

(define (assume-arithmetic! assumptions tree code)
  "Add to ASSUMPTIONS that the arithmetic procedures named in TREE are not redefined."
  (post-order (lambda (tree)
                (let* ((variable (tree-variable tree code))
                       (value (and=> variable variable-ref)))
                  (when (or (arithmetic? value) (assq value expandable))
                    (assume-value! assumptions variable value)))
                tree)
              tree))

(define (normalize tree code)
  "Return TREE with its arithmetic in operations of two operands, by the rules that
made the generic code.  They decide, say, whether (< 2 1 (f)) calls f."
  (define (expand tree)
    (match tree
      (($ <primcall> source name (and operands (_ _)))
       (=> next)
       (if (memq name (map cadr operators))
           (make-call source (make-module-ref source '(guile) name #t) operands)
           (next)))
      (($ <primcall> _ 'values (operand)) operand)
      (($ <primcall>) (match (expand-primcall tree)
                        ((? (lambda (expanded) (eq? expanded tree))) tree)
                        (expanded (post-order expand expanded))))
      (_ tree)))
  (post-order (match-lambda
                ((and tree ($ <call> source operator operands))
                 (match (assq (tree-value operator code) expandable)
                   ((_ name . _) (expand (make-primcall source name operands)))
                   (#f tree)))
                (tree tree))
              tree))
