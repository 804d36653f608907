;;; Implementation response: the game is slow to answer the player.

(define-module (reprise rules response)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise internal stock checks)
  #:use-module (reprise internal stock common)
  #:use-module (reprise reports)
  #:export (define-response-rule
            define-frame-rule))

(define-stock-syntax (define-response-rule form options)
  "(define-response-rule name (term ...) order.who effect.who ticks option ...)"
  (rule-options)
  ((name (term ...) order effect ticks)
   (stock-rule form #'name options
     #:category #'implementation-response
     #:patterns (unanswered #'(term ...) options #'order #'effect
                            (written-ticks form #'ticks))
     #:fix (lambda () (announcement #'order)))))

(define-stock-syntax (define-frame-rule form options)
  "(define-frame-rule name most ticks #:shed set option ...)"
  (rule-options #:shed)
  ((name most ticks)
   (stock-rule form #'name options
     #:category #'implementation-response
     #:patterns #`((late (count (frame late-frame) #:within #,(written-ticks form #'ticks)))
                   (test (and #,(option options #:when #'#t)
                              (> late #,(written-number form #'most)))))
     #:checks (match (option options #:shed)
                (#f '())
                (set (list #`(check-switch '#,set))))
     #:real-time? #t
     #:parameters '()
     #:valid? #'#t
     #:needs #:shed
     #:fix (lambda (set) #`(disable! #,set)))))
