;;; Invalid position: something is where it should not be.

(define-module (reprise rules position)
  #:use-module ((reprise internal gameplay entities) #:select (bound-ref bound-set!))
  #:use-module (reprise internal stock checks)
  #:use-module (reprise internal stock common)
  #:export (define-bounds-rule))

(define-stock-syntax (define-bounds-rule form options)
  "(define-bounds-rule name (term ...) component #:field range ... option ...)"
  #f
  ((name (term ...) component)
   (with-syntax ((((field range) ...) (field-ranges form options)))
     (with-syntax (((now ...) (map field-of-who #'(field ...))))
       (stock-rule form #'name options
         #:category #'invalid-position
         #:checks (list #'(check-numbers component 'field ...))
         #:lasting #'0
         #:patterns (list (holder #'(term ...) #'component options
                                  #'(not (and (within? now
                                                       (range-of component 'field range))
                                              ...))))
         #:valid? #'(holds? who component)
         #:fix (lambda ()
                 #'(begin (bound-set! who component 'field
                                      (clamp-to (bound-ref who component 'field)
                                                (range-of component 'field range)))
                          ...)))))))
