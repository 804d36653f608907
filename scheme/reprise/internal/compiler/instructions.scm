;;; Slow paths that raise the same errors as bytecode does.  Guile compiles some procedures,
;;; such as `car', to one instruction, whose errors are worded otherwise than the
;;; procedure's and leave no frame.  This file is compiled at level 1, as the user's code
;;; is, so its wrappers of those procedures use the same instructions.

(define-module (reprise internal compiler instructions)
  #:use-module (srfi srfi-1)
  #:export (instruction
            primitive-named))

(define-syntax-rule (instructions (name operand ...) ...)
  (list (list name (length '(operand ...)) (lambda (operand ...) (name operand ...))) ...))

(define table
  (instructions (+ a b) (- a b) (* a b) (/ a b) (quotient a b) (remainder a b) (modulo a b)
                (< a b) (<= a b) (= a b) (logand a b) (logior a b) (logxor a b)
                (exact->inexact a) (sqrt a) (abs a) (floor a) (ceiling a)
                (sin a) (cos a) (tan a) (asin a) (acos a) (atan a) (atan a b)
                (car a) (cdr a) (set-car! a b) (set-cdr! a b)
                (variable-ref a) (variable-set! a b) (fluid-ref a) (fluid-set! a b)
                (vector-length a) (vector-ref a b) (vector-set! a b c)
                (struct-vtable a) (struct-ref a b) (struct-set! a b c)
                (string->number a) (string->symbol a) (symbol->keyword a)))

(define (instruction procedure count)
  "Return a procedure that does the instruction for PROCEDURE on COUNT operands, or #f."
  (any (lambda (entry)
         (and (eq? (first entry) procedure) (= (second entry) count) (third entry)))
       table))

(define (primitive-named name)
  "Return the procedure that NAME stands for in a `primcall' of Tree-IL, or #f."
  (if (eq? name 'atan2)
      atan
      (any (lambda (module)
             (and=> (resolve-module module #f #:ensure #f)
                    (lambda (module) (module-ref module name #f))))
           '((guile) (rnrs bytevectors) (ice-9 atomic) (ice-9 threads) (oop goops)))))
