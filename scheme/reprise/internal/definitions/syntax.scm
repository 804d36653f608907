;;; What the defining macros share.  This runs while they expand.

(define-module (reprise internal definitions syntax)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal definitions registry)
  #:use-module (srfi srfi-1)
  #:export (spelled?
            split-documentation
            check-keyword
            split-options
            only-options
            option-arguments
            option-ref
            name-option
            check-distinct
            definition-form
            identifiers-in
            bind-fields))

(define (spelled? form word)
  (eq? (syntax->datum form) word))

(define (split-documentation forms)
  "Return the docstring that FORMS start with, or #f, and the other forms."
  (match forms
    (((= syntax->datum (? string? documentation)) . rest) (values documentation rest))
    (_ (values #f forms))))

(define (check-keyword form keyword keywords)
  "Refuse KEYWORD, a part of FORM, unless it is among KEYWORDS."
  (unless (memq (syntax->datum keyword) keywords)
    (syntax-violation #f (string-append "unknown option" (options-hint keywords))
                      form keyword)))

(define (split-options form forms keywords)
  "Return the docstring, the options (an alist) and the rest of FORMS, which are
part of FORM.  The docstring may stand before, among or after the options, whose
keywords must be among KEYWORDS."
  (let loop ((forms forms) (documentation #f) (options '()))
    (match forms
      (((= syntax->datum (? keyword? keyword)) . rest)
       (check-keyword form (car forms) keywords)
       (when (null? rest)
         (syntax-violation #f "this option needs a value" form (car forms)))
       (loop (cdr rest) documentation (acons keyword (car rest) options)))
      (((= syntax->datum (? string? text)) . rest)
       (=> next)
       (if documentation (next) (loop rest text options)))
      (_ (and=> (find (compose keyword? syntax->datum) forms)
                (lambda (stray)
                  (check-keyword form stray keywords)
                  (syntax-violation #f (format-text "options go before ~s"
                                                    (list (syntax->datum (car forms))))
                                    form stray)))
         (values documentation (reverse options) forms)))))

(define (only-options form forms keywords)
  "Return the docstring and the options of FORMS, which must have nothing else."
  (call-with-values (lambda () (split-options form forms keywords))
    (lambda (documentation options rest)
      (unless (null? rest)
        (syntax-violation #f "expected an option" form (car rest)))
      (values documentation options))))

(define (option-arguments options)
  "Return OPTIONS as the arguments of a call."
  (append-map (match-lambda ((keyword . value) (list keyword value))) options))

(define (option-ref options keyword default)
  (or (assq-ref options keyword) default))

(define (name-option form option)
  "Return the identifier that OPTION, a part of FORM, gives bare or quoted."
  (syntax-case option (quote)
    (name (identifier? #'name) #'name)
    ('name (identifier? #'name) #'name)
    (_ (syntax-violation #f "expected a name" form option))))

(define (check-distinct form names)
  (pair-for-each (match-lambda
                   ((name . rest)
                    (when (memq (syntax->datum name) (syntax->datum rest))
                      (syntax-violation #f "this name is given twice" form name))))
                 names))

(define (definition-form form kind name documentation value)
  "Return code for FORM that defines NAME as a KIND, with the expression VALUE."
  (unless (identifier? name)
    (syntax-violation #f "expected a name" form name))
  #`(define #,name
      (install! '#,(datum->syntax name kind) '#,name
                '#,(datum->syntax name (syntax-source form))
                #,documentation
                (lambda () #,value))))

(define (identifiers-in form keep?)
  "Return the distinct identifiers anywhere in FORM that satisfy KEEP?."
  (let walk ((form form) (found '()))
    (syntax-case form ()
      ((head . tail) (walk #'tail (walk #'head found)))
      (#(item ...) (walk #'(item ...) found))
      (_ (if (and (identifier? form)
                  (keep? form)
                  (not (member form found bound-identifier=?)))
             (cons form found)
             found)))))

(define (field-transformer getter setter subject owner field)
  (make-variable-transformer
   (lambda (form)
     (syntax-case form (set!)
       ((set! _ value)
        (if setter
            #`(#,setter #,subject #,owner '#,field value)
            (syntax-violation #f "an event's fields cannot be changed" form)))
       ((name . arguments) #'((begin name) . arguments))
       (_ #`(#,getter #,subject #,owner '#,field))))))

(define (bind-fields variable getter setter subject owner body)
  "Return the expression BODY with each VARIABLE.field in it standing for
(GETTER SUBJECT OWNER 'field).  SETTER, unless it is #f, serves `set!'."
  (define prefix (string-append (symbol->string (syntax->datum variable)) "."))
  (define (spelling identifier) (symbol->string (syntax->datum identifier)))
  (define (field? identifier)
    (and (string-prefix? prefix (spelling identifier))
         (bound-identifier=? variable
                             (datum->syntax identifier (syntax->datum variable)))))
  (define (binding identifier)
    (let ((field (string-drop (spelling identifier) (string-length prefix))))
      #`(#,identifier
         (field-transformer
          (quote-syntax #,getter) #,(and setter #`(quote-syntax #,setter))
          (quote-syntax #,subject) (quote-syntax #,owner)
          (quote-syntax #,(datum->syntax identifier (string->symbol field)))))))
  #`(let-syntax #,(map binding (identifiers-in body field?))
      #,body))
