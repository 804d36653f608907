;;; Deciding which rules are portable, that is, can run outside the tick: those that read
;;; nothing but events, in their own code or in that of any helper.  A read that the code
;;; does not show, such as by a procedure in a table, raises an error when it runs there.

(define-module (reprise internal monitor portability)
  #:use-module (ice-9 match)
  #:use-module (language tree-il)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions references)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay random)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal objects globals)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (portable-rules
            variable-readers
            set-aside!))

;; The engine's modules, under (reprise internal), that need no more than a rule's memory.
(define world-free-modules
  '((base errors) (base game-clock) (base kept-trees) (debug watch)
    (definitions game-options) (gameplay events) (records instances) (records syntax)
    (records types) (stock common) (rules patterns) (rules relations) (rules repairs)
    (rules steps)))

(define (world-variables)
  "Return a table of the world's variables."
  (let ((table (make-hash-table)))
    (for-each (lambda (global) (hashq-set! table (global-variable global) #t))
              (world-globals))
    table))

(define (world-readers)
  "Return a table of the engine's procedures that may read the world, and of the world's
variables."
  (define table (world-variables))
  (define (add! name variable)
    (let ((value (and (variable-bound? variable) (variable-ref variable))))
      (when (and (procedure? value) (not (handle? value)) (not (eq? value current-tick)))
        (hashq-set! table value #t))))
  (let visit ((module (resolve-module '(reprise))))
    (match (module-name module)
      ((_ 'internal . (? (lambda (name) (member name world-free-modules)))) #t)
      ((_ 'vectors) #t)
      (_ (module-for-each add! module)))
    (hash-for-each (lambda (_ inner) (visit inner)) (module-submodules module)))
  ;; The engine may have its own name for one of Guile's procedures, such as `car'.
  (for-each (lambda (name)
              (module-for-each (lambda (_ variable)
                                 (when (variable-bound? variable)
                                   (hashq-remove! table (variable-ref variable))))
                               (resolve-interface name)))
            '((guile) (srfi srfi-1)))
  (for-each (lambda (procedure) (hashq-set! table procedure #t)) random-procedures)
  table)

(define (path-to-world code readers)
  "Return the references by which CODE comes to one of READERS, or #f.  Those are procedures
and variables."
  (define seen (make-hash-table))
  (define (follow reference)
    (let ((value (tree-value reference code)))
      (cond ((or (hashq-ref readers value)
                 (hashq-ref readers (tree-variable reference code)))
             (list reference))
            ((or (not (procedure? value)) (handle? value) (hashq-ref seen value)) #f)
            (else (hashq-set! seen value #t)
                  (and=> (any follow (procedure-references value))
                         (lambda (path) (cons reference path)))))))
  (and (code-tree code) (any follow (references-in (code-tree code)))))

(define (rule-path rule readers)
  (any (lambda (code) (path-to-world code readers)) (rule-codes rule)))

(define (describe-path path)
  (define (name reference)
    (match reference
      ;; What a macro of the engine's expands to has a name that the user never wrote.
      (($ <module-ref> _ ((or 'reprise 'guile) . _)) #f)
      ((or ($ <toplevel-ref> _ _ name) ($ <module-ref> _ _ name))
       (simple-format #f "`~a'" name))))
  (match (filter-map name path)
    (() "it reads the world")
    (names (string-append "it reads the world, through "
                          (string-join names " and then ")))))

(define (refusal definition readers)
  "Return why the rule DEFINITION cannot run outside the tick, or #f if it can."
  (define rule (rule-of definition))
  (cond ((find (lambda (pattern) (memq (pattern-kind pattern) '(state census)))
               (append-map plan-patterns (rule-plans rule)))
         "it reads the world, with a `state' pattern")
        ((eq? (member-set (definition-value definition)) 'start)
         "it is in the set `start', and only the world knows when a level starts")
        (else (and=> (rule-path rule readers) describe-path))))

(define-record-type <portability>
  (make-portability revision set-aside)
  portability?
  ;; This goes up whenever the rules need reviewing.  The edition of the definitions is not
  ;; enough, since a helper can change when no definition does.
  (revision portability-revision set-portability-revision!)
  (set-aside portability-set-aside set-portability-set-aside!)) ;rules that failed outside

(define portability (make-portability 0 '()))

(define (revise! set-aside)
  (set-portability-set-aside! portability set-aside)
  (set-portability-revision! portability (+ (portability-revision portability) 1)))

(add-hook! code-hook (lambda () (revise! '())))

(define (set-aside! definition)
  "Treat the rule DEFINITION as not portable, until the code next changes."
  (revise! (cons definition (portability-set-aside portability))))

(define (until-changed compute)
  "Return a thunk that caches COMPUTE, until the code or the world's variables change."
  (define known #f)
  (define answer #f)
  (lambda ()
    (let ((now (list (edition) (portability-revision portability)
                     (length (world-globals)))))
      (unless (equal? now known)
        (set! answer (compute))
        (set! known now))
      answer)))

;; A thunk for the names of the rules that read one of the world's variables.
(define variable-readers
  (until-changed
   (lambda ()
     (let ((variables (world-variables)))
       (filter-map (lambda (definition)
                     (and (rule-path (rule-of definition) variables)
                          (definition-name definition)))
                   (definitions 'rule))))))

(define (portable-rules consequence)
  "Return a thunk that gives the names of the rules that can run outside the tick: the same
list until the code changes.  It warns once of each other rule, ending with CONSEQUENCE."
  (define warned '())
  (define (review!)
    (define readers (world-readers))
    (define (portable? definition)
      (let ((entry (cons (definition-name definition) (refusal definition readers))))
        (when (and (cdr entry) (not (member entry warned)))
          (warn-user "~a; ~a"
                     (locate-message (cdr entry) #f (definition-activity definition))
                     consequence))
        (set! warned (cons entry (alist-delete (car entry) warned eq?)))
        (not (or (cdr entry) (memq definition (portability-set-aside portability))))))
    (map definition-name (filter portable? (definitions 'rule))))
  (until-changed review!))
