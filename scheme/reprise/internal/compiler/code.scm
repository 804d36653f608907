;;; The user's code in a definition, kept both as a value to run and as Tree-IL (Guile's
;;; expanded form of Scheme) to analyse, as when the engine checks the field names in it.
;;;
;;; The engine's own compiler keeps that tree (base/kept-trees.scm).  For `eval' and plain
;;; Guile the syntax is kept instead, and expanded when the definition is evaluated.

(define-module (reprise internal compiler code)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay previous)
  #:use-module (reprise internal load compile)
  #:use-module ((reprise internal tracking trees) #:select (free-symbols))
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world xy)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:use-module (system syntax)
  #:use-module (system vm loader)
  #:export (code-form
            code-value
            code-owners
            code-module
            code-tree
            code-owner-names
            code-owner-symbols
            code-closed?
            baseline-code
            tree-place
            tree-variable
            tree-value
            for-each-tree))

(define-record-type <code>
  (make-code value baseline? owners owner-names module tree owner-symbols closed?)
  code?
  (value code-value)
  (baseline? code-baseline?)            ;true if VALUE was compiled at level 1
  (owners code-owners)                  ;the components, resources or events that it binds
  (owner-names code-owner-names)        ;of its variables for those
  (module code-module)
  (tree code-tree)                      ;Tree-IL, or #f
  (owner-symbols code-owner-symbols)    ;the tree's variables for OWNERS
  (closed? code-closed?))               ;true if it uses nothing from around its definition

(define (code-form bindings expression)
  "Return a form that makes a <code> of EXPRESSION, in the scope of BINDINGS."
  (define (local? identifier)
    (call-with-values (lambda () (syntax-local-binding identifier))
      (lambda (type value) (eq? type 'lexical))))
  (with-syntax ((((variable owner) ...) bindings)
                ((local ...) (if (compiling-at-baseline?)
                                 '()
                                 (identifiers-in expression local?))))
    #`(let ((variable owner) ...)
        #,(if (compiling-at-baseline?)
              #`(compiled-code (with-tree #,expression variable ...)
                               (list variable ...) '(variable ...))
              #`(quoted-code #,expression (list variable ...) '(variable ...)
                             (quote-syntax (lambda (local ...)
                                             (lambda (variable ...) #,expression))))))))

(define (code value baseline? owners names procedure)
  "PROCEDURE is a lambda of the variables for OWNERS, or #f."
  (match procedure
    (($ <lambda> _ _ ($ <lambda-case> _ _ _ _ _ _ symbols tree))
     (let ((code (make-code value baseline? owners names (current-module) tree symbols
                            (null? (free-symbols procedure)))))
       (on-commit (lambda () (check-fields code)))
       code))
    (#f (make-code value baseline? owners names (current-module) #f '() #f))))

(define (compiled-code value-and-tree owners names)
  (code (car value-and-tree) #t owners names (kept->tree (cdr value-and-tree))))

(define (quoted-code value owners names syntax)
  (code value #f owners names
        (and=> (catch 'syntax-error (lambda () (macroexpand syntax)) (const #f))
               (compose lambda-case-body lambda-body))))

(define (starts-scripts? tree)
  "Return true if TREE has scripts, which are known by the form that they were compiled in."
  (tree-il-fold (lambda (tree found?)
                  (or found? (match tree (($ <module-ref> _ _ 'resumable) #t) (_ #f))))
                (lambda (tree found?) found?)
                #f tree))

(define (baseline-code code)
  "Return CODE as level 1 of Guile's compiler makes it.  That is what native code
agrees with; the interpreter and the optimizer each differ from it in corners."
  (if (or (code-baseline? code) (not (code-closed? code))
          (starts-scripts? (code-tree code)))
      code
      (let ((maker (make-lambda #f '()
                                (make-lambda-case #f (code-owner-names code) #f #f #f '()
                                                  (code-owner-symbols code) (code-tree code)
                                                  #f)))
            (hand-over (make-module-ref #f '(reprise internal compiler code) 'unstored #f)))
        (set-fields code
          ((code-baseline?) #t)
          ((code-value)
           (apply ((load-thunk-from-memory
                    (compile-at-baseline (make-call #f hand-over (list maker))
                                         (code-module code))))
                  (code-owners code)))))))

;; A lambda that is given to the engine is no site (tracking/pass.scm), and is never taken
;; for an earlier one.
(define (unstored procedure) procedure)

(define (tree-place tree)
  (source->place (tree-il-src tree)))

(define (tree-variable tree code)
  "Return the bound top-level variable that TREE, a part of CODE, refers to, or #f."
  (define (variable-in module name)
    (let ((variable (and module (module-variable module name))))
      (and variable (variable-bound? variable) variable)))
  (define (module-named name)
    (resolve-module name #f #:ensure #f))
  (match tree
    (($ <toplevel-ref> _ module name)
     (variable-in (if module (module-named module) (code-module code)) name))
    (($ <module-ref> _ module name public?)
     (variable-in (and=> (module-named module)
                         (if public? module-public-interface identity))
                  name))
    (_ #f)))

(define (tree-value tree code)
  (and=> (tree-variable tree code) variable-ref))

(define (for-each-tree visit code)
  "Call VISIT on each part of CODE's tree, and on a procedure that gives the value of any
part there, as far as that can be told without running it, or else #f."
  (define known (map cons (code-owner-symbols code) (code-owners code)))
  (define (value-of tree)
    (if (lexical-ref? tree)
        (assq-ref known (lexical-ref-gensym tree))
        (tree-value tree code)))
  (define (enter tree seed)
    (match tree
      (($ <let> _ _ symbols inits)
       (set! known (append (map cons symbols (map value-of inits)) known)))
      (_ (visit tree value-of)))
    seed)
  (tree-il-fold enter (lambda (tree seed) seed) #f (code-tree code)))

(define (check-fields code)
  "Raise an error if CODE names a field that does not exist, wherever the component
or event can be told without running it."
  (define (check tree owner field)
    (let ((fields (and (handle? owner)
                       (handle-definition owner)
                       (case (handle-kind owner)
                         ((component resource) (field-names owner))
                         ((event) (event-field-names owner))
                         (else #f)))))
      (unless (or (not fields) (memq field fields) (and (eq? field 'xy) (has-xy? fields)))
        (fail-on-field (handle-name owner) field fields (tree-place tree)))))
  (define (visit tree value-of)
    (define (one-of . procedures)
      (lambda (tree) (memq (value-of tree) procedures)))
    (match tree
      ((or ($ <call> _
              (? (one-of bound-ref bound-set! field-ref field-set! previous-ref
                         bound-event-ref matched-event-ref))
              (_ owner ($ <const> _ field) . _))
           ($ <call> _ (? (one-of resource-ref resource-set!))
              (owner ($ <const> _ field) . _)))
       (check tree (value-of owner) field))
      (($ <call> _ owner arguments)
       (let loop ((arguments arguments))
         (match arguments
           ((($ <const> _ (? keyword? keyword)) _ . rest)
            (check tree (value-of owner) (keyword->symbol keyword))
            (loop rest))
           (_ #t))))
      (_ #t)))
  (for-each-tree visit code))
