;;; Invalid position over time: something moves too fast, or hangs in the air.

(define-module (reprise rules motion)
  #:use-module (reprise)
  #:use-module (reprise internal stock common)
  #:export (define-speed-rule
            define-hover-rule))

(define-stock-syntax (define-speed-rule form options)
  "(define-speed-rule name (term ...) component most [#:for 0] option ...)"
  (rule-options #:for)
  ((name (term ...) component most)
   (with-syntax ((speed #'(magnitude (make-rectangular (field-ref who component 'x)
                                                       (field-ref who component 'y)))))
     (stock-rule form #'name options
       #:category #'invalid-position-over-time
       #:lasting (option options #:for #'0)
       ;; Slowing it to the limit may round to just over that.
       #:patterns (list (subject #'(term ... component) options
                                 #'(> speed (* most 1.000001))))
       #:valid? #'(and (has? who component) (> speed most))
       #:fix (lambda ()
               #'(let ((scale (/ most speed)))
                   (with-entity who ((v component))
                     (set! v.x (as-stored (* v.x scale) component 'x truncate))
                     (set! v.y (as-stored (* v.y scale) component 'y truncate)))))))))

(define-stock-syntax (define-hover-rule form options)
  "(define-hover-rule name (term ...) component.field ticks #:drop speed option ...)"
  (rule-options #:drop)
  ((name (term ...) field ticks)
   (stock-rule form #'name options
     #:category #'invalid-position-over-time
     #:lasting #'ticks
     #:patterns (list (subject #`(term ... #,(owner-of #'field)) options
                               #`(< (abs #,(reader #'field)) 1)))
     #:valid? #`(has? who #,(owner-of #'field))
     #:needs #:drop
     #:fix (lambda (speed) (writer #'field speed)))))
