;;; Invalid value change: a counter or a field has moved by more or less than it may.

(define-module (reprise rules value)
  #:use-module (reprise)
  #:use-module ((reprise internal gameplay previous) #:select (previous-ref))
  #:use-module (reprise internal stock common)
  #:export (define-change-rule
            define-step-rule))

(define-stock-syntax (define-change-rule form options)
  "(define-change-rule name event.from event.to range #:correct owner.field option ...)"
  (rule-options #:correct #:of)
  ((name from to range)
   (define holder (option options #:of))
   (define (correct field)
     (with-syntax ((owner (owner-of field)) (key (field-of field)))
       (if holder
           (writer field #`(+ #,(reader field) amount))
           #'(resource-set! owner 'key (+ (resource-ref owner 'key) amount)))))
   (with-syntax ((event (owner-of #'from)))
     (stock-rule form #'name options
       #:category #'invalid-value-change
       #:patterns #`((event event #,(option options #:when #'#t)
                            (not (within? (- to from) range))))
       #:parameters #'(who amount)
       #:arguments (list (or holder #'#f) #'(- (clamp-to (- to from) range) (- to from)))
       #:valid? #'(or (not who) (alive? who))
       #:needs #:correct
       #:fix correct))))

(define-stock-syntax (define-step-rule form options)
  "(define-step-rule name (term ...) component #:field range ... option ...)"
  #f
  ((name (term ...) component)
   (with-syntax ((((field range) ...) (field-ranges form options)))
     (with-syntax (((before ...) #'((previous-ref who component 'field) ...))
                   ((value ...) (generate-temporaries #'(field ...))))
       (define own? (option options #:repair))
       (stock-rule form #'name options
         #:category #'invalid-value-change
         #:lasting #'0
         #:patterns (list (subject #'(term ... component) options
                                   #'(not (and (within? (- (field-ref who component 'field)
                                                           before)
                                                        range)
                                               ...))))
         #:parameters #'(who value ...)
         #:arguments (if own?
                         #'(who)
                         #'(who (+ before
                                   (clamp-to (- (field-ref who component 'field) before)
                                             (range-of component 'field range)))
                                ...))
         #:valid? #'(has? who component)
         #:fix (lambda () #'(begin (field-set! who component 'field value) ...)))))))
