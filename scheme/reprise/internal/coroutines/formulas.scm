;;; Formulas: what a stack map says of an expression, so that scripts/arguments.scm can work
;;; its value out again after an edit, without running the script.  One is plain data:
;;;
;;;   (quote DATUM)
;;;   (local ENTRY SLOT)             in the nearest frame of the procedure with that entry
;;;   (global MODULE NAME)
;;;   (if TEST THEN ELSE)
;;;   (call GLOBAL FORMULA ...)      of a procedure that has no effects
;;;   (part GLOBAL FORMULA ...)      a call that has keywords, as a part's has
;;;   (closure LOCAL ...)            a lambda, with the locals that it uses
;;;   (unknown LOCAL ...)            any other code, likewise

(define-module (reprise internal coroutines formulas)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal coroutines calls)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (tree->formula))

(define without-effects
  '(+ - * / 1+ 1- abs min max quotient remainder modulo floor ceiling round truncate sqrt
      expt sin cos atan exact->inexact inexact->exact = < > <= >= zero? odd? even? not eq?
      eqv? make-polar make-rectangular magnitude angle vec vec-x vec-y rotate lerp seconds
      list cons cons* append reverse iota make-list car cdr cadr length list-ref vector-ref
      string-append number->string symbol->string named))

(define (without-effects? operator)
  (memq (library-name operator) without-effects))

(define (plain? datum)
  (match datum
    ((head . tail) (and (plain? head) (plain? tail)))
    (#(items ...) (plain? items))
    (_ (any (lambda (kind?) (kind? datum))
            (list number? symbol? keyword? boolean? char? string? null?)))))

(define (tree->formula tree slot-of)
  "Return the formula of TREE.  SLOT-OF gives (ENTRY SLOT) for the symbol of a local that is
saved, or else #f."
  (define (local-for symbol) (and=> (slot-of symbol) (lambda (slot) (cons 'local slot))))
  (let convert ((tree tree))
    (match tree
      (($ <const> _ (? plain? datum)) (list 'quote datum))
      (($ <lexical-ref> _ _ (= local-for (? pair? formula))) formula)
      ((or ($ <toplevel-ref> _ (? pair? module) name) ($ <module-ref> _ module name))
       (list 'global module name))
      (($ <conditional> _ test then else) (cons 'if (map convert (list test then else))))
      (($ <call> _ (? without-effects? operator) operands)
       (cons 'call (map convert (cons operator operands))))
      (($ <call> _ operator (and operands (($ <const> _ (? keyword?)) . _)))
       (cons 'part (map convert (cons operator operands))))
      (_ (cons (if (lambda? tree) 'closure 'unknown)
               (filter-map local-for (free-symbols tree)))))))
