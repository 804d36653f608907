;;; Expanding the patterns of `define-rule' to code that makes the records of patterns.scm.
;;; Each guard becomes a procedure of a match's slots.  One that is an equality or a time
;;; relation also gets a description, its meaning, for the planner.

(define-module (reprise internal rules syntax)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (expand-rule))

;; A variable that a pattern binds.  A scope is a list of these, the latest first.
(define-record-type <binder>
  (make-binder slot kind name wrap)
  binder?
  (slot binder-slot)
  (kind binder-kind)                    ;`event', `entity', `optional' or `value'
  (name binder-name)
  (wrap binder-wrap))                   ;takes code for its value and a body, and binds it

(define (quoted datum)
  #`'#,(datum->syntax #'here datum))

(define (split-name identifier)
  "Return the variable in IDENTIFIER, and its field or #f."
  (let* ((text (symbol->string (syntax->datum identifier)))
         (dot (string-index text #\.)))
    (if dot
        (values (string->symbol (string-take text dot))
                (string->symbol (string-drop text (+ dot 1))))
        (values (string->symbol text) #f))))

(define (binder-of identifier scope)
  (and (identifier? identifier)
       (receive (name _) (split-name identifier)
         (find (lambda (binder) (eq? name (binder-name binder))) scope))))

(define (event-slot form scope)
  "Return the slot of FORM if it is the variable of an event, or else #f."
  (match (binder-of form scope)
    (($ <binder> slot 'event name) (and (spelled? form name) slot))
    (_ #f)))

(define (binders-in form scope)
  (let ((used (map (lambda (identifier) (binder-of identifier scope))
                   (identifiers-in form (const #t)))))
    (filter (lambda (binder) (memq binder used)) scope)))

(define (check-relation form relation events ranges scope)
  (define (refuse text . part) (apply syntax-violation #f text form part))
  (for-each (lambda (event)
              (unless (event-slot event scope)
                (refuse "a time relation takes events of its own or an earlier pattern"
                        event)))
            events)
  (when (> (length ranges) (relation-arity relation))
    (refuse "this time relation has too many numbers")))

(define (parse-relation form scope)
  "Return a list of the relation, the two events and the ranges of FORM, or #f."
  (syntax-case form ()
    ((word a b range ...)
     (and (identifier? #'word) (relation-named (syntax->datum #'word))
          (or (event-slot #'a scope) (event-slot #'b scope)))
     (let ((relation (relation-named (syntax->datum #'word))))
       (check-relation form relation (list #'a #'b) #'(range ...) scope)
       `(,relation ,@(if (spelled? #'word relation) #'(a b) #'(b a)) ,#'(range ...))))
    (_ #f)))

(define (connective? word)
  (memq (syntax->datum word) '(and or not if)))

(define (with-relations form scope)
  "Return the guard FORM with calls for its time relations, also under `and', `or',
`not' and `if'."
  (match (parse-relation form scope)
    ((relation a b ranges) #`(related? #,(quoted relation) #,a #,b #,@ranges))
    (#f (syntax-case form ()
          ((word part ...)
           (connective? #'word)
           #`(word #,@(map (lambda (part) (with-relations part scope)) #'(part ...))))
          (_ form)))))

(define (procedure-form expression scope)
  "Return code for a procedure of the slots that evaluates EXPRESSION in SCOPE."
  #`(lambda (slots)
      #,(fold (lambda (binder body)
                ((binder-wrap binder) #`(vector-ref slots #,(binder-slot binder)) body))
              ;; Not a tail call, which would leave the user's line out of its errors.
              #`(or #,expression #f)
              (binders-in expression scope))))

(define (field-named expression scope)
  "Return the field of an event that EXPRESSION names, #t if it names an entity, or #f."
  (define (field) (receive (_ field) (split-name expression) field))
  (case (and=> (binder-of expression scope) binder-kind)
    ((event) (field))
    ((entity) (not (field)))
    (else #f)))

(define (term-form expression scope)
  #`(make-term #,(procedure-form expression scope)
               #,(quoted (delete-duplicates
                          (map binder-slot (binders-in expression scope))))
               #,(quoted (field-named expression scope))))

(define (safe? form scope)
  "Return true if FORM is a constant or a variable that can be read whatever the guards
before it say."
  (syntax-case form (quote)
    ('_ #t)
    ((_ . _) #f)
    (_ (not (eq? 'optional (and=> (binder-of form scope) binder-kind))))))

(define (meaning-form guard scope)
  (match (parse-relation guard scope)
    ((relation a b ranges)
     #`(make-timing #,(quoted relation)
                    #,(quoted (list (event-slot a scope) (event-slot b scope)))
                    (list #,@(map (lambda (range) (term-form range scope)) ranges))))
    (#f (syntax-case guard ()
          ((same? a b)
           (and (memq (syntax->datum #'same?) '(eq? eqv? equal? = string=?))
                (safe? #'a scope) (safe? #'b scope))
           #`(make-equality (list #,(term-form #'a scope) #,(term-form #'b scope))
                            #,(not (memq (syntax->datum #'same?) '(= string=?)))))
          (_ #'#f)))))

(define (inner-relations guard scope)
  "Return the time relations that are under `and', `or', `not' or `if' in GUARD."
  (syntax-case guard ()
    ((word part ...)
     (connective? #'word)
     (append-map (lambda (part)
                   (if (parse-relation part scope)
                       (list part)
                       (inner-relations part scope)))
                 #'(part ...)))
    (_ '())))

(define (conjuncts guard)
  (syntax-case guard ()
    ((word part ...) (spelled? #'word 'and) (append-map conjuncts #'(part ...)))
    (_ (list guard))))

(define (guards-form guards scope)
  (and=> (find (compose keyword? syntax->datum) guards)
         (lambda (keyword)
           (syntax-violation #f "an option goes after this pattern, not among its guards"
                             guards keyword)))
  #`(list #,@(map (lambda (guard)
                    #`(make-guard '#,guard
                                  #,(procedure-form (with-relations guard scope) scope)
                                  #,(meaning-form guard scope)
                                  (list #,@(map (lambda (inner) (meaning-form inner scope))
                                                (inner-relations guard scope)))))
                  (append-map conjuncts guards))))

(define (stray-guard? form scope)
  "Return true if FORM, which stands where a pattern should, compares what SCOPE binds."
  (syntax-case form ()
    ((word operand . _)
     (let ((word (syntax->datum #'word)))
       (and (or (memq word '(< <= = >= > eq? eqv? equal?)) (relation-named word))
            (pair? (binders-in #'operand scope)))))
    (_ #f)))

(define aggregates '(count sum collect mean least most))

(define (expand-pattern form pattern slot scope)
  "Return three things for PATTERN: bindings of variables to its components or event, the
binders that it adds to SCOPE, and the code that makes it."
  (define (made kind variable subject guards summary)
    #`(make-pattern #,(quoted kind) #,slot '#,pattern '#,variable #,subject #,guards
                    #,summary))
  (define (refuse expected)
    (syntax-violation #f (string-append "expected " expected) form pattern))
  (define (on-event kind inner shown binders summary)
    (syntax-case inner ()
      ((variable event guard ...)
       (and (identifier? #'variable) (identifier? #'event))
       (with-syntax (((type) (generate-temporaries '(type))))
         (let* ((own (make-binder slot 'event (syntax->datum #'variable)
                                  (lambda (value body)
                                    #`(#,(event-visitor #'variable #'type body) #,value))))
                (inside (cons own scope)))
           (values (list #'(type event))
                   (or binders (list own))
                   (made kind (or shown #'variable) #'type
                         (guards-form #'(guard ...) inside) (summary inside))))))
      (_ (syntax-violation #f "expected (variable event guard ...)" form inner))))
  (define (aggregate variable name value inner options)
    (receive (_ options) (only-options form options '(#:within #:last))
      (define (option keyword)
        (match (assq-ref options keyword) (#f #'#f) (given (term-form given scope))))
      (define (wrap value body) #`(let ((#,variable #,value)) #,body))
      (on-event 'aggregate inner variable
                (list (make-binder slot 'value (syntax->datum variable) wrap))
                (lambda (inside)
                  #`(make-summary '#,name #,(if value (term-form value inside) #'#f)
                                  #,(option #:within) #,(option #:last))))))
  (define (term-binder role variable wrap)
    (and variable
         (make-binder slot (if (eq? role 'optional) role 'entity)
                      (syntax->datum variable) wrap)))
  (syntax-case pattern ()
    ((word expression) (spelled? #'word 'test)
     (values '() '() (made 'test #'#f #'#f (guards-form (list #'expression) scope) #'#f)))
    ((word (kind . _))
     (and (spelled? #'word 'not) (memq (syntax->datum #'kind) '(state test)))
     (refuse "an event under `not'; for the world, write (state ((not component))) or \
(test (not expression))"))
    ((word inner) (spelled? #'word 'not) (on-event 'absence #'inner #f '() (const #'#f)))
    ((word (term ...) guard ...) (spelled? #'word 'state)
     (receive (roles variables bindings wraps) (query-pieces form #'(term ...))
       (let ((binders (filter-map term-binder roles variables wraps)))
         (values bindings binders
                 (made 'state variables
                       #`(list #,(quoted roles) #,@(map binding-name bindings))
                       (guards-form #'(guard ...) (append binders scope)) #'#f)))))
    ((word . _) (spelled? #'word 'test) (refuse "(test expression)"))
    ((word . _) (spelled? #'word 'not) (refuse "(not (variable event guard ...))"))
    ((word . _) (spelled? #'word 'state) (refuse "(state (term ...) guard ...)"))
    ((variable (name inner option ...))
     (and (identifier? #'variable) (spelled? #'name 'count))
     (aggregate #'variable #'name #f #'inner #'(option ...)))
    ((variable (name value inner option ...))
     (and (identifier? #'variable) (memq (syntax->datum #'name) aggregates)
          (not (keyword? (syntax->datum #'inner))))
     (aggregate #'variable #'name #'value #'inner #'(option ...)))
    ((_ . _)
     (stray-guard? pattern scope)
     (refuse "a pattern; a guard goes inside one, or in (test expression)"))
    ((variable (name . _))
     (refuse "(count pattern option ...), or one of sum, collect, mean, least and most \
with an expression before the pattern"))
    (_ (on-event 'event pattern #f #f (const #'#f)))))

(define (binding-name binding)
  (syntax-case binding () ((name _) #'name)))

(define (check-unbound form pattern binders scope)
  (match (lset-intersection eq? (map binder-name binders) (map binder-name scope))
    (() #t)
    ((name . _)
     (syntax-violation #f (simple-format #f "an earlier pattern has bound `~a'; compare \
with a guard, such as (eqv? a b)" name)
                       form pattern))))

(define (expand-rule form patterns body)
  "Return bindings of variables to the components and events of PATTERNS; and, for their
scope, code for a list of a procedure of the slots that evaluates the forms BODY, followed
by the patterns."
  (when (null? patterns)
    (syntax-violation #f "a rule needs at least one pattern" form))
  (let loop ((patterns patterns) (scope '()) (bindings '()) (codes '()))
    (match patterns
      (() (values bindings
                  #`(list #,(procedure-form #`(let () #,@body #t) scope)
                          #,@(reverse codes))))
      ((pattern . rest)
       (receive (more binders code) (expand-pattern form pattern (length codes) scope)
         (check-unbound form pattern binders scope)
         (loop rest (append binders scope) (append bindings more) (cons code codes)))))))
