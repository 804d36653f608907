;;; Choosing what a save evaluates, in all the loaded files.
;;;
;;; First come the forms whose code is not what it was: their text has changed, or a macro
;;; that they use, or what one of their names stands for.  They are expanded.  The program's
;;; flow can then be traced as it was and as it will be, which gives the forms that would
;;; not come out as they did.  Those are expanded too, and the rest are kept.

(define-module (reprise internal load plan)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load comparison)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load flow)
  #:use-module (reprise internal load forms)
  #:use-module (reprise internal load outlines)
  #:use-module (reprise internal load refilling)
  #:use-module (reprise internal load variables)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-26)
  #:export (make-change
            make-plan
            plan-parts
            plan-gone
            plan-refills
            plan-late-macros
            plan-changes?
            part-file
            part-module
            part-change
            part-items
            change-whole?
            item-syntax
            item-form
            item-tree
            in?))

;; A file that has been read again.
(define-record-type <change>
  (make-change file syntax module whole?)
  change?
  (file change-file)
  (syntax change-syntax)                ;a list of its forms
  (module change-module)                ;that it starts in
  (whole? change-whole?))               ;true if all of it is to be evaluated

(define-record-type <plan>
  (%make-plan parts gone refills late-macros changes?)
  plan?
  (parts plan-parts)                    ;in order, for the files that have anything to do
  (gone plan-gone)                      ;the keys of the variables to remove
  (refills plan-refills)                ;and of those whose objects keep their identity
  (late-macros plan-late-macros)        ;forms, whose users must be expanded afterwards
  (changes? plan-changes?))             ;false if it only moves forms

(define-record-type <part>
  (make-part file module change items)
  part?
  (file part-file)
  (module part-module)                  ;the file's own
  (change part-change)                  ;or #f
  (items part-items))

;; One form.  It is kept unless it has a tree.
(define-record-type <item>
  (make-item syntax form tree)
  item?
  (syntax item-syntax)
  (form item-form set-item-form!)       ;#f if it is new, until it is expanded
  (tree item-tree set-item-tree!))

(define (list->set items)
  (let ((set (make-hash-table)))
    (for-each (cut hashq-set! set <> #t) items)
    set))

(define (in? items)
  (cute hashq-ref (list->set items) <>))

;;; The files.

(define (overridden? form assigned?)
  "Return true if what FORM defined has been removed, or other code has taken its place.
ASSIGNED? is true of the names that the game itself sets."
  (define (current? definition)
    (eq? definition (lookup (definition-name definition))))
  (define (replaced? ref)
    (match (assq (ref-variable ref) (form-values form))
      (#f (not (and=> (ref-variable ref) variable-bound?)))
      ((variable . value)
       (and (or (procedure? value) (macro? value))
            (not (and (variable-bound? variable) (eq? value (variable-ref variable))))
            (not (assigned? (ref-name ref)))))))
  (or (form-from-repl? form)
      (any (compose replaced? second) (form-defines form))
      (not (every current? (form-definitions form)))))

(define (change->part change assigned?)
  (define syntax (change-syntax change))
  (define candidates
    (match (and (not (change-whole? change)) (find-listing (change-file change)))
      (#f '())
      (listing (remove (cut overridden? <> assigned?) (listing-forms listing)))))
  (make-part (change-file change) (own-module syntax (change-module change)) change
             (map (cut make-item <> <> #f)
                  syntax (counterparts syntax candidates form-text))))

(define (listing->part listing)
  (let ((forms (listing-forms listing)))
    (make-part (listing-file listing) (listing-module listing) #f
               (map (lambda (form) (make-item (form-syntax form) form #f)) forms))))

(define (in-load-order files syntax-of)
  "Return FILES in the order of a first load, each after those that it imports.  SYNTAX-OF
gives the forms of one."
  (define by-name (make-hash-table))
  (define seen (make-hash-table))
  (define (heading file) (filter heading? (syntax-of file)))
  (define (imported file)
    (filter-map (cut hash-ref by-name <>) (append-map imports (heading file))))
  (define (visit file found)
    (cond ((hashq-ref seen file) found)
          (else (hashq-set! seen file #t)
                (cons file (fold visit found (imported file))))))
  (for-each (lambda (file) (hash-set! by-name (declared-module (heading file)) file)) files)
  (let ((roots (remove (in? (append-map imported files)) files)))
    (reverse (fold visit '() (append roots files)))))

(define (all-parts changes listings assigned?)
  (define (part-for listing)
    (match (find (lambda (change) (equal? (change-file change) (listing-file listing)))
                 changes)
      (#f (listing->part listing))
      (change (change->part change assigned?))))
  (in-load-order (append (map part-for listings)
                         (map (cut change->part <> assigned?)
                              (remove (compose find-listing change-file) changes)))
                 (lambda (part) (map item-syntax (part-items part)))))

(define (part-forms part)
  (filter-map item-form (part-items part)))

;;; Macros.

(define (macro-keys form)
  (filter-map (match-lambda ((kind ref _) (and (eq? kind 'macro) (ref-key ref))))
              (form-defines form)))

(define (eager? form)
  (eq? (syntax-keyword (form-syntax form)) 'eval-when))

(define (mentions? syntax module variable?)
  "Return true if a symbol in SYNTAX names a variable in MODULE that satisfies VARIABLE?."
  (let search ((datum (syntax->datum syntax)))
    (match datum
      (((or '@ '@@) ((? symbol? name) ..1) (? symbol? symbol))
       (and=> (module-variable (resolve-module name #f) symbol) variable?))
      ((head . tail) (or (search head) (search tail)))
      (#(items ...) (search items))
      ((? symbol?) (and=> (module-variable module datum) variable?))
      (_ #f))))

(define (expansion-helpers forms resolve)
  "Return a procedure that gives, for one of FORMS, the keys of all that its code may use
while other forms are expanded."
  (define definers (make-hash-table))
  (define (code-of form)
    (if (eager? form)
        (form-refs form)
        (append-map (match-lambda
                      (('macro _ transformer) (outline-parts transformer 'ref))
                      (_ '()))
                    (form-defines form))))
  (for-each (lambda (form) (for-each (cut hashq-set! definers <> form) (defined-keys form)))
            forms)
  (lambda (form)
    (define seen (make-hash-table))
    (define (visit ref found)
      (let* ((key (resolve ref))
             (definer (hashq-ref definers key)))
        (cond ((or (not definer) (hashq-ref seen key)) found)
              (else (hashq-set! seen key #t)
                    (fold visit (cons key found) (form-refs definer))))))
    (fold visit '() (code-of form))))

(define (late-macros forms evaluated resolve)
  "Return those of FORMS whose macros use what the EVALUATED forms define only as they run."
  (let ((late? (in? (append-map defined-keys (remove eager? evaluated))))
        (helpers-of (expansion-helpers forms resolve)))
    (filter (lambda (form)
              (and (pair? (macro-keys form))
                   (any late? (lset-difference eq? (helpers-of form) (defined-keys form)))))
            forms)))

(define (expand-changed! parts dropped outdated? helpers-of expand! undoable!)
  "Expand the items of PARTS whose text is new or whose form is OUTDATED?, and those that
use a macro of these or of the DROPPED forms.  HELPERS-OF is from `expansion-helpers'.  Give
UNDOABLE! a thunk for each change that is made to a module."
  (define changed (list->set (append-map defined-keys dropped))) ;keys
  (define macros (make-hash-table))     ;variables
  (define (macro-changed! variable)
    (when variable (hashq-set! macros variable #t)))
  ;; The forms that follow must not see a macro that may be gone, but the one that it hid.
  (define hidden (append-map macro-keys dropped))
  (define (hide! key)
    (let* ((variable (ref-variable key))
           (macro (variable-ref variable)))
      (macro-changed! variable)
      (variable-set! variable *unspecified*)
      (undoable! (lambda () (variable-set! variable macro)))))
  (define (uncover! key)
    (let ((imported (imported-variable (ref-module key) (ref-name key))))
      (when (and imported
                 (and=> (ref-variable key) (compose unspecified? variable-ref)))
        (macro-changed! imported)
        (undoable! (remove-variable! key)))))
  (define (outdated-item? item module)
    (let ((form (item-form item)))
      (or (not form)
          (outdated? form)
          (not (equal? (form-module form) (module-name module)))
          (any (cut hashq-ref changed <>) (helpers-of form))
          (and (not (heading? (item-syntax item)))
               (positive? (hash-count (const #t) macros))
               (mentions? (item-syntax item) module (cut hashq-ref macros <>))))))
  (define (visit! part item module)
    "Return the module that ITEM leaves."
    (when (and (not (item-tree item))
               (or (and (part-change part) (heading? (item-syntax item)))
                   (outdated-item? item module)))
      (expand! part item module)
      (for-each (cut hashq-set! changed <> #t) (defined-keys (item-form item)))
      (for-each (compose macro-changed! ref-variable) (macro-keys (item-form item)))
      (when (heading? (item-syntax item))
        (for-each uncover! hidden)))
    (resolve-module (form-next-module (item-form item)) #f))
  (define (pass!)
    (for-each (lambda (part)
                (fold (lambda (item module)
                        (visit! part item (if (part-change part)
                                              module
                                              (module-of item))))
                      (and=> (part-change part) change-module)
                      (part-items part)))
              parts))
  (define (expanded) (count item-tree (append-map part-items parts)))
  (set! hidden (filter (lambda (key) (and=> (ref-variable key) variable-bound?)) hidden))
  (for-each hide! hidden)
  (for-each uncover! hidden)
  ;; A macro may expand into one that is defined after it.
  (let again ((before 0))
    (pass!)
    (unless (= (expanded) before)
      (again (expanded)))))

(define (module-of item)
  (resolve-module (form-module (item-form item)) #f))

;;; Values.

(define (same-reads? a b)
  (and (= (hash-count (const #t) a) (hash-count (const #t) b))
       (hash-fold (lambda (location version same?)
                    (and same? (eq? version (hashq-ref b location 'unread))))
                  #t a)))

(define (forms-to-evaluate forms old new)
  "Return a predicate for those of FORMS that must be evaluated to get from the flow OLD to
the flow NEW."
  (define needs (make-hash-table))      ;form → those that must be evaluated if it is
  (define chosen (make-hash-table))
  (define (needs! form other)
    (hashq-set! needs form (cons other (hashq-ref needs form '()))))
  (define (choose! form)
    (unless (hashq-ref chosen form)
      (hashq-set! chosen form #t)
      (for-each choose! (hashq-ref needs form '()))))
  (define (link! form)
    (for-each (cut needs! <> form) (flow-overwrites new form))
    (hash-for-each (lambda (location version)
                     (when version
                       (needs! version form)
                       ;; What is there now is too late for FORM, so it must be made again.
                       (unless (eq? version (flow-version new location))
                         (needs! form version))))
                   (flow-reads new form)))
  (define (same-inputs? form)
    (and=> (flow-reads old form) (cut same-reads? <> (flow-reads new form))))
  (for-each link! forms)
  (for-each choose! (remove same-inputs? forms))
  (hash-for-each (lambda (location version)
                   (unless (eq? version (flow-version old location))
                     (choose! version)))
                 (flow-versions new))
  (cut hashq-ref chosen <>))

(define (refills old-forms old forms new)
  "Return the keys of the variables that hold a container in both OLD-FORMS and FORMS, which
other forms fill in the flow OLD or in the flow NEW; and of those that hold a record."
  (define (keys ref-of forms)
    (filter-map (lambda (form) (and=> (ref-of form) ref-key)) forms))
  (define (in-both old-ref new-ref)
    (filter (in? (keys old-ref (filter intact? (filter old-ref old-forms))))
            (keys new-ref forms)))
  (define (filled forms flow)
    (remove (lambda (form) (eq? form (flow-version flow form))) forms))
  (define (intact? form)
    (every (match-lambda ((variable . value) (eq? value (variable-ref variable))))
           (form-values form)))
  (append
   (filter (in? (keys container-ref (append (filled old-forms old) (filled forms new))))
           (in-both container-ref container-ref))
   (in-both (record-finder old-forms) (record-finder forms))))

;;; The plan.

(define (make-plan changes outdated expand undoable!)
  "Return the plan for CHANGES, in which the forms OUTDATED count as changed too.  EXPAND is
given a part, the syntax of a form and its module, and returns the form and its tree.
UNDOABLE! is given a thunk for each other change to a module, which takes it back."
  (define listings (in-load-order (all-listings) listing-syntax))
  (define old-forms (append-map listing-forms listings))
  (define assigned?
    (in? (append-map (lambda (form)
                       (map (compose ref-name second)
                            (outline-parts (form-outline form) 'assign)))
                     old-forms)))
  (define parts (all-parts changes (all-listings) assigned?))
  (define (forms) (append-map part-forms parts))
  (define dropped (remove (in? (forms)) old-forms))
  (define edited?
    (or (pair? dropped) (not (every item-form (append-map part-items parts)))))
  (define (expand! part item module)
    (let ((old (item-form item)))
      (call-with-values (lambda () (expand part (item-syntax item) module))
        (lambda (form tree)
          (set-form-from-repl! form (and old (form-from-repl? old)))
          (set-item-form! item form)
          (set-item-tree! item tree)))))
  (define (expand-kept! wanted? parts)
    (for-each (lambda (part)
                (for-each (lambda (item)
                            (when (and (not (item-tree item)) (wanted? (item-form item)))
                              (expand! part item (module-of item))))
                          (part-items part)))
              parts))
  (define (evaluated)
    (map item-form (filter item-tree (append-map part-items parts))))

  ;; Expanding changes what names stand for, so the old program is resolved first.
  (define old-meaning (make-resolver old-forms '()))
  (define old-flow (trace-flow (map listing-forms listings) old-meaning))
  (define helpers-of (expansion-helpers old-forms old-meaning))
  (for-each old-meaning (append-map form-refs old-forms))
  (expand-changed! parts dropped (in? outdated) helpers-of expand! undoable!)

  (let* ((gone (remove (in? (append-map defined-keys (forms)))
                       (append-map defined-keys old-forms)))
         (meaning (make-resolver (forms) gone)))
    (define (rebound? ref)
      (and=> (old-meaning ref) (lambda (old) (not (eq? old (meaning ref))))))
    (expand-kept! (lambda (form) (any rebound? (form-refs form))) parts)
    (let* ((flow (trace-flow (map part-forms parts) meaning))
           (refills (refills old-forms old-flow (forms) flow)))
      (expand-kept! (forms-to-evaluate (forms) old-flow flow) parts)
      (let ((busy (filter (lambda (part)
                            (or (part-change part) (any item-tree (part-items part))))
                          parts))
            (changes? (or edited? (any (negate heading?) (map form-syntax (evaluated))))))
        ;; A heading exports again the variables that have been removed or revived.
        (expand-kept! (compose heading? form-syntax) busy)
        (%make-plan busy gone refills (late-macros (forms) (evaluated) meaning)
                    changes?)))))
