;;; Parsing the `when' of a rule to the records of patterns.scm, with syntax and phrases
;;; where those will have values and procedures.  expansion.scm makes code of them.
;;;
;;; A rule with `or' has several alternatives, each of which is a plain list of patterns.

(define-module (reprise internal rules syntax)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal rules guards)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules scopes)
  #:use-module (srfi srfi-1)
  #:export (parse-when
            alternative-patterns
            alternative-scope
            alternative-bindings))

(define-record-type <alternative>
  (make-alternative patterns scope bindings)
  alternative?
  (patterns alternative-patterns)
  (scope alternative-scope)             ;of the body
  (bindings alternative-bindings))      ;of variables to its components and events

;;; Patterns.  Each of these parsers returns three things: the pattern, the binders that it
;;; adds to the scope, and its bindings.

(define (refuse form part expected)
  (syntax-violation #f (string-append "expected " expected) form part))

(define (parse-event form source inner kind slot scope)
  (syntax-case inner ()
    ((variable event guard ...)
     (and (identifier? #'variable) (identifier? #'event))
     (with-syntax (((type) (generate-temporaries '(type))))
       (let ((own (event-binder slot #'variable #'type)))
         (values (make-pattern kind slot source #'variable #'type
                               (parse-guards #'(guard ...) (cons own scope)) #f)
                 (list own)
                 (list #'(type event))))))
    (_ (refuse form inner "(variable event guard ...)"))))

(define (parse-latest form source inner slot scope)
  (define (later-known? binder) (memq (binder-kind binder) '(entity optional value)))
  (when (any later-known? (binders-in inner scope))
    (syntax-violation #f "the guards of `latest' can use only events; test the rest \
after it"
                      form source))
  (parse-event form source inner 'latest slot scope))

(define (explain-unbound name component thunk)
  (catch 'unbound-variable thunk
    (lambda _
      (fail "Unbound variable: ~a; if that is to name the entity, its term needs \
parentheses of its own, as in (state ((~a ~a)) ...)" name name component))))

(define (with-lost-parentheses-explained form terms bindings)
  "Return BINDINGS.  If TERMS look like a single term, have that said if they turn out to
be."
  (syntax-case (list terms bindings) ()
    (((name component) ((variable _) other))
     (and (identifier? #'name) (identifier? #'component)
          (< 1 (occurrences (syntax->datum #'name) (syntax->datum form))))
     (list #'(variable (explain-unbound 'name 'component (lambda () name))) #'other))
    (_ bindings)))

(define (occurrences name datum)
  "Return how often NAME is in DATUM, by itself or with a field."
  (match datum
    ((head . tail) (+ (occurrences name head) (occurrences name tail)))
    ((? symbol?) (if (equal? (car (string-split (symbol->string datum) #\.))
                             (symbol->string name))
                     1
                     0))
    (_ 0)))

(define (parse-state form source terms guards slot scope)
  (define (binder role variable wrap)
    (and variable (make-binder slot (if (eq? role 'optional) role 'entity) variable wrap)))
  (define (bound? term)
    (any (lambda (binder) (eq? (binder-name binder) (syntax->datum term))) scope))
  (check-bare-terms form (remove bound? terms) guards)
  (receive (roles variables bindings wraps) (query-pieces form terms)
    (let ((binders (filter-map binder roles variables wraps)))
      (values (make-pattern 'state slot source variables
                            (cons roles (map binding-name bindings))
                            (parse-guards guards (append binders scope)) #f)
              binders (with-lost-parentheses-explained form terms bindings)))))

(define (binding-name binding)
  (syntax-case binding () ((name _) #'name)))

(define (value-binder slot variable)
  (make-binder slot 'value variable
               (lambda (value body) #`(let ((#,variable #,value)) #,body))))

(define (parse-aggregate form source variable name value inner options slot scope)
  (define (summarized kind keywords)
    (lambda (pattern binders bindings)
      (receive (_ options) (only-options form options keywords)
        (define (option keyword)
          (and=> (assq-ref options keyword) (lambda (given) (parse-term given scope))))
        (values (make-pattern kind slot source variable (pattern-subject pattern)
                              (pattern-guards pattern)
                              (make-summary (syntax->datum name)
                                            (and value
                                                 (parse-term value (append binders scope)))
                                            (option #:within) (option #:last)))
                (list (value-binder slot variable))
                bindings))))
  (syntax-case inner ()
    ((word (term ...) guard ...)
     (spelled? #'word 'state)
     (if (null? options)
         (call-with-values
             (lambda () (parse-state form source #'(term ...) #'(guard ...) slot scope))
           (summarized 'census '()))
         (refuse form (car options) "no option after a `state' pattern")))
    ((variable event . _)
     (and (identifier? #'variable) (identifier? #'event))
     (call-with-values (lambda () (parse-event form source inner 'aggregate slot scope))
       (summarized 'aggregate '(#:within #:last))))
    (_ (refuse form inner "(variable event guard ...), or for entities (state (term ...) \
guard ...)"))))

(define aggregates '(count sum collect mean least most))

(define comparisons '(= < > <= >= eq? eqv? equal?))

(define (parse-pattern form pattern slot scope)
  (define (expected text) (refuse form pattern text))
  (syntax-case pattern ()
    ((word expression) (spelled? #'word 'test)
     (values (make-pattern 'test slot pattern #f #f (parse-guards #'(expression) scope) #f)
             '() '()))
    ((word (kind (_ . _) . _))
     (and (spelled? #'word 'not) (memq (syntax->datum #'kind) '(or and latest)))
     (expected "an event under `not'; to rule out several, write a `not' for each"))
    ((word (kind . _))
     (and (spelled? #'word 'not) (memq (syntax->datum #'kind) '(state test)))
     (expected "an event under `not'; for the world, write (state ((not component))), \
(test (not expression)), or test a `count'"))
    ((word inner) (spelled? #'word 'not)
     (receive (absence _ bindings) (parse-event form pattern #'inner 'absence slot scope)
       (values absence '() bindings)))
    ((word inner) (and (spelled? #'word 'latest) (not (identifier? #'inner)))
     (parse-latest form pattern #'inner slot scope))
    ((word (term ...) guard ...) (spelled? #'word 'state)
     (parse-state form pattern #'(term ...) #'(guard ...) slot scope))
    ((word . _) (spelled? #'word 'or) (expected "(or pattern ...)"))
    ((word . _) (spelled? #'word 'and) (expected "(and pattern ...)"))
    ((word . _) (spelled? #'word 'test) (expected "(test expression)"))
    ((word . _) (spelled? #'word 'not) (expected "(not (variable event guard ...))"))
    ((word . _) (spelled? #'word 'state) (expected "(state (term ...) guard ...)"))
    ((variable (name expression))
     (and (identifier? #'variable) (spelled? #'name 'value))
     (values (make-pattern 'value slot pattern #'variable #f '()
                           (make-summary 'value (parse-term #'expression scope) #f #f))
             (list (value-binder slot #'variable))
             '()))
    ((variable (name inner option ...))
     (and (identifier? #'variable) (spelled? #'name 'count))
     (parse-aggregate form pattern #'variable #'name #f #'inner #'(option ...) slot scope))
    ((variable (name value inner option ...))
     (and (identifier? #'variable) (memq (syntax->datum #'name) aggregates)
          (not (keyword? (syntax->datum #'inner))))
     (parse-aggregate form pattern #'variable #'name #'value #'inner #'(option ...) slot
                      scope))
    ((_ . _)
     (or (stray-guard? pattern scope) (memq (car (syntax->datum pattern)) comparisons))
     (expected "a pattern; a guard goes inside one, or in (test expression)"))
    ((variable (name . _))
     (expected "(count pattern option ...); or one of sum, collect, mean, least and most \
with an expression before the pattern; or (value expression)"))
    (_ (parse-event form pattern pattern 'event slot scope))))

;;; Alternatives.

(define (same-name? a b)
  (eq? (binder-name a) (binder-name b)))

(define (check-unbound form pattern binders scope)
  (match (lset-intersection same-name? binders scope)
    (() #t)
    ((binder . _)
     (syntax-violation #f (simple-format #f "an earlier pattern has bound `~a'; compare \
with a guard, such as (eqv? a b)" (binder-name binder))
                       form pattern))))

(define (parse-alternative form sources scope)
  (let loop ((sources sources) (patterns '()) (scope scope) (bindings '()))
    (match sources
      (() (make-alternative (reverse patterns) scope bindings))
      ((source . rest)
       (receive (pattern binders more) (parse-pattern form source (length patterns) scope)
         (check-unbound form source binders scope)
         (loop rest (cons pattern patterns) (append binders scope)
               (append bindings more)))))))

(define most-alternatives 32)

(define (ways-to-match form patterns)
  "Return the lists of patterns without `or' and `and' that PATTERNS stand for."
  (define (ways pattern)
    (syntax-case pattern ()
      ((word part more ...)
       (and (spelled? #'word 'or) (not (identifier? #'part)))
       (append-map ways #'(part more ...)))
      ((word part more ...)
       (and (spelled? #'word 'and) (not (identifier? #'part)))
       (ways-to-match form #'(part more ...)))
      (_ (list (list pattern)))))
  (fold-right (lambda (pattern tails)
                (let ((heads (ways pattern)))
                  (when (> (* (length heads) (length tails)) most-alternatives)
                    (syntax-violation #f (simple-format #f "`or' makes more than ~a ways \
to match; split the rule" most-alternatives)
                                      form pattern))
                  (append-map (lambda (head)
                                (map (lambda (tail) (append head tail)) tails))
                              heads)))
              '(()) patterns))

(define (check-events form alternatives)
  (define (with kind)
    (lambda (alternative) (pair? (of-kind (alternative-patterns alternative) kind))))
  (receive (about-events others) (partition (with 'event) alternatives)
    (when (any (with 'latest) others)
      (syntax-violation #f "`latest' needs an event pattern, which it comes before" form))
    (unless (or (null? about-events) (null? others))
      (syntax-violation #f "this `or' makes a rule about events in one case, and about a \
condition in another; write two rules"
                        form))))

(define (parse-when form patterns)
  "Return the alternatives of PATTERNS, which are those of the rule FORM.  In each, the
variables that only others have are #f."
  (when (null? patterns)
    (syntax-violation #f "a rule needs at least one pattern" form))
  (let* ((ways (delete-duplicates (ways-to-match form patterns)
                                  (lambda (a b)
                                    (equal? (syntax->datum a) (syntax->datum b)))))
         (plain (map (lambda (way) (parse-alternative form way '())) ways))
         (all (delete-duplicates (append-map alternative-scope plain) same-name?)))
    (check-events form plain)
    (map (lambda (way alternative)
           (match (lset-difference same-name? all (alternative-scope alternative))
             (() alternative)
             (others (parse-alternative form way (map absent-binder others)))))
         ways plain)))
