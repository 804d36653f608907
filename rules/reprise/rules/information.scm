;;; Bad information: the player is told what is not so.

(define-module (reprise rules information)
  #:use-module ((reprise internal base kept-trees) #:select (define-helper))
  #:use-module (reprise internal stock common)
  #:export (define-truth-rule))

(define-helper (same? a b)
  (if (and (number? a) (number? b)) (= a b) (equal? a b)))

(define-stock-syntax (define-truth-rule form options)
  "(define-truth-rule name (term ...) component.field truth [#:for 0] option ...)"
  (rule-options #:for)
  ((name (term ...) field truth)
   (stock-rule form #'name options
     #:category #'bad-information
     #:lasting (option options #:for #'0)
     #:patterns (list (holder #'(term ...) (owner-of #'field) options
                              #`(not (same? #,(field-of-who (field-of #'field))
                                            (as-stored truth #,(owner-of #'field)
                                                       '#,(field-of #'field))))))
     #:parameters #'(who value)
     #:arguments #'(who truth)
     #:valid? #`(holds? who #,(owner-of #'field))
     #:fix (lambda () (writer #'field #'value)))))
