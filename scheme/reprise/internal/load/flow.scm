;;; What each top-level form reads and changes while it is loaded.
;;;
;;; This follows the outlines of the forms in order, as a first load would run them, and
;;; into every procedure that they call.  It takes both branches of each test.  All the data
;;; that a form makes counts as one object, so a value is the set of what it may be:
;;;
;;;   an <object>     data that a certain form made
;;;   (OBJECT)        that, or anything that it holds at any depth
;;;   a <closure>
;;;   a <foreign>     a procedure that is not the game's
;;;
;;; A location is a top-level variable, by its key, or an object, by its form.  Its version
;;; is the form that changed it last.

(define-module (reprise internal load flow)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base generated-names)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal load foreign)
  #:use-module (reprise internal load forms)
  #:use-module (srfi srfi-1)
  #:export (trace-flow
            flow-reads
            flow-overwrites
            flow-version
            flow-versions))

(define-record-type <flow>
  (make-flow reads overwrites versions)
  flow?
  (reads %flow-reads)
  (overwrites %flow-overwrites)
  (versions flow-versions))             ;location → its version, so far

(define (flow-reads flow form)
  "Return a table from the locations that FORM reads to the versions that it finds, or #f."
  (hashq-ref (%flow-reads flow) form))

(define (flow-overwrites flow form)
  "Return the versions that FORM replaces."
  (hashq-ref (%flow-overwrites flow) form '()))

(define (flow-version flow location)
  (hashq-ref (flow-versions flow) location))

;;; Values.

(define-record-type <object>
  (%make-object form parts held objects procedures parameter?)
  object?
  (form object-form)
  (parts object-parts set-object-parts!) ;the one (OBJECT) for it
  (held object-held)                    ;the set of the next two
  (objects object-objects set-object-objects!)
  (procedures object-procedures set-object-procedures!)
  (parameter? object-parameter? set-object-parameter!))

(define (make-object form)
  (let ((object (%make-object form #f (make-hash-table) '() '() #f)))
    (set-object-parts! object (list object))
    object))

(define-record-type <closure>
  (make-closure clauses scope)
  closure?
  (clauses closure-clauses)
  (scope closure-scope))

(define-record-type <foreign>
  (make-foreign behavior)
  foreign?
  (behavior foreign-words))

(define foreigns (make-weak-value-hash-table))

(define (foreign name engine?)
  (let ((behavior (foreign-behavior name engine?)))
    (or (hash-ref foreigns behavior)
        (hash-set! foreigns behavior (make-foreign behavior)))))

(define (union . values)
  (match (concatenate values)
    ((and (or () (_)) atoms) atoms)
    (atoms (let ((seen (make-hash-table)))
             (filter (lambda (atom)
                       (and (not (hashq-ref seen atom)) (hashq-set! seen atom #t)))
                     atoms)))))

(define (data? atom) (or (object? atom) (pair? atom)))
(define (atom-object atom) (if (pair? atom) (car atom) atom))

(define (parts value)
  (union (map (lambda (atom) (if (object? atom) (object-parts atom) atom)) value)))

(define (reachable objects)
  "Return OBJECTS and all those that they hold."
  (define seen (make-hash-table))
  (define (visit object found)
    (cond ((hashq-ref seen object) found)
          (else (hashq-set! seen object #t)
                (fold visit (cons object found) (object-objects object)))))
  (fold visit '() objects))

(define (objects-in value)
  "Return the objects that VALUE may be."
  (append (filter object? value)
          (if (any pair? value) (reachable (map car (filter pair? value))) '())))

;;; Variables, local or not.

(define-record-type <cell>
  (make-cell location owner value)
  cell?
  (location cell-location)
  (owner cell-owner)                    ;the object of the form that made it
  (value cell-value set-cell-value!))

;; The calls that one form makes of one closure, all in one.
(define-record-type <scope>
  (make-scope parent table result pass)
  scope?
  (parent scope-parent)
  (table scope-table)                   ;symbol → cell, and outline → closure
  (result scope-result set-scope-result!)
  (pass scope-pass set-scope-pass!))    ;the last in which it was followed

(define (new-scope parent)
  (make-scope parent (make-hash-table) '() #f))

(define (find-cell scope symbol)
  (and scope (or (hashq-ref (scope-table scope) symbol)
                 (find-cell (scope-parent scope) symbol))))

;;; Following one form.

;; `seconds' reads this location, and `define-game' sets it.
(define tick-rate (list 'tick-rate))

(define (trace-form! flow form cells same-file? resolve)
  "Add FORM to FLOW.  CELLS has the top-level variables, by the keys that RESOLVE gives."
  (define own (make-object form))
  (define reads (make-hash-table))
  (define writes (make-hash-table))
  (define scopes (make-hash-table))     ;by closure
  (define pass 0)
  (define grown? #f)

  (define (read! location)
    (unless (eq? location form)
      (hashq-set! reads location (flow-version flow location))))
  (define (write! location)
    (hashq-set! writes location #t))
  (define (change! location)
    (read! location)
    (write! location))
  (define (read-objects! objects)
    (for-each (compose read! object-form) objects))

  (define (grown old value)
    (let ((new (union old value)))
      (unless (= (length new) (length old))
        (set! grown? #t))
      new))
  (define (add! cell value)
    (set-cell-value! cell (grown (cell-value cell) value)))
  (define (own? atom)
    (eq? (atom-object atom) own))
  ;; What a form puts in another's object becomes a part of that one.
  (define (hold! object value)
    (define (hold-one! atom)
      (unless (or (eq? atom object) (eq? atom own) (hashq-ref (object-held object) atom))
        (hashq-set! (object-held object) atom #t)
        (set! grown? #t)
        (if (object? atom)
            (set-object-objects! object (cons atom (object-objects object)))
            (set-object-procedures! object (cons atom (object-procedures object))))))
    (for-each (compose hold-one! atom-object) value)
    (when (and (not (eq? object own)) (any own? value))
      (for-each hold-one! (append (object-objects own) (object-procedures own)))))
  (define (assign! cell value)
    (let ((owner (cell-owner cell)))
      (change! (cell-location cell))
      (when (any own? value)
        (hold! owner (list own)))
      (add! cell (map (lambda (atom)
                        (cond ((eq? atom own) owner)
                              ((own? atom) (object-parts owner))
                              (else atom)))
                      value))
      '()))
  (define (bind! scope symbol value)
    (add! (or (hashq-ref (scope-table scope) symbol)
              (hashq-set! (scope-table scope) symbol (make-cell form own '())))
          value))
  (define (cell-for-definition ref)
    (let* ((key (resolve ref))
           (cell (hashq-ref cells key))
           (definer (and cell (object-form (cell-owner cell)))))
      (cond ((not cell) (hashq-set! cells key (make-cell key own '())))
            ((eq? definer form) cell)
            ;; A macro can make up the same name for forms that are much alike.
            ((and (same-file? definer) (not (generated-name? (ref-name ref)))) cell)
            (else (hashq-set! cells key (make-cell form own '()))))))

  (define (atomic? ref)                 ;which is known only once FORM has been evaluated
    (match (assq (ref-variable ref) (form-values form))
      ((_ . (or (? number?) (? symbol?) (? char?))) #t)
      (_ #f)))

  (define (top-level-value ref)
    (match (cons ref (hashq-ref cells (resolve ref)))
      (((_ module name _) . #f)
       (when (eq? name 'seconds)
         (read! tick-rate))
       (list (foreign name (eq? (car module) 'reprise))))
      (((_ _ name _) . cell)
       (read! (cell-location cell))
       ;; A setter may have been made by code that is not the game's.
       (if (and (string-suffix? "!" (symbol->string name)) (any data? (cell-value cell)))
           (union (cell-value cell) (list (foreign name #f)))
           (cell-value cell)))))

  (define (follow outline scope)
    (define (value-of outline) (follow outline scope))
    (match outline
      (#f '())
      ((? symbol? symbol)
       (match (find-cell scope symbol)
         (#f '())
         (cell (read! (cell-location cell)) (cell-value cell))))
      (('ref . _) (top-level-value outline))
      (('call ('call ('ref _ 'setter _) _) . operands)
       (call (list (foreign 'set! #f)) (map-in-order value-of operands)))
      (('call operator . operands)
       (call (value-of operator) (map-in-order value-of operands)))
      (('begin . outlines) (fold (lambda (outline _) (value-of outline)) '() outlines))
      (('either a b) (union (value-of a) (value-of b)))
      (('lambda . clauses)
       (list (or (hashq-ref (scope-table scope) outline)
                 (hashq-set! (scope-table scope) outline (make-closure clauses scope)))))
      (('bind symbol value) (bind! scope symbol (value-of value)) '())
      (('set symbol (= value-of value))
       (match (find-cell scope symbol)
         (#f '())
         (cell (assign! cell value))))
      (('assign ref (= value-of value))
       (match (hashq-ref cells (resolve ref))
         (#f '())
         (cell (assign! cell value))))
      (('define ref (= value-of value))
       (let ((cell (cell-for-definition ref)))
         (write! (cell-location cell))
         (unless (atomic? ref)
           (add! cell value))
         '()))
      (('macro _ value) (value-of value) '())
      (('data) (list own))))

  ;; ARGUMENTS is a list of values, or a vector of one that stands for any number.
  (define (call operator arguments)
    (apply union
           (map (match-lambda
                  ((? closure? closure) (call-closure closure arguments))
                  ((? foreign? foreign) (call-foreign (foreign-words foreign) arguments))
                  (data (call-data (atom-object data) arguments)))
                operator)))
  (define (listed arguments)
    (match arguments
      (#(value) (list value value value))
      (_ arguments)))
  (define (call-closure closure arguments)
    (define scope
      (or (hashq-ref scopes closure)
          (hashq-set! scopes closure (new-scope (closure-scope closure)))))
    (define (bind-all! symbols value)
      (for-each (lambda (symbol) (bind! scope symbol value)) symbols))
    (define (pass-arguments! required others)
      (match arguments
        (#(value) (bind-all! (append required others) value))
        (_ (for-each (lambda (symbol value) (bind! scope symbol value)) required arguments)
           (when (> (length arguments) (length required))
             (bind-all! others (apply union (drop arguments (length required))))))))
    (for-each (match-lambda ((required others _) (pass-arguments! required others)))
              (closure-clauses closure))
    (unless (eqv? (scope-pass scope) pass)
      (set-scope-pass! scope pass)
      (for-each (match-lambda
                  ((_ _ body)
                   (let ((value (follow body scope)))
                     (set-scope-result! scope (grown (scope-result scope) value)))))
                (closure-clauses closure)))
    (scope-result scope))
  (define (call-data object arguments)
    (let ((objects (reachable (list object)))
          (given (apply union (listed arguments))))
      (read-objects! objects)
      (hold! own given)
      (when (and (object-parameter? object) (pair? arguments))
        (change! (object-form object))
        (hold! object given))
      (union (list own (object-parts object))
             (parts given)
             (call (filter closure? (append-map object-procedures objects)) arguments))))
  (define (call-foreign words given)
    (define arguments (listed given))
    (define all (apply union arguments))
    (define (argument position)
      (if (< position (length arguments)) (list-ref arguments position) '()))
    (define passed (parts (remove foreign? all)))
    (define callees
      (union (if (memq 'calls words) (remove data? all) '())
             (if (memq 'calls-first words) (filter data? (argument 0)) '())))
    (define results (call callees (vector passed)))
    (define (made value)
      (hold! own value)
      (list own))
    (define effect
      (match-lambda
        ('reads (read-objects! (objects-in all)) '())
        ('reads-all (read-objects! (objects-in passed)) '())
        ('feeds (call callees (vector (parts (remove foreign? results)))))
        ('stores (made all))
        ('copies (made (union all results)))
        ('selects (union (parts all) results))
        ('installs (call (argument 4) '()) '())
        ('parameter (set-object-parameter! own #t) '())
        ((? integer? position)
         (let ((others (apply union results (delq (argument position) arguments))))
           (for-each (lambda (object)
                       (change! (object-form object))
                       (hold! object others))
                     (objects-in (argument position)))
           (union (argument position) (made others))))
        (_ '())))
    (apply union (map effect words)))

  (let ((scope (new-scope #f)))
    (let again ()
      (set! grown? #f)
      (set! pass (+ pass 1))
      (follow (form-outline form) scope)
      (when grown? (again))))
  (write! form)
  (when (eq? (syntax-keyword (form-syntax form)) 'define-game)
    (write! tick-rate))
  (hashq-set! (%flow-reads flow) form reads)
  (hashq-set! (%flow-overwrites flow) form
              (filter-map (lambda (location) (flow-version flow location))
                          (hash-map->list (lambda (location _) location) writes)))
  (hash-for-each (lambda (location _) (hashq-set! (flow-versions flow) location form))
                 writes))

(define (trace-flow files resolve)
  "Return the flow of FILES, each a list of forms.  RESOLVE gives the key of the variable
that a `ref' in an outline stands for."
  (let ((flow (make-flow (make-hash-table) (make-hash-table) (make-hash-table)))
        (cells (make-hash-table))
        (homes (make-hash-table)))
    (for-each (lambda (forms)
                (define (same-file? form) (eq? (hashq-ref homes form) forms))
                (for-each (lambda (form)
                            (hashq-set! homes form forms)
                            (trace-form! flow form cells same-file? resolve))
                          forms))
              files)
    flow))
