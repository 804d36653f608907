;;; Invalid position: something is where it should not be.

(define-module (reprise rules position)
  #:use-module (reprise)
  #:use-module (reprise internal stock common)
  #:export (define-bounds-rule))

(define-stock-syntax (define-bounds-rule form options)
  "(define-bounds-rule name (term ...) component #:field range ... option ...)"
  #f
  ((name (term ...) component)
   (with-syntax ((((field range) ...) (field-ranges form options)))
     (stock-rule form #'name options
       #:category #'invalid-position
       #:lasting #'0
       #:patterns (list (subject #'(term ... component) options
                                 #'(not (and (within? (field-ref who component 'field)
                                                      (range-of component 'field range))
                                             ...))))
       #:valid? #'(has? who component)
       #:fix (lambda ()
               #'(begin (field-set! who component 'field
                                    (clamp-to (field-ref who component 'field)
                                              (range-of component 'field range)))
                        ...))))))
