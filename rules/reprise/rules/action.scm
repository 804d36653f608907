;;; Bad action: something does what it may not.

(define-module (reprise rules action)
  #:use-module (reprise)
  #:use-module (reprise internal stock common)
  #:export (define-ban-rule))

(define-stock-syntax (define-ban-rule form options)
  "(define-ban-rule name (term ...) event.who #:undo (component.field ...) option ...)"
  (rule-options #:undo)
  ((name (term ...) doer)
   (with-syntax ((event (owner-of #'doer)))
     (stock-rule form #'name options
       #:category #'bad-action
       #:patterns (list #'(event event) (subject #'(term ...) options #'(eqv? who doer)))
       #:needs #:undo
       #:fix (lambda (fields) (restoration fields #'(seconds 1) '() #'#t))))))
