;;; The pass that makes the user's data part of the world.  It puts a write barrier before
;;; each assignment and each call of a procedure that changes an object.  It also boxes the
;;; captured variables that can change, and has lifting.scm deal with what captures them.

(define-module (reprise internal tracking pass)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal tracking barrier-calls)
  #:use-module (reprise internal tracking boxes)
  #:use-module (reprise internal tracking escapes)
  #:use-module (reprise internal tracking imports)
  #:use-module (reprise internal tracking lifting)
  #:use-module ((reprise internal tracking procedures) #:select ()) ;which the code calls
  #:use-module (reprise internal tracking trees)
  #:use-module ((reprise internal tracking variables) #:select ())
  #:use-module (srfi srfi-1)
  #:export (add-barriers
            has-sites?))

;;; Sites.

(define (site-finder tree import-of escapes?)
  "Return a predicate for the lambdas of TREE whose closures the user may come to store.
That leaves out named procedures, macros, and what the engine's own macros hand to it."
  (define others (make-hash-table))
  (define (other! tree) (hashq-set! others tree #t))
  (define (engine-keeps? operator)
    (match (import-of operator)
      ((('reprise 'internal . module) name _)
       (not (or (equal? module '(records instances))
                (memq name '(bound-set! request resumable set-captured-value!)))))
      (_ #f)))
  (for-each-tree (match-lambda
                   ((and tree (? toplevel-define?) (? macro-definition?))
                    (for-each-tree other! tree))
                   (($ <toplevel-define> _ _ _ value) (other! value))
                   (($ <call> _ (? engine-keeps?) operands) (for-each other! operands))
                   (_ #f))
                 tree)
  (lambda (tree) (and (escapes? tree) (not (hashq-ref others tree)))))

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

(define (assigned-by-procedures tree module)
  "Return the keys of the top-level variables that the lambdas in TREE assign."
  (define depth 0)
  (delete-duplicates
   (tree-il-fold (lambda (tree keys)
                   (match tree
                     ((? lambda?) (set! depth (+ depth 1)) keys)
                     ((or ($ <toplevel-set> _ home name) ($ <module-set> _ home name))
                      (if (zero? depth)
                          keys
                          (cons (list (or home (module-name module)) name) keys)))
                     (_ keys)))
                 (lambda (tree keys)
                   (when (lambda? tree)
                     (set! depth (- depth 1)))
                   keys)
                 '() tree)))

(define (captures-continuations? tree import-of)
  (tree-il-fold (lambda (tree found?)
                  (or found? (match (import-of tree)
                               ((_ _ value) (eq? value call-with-current-continuation))
                               (_ #f))))
                (lambda (_ found?) found?)
                #f tree))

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
                            (barrier-once source 'set! '%touch-named!
                                          (lambda () (constant key)))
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
      (($ <call> source (and operator (= treatment ((and barriers ((_ . _) ...)) _ who)))
          operands)
       (=> next)
       (if (hashq-ref done operator)
           (next)
           (let ((new (map new? operands)))
             (with-values operands
                          (lambda (arguments)
                            (list->seq #f `(,@(barrier-calls source who barriers arguments
                                                             new)
                                            ,(make-call source (done! operator)
                                                        (map (lambda (make) (make))
                                                             arguments)))))))))
      ((? site? tree) (mark-site tree))
      (tree tree)))
  (define (leave tree)
    (match tree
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
      (_ (track-box-assignment (box-variables tree boxed? name-of)))))
  (define (convert form)
    (match form
      (($ <seq> source head tail) (make-seq source (convert head) (convert tail)))
      (_ (lift-sites (post-order leave (pre-order enter form)) (form-owner form module)
                     name-of boxed?))))
  (define (noting note keys tree)
    (if (null? keys) tree (make-seq #f (call #f note (constant keys)) tree)))
  (noting (ours 'procedures 'note-imports!) (imports-as-values tree import-of)
          (noting (ours 'variables 'note-assigned!) (assigned-by-procedures tree module)
                  (if (captures-continuations? tree import-of)
                      (make-seq #f (call #f (ours 'variables 'note-reentrant!))
                                (convert tree))
                      (convert tree)))))
