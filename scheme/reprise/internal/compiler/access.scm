;;; Which components and resources a piece of code may read and write, with the user's
;;; procedures and scripts that it names, and the engine's procedures (engine-access.scm).
;;;
;;; This is a flow analysis that takes no account of order.  For each variable it gathers
;;; the things that it may hold, until no more are found.  A thing is a component, a
;;; resource or a template; a symbol, for a part of that name; the tree of a lambda; or a
;;; row of the engine's.

(define-module (reprise internal compiler access)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler engine-access)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal tracking closures)
  #:use-module (reprise internal tracking procedures)
  #:use-module ((reprise internal tracking trees) #:select (free-symbols))
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (code-access))

(define-record-type <analysis>
  (make-analysis code rows roots scopes trees changed? reads writes)
  analysis?
  (code analysis-code)
  (rows analysis-rows)
  (roots analysis-roots)                ;a table from procedures and the like to their trees
  ;; A table from lambdas and roots to their scopes.  A scope is a table of the things in
  ;; each variable, in each numbered slot of a closure, and in the result of each lambda.
  (scopes analysis-scopes)
  (trees analysis-trees
         set-analysis-trees!) ;the roots that have been reached, the latest first
  (changed? analysis-changed? set-analysis-changed!)
  (reads analysis-reads set-analysis-reads!)
  (writes analysis-writes set-analysis-writes!))

(define (owner? object)
  (and (or (component? object) (resource? object))
       (handle-definition object)))

(define (template? object)
  (and (handle-of? 'template object) (handle-definition object)))

(define (union lists)
  (delete-duplicates (concatenate lists) eq?))

(define (scope-of analysis tree)
  (hashq-ref (analysis-scopes analysis) tree))

(define (flow! analysis scope key things)
  (let ((old (hashq-ref scope key '())))
    (unless (lset<= eq? things old)
      (hashq-set! scope key (delete-duplicates (append old things) eq?))
      (set-analysis-changed! analysis #t))))

;;; Reaching other code.

(define (reach! analysis key find-tree)
  "Return a list of the tree that FIND-TREE gives for KEY, if any.  It is analysed too."
  (or (hashq-ref (analysis-roots analysis) key)
      (hashq-set! (analysis-roots analysis) key
                  (match (find-tree)
                    (#f '())
                    (tree (let ((scope (make-hash-table)))
                            (hashq-set! scope #:environment (free-symbols tree))
                            (hashq-set! (analysis-scopes analysis) tree scope))
                          (set-analysis-trees! analysis
                                               (cons tree (analysis-trees analysis)))
                          (set-analysis-changed! analysis #t)
                          (list tree))))))

(define (script-lambda script)
  (match (code-tree (script-code (handle-value 'script script)))
    (($ <call> _ _ (_ _ (? lambda? tree))) tree)
    (_ #f)))

;; How much of a variable's lists and vectors is looked through.
(define most-parts 1000)

(define (things-in analysis value)
  (define left most-parts)
  (let search ((value value))
    (set! left (- left 1))
    (cond ((negative? left) '())
          ((or (owner? value) (template? value)) (list value))
          ((and (handle-of? 'script value) (handle-definition value))
           (reach! analysis value (lambda () (script-lambda value))))
          ((assq-ref (analysis-rows analysis) value) => list)
          ((%part? value) (list (handle-name (%part-owner value))))
          ((and (procedure? value) (or (procedure-version value) (closure? value)))
           (reach! analysis value (lambda () (kept-tree value))))
          ((pair? value) (union (list (search (car value)) (search (cdr value)))))
          ((and (vector? value) (< (vector-length value) left))
           (search (vector->list value)))
          (else '()))))

(define (lifted-lambda analysis cell)
  "Return the tree of the site in CELL, in a list: see tracking/lifting.scm."
  (reach! analysis (car cell) (lambda () (kept-tree (make-closure cell (vector #f))))))

(define (reach-program! analysis key)
  "Reach the code that coroutines/pass.scm has made of a procedure's `start-script!'s."
  (and=> (find-program key)
         (lambda (program)
           (for-each (lambda (entry)
                       (let ((code (program-code program entry)))
                         (reach! analysis code (lambda () (kept-tree code)))))
                     (program-entries program)))))

;;; What an expression may give.

;; These only pass on what they are given, so to give them a component is not to read it.
(define carriers
  '(list cons cons* append reverse vector car cdr cadr list-ref vector-ref assq assv assoc
    assq-ref assv-ref assoc-ref values apply for-each map filter remove random-choice
    weighted-choice shuffle make-frame))

(define (operator-name tree)
  (match tree
    ((or ($ <primcall> _ name)
         ($ <call> _ (or ($ <toplevel-ref> _ _ name) ($ <module-ref> _ _ name)
                         ($ <primitive-ref> _ name))))
     name)
    (_ #f)))

(define (call-parts tree)
  "Return the operator of the call TREE, or #f, and then its operands."
  (match tree
    ;; What coroutines/emit.scm makes of a call that may wait.
    (($ <call> _ ($ <module-ref> _ _ 'call-script) (_ _ _ . parts)) parts)
    (($ <call> _ ($ <module-ref> _ _ 'waits?)) '(#f))
    (($ <call> _ operator operands) (cons operator operands))
    (($ <primcall> _ _ operands) (cons #f operands))))

(define (operands-of tree)
  (cdr (call-parts tree)))

(define (callees analysis scope tree)
  (things analysis scope (car (call-parts tree))))

(define (result-of analysis scope tree)
  (define (of-callee callee)
    (cond ((lambda? callee) (hashq-ref (scope-of analysis callee) callee '()))
          ((owner? callee) (list (handle-name callee)))
          ((template? callee) (list callee))
          (else '())))
  (match (callees analysis scope tree)
    (() (filter (lambda (thing)
                  (or (symbol? thing) (template? thing)
                      (memq (operator-name tree) carriers)))
                (union (map (lambda (operand)
                              (append-map (lambda (thing)
                                            (cons thing (if (lambda? thing)
                                                            (of-callee thing)
                                                            '())))
                                          (things analysis scope operand)))
                            (operands-of tree)))))
    (callees (union (map of-callee callees)))))

(define (things analysis scope tree)
  (define (environment? symbol) (memq symbol (hashq-ref scope #:environment '())))
  (match tree
    (($ <lexical-ref> _ _ symbol) (hashq-ref scope symbol '()))
    ((or (? toplevel-ref?) (? module-ref?))
     (things-in analysis (tree-value tree (analysis-code analysis))))
    ((? lambda?) (hashq-set! (analysis-scopes analysis) tree scope) (list tree))
    (($ <conditional> _ _ then else)
     (union (list (things analysis scope then) (things analysis scope else))))
    ((or ($ <seq> _ _ last) ($ <let> _ _ _ _ last) ($ <letrec> _ _ _ _ _ last)
         ($ <fix> _ _ _ _ last) ($ <let-values> _ _ (= lambda-case-body last)))
     (things analysis scope last))
    (($ <call> _ ($ <module-ref> _ _ 'make-closure) (($ <const> _ cell) _))
     (lifted-lambda analysis cell))
    ((and (= operator-name 'vector-ref)
          (= operands-of (($ <lexical-ref> _ _ (? environment?)) ($ <const> _ index))))
     (hashq-ref scope index '()))
    ((or (? call?) (? primcall?)) (result-of analysis scope tree))
    (_ '())))

;;; What a call does.

(define (specs-owners specs)
  "Return the names of the components that SPECS give to an entity and to its children."
  (append (map car (flatten-specs specs))
          (append-map (compose specs-owners cdr) (flatten-children specs))))

(define (owners-of thing)
  (cond ((symbol? thing) (filter owner? (list (owner-named thing))))
        ((template? thing) (append-map owners-of (specs-owners (list (handle-name thing)))))
        ((owner? thing) (list thing))
        (else '())))

(define (note-reads! analysis things)
  (set-analysis-reads! analysis (apply lset-adjoin eq? (analysis-reads analysis)
                                       (filter owner? things))))

(define (note-writes! analysis things)
  (define (with-followers owner)
    (cons owner (append-map owners-of (written-with owner))))
  (set-analysis-writes! analysis
                        (apply lset-adjoin eq? (analysis-writes analysis)
                               (append-map with-followers (append-map owners-of things)))))

(define (apply-row! analysis row operands)
  "Note what the engine's procedure of ROW does with OPERANDS, a list of the things of
each."
  (match row
    ((_ reads writes)
     (define (written? position)
       (any (match-lambda (('from first) (>= position first)) (other (eqv? other position)))
            writes))
     (note-reads! analysis (append-map owners-of reads))
     (note-writes! analysis (filter symbol? writes))
     (for-each (lambda (things position)
                 ((if (written? position) note-writes! note-reads!) analysis things))
               operands (iota (length operands))))))

(define (clauses-of tree)
  (unfold not identity lambda-case-alternate (lambda-body tree)))

(define (bind-parameters! analysis tree operands trees)
  "Pass OPERANDS, which are the things of the expressions TREES, to the lambda TREE."
  (define (bind! symbol things) (flow! analysis (scope-of analysis tree) symbol things))
  (define (keyword-operand keyword)
    (any (lambda (tree things) (and (const? tree) (eq? (const-exp tree) keyword) things))
         trees (if (null? operands) '() (cdr operands))))
  (for-each (match-lambda
              (($ <lambda-case> _ required optional rest keywords _ symbols)
               (let ((count (+ (length required) (length (or optional '())))))
                 (for-each bind! (take symbols (min count (length operands)))
                           (take operands (min count (length operands))))
                 (when (and rest (> (length operands) count))
                   (bind! (list-ref symbols count) (union (drop operands count))))
                 (for-each (match-lambda
                             ((keyword _ symbol)
                              (bind! symbol (or (keyword-operand keyword) '()))))
                           (if keywords (cdr keywords) '())))))
            (clauses-of tree)))

(define (apply-thing! analysis thing operands trees)
  (cond ((lambda? thing) (bind-parameters! analysis thing operands trees))
        ((pair? thing) (apply-row! analysis thing operands))))

;; A procedure that is passed to unknown code is taken to get anything else that is, as each
;; of this many operands.
(define passed-operands 4)

(define (visit-call! analysis scope tree)
  (define operands
    (map (lambda (operand) (things analysis scope operand)) (operands-of tree)))
  (define (callable? thing) (or (lambda? thing) (pair? thing)))
  (match (callees analysis scope tree)
    (() (let* ((all (union operands))
               (passed (make-list passed-operands (remove callable? all))))
          (unless (memq (operator-name tree) carriers)
            (note-reads! analysis all))
          (for-each (lambda (thing) (apply-thing! analysis thing passed '())) all)))
    (callees
     (for-each (lambda (callee) (apply-thing! analysis callee operands (operands-of tree)))
               callees))))

(define (visit! analysis scope tree)
  (define (assign! key value) (flow! analysis scope key (things analysis scope value)))
  (match tree
    ((or ($ <let> _ _ symbols inits) ($ <letrec> _ _ _ symbols inits)
         ($ <fix> _ _ symbols inits))
     (for-each assign! symbols inits))
    (($ <lexical-set> _ _ symbol value) (assign! symbol value))
    ((? lambda?)
     (for-each (match-lambda
                 (($ <lambda-case> _ required optional rest _ inits symbols body)
                  (let ((others (drop symbols (length required)))
                        (count (length (or optional '()))))
                    (for-each assign! (append (take others count)
                                              (drop others (+ count (if rest 1 0))))
                              inits))
                  (assign! tree body)))
               (clauses-of tree)))
    (($ <call> _ ($ <module-ref> _ _ 'make-closure) (($ <const> _ cell) environment))
     (for-each (lambda (lifted)
                 (let ((slots (if (const? environment) '() (operands-of environment))))
                   (for-each (lambda (slot index)
                               (flow! analysis (scope-of analysis lifted) index
                                      (things analysis scope slot)))
                             slots (iota (length slots)))))
               (lifted-lambda analysis cell)))
    (($ <call> _ ($ <module-ref> _ _ 'make-start) (($ <const> _ key) . _))
     (reach-program! analysis key))
    ((or (? call?) (? primcall?)) (visit-call! analysis scope tree))
    (_ (things analysis scope tree))))

(define (code-access code)
  "Return what CODE reads, and what it writes.  To name a component in a query, or to give
it to a procedure as anything but the target of a change, is to read it."
  (define analysis
    (make-analysis code (engine-access-table) (make-hash-table) (make-hash-table) '() #f '()
                   '()))
  (define (visit-root! root)
    (tree-il-fold (lambda (tree scope) (visit! analysis scope tree) scope)
                  (lambda (tree scope) scope)
                  (scope-of analysis root) root))
  (note-reads! analysis (code-owners code))
  (for-each (lambda (root)
              (let ((scope (scope-of analysis root)))
                (hashq-remove! scope #:environment)
                (for-each (lambda (symbol owner)
                            (flow! analysis scope symbol (filter owner? (list owner))))
                          (code-owner-symbols code) (code-owners code))))
            (reach! analysis code (lambda () (code-tree code))))
  (while (analysis-changed? analysis)
    (set-analysis-changed! analysis #f)
    (for-each visit-root! (reverse (analysis-trees analysis))))
  (values (reverse (analysis-reads analysis)) (reverse (analysis-writes analysis))))
