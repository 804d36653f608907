;;; Queries: their terms, and the forms that run one anywhere.

(define-module (reprise internal gameplay queries)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base generated-names)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (query-pieces
            check-bare-terms
            expand-query
            make-query
            query?
            query-with
            query-without
            query-once?
            run-query
            visit-entity
            query-rows
            visit-row
            query-entity
            for-each-entity
            with-entity))

;;; Running.

(define-record-type <query>
  (%make-query with without once?)
  query?
  (with query-with)                     ;schemas
  (without query-without)
  (once? query-once?))                  ;true if it is about no entity

(define (make-query roles owners)
  "Return the query whose terms have ROLES and name OWNERS.  The term `entity'
names #f."
  (let loop ((roles roles) (owners owners) (with '()) (without '()) (once? #t))
    (define (next with without once?)
      (loop (cdr roles) (cdr owners) with without once?))
    (if (null? roles)
        (%make-query with without once?)
        (let ((owner (car owners)))
          (case (car roles)
            ((with) (if (resource? owner)
                        (next with without once?)
                        (next (cons (component-schema owner) with) without #f)))
            ((not) (next with (cons (component-schema owner) without) #f))
            ((optional) (component-schema owner) (next with without #f))
            ((entity) (next with without #f)))))))

(define-helper (run-query query visit)
  (if (query-once? query)
      (visit #f)
      (%for-each-match (query-with query) (query-without query) visit))
  *unspecified*)

(define-helper (visit-entity entity query visit)
  (%call-if-match entity (query-with query) (query-without query) visit))

;; A script that waits inside a query goes through it by these two.

(define-helper (query-rows query)
  (if (query-once? query) '(#f) (%matches (query-with query) (query-without query))))

(define-helper (visit-row row query visit)
  (if row (visit-entity row query visit) (visit #f)))

;;; Expanding.

;; The entity of the innermost query around the code, or #f.
(define-syntax-parameter query-entity (identifier-syntax #f))

(define (about entity body)
  #`(syntax-parameterize ((query-entity (const (quote-syntax #,entity))))
      #,body))

(define (parse-term form term)
  "Return TERM as a list of its role, its variable or #f, and its component."
  (syntax-case term ()
    (component (identifier? term) (list 'with #f term))
    ((word component) (spelled? #'word 'not) (list 'not #f #'component))
    ((word variable) (and (spelled? #'word 'entity) (identifier? #'variable))
     (list 'entity #'variable #f))
    ((word (variable component))
     (and (spelled? #'word 'optional) (identifier? #'variable))
     (list 'optional #'variable #'component))
    ((variable component)
     (and (identifier? #'variable) (not (spelled? #'variable 'optional)))
     (list 'with #'variable #'component))
    (_ (syntax-violation #f "expected a term: component, (p component), \
(not component), (optional (p component)) or (entity e)" form term))))

(define (parse-terms form terms)
  "Return the query TERMS, which are part of FORM, parsed; a new variable for each; and the
bindings of those to the terms' components."
  (define (owner-of term temporary)
    (match (second term)
      (#f temporary)
      (variable (annotated-identifier temporary variable))))
  (let* ((parsed (map (lambda (term) (parse-term form term)) terms))
         (owners (map owner-of parsed (generate-temporaries terms))))
    (check-distinct form (filter-map second parsed))
    (values parsed owners
            (map (lambda (term owner) #`(#,owner #,(third term))) parsed owners))))

(define (bind-term term owner entity body)
  "Return BODY, with the variable and the fields of TERM bound to those of ENTITY."
  (match term
    ((_ #f _) body)
    (('entity variable _) #`(let ((#,variable #,entity)) #,body))
    ((role variable _)
     #`(let ((#,variable #,(if (eq? role 'optional)
                               #`(and (has? #,entity #,owner) #,entity)
                               entity)))
         #,(bind-fields variable #'bound-ref #'bound-set! entity owner body)))))

(define (query-pieces form terms)
  "Return four lists, with an item for each of the query TERMS, which are part of FORM: its
role; its variable or #f; a binding of a new variable to its component; and a procedure that
takes code for an entity and a body, and binds the term's variable and fields around that."
  (define (wrapper term owner)
    (define entity (car (generate-temporaries '(entity))))
    (lambda (value body)
      (if (second term)
          #`(let ((#,entity #,value)) #,(bind-term term owner entity (about entity body)))
          body)))
  (receive (parsed owners bindings) (parse-terms form terms)
    (values (map first parsed) (map second parsed) bindings (map wrapper parsed owners))))

(define (check-bare-terms form terms body)
  "Refuse a field of one of TERMS that binds none, as when their parentheses are forgotten."
  (define (check term)
    (define prefix (simple-format #f "~a." (syntax->datum term)))
    (let search ((code (syntax->datum body)))
      (match code
        (((or 'quote 'quasiquote) _) #t)
        ((head . tail) (search head) (search tail))
        (_ (when (and (symbol? code) (string-prefix? prefix (symbol->string code)))
             (syntax-violation #f (simple-format #f "`~a' needs a term with a variable, in \
the list of terms, as in ((p position))" code)
                               form term))))))
  (for-each check (filter identifier? terms)))

(define (expand-query form terms body)
  "Return three pieces of code for the query TERMS and the forms BODY, which are
part of FORM: the quoted roles, bindings of a new variable to each term's
component, and a procedure of an entity, for the scope of those variables."
  (define entity (car (generate-temporaries '(entity))))
  (check-bare-terms form terms body)
  (receive (parsed owners bindings) (parse-terms form terms)
    (values #`'#,(datum->syntax entity (map first parsed))
            bindings
            #`(lambda (#,entity)
                #,(fold (lambda (term owner body) (bind-term term owner entity body))
                        (about entity #`(let () #,@body))
                        parsed owners)))))

(define (query-form form terms body run)
  (call-with-values (lambda () (expand-query form terms body))
    (lambda (roles bindings visit)
      (with-syntax ((((owner _) ...) bindings))
        #`(let #,bindings
            (#,@run (make-query #,roles (list owner ...)) #,visit))))))

(define-syntax for-each-entity
  (lambda (form)
    "(for-each-entity (term ...) body ...)"
    #((patterns (terms . body)))
    (syntax-case form ()
      ((_ (term ...) body body* ...)
       ;; The last form keeps the one before it on the stack, for its errors.
       (query-form form #'(term ...) #'(body body* ... #t) #'(run-query)))
      (_ (syntax-violation #f "expected (for-each-entity (term ...) body ...)" form)))))

(define-syntax with-entity
  (lambda (form)
    "(with-entity entity (term ...) body ...)"
    #((patterns (entity terms . body)))
    (syntax-case form ()
      ((_ entity (term ...) body body* ...)
       (query-form form #'(term ...)
                   #'((call-with-values (lambda () body body* ...) ;stay on the stack
                        (lambda results (apply values results))))
                   #'(visit-entity entity)))
      (_ (syntax-violation #f "expected (with-entity entity (term ...) body ...)" form)))))
