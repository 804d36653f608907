;;; The forms of (reprise scripts).  coroutines/pass.scm does the rest.

(define-module (reprise internal scripts syntax)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal coroutines programs)
  #:use-module (reprise internal coroutines signatures)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal scripts starting)
  #:use-module (reprise internal scripts waits)
  #:use-module (reprise internal world xy)
  #:use-module (srfi srfi-1)
  #:use-module (system syntax)
  #:export (define-script
            start-script!
            wait-until
            wait-for
            race
            together))

;; The pass replaces the calls of these four.  Where it has not run, a script can still be
;; defined, so that plain Guile can import its module, but cannot be started.
(define (resumable name . _) (if name #f (refuse-plain-guile)))
(define (branches . _) (refuse-plain-guile))
(define with-check branches)
(define if-unchanging branches)         ;a list of its operand, if that never changes; or #f

(define (refuse-plain-guile . _)
  (fail "this script was compiled by plain Guile; load it as a part of a game"))

(define (resumable-form name parameters body)
  (define words
    (let collect ((datum (syntax->datum (cons parameters body))) (words '()))
      (match datum
        ((head . tail) (collect tail (collect head words)))
        ((? symbol?) (lset-adjoin eq? words datum))
        (_ words))))
  #`(resumable '#,name '#,(datum->syntax #'here words) (lambda #,parameters #,@body)))

;;; A procedure, where an expression is wanted.

(define (check-called name value)
  (when (or (waits? value) (and (procedure? value) (not (handle? value))))
    (refuse-uncalled name))
  value)

(define (lambda-form? form)
  (syntax-case form ()
    ((head . _)
     (and (identifier? #'head)
          (any (lambda (keyword) (free-identifier=? #'head keyword))
               (list #'lambda #'lambda* #'λ #'case-lambda))))
    (_ #f)))

(define-syntax called
  (lambda (form)
    "(called who expression): EXPRESSION, which is for the form WHO, unless it is a lambda
or the name of a procedure."
    (syntax-case form ()
      ((_ who expression)
       (lambda-form? #'expression)
       (syntax-violation (syntax->datum #'who) "this takes an expression and would not \
call a procedure, so drop the `lambda' around the body" #'expression))
      ((_ _ name) (identifier? #'name) #'(check-called 'name name))
      ((_ _ expression) #'expression))))

;;; Definitions.

(make-applicable! 'script
                  (lambda (script)
                    (lambda arguments (call-outside-script script arguments)))
                  (const '()))

(define (check-plain-call module name source taker)
  (when (handle-of? 'script (and module (module-ref (resolve-module module #f) name #f)))
    (refuse-wait name source taker)))

(define (script arguments parameters code)
  (define program (code-value code))
  (when program
    (on-commit (lambda ()
                 (for-each (lambda (call) (apply check-plain-call call))
                           (program-plain-calls program)))))
  (make-script (if program arguments refuse-plain-guile)
               (parameters->signature parameters)
               program code))

(define (parameter-names form parameters)
  "Return the identifiers that PARAMETERS, which are those of `lambda*', bind."
  (syntax-case parameters ()
    (() '())
    (rest (identifier? #'rest) (list #'rest))
    ((keyword . rest) (keyword? (syntax->datum #'keyword)) (parameter-names form #'rest))
    ((name . rest) (identifier? #'name) (cons #'name (parameter-names form #'rest)))
    (((name . _) . rest) (identifier? #'name) (cons #'name (parameter-names form #'rest)))
    (_ (syntax-violation #f "expected a list of parameters" form parameters))))

(define-syntax define-script
  (lambda (form)
    "(define-script name (argument ...) [doc] body ...)"
    #((patterns (name arguments . body)))
    (syntax-case form ()
      ((_ name parameters item item* ...)
       (identifier? #'name)
       (receive (documentation body)
           (if (null? #'(item* ...))
               (values #f #'(item))
               (split-documentation #'(item item* ...)))
         (let ((names (parameter-names form #'parameters)))
           (note-script-name! (syntax->datum #'name))
           (definition-form form 'script #'name documentation
             #`(script (let ((name (lambda* parameters (vector #f #,@names)))) name)
                       'parameters
                       #,(code-form '() (resumable-form #'name names body)))))))
      (_ (syntax-violation #f "expected (define-script name (argument ...) body ...)"
                           form)))))

(define-syntax start-script!
  (lambda (form)
    "(start-script! expression [#:owner entity] [#:real-time? #t])"
    (syntax-case form ()
      ((_ expression option ...)
       (not (keyword? (syntax->datum #'expression)))
       (receive (_ options) (only-options form #'(option ...) '(#:owner #:real-time?))
         #`(start #,(resumable-form #f '()
                                    (if (identifier? #'expression)
                                        ;; The pass refuses the first, if it is a script.
                                        #'(expression (called start-script! expression))
                                        #'((called start-script! expression))))
                  #,@(option-arguments options))))
      (_ (syntax-violation #f "expected (start-script! expression option ...)" form)))))

;;; Waits.

(define-syntax-rule (wait-until test)
  "Try TEST now and then once a tick, and return its first true value."
  (let look ()
    (or (called wait-until test) (begin (next-tick) (look)))))

(define (field-finder variable)
  "Return a procedure that gives the field of VARIABLE that a form stands for, or #f."
  (define prefix (simple-format #f "~a." (syntax->datum variable)))
  (lambda (form)
    (let ((text (and (identifier? form) (symbol->string (syntax->datum form)))))
      (and text (string-prefix? prefix text)
           (datum->syntax form
                          (string->symbol (string-drop text (string-length prefix))))))))

(define (check-event-fields type uses)
  "Raise an error unless TYPE has the field of each of USES, which pair one with a source."
  (let ((fields (event-field-names type)))
    (for-each (match-lambda
                ((field . source)
                 (unless (or (memq field fields) (and (eq? field 'xy) (has-xy? fields)))
                   (fail-on-field (handle-name type) field fields (source->place source)))))
              uses)))

(define (check-once-defined type-of uses)
  "Do as `check-event-fields' once the file is loaded, if the thunk TYPE-OF gives an event."
  (check-once-loaded
   (lambda ()
     (let ((type (catch 'unbound-variable type-of (const #f))))
       (when (and (handle-of? 'event type) (handle-definition type))
         (check-event-fields type uses))))))

(define (checking-fields variable event type form code)
  "Return CODE, with a check of the fields of VARIABLE that FORM names.  That is made at the
definition if EVENT is a top-level variable, and else of TYPE, before the wait."
  (define field-of (field-finder variable))
  (define (use name)
    (cons (field-of name)
          (datum->syntax name (or (syntax-source name) (syntax-source form)))))
  (define (global? form)
    (and (identifier? form)
         (receive (type _) (syntax-local-binding form) (eq? type 'global))))
  (match (map use (identifiers-in form field-of))
    (() code)
    (uses (if (global? event)
              #`(with-check (check-once-defined (lambda () #,event) '#,uses) #,code)
              #`(begin (check-event-fields #,type '#,uses) #,code)))))

(define (key-arguments variable guards)
  "If the first of GUARDS compares a field of VARIABLE, return code for that field and what
it must be.  The script then sleeps through the events that have anything else."
  (define field-of (field-finder variable))
  (define (arguments field value)
    (and (field-of field)
         (null? (identifiers-in value (lambda (part)
                                        (or (field-of part)
                                            (bound-identifier=? part variable)))))
         (list #`'#,(field-of field) #`(if-unchanging #,value))))
  (or (syntax-case guards ()
        (((same? a b) . _)
         (and (identifier? #'same?)
              (any (lambda (test) (free-identifier=? #'same? test))
                   (list #'eq? #'eqv? #'equal? #'=)))
         (or (arguments #'a #'b) (arguments #'b #'a)))
        (_ #f))
      '()))

(define-syntax wait-for
  (lambda (form)
    "(wait-for (variable event guard ...) body ...)"
    #((patterns (pattern . body)))
    (syntax-case form ()
      ((_ (variable event guard ...) body ...)
       (identifier? #'variable)
       #`(let ((type event))
           (#,(event-visitor #'variable #'type
                             (if (null? #'(body ...)) #'variable #'(let () body ...)))
            #,(checking-fields
               #'variable #'event #'type form
               #`(let look ()
                   (or (find #,(event-visitor #'variable #'type
                                              #'(and (called wait-for guard) ...))
                             (next-events event
                                          #,@(key-arguments #'variable #'(guard ...))))
                       (look)))))))
      (_ (syntax-violation #f "expected (wait-for (variable event guard ...) body ...)"
                           form)))))

(define-syntax-rule (race first expression ...)
  "Run the expressions side by side.  Return the value of the first to end, and stop the
rest."
  (branches 'race (lambda () (called race first)) (lambda () (called race expression)) ...))

(define-syntax-rule (together expression ...)
  "Run the expressions side by side, and return a list of their values."
  (branches 'together (lambda () (called together expression)) ...))
