;;; Refusing a stock rule when it is defined, if it would fail or stay silent in a later
;;; tick.  What is written out is checked as the form is expanded, and what depends on other
;;; definitions as it is evaluated.

(define-module (reprise internal stock checks)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module ((reprise internal base kept-trees) #:select (define-helper))
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal world components)
  #:export (written-range
            written-number
            written-ticks
            check-range
            check-numbers
            check-component
            check-resource
            check-switch))

;;; As a form is expanded.  Each returns the expression that it is given.

(define (constant-of expression)
  "Return a list of the value of EXPRESSION if that is written out, or else #f."
  (match (syntax->datum expression)
    (('quote datum) (list datum))
    (('list (? number? items) ...) (list items))
    ((or (? pair?) (? symbol?)) #f)
    (datum (list datum))))

(define (written form expression valid? wanted)
  (match (constant-of expression)
    ((or #f ((? valid?))) expression)
    (_ (syntax-violation #f (string-append "expected " wanted) form expression))))

(define range?
  (match-lambda
    (((? real? low) (? real? high)) (<= low high))
    (_ #f)))

(define (written-range form expression)
  (match (syntax->datum expression)
    (((? number?) . _)
     (syntax-violation #f "quote the range, as in '(0 640)" form expression))
    (_ (written form expression range?
                "a range, which is a list of the lowest and the highest number"))))

(define (written-number form expression)
  (written form expression real? "a number"))

(define (written-ticks form expression)
  (written form expression (lambda (ticks) (and (exact-integer? ticks) (>= ticks 0)))
           "a whole number of ticks"))

;;; As it is evaluated.

(define-helper (check-range range)
  (match range
    (((? real? low) (? real? high)) (=> refuse) (if (<= low high) range (refuse)))
    (_ (fail "a range is a list of the lowest and the highest number, not ~s" range))))

(define (check-numbers owner . fields)
  "Refuse any of FIELDS that cannot hold a number in the component or resource OWNER."
  (for-each (lambda (field)
              (match (field-type owner field)
                (#f (fail-on-field (handle-name owner) field (field-names owner)))
                ((or (? number-type?) 'value) #t)
                (type (fail "~a.~a holds no number: its type is ~a"
                            (handle-name owner) field type))))
            fields))

(define (check-component owner)
  (when (resource? owner)
    (fail "this rule is about entities, and `~a' is a resource" (handle-name owner))))

(define (check-resource owner)
  (when (component? owner)
    (fail "`~a' is a component; say whose with #:of, as in #:of event.who"
          (handle-name owner))))

(define (check-switch name)
  "Refuse NAME if it is that of something which cannot be disabled.  It may be yet to come."
  (when (lookup name)
    (require-definition name 'set 'system 'rule 'repair)))
