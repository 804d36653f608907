;;; Making the Tree-IL that the passes here put in the user's code.

(define-module (reprise internal tracking trees)
  #:use-module (language tree-il)
  #:export (constant
            local
            guile
            ours
            call))

(define (constant value) (make-const #f value))
(define (local symbol) (make-lexical-ref #f 'value symbol))
(define (guile name) (make-module-ref #f '(guile) name #f))

(define (ours module name)
  (make-module-ref #f `(reprise internal tracking ,module) name #f))

(define (call source operator . operands) (make-call source operator operands))
