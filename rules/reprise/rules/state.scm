;;; Invalid context state over time: something stays as it is for too long.

(define-module (reprise rules state)
  #:use-module (reprise)
  #:use-module (reprise internal stock checks)
  #:use-module (reprise internal stock common)
  #:export (define-timeout-rule))

(define-stock-syntax (define-timeout-rule form options)
  "(define-timeout-rule name (term ...) component ticks option ...)"
  (rule-options)
  ((name (term ...) component ticks)
   (stock-rule form #'name options
     #:category #'invalid-context-state-over-time
     #:checks (list #'(check-component component))
     #:lasting #'ticks
     #:patterns (list (subject #'(term ... component) options))
     #:fix (lambda () #'(detach! who component)))))
