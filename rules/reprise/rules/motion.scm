;;; Invalid position over time: something moves too fast, or hangs in the air.

(define-module (reprise rules motion)
  #:use-module (reprise)
  #:use-module ((reprise internal gameplay entities) #:select (bound-ref bound-set!))
  #:use-module (reprise internal stock checks)
  #:use-module (reprise internal stock common)
  #:export (define-speed-rule
            define-hover-rule))

(define-stock-syntax (define-speed-rule form options)
  "(define-speed-rule name (term ...) component most [#:for 0] option ...)"
  (rule-options #:for)
  ((name (term ...) component most)
   (with-syntax ((most (written-number form #'most))
                 ((field ...) #'(x y))
                 ((now ...) (map field-of-who #'(x y))))
     (with-syntax ((speed #'(magnitude
                             (make-rectangular (bound-ref who component 'field) ...))))
       (stock-rule form #'name options
         #:category #'invalid-position-over-time
         #:checks (list #'(check-numbers component 'field ...))
         #:lasting (option options #:for #'0)
         ;; Slowing it to the limit may round to just over that.
         #:patterns (list (holder #'(term ...) #'component options
                                  #'(> (magnitude (make-rectangular now ...))
                                       (* most 1.000001))))
         #:valid? #'(and (holds? who component) (> speed most))
         #:fix (lambda ()
                 #'(let ((scale (/ most speed)))
                     (bound-set! who component 'field
                                 (as-stored (* (bound-ref who component 'field) scale)
                                            component 'field truncate))
                     ...)))))))

(define-stock-syntax (define-hover-rule form options)
  "(define-hover-rule name (term ...) component.field ticks #:drop speed option ...)"
  (rule-options #:drop)
  ((name (term ...) field ticks)
   (with-syntax ((owner (owner-of #'field)) (key (field-of #'field)))
     (stock-rule form #'name options
       #:category #'invalid-position-over-time
       #:checks (list #'(check-component owner) #'(check-numbers owner 'key))
       #:lasting #'ticks
       #:patterns (list (subject #'(term ... owner) options
                                 #'(< (abs (field-ref who owner 'key)) 1)))
       #:valid? #'(has? who owner)
       #:needs #:drop
       #:fix (lambda (speed) (writer #'field (written-number form speed)))))))
