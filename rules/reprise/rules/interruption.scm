;;; Interrupted event: something that began has not finished.

(define-module (reprise rules interruption)
  #:use-module (reprise internal stock checks)
  #:use-module (reprise internal stock common)
  #:export (define-completion-rule))

(define-stock-syntax (define-completion-rule form options)
  "(define-completion-rule name (term ...) beginning.who end.who ticks option ...)"
  (rule-options)
  ((name (term ...) beginning end ticks)
   (stock-rule form #'name options
     #:category #'interrupted-event
     #:patterns (unanswered #'(term ...) options #'beginning #'end
                            (written-ticks form #'ticks))
     #:fix (lambda () (announcement #'end)))))
