;;; Invalid position: something is where it should not be.

(define-module (reprise rules position)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise internal stock common)
  #:use-module (srfi srfi-1)
  #:export (define-bounds-rule))

(define (limits component options)
  "Return a list of the field and the range of each of OPTIONS that not every rule has."
  (filter-map (match-lambda
                ((keyword . range)
                 (and keyword (not (memq keyword (rule-options)))
                      (let ((field (datum->syntax #'here (keyword->symbol keyword))))
                        #`(#,field (range-of #,component '#,field #,range))))))
              options))

(define-stock-syntax (define-bounds-rule form options)
  "(define-bounds-rule name (term ...) component #:field range ... option ...)"
  #f
  ((name (term ...) component)
   (when (null? (limits #'component options))
     (syntax-violation #f "give a field its range, as in #:x '(0 640)" form))
   (with-syntax ((((field range) ...) (limits #'component options)))
     (stock-rule form #'name options
       #:category #'invalid-position
       #:lasting #'0
       #:patterns (list (subject #'(term ... component) options
                                 #'(not (and (within? (field-ref who component 'field)
                                                      range)
                                             ...))))
       #:valid? #'(has? who component)
       #:fix (lambda ()
               #'(begin (field-set! who component 'field
                                    (clamp-to (field-ref who component 'field) range))
                        ...))))))
