;;; Invalid value change: a counter or a field has moved by more or less than it may.

(define-module (reprise rules value)
  #:use-module (reprise)
  #:use-module ((reprise internal compiler hints) #:select (leave-kernel!))
  #:use-module ((reprise internal gameplay entities) #:select (bound-set!))
  #:use-module (reprise internal stock checks)
  #:use-module (reprise internal stock common)
  #:export (define-change-rule
            define-step-rule))

(define-stock-syntax (define-change-rule form options)
  "(define-change-rule name event.from event.to range [#:correct owner.field] option ...)"
  (rule-options #:correct #:of)
  ((name from to range)
   (define whose (option options #:of))
   (define (checks field)
     (cons #`(check-numbers #,(owner-of field) '#,(field-of field))
           (if whose '() (list #`(check-resource #,(owner-of field))))))
   (with-syntax ((event (owner-of #'from))
                 (range (written-range form #'range)))
     (stock-rule form #'name (reporting-without #:correct options)
       #:category #'invalid-value-change
       #:checks (or (and=> (option options #:correct) checks) '())
       #:patterns #`((event event #,(option options #:when #'#t)
                            (not (within? (- to from) range))))
       #:parameters #'(who amount)
       #:arguments (list (or whose #'#f) #'(- (clamp-to (- to from) range) (- to from)))
       #:valid? #'(or (not who) (alive? who))
       #:needs #:correct
       #:fix (lambda (field) (writer field #`(+ #,(reader field) amount)))))))

(define-stock-syntax (define-step-rule form options)
  "(define-step-rule name (term ...) component #:field range ... option ...)"
  #f
  ((name (term ...) component)
   (with-syntax ((((field range) ...) (field-ranges form options)))
     (with-syntax (((now ...) (map field-of-who #'(field ...)))
                   ((before ...) (map (lambda (field) (name-after field "-before"))
                                      #'(field ...)))
                   ((new ...) (generate-temporaries #'(field ...))))
       (stock-rule form #'name options
         #:category #'invalid-value-change
         #:checks (list #'(check-numbers component 'field ...))
         #:lasting #'0
         #:patterns (cons (holder #'(term ...) #'component options
                                  #'(not (and (within? (- now (previous now)) range) ...)))
                          ;; Only a row that breaks the rule gets so far.
                          #'((before (value (begin (leave-kernel!) (previous now)))) ...))
         #:parameters #'(who new ...)
         #:arguments (if (option options #:repair)
                         #'(who)
                         #'(who (+ before (clamp-to (- now before)
                                                    (range-of component 'field range)))
                                ...))
         #:valid? #'(holds? who component)
         #:fix (lambda () #'(begin (bound-set! who component 'field new) ...)))))))
