;;; The outline of a top-level form: as much of its code as tells what it defines, refers to
;;; and passes around.  It is plain data, so that the cache can keep it.
;;;
;;;   #f                                  a value with no parts, such as a number
;;;   (data)                              any other literal
;;;   SYMBOL                              a local variable
;;;   (bind SYMBOL OUTLINE)               its first value, and a later one
;;;   (set SYMBOL OUTLINE)
;;;   (ref MODULE NAME PUBLIC?)           a top-level variable
;;;   (assign REF OUTLINE)
;;;   (define REF OUTLINE)
;;;   (macro REF OUTLINE)
;;;   (lambda (REQUIRED OTHERS OUTLINE) ...)   the parameters and the body of each clause
;;;   (call OUTLINE ...)
;;;   (begin OUTLINE ...)
;;;   (either OUTLINE OUTLINE)

(define-module (reprise internal load outlines)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (srfi srfi-1)
  #:export (tree->outline
            outline-parts))

(define (sequence outlines last)
  (match last
    (('begin . rest) `(begin ,@outlines ,@rest))
    (_ `(begin ,@outlines ,last))))

(define (tree->outline tree)
  "Return the outline of TREE, which has just been expanded in the current module."
  (define (ref module name)
    (list 'ref (or module (module-name (current-module))) name #f))
  (define (imported? name)
    (and (not (module-local-variable (current-module) name))
         (module-variable (current-module) name)))
  (define (binding symbol value)
    (list 'bind symbol (outline value)))
  (define clauses
    (match-lambda
      (#f '())
      (($ <lambda-case> _ required _ _ _ defaults symbols body alternate)
       (let ((others (drop symbols (length required))))
         (cons (list (take symbols (length required))
                     others
                     (if (null? defaults)
                         (outline body)
                         `(begin ,@(append-map (lambda (default)
                                                 (default-bindings default others))
                                               defaults)
                                 ,(outline body))))
               (clauses alternate))))))
  (define (default-bindings default symbols) ;any of which may be the one that has it
    (match (outline default)
      (#f '())
      (value `((bind ,(car symbols) ,value)
               ,@(map (lambda (symbol) `(bind ,symbol ,(car symbols))) (cdr symbols))))))
  (define (outline tree)
    (match tree
      (($ <void>) #f)
      (($ <const> _ datum) (and (or (pair? datum) (array? datum)) (list 'data)))
      (($ <lexical-ref> _ _ symbol) symbol)
      (($ <lexical-set> _ _ symbol value) `(set ,symbol ,(outline value)))
      (($ <toplevel-ref> _ module name) (ref module name))
      (($ <module-ref> _ module name public?) `(ref ,module ,name ,public?))
      (($ <primitive-ref> _ name) (ref '(guile) name))
      (($ <toplevel-set> _ module name value) `(assign ,(ref module name) ,(outline value)))
      (($ <module-set> _ module name public? value)
       `(assign (ref ,module ,name ,public?) ,(outline value)))
      (($ <toplevel-define> _ _ name ($ <primcall> _ 'make-syntax-transformer (_ _ value)))
       `(macro ,(ref #f name) ,(outline value)))
      (($ <toplevel-define> _ _ name value) `(define ,(ref #f name) ,(outline value)))
      ;; This is how GOOPS defines a class, or a generic function that it finds missing.
      (($ <call> _ ($ <module-ref> _ _ 'toplevel-define!) (($ <const> _ name) value))
       (if (imported? name) (outline value) `(define ,(ref #f name) ,(outline value))))
      (($ <call> _ operator operands) `(call ,@(map outline (cons operator operands))))
      (($ <primcall> _ name operands) `(call ,(ref '(guile) name) ,@(map outline operands)))
      (($ <conditional> _ test then else)
       `(begin ,(outline test) (either ,(outline then) ,(outline else))))
      (($ <seq> _ head tail) (sequence (list (outline head)) (outline tail)))
      (($ <lambda> _ _ clause) `(lambda ,@(clauses clause)))
      ((or ($ <let> _ _ symbols inits body) ($ <letrec> _ _ _ symbols inits body))
       (sequence (map binding symbols inits) (outline body)))))
  (outline tree))

(define (outline-parts outline . kinds)
  "Return the parts of OUTLINE that start with one of KINDS, at any depth."
  (reverse!
   (let walk ((outline outline) (found '()))
     (match outline
       ((kind . parts)
        (fold walk
              (if (memq kind kinds) (cons outline found) found)
              (case kind
                ((ref) '())
                ((lambda) (map third parts))
                ((define macro) (cdr parts))
                (else parts))))
       (_ found)))))
