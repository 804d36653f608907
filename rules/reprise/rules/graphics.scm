;;; Invalid graphical representation: something is not drawn as it should be, or at all.

(define-module (reprise rules graphics)
  #:use-module (reprise)
  #:use-module (reprise internal stock common)
  #:use-module (reprise reports)
  #:export (define-sprite-rule))

(define-stock-syntax (define-sprite-rule form options)
  "(define-sprite-rule name (term ...) report #:restore part option ...)"
  (rule-options #:restore)
  ((name (term ...) kind)
   (with-syntax ((event (case (syntax->datum #'kind)
                          ((missing-image) #'missing-image)
                          ((missing-frame) #'missing-frame)
                          ((undrawn) #'undrawn)
                          (else (syntax-violation
                                 #f "expected missing-image, missing-frame or undrawn"
                                 form #'kind)))))
     (stock-rule form #'name options
       #:category #'invalid-graphical-representation
       #:patterns (list #'(flaw event) (subject #'(term ...) options #'(eqv? who flaw.who)))
       #:needs #:restore
       #:fix (lambda (part) #`(attach! who #,part))))))
