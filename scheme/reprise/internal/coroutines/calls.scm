;;; What the passes here need to know of a call in the user's code: whether it may wait, and
;;; whether it is one of those that they treat specially.

(define-module (reprise internal coroutines calls)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (srfi srfi-1)
  #:export (%import-of
            runtime
            library-name
            call-of
            wait-name
            may-wait?
            any-tree
            make-simple-lambda
            simple-lambda
            inline-position))

;; The `import-finder' for the module that is being compiled.
(define %import-of (make-parameter #f))

(define (runtime module name)
  "Return a reference to NAME in a MODULE of this folder."
  (make-module-ref #f `(reprise internal coroutines ,module) name #f))

(define (library-name tree)
  "Return the name of the variable of a library's that TREE refers to, or #f."
  (match ((%import-of) tree)
    ((_ name _) (and (not (and (toplevel-ref? tree) (script-name? name))) name))
    (#f #f)))

(define (call-of . names)
  "Return a predicate for the calls of the libraries' procedures that have NAMES."
  (lambda (tree)
    (and (call? tree) (memq (library-name (call-proc tree)) names))))

(define (wait-name tree)
  "If TREE is a call that is sure to be a wait, return the name that the user knows it by."
  (match tree
    ((and (? (call-of 'branches)) ($ <call> _ _ (($ <const> _ kind) . _))) kind)
    (($ <call> _ (and (? library-name) (= (%import-of) (_ _ (? intrinsic? intrinsic)))))
     (and (not (eq? intrinsic apply-script)) (intrinsic-name intrinsic)))
    (_ #f)))

(define (may-wait? tree)
  "Return true if TREE is a call of what may be a script, now or after a redefinition."
  (and (call? tree)
       (or (wait-name tree)
           (memq (library-name (call-proc tree)) '(#f apply-script)))))

(define (any-tree wanted? tree)
  "Return what WANTED? does for the first part of TREE of which it is true, or #f."
  (tree-il-fold (lambda (tree found) (or found (wanted? tree))) (lambda (_ found) found)
                #f tree))

(define* (make-simple-lambda names symbols body #:optional source (properties '()))
  (make-lambda source properties
               (make-lambda-case source names #f #f #f '() symbols body #f)))

(define (simple-lambda tree)
  "If TREE is a lambda with required parameters alone, return a list of their names, their
symbols and its body."
  (match tree
    (($ <lambda> _ _ ($ <lambda-case> _ names (or #f ()) #f #f _ symbols body #f))
     (list names symbols body))
    (_ #f)))

(define (inline-position tree)
  "If TREE is a lambda that normal-form.scm has marked as part of the code around it, return
`tail' or `inner' for where it is in the call that takes it."
  (and (lambda? tree) (assq-ref (lambda-meta tree) 'inline)))
