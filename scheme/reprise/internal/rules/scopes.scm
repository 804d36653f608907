;;; The variables of a rule, while it expands.
;;;
;;; The user's expressions are expanded in two ways.  In the rule's steps (steps.scm), an
;;; event is read where the matcher has it.  Elsewhere, as in the body, it is taken from a
;;; vector of slots.

(define-module (reprise internal rules scopes)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay events)
  #:use-module (srfi srfi-1)
  #:export (make-binder
            event-binder
            absent-binder
            binder-slot
            binder-kind
            binder-name
            binder-of
            binders-in
            event-slot
            field-named
            quoted
            make-phrase
            phrase-in-steps
            with-events-read
            phrase-procedure))

;; A variable that a pattern binds.  A scope is a list of these, the latest first.
(define-record-type <binder>
  (%make-binder slot kind variable wrap wrap-in-steps)
  binder?
  (slot binder-slot)
  (kind binder-kind)                    ;`event', `entity', `optional', `value' or `absent'
  (variable binder-variable)
  (wrap binder-wrap)                    ;takes code for its value and a body, and binds it
  (wrap-in-steps binder-wrap-in-steps))

(define (binder-name binder)
  (syntax->datum (binder-variable binder)))

(define (make-binder slot kind variable wrap)
  (%make-binder slot kind variable wrap wrap))

(define (event-binder slot variable type)
  "TYPE is a variable for the event's handle."
  (%make-binder slot 'event variable
                (lambda (value body) #`(#,(event-visitor variable type body) #,value))
                (lambda (_ body)
                  #`(let-syntax ((#,variable
                                  (identifier-syntax (matched-event #,slot #,type))))
                      #,(bind-fields variable #'matched-event-ref #f slot type body)))))

(define-syntax-rule (absent-field _ ...) #f)

(define (absent-binder other)
  "Return a binder that makes #f of the variable of OTHER, and of its fields."
  (let ((variable (binder-variable other)))
    (make-binder 0 'absent variable
                 (lambda (_ body)
                   #`(let ((#,variable #f))
                       #,(bind-fields variable #'absent-field #f #f #f body))))))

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

(define (binders-in form scope)
  (let ((used (map (lambda (identifier) (binder-of identifier scope))
                   (identifiers-in form (const #t)))))
    (filter (lambda (binder) (memq binder used)) scope)))

(define (event-slot form scope)
  "Return the slot of FORM if it is the variable of an event, or else #f."
  (match (binder-of form scope)
    ((and binder ($ <binder> slot 'event)) (and (spelled? form (binder-name binder)) slot))
    (_ #f)))

(define (field-named expression scope)
  "Return the field of an event that EXPRESSION names, #t if it names an entity, or #f."
  (define (field) (receive (_ field) (split-name expression) field))
  (case (and=> (binder-of expression scope) binder-kind)
    ((event) (field))
    ((entity) (not (field)))
    (else #f)))

(define (quoted datum)
  #`'#,(datum->syntax #'here datum))

;;; A phrase is an expression of the user's, with its scope.

(define-record-type <phrase>
  (make-phrase expression scope)
  phrase?
  (expression phrase-expression)
  (scope phrase-scope))

(define (bound phrase wrap-of value-of)
  (fold (lambda (binder body) ((wrap-of binder) (value-of (binder-slot binder)) body))
        ;; Not a tail call, which would leave the user's line out of its errors.
        #`(or #,(phrase-expression phrase) #f)
        (binders-in (phrase-expression phrase) (phrase-scope phrase))))

(define (phrase-in-steps phrase variables)
  "Return code for PHRASE, where the list VARIABLES has what fills each slot."
  (bound phrase binder-wrap-in-steps (lambda (slot) (list-ref variables slot))))

(define (with-events-read phrase)
  "Return PHRASE, reading first what it uses of events.  A closure in its value may be
called when the slots have others."
  (define (of-event? identifier)
    (eq? (and=> (binder-of identifier (phrase-scope phrase)) binder-kind) 'event))
  (with-syntax (((name ...) (identifiers-in (phrase-expression phrase) of-event?)))
    (make-phrase #`(let ((name name) ...) #,(phrase-expression phrase))
                 (phrase-scope phrase))))

(define (phrase-procedure phrase)
  "Return code for a procedure of the slots that evaluates PHRASE."
  #`(lambda (slots)
      #,(bound phrase binder-wrap (lambda (slot) #`(vector-ref slots #,slot)))))
