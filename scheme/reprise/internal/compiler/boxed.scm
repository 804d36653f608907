;;; Arithmetic exactly as generic code does it.
;;;
;;; Guile's optimizer does not agree with its baseline compiler.  It gets signed
;;; zeros and division by an exact zero wrong, and names other procedures in its
;;; errors.  So what the typed pass cannot prove is done by these procedures,
;;; which the optimizer cannot see into.  This file is compiled at level 1.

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
            disarm))

(define-syntax-rule (define-stand-ins table wrap (operator alias) ...)
  (begin
    (define alias (wrap operator))
    ...
    (define table (list (list operator 'operator 'alias) ...))))

;; Generic code has instructions for these, with errors of their own.
(define-syntax-rule (instruction operator)
  (case-lambda ((a b) (operator a b))
               (operands (apply operator operands))))

(define-stand-ins operators instruction
  (+ plus) (- minus) (* times) (/ divided)
  (< less) (> greater) (<= at-most) (>= at-least) (= equal))

(define-stand-ins divisions instruction
  (quotient whole-part) (remainder rest) (modulo residue))

(define-stand-ins functions identity
  (abs absolute) (floor round-down) (ceiling round-up) (sqrt root) (expt power)
  (sin sine) (cos cosine) (tan tangent) (asin arcsine) (acos arccosine) (atan arctangent)
  (exact->inexact inexact))

(define stand-ins (append operators divisions functions))

(define (boxed-operator procedure source)
  "Return a reference to the stand-in for PROCEDURE, or #f if it needs none."
  (match (assq procedure stand-ins)
    ((_ _ alias) (make-module-ref source '(reprise internal compiler boxed) alias #f))
    (#f #f)))

(define (disarm tree code)
  "Return TREE, a part of CODE, with stand-ins for its arithmetic."
  (post-order (lambda (tree)
                (or (boxed-operator (tree-value tree code) (tree-il-src tree)) tree))
              tree))

(define expandable
  (append operators
          `((,1+ 1+) (,1- 1-) (,zero? zero?)
            (,positive? positive?) (,negative? negative?))))

(define (assume-arithmetic! premises tree code)
  "Add to PREMISES that the names for arithmetic in TREE go on meaning what they do."
  (post-order (lambda (tree)
                (let* ((variable (tree-variable tree code))
                       (value (and=> variable variable-ref)))
                  (when (or (arithmetic? value) (assq value expandable))
                    (assume-value! premises variable value)))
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
