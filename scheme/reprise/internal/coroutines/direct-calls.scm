;;; Finding when the expression of a `start-script!' only calls a script, on arguments that
;;; will be the same in the next tick.  Between ticks such a call is made into plain data at
;;; once, so that a recording can hold it without the code that was typed at the REPL.

(define-module (reprise internal coroutines direct-calls)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal coroutines calls)
  #:use-module (reprise internal coroutines locals)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal tracking trees)
  #:use-module (srfi srfi-1)
  #:export (direct-call))

(define steady '(+ - * / list cons vec make-polar make-rectangular seconds named))

;; The code calls these two.

(define (part-maker? object)
  (or (handle-of? 'component object) (handle-of? 'resource object)))

(define (code-variable? module name)
  "Return true unless a tick has changed the variable NAME of MODULE."
  (let ((variable (module-variable (if module (resolve-module module #f) (current-module))
                                   name)))
    (not (and variable (%changed? variable)))))

(define (conditions tree)
  "Return a list of code that tests whether TREE has a steady value, or #f if it cannot."
  (define (test name . operands) (apply call #f (runtime 'direct-calls name) operands))
  (match tree
    ((or ($ <const>) ($ <lexical-ref>)) '())
    ((or ($ <toplevel-ref> _ module name) ($ <module-ref> _ module name))
     (list (test 'code-variable? (constant module) (constant name))))
    (($ <call> _ operator (= all-conditions (? list? others)))
     (cond ((memq (library-name operator) steady) others)
           ((or (toplevel-ref? operator) (module-ref? operator))
            (cons (test 'part-maker? (fresh-copy operator)) others))
           (else #f)))
    (_ #f)))

(define (all-conditions trees)
  (let ((lists (map conditions trees)))
    (and (every identity lists) (concatenate lists))))

(define (direct-call tree)
  "Return code for #f, or for a thunk.  That returns the list of the script that TREE calls
and its arguments, or #f if it is no such call after all."
  (match tree
    (($ <call> source (and callee (or ($ <toplevel-ref>) ($ <module-ref>)))
        (and operands (= all-conditions (? list? tests))))
     (let ((script? (call #f (runtime 'stacks 'waits?) (fresh-copy callee)))
           (parts (fresh-copy (make-call source (guile 'list) (cons callee operands)))))
       (define (provided test rest) (make-conditional #f test rest (constant #f)))
       (make-simple-lambda '() '() (fold-right provided parts (cons script? tests)))))
    (_ (constant #f))))
