;;; The pass that makes the user's data part of the world.  It puts a write barrier before
;;; each assignment and each call of a procedure that changes an object.  It also boxes the
;;; captured variables that can change, and has lifting.scm deal with what captures them.

(define-module (reprise internal tracking pass)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module ((reprise internal tracking barriers) #:select ()) ;which the code calls
  #:use-module (reprise internal tracking escapes)
  #:use-module (reprise internal tracking lifting)
  #:use-module (reprise internal tracking mutators)
  #:use-module ((reprise internal tracking procedures) #:select ())
  #:use-module (reprise internal tracking trees)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (add-barriers
            has-sites?))

(define (site source)
  (constant (and=> (source->place source) place->string)))

(define (barrier source name . operands)
  (apply call source (ours 'barriers name) (site source) operands))

(define (barrier-once source name object . operands)
  "Return a call of the barrier NAME, unless the tick has just made it: see
engine/guile/logged.h.  OBJECT is a thunk that makes the tree of its operand."
  (let ((number (modulo (%mix 0 (object->string source)) %logged-count)))
    (make-conditional #f
                      (call #f (guile 'eq?) (object)
                            (ours 'barriers
                                  (string->symbol (simple-format #f "%logged-~a" number))))
                      (make-void #f)
                      (apply barrier source name (object) (constant number) operands))))

(define (with-values trees proceed)
  "Return a tree that evaluates TREES in order, and then what PROCEED returns for a list of
thunks that make references to their values."
  (let ((symbols (map (lambda (_) (gensym)) trees)))
    (fold-right (lambda (symbol tree body)
                  (make-let #f '(value) (list symbol) (list tree) body))
                (proceed (map (lambda (symbol) (lambda () (local symbol))) symbols))
                symbols trees)))

(define (with-value tree proceed)
  (with-values (list tree) (lambda (references) (proceed ((car references))))))

;;; What a reference is to.

(define (module-named name)
  (resolve-module name #f #:ensure #f))

(define (import-finder module)
  "Return a procedure of a tree in MODULE.  For a reference to a variable that is not the
user's, that returns a list of the name of the module that has it, its own name and its
value."
  (define known (make-hash-table))      ;name → alist by the module that refers to it
  (define (resolve from name)
    (let ((variable (and from (module-variable from name))))
      (and variable
           (variable-bound? variable)
           (let* ((home (module-name (module-import-interface from name)))
                  (owner (module-named home)))
             (and (not (eq? owner module))
                  (not (user-module? owner))
                  (list home name (variable-ref variable)))))))
  (define (look-up from name public?)
    (match (assoc (cons from public?) (hashq-ref known name '()))
      ((_ . found) found)
      (#f (let* ((whole (if from (module-named from) module))
                 (found (resolve (if public? (and=> whole module-public-interface) whole)
                                 name)))
            (hashq-set! known name
                        (acons (cons from public?) found (hashq-ref known name '())))
            found))))
  (match-lambda
    (($ <toplevel-ref> _ from name) (look-up from name #f))
    (($ <module-ref> _ from name public?) (look-up from name public?))
    (_ #f)))

(define (treatment-finder import-of)
  "Return a procedure that gives the entry of `known-procedures' for a reference, or #f."
  (define known (known-procedures))
  (lambda (reference)
    (match (import-of reference)
      (#f #f)
      ((home name value)
       (or (hashq-ref known value)
           (and (procedure? value)
                (string-suffix? "!" (symbol->string name))
                (not (eq? (car home) 'reprise))
                (not (equal? home '(srfi srfi-64))) ;a test's results are outside
                (list deep-barriers home name)))))))

;;; Procedures that change objects.

(define (barrier-calls source barriers arguments new)
  "Return calls of BARRIERS, for ARGUMENTS, which are thunks that make trees.  NEW has a
true element for each argument that needs none."
  (define operand
    (match-lambda
      ('all (apply call #f (guile 'list) (map (lambda (argument) (argument)) arguments)))
      (('quote value) (constant value))
      (position ((list-ref arguments position)))))
  (define (given? operand)
    (or (not (integer? operand)) (< operand (length arguments))))
  (define needed?
    (match-lambda
      (((or '%touch! '%touch-elements! '%touch-entry! 'touch-sequence! 'touch-queue!)
        object . _)
       (not (list-ref new object)))
      (_ #t)))
  (define (instead barrier)
    (match barrier
      (('%touch-entry! table _ equality _)
       (call #f (ours 'barriers '%note-equality!) (operand table) (operand equality)))
      (_ #f)))
  (filter-map (lambda (each)
                (and (every given? (cdr each))
                     (if (needed? each)
                         (match each
                           (('%touch! position)
                            (barrier-once source '%touch-once!
                                          (list-ref arguments position)))
                           (('%touch-elements! 0 1 ''1 ''8)
                            (barrier-once source '%touch-element! (first arguments)
                                          (operand 1)))
                           ((name . operands)
                            (apply barrier source name (map operand operands))))
                         (instead each))))
              barriers))

(define (as-value reference treatment)
  "Return what stands for REFERENCE, which has TREATMENT, where it is not called directly.
The user may yet define its name, so a substitute is only for Guile's own value."
  (define source (tree-il-src reference))
  (match treatment
    ((('@ module substitute) home name)
     (make-conditional #f (call #f (guile 'eq?) reference (make-module-ref #f home name #t))
                       (make-module-ref source module substitute #t)
                       reference))
    ((barriers . _)
     (call source (ours 'barriers 'with-barriers) reference (constant barriers)
           (site source)))))

;;; Captured variables.

(define (make-box value)
  (call #f (ours 'closures 'box-captured) value))

(define (box-ref source name symbol)
  (call source (guile 'vector-ref) (make-lexical-ref source name symbol) (constant 0)))

(define (box-set source box value)
  (call source (guile 'vector-set!) box (constant 0) value))

(define (box-letrec tree boxed?)
  "Make the boxes of the `letrec' TREE first, and fill them where it would bind them."
  (match tree
    (($ <letrec> source in-order? names symbols inits body)
     (fold (lambda (symbol tree)
             (make-let #f '(box) (list symbol) (list (make-box (make-void #f))) tree))
           (make-letrec source in-order? names
                        (map (lambda (symbol) (if (boxed? symbol) (gensym) symbol)) symbols)
                        (map (lambda (symbol init)
                               (if (boxed? symbol)
                                   (make-seq #f (box-set #f (local symbol) init) (make-void #f))
                                   init))
                             symbols inits)
                        body)
           (filter boxed? symbols)))))

(define (box-parameters clause boxed?)
  "Give the parameters of CLAUSE that are BOXED? new symbols, and box them in its body."
  (match clause
    (($ <lambda-case> source required optional rest keywords inits symbols body alternate)
     (define renamed (map (lambda (symbol) (cons symbol (gensym))) (filter boxed? symbols)))
     (define (rename symbol) (or (assq-ref renamed symbol) symbol))
     (define box-in-init                ;the default values come before the body
       (match-lambda
         (($ <lexical-ref> source _ (? (lambda (symbol) (assq symbol renamed)) symbol))
          (make-box (local (rename symbol))))
         (tree tree)))
     (make-lambda-case source required optional rest
                       (match keywords
                         (#f #f)
                         ((others? (keys names symbols) ...)
                          (cons others? (map list keys names (map rename symbols)))))
                       (map (lambda (init) (post-order box-in-init init)) inits)
                       (map rename symbols)
                       (fold (match-lambda*
                               (((symbol . parameter) body)
                                (make-let #f '(box) (list symbol)
                                          (list (make-box (local parameter))) body)))
                             body renamed)
                       alternate))))

;;; Sites.

(define (for-each-tree visit tree)
  (tree-il-fold (lambda (tree seed) (visit tree) seed) (lambda (tree seed) seed) #f tree))

(define (site-finder tree import-of escapes?)
  "Return a predicate for the lambdas of TREE whose closures the user may come to store.
That leaves out named procedures, macros, the procedures of a local record type, which cannot
be saved, and what the engine's own macros hand to it."
  (define others (make-hash-table))
  (define (other! tree) (hashq-set! others tree #t))
  (define (engine-keeps? operator)
    (match (import-of operator)
      ((('reprise 'internal . module) name _)
       (not (or (equal? module '(records instances)) (memq name '(bound-set! request)))))
      (_ #f)))
  (for-each-tree (match-lambda
                   ((and tree (? toplevel-define?) (? macro-definition?))
                    (for-each-tree other! tree))
                   (($ <toplevel-define> _ _ _ value) (other! value))
                   ((? record-procedure? tree) (other! tree))
                   (($ <call> _ (? engine-keeps?) operands) (for-each other! operands))
                   (_ #f))
                 tree)
  (lambda (tree) (and (escapes? tree) (not (hashq-ref others tree)))))

(define (record-procedure? tree)
  "Return true if TREE is a constructor or the like, as `define-record-type' names those."
  (let ((name (and (lambda? tree)
                   (and=> (assq-ref (lambda-meta tree) 'name) symbol->string))))
    (and name (string-prefix? "%" name) (string-suffix? "-procedure" name))))

(define (macro-definition? definition)
  (match (toplevel-define-exp definition)
    (($ <primcall> _ 'make-syntax-transformer) #t)
    (_ #f)))

(define (analyze tree import-of)
  "Return the predicates of `analyze-escapes', with the first narrowed to sites."
  (define-values (escapes? boxed? new?)
    (analyze-escapes tree (lambda (tree) (and=> (import-of tree) second))))
  (values (site-finder tree import-of escapes?) boxed? new?))

(define (has-sites? tree module)
  (define-values (site? boxed? new?) (analyze tree (import-finder module)))
  (tree-il-fold (lambda (tree found?) (or found? (site? tree))) (lambda (_ found?) found?)
                #f tree))

(define (variable-names tree)
  "Return a procedure that gives the name for the symbol of each variable in TREE."
  (define names (make-hash-table))
  (for-each-tree (match-lambda
                   ((or ($ <lexical-ref> _ name symbol) ($ <lexical-set> _ name symbol))
                    (hashq-set! names symbol name))
                   (_ #f))
                 tree)
  (lambda (symbol) (hashq-ref names symbol 'value)))

(define (imports-as-values tree import-of)
  "Return the keys of the procedures of libraries that TREE uses without calling them."
  (define operators (make-hash-table))
  (delete-duplicates
   (tree-il-fold (lambda (tree keys)
                   (when (call? tree)
                     (hashq-set! operators (call-proc tree) #t))
                   (match (and (not (hashq-ref operators tree)) (import-of tree))
                     ((home name (? procedure? (not (? handle?))))
                      (cons (list home name) keys))
                     (_ keys)))
                 (lambda (_ keys) keys)
                 '() tree)))

;;; The pass.

(define (add-barriers tree module)
  "Return TREE, which is the user's code in MODULE, as it is to be compiled."
  (define import-of (import-finder module))
  (define treatment (treatment-finder import-of))
  (define-values (site? boxed? new?) (analyze tree import-of))
  (define name-of (variable-names tree))
  (define (home name) (or name (module-name module)))
  (define (assignment source home name value finish)
    (define key (cons home name))
    (with-value value
                (lambda (value)
                  (make-seq #f
                            (barrier-once source '%touch-named! (lambda () (constant key)))
                            (finish value)))))
  ;; Calls are rewritten on the way down, while their operands are as they were analyzed.
  (define done (make-hash-table))
  (define (done! tree) (hashq-set! done tree #t) tree)
  (define (goops-define? operator)
    (match (import-of operator) ((('oop 'goops) 'toplevel-define! _) #t) (_ #f)))
  (define enter
    (match-lambda
      (($ <call> source (? goops-define? operator) ((and name ($ <const>)) value))
       (call source (done! operator) name
             (call source (ours 'variables 'defined-value)
                   (constant (list (home #f) (const-exp name))) value)))
      (($ <call> source (and operator (= treatment ((and barriers ((_ . _) ...)) . _)))
          operands)
       (=> next)
       (if (hashq-ref done operator)
           (next)
           (let ((new (map new? operands)))
             (with-values operands
                          (lambda (arguments)
                            (list->seq #f `(,@(barrier-calls source barriers arguments new)
                                            ,(make-call source (done! operator)
                                                        (map (lambda (make) (make))
                                                             arguments)))))))))
      ((? site? tree) (mark-site tree))
      (tree tree)))
  (define (leave tree)
    (match tree
      (($ <lexical-ref> source name (? boxed? symbol)) (box-ref source name symbol))
      (($ <lexical-set> source _ (? boxed? symbol) value)
       (with-values (list value (local symbol))
                    (match-lambda
                      ((value box)
                       (make-seq #f (barrier-once source '%touch-box! box)
                                 (box-set source (box) (value)))))))
      (($ <let> source names symbols inits body)
       (make-let source names symbols
                 (map (lambda (symbol init) (if (boxed? symbol) (make-box init) init))
                      symbols inits)
                 body))
      (($ <letrec>) (box-letrec tree boxed?))
      (($ <lambda-case>) (box-parameters tree boxed?))
      (($ <toplevel-set> source module name value)
       (assignment source (home module) name value
                   (lambda (value) (make-toplevel-set source module name value))))
      (($ <module-set> source module name public? value)
       (assignment source module name value
                   (lambda (value) (make-module-set source module name public? value))))
      (($ <toplevel-define> source module name value)
       (make-toplevel-define source module name
                             (call source
                                   (if (lambda? value)
                                       (ours 'procedures 'defined-procedure)
                                       (ours 'variables 'defined-value))
                                   (constant (list (home module) name)) value)))
      ((= treatment (? identity found))
       (if (hashq-ref done tree) tree (as-value tree found)))
      (_ tree)))
  (define (owner-of form)
    (match form
      (($ <toplevel-define> _ module name) (list (home module) name))
      (_ (list (home #f) (fingerprint form)))))
  (define (convert form)
    (match form
      (($ <seq> source head tail) (make-seq source (convert head) (convert tail)))
      (_ (lift-sites (post-order leave (pre-order enter form)) (owner-of form)
                     name-of boxed?))))
  (match (imports-as-values tree import-of)
    (() (convert tree))
    (keys (make-seq #f (call #f (ours 'procedures 'note-imports!) (constant keys))
                    (convert tree)))))
