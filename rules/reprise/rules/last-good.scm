;;; A repair for any rule: returning an entity to its last good state in the timeline.

(define-module (reprise rules last-good)
  #:use-module (reprise)
  #:use-module (reprise internal stock checks)
  #:use-module (reprise internal stock common)
  #:export (define-last-good-repair))

(define-stock-syntax (define-last-good-repair form options)
  "(define-last-good-repair name (term ...) (component.field ...) option ...)"
  '(#:when #:within)
  ((name (term ...) fields)
   #`(define-repair name (who) #,@(documentation options) #:valid? (alive? who)
       #,(restoration #'fields
                      (written-ticks form (option options #:within #'(seconds 5)))
                      #'(term ...) (option options #:when #'#t)))))
