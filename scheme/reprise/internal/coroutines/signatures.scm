;;; Signatures: the parameters of a script as data, in the order of its first frame.  Each
;;; is `required', `optional', `rest' or the keyword by which it is given.

(define-module (reprise internal coroutines signatures)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (parameters->signature
            takes-count?
            by-parameter))

(define (parameters->signature parameters)
  "Return the signature for the datum PARAMETERS, which are those of `lambda*'."
  (let loop ((parameters parameters) (section #:required))
    (match parameters
      (() '())
      ((? symbol?) '(rest))
      (((? keyword? section) . rest) (loop rest section))
      ((parameter . rest)
       (cons (match (cons section parameter)
               ((#:key _ _ keyword) keyword)
               ((#:key . (or (name . _) name)) (symbol->keyword name))
               (_ (keyword->symbol section)))
             (loop rest section))))))

(define (takes-count? signature arguments)
  "Return true unless the list ARGUMENTS is too short or too long for SIGNATURE."
  (match signature
    (() (null? arguments))
    (((and kind (or 'required 'optional)) . signature)
     (if (null? arguments)
         (eq? kind 'optional)
         (takes-count? signature (cdr arguments))))
    (_ #t)))

(define (by-parameter signature operands keyword-of)
  "Return, for each parameter of SIGNATURE, a list of those of OPERANDS that it takes; or #f
if they do not fit.  KEYWORD-OF gives the keyword that an operand is, or #f."
  (define (option keyword operands)
    (match operands
      ((name value . rest)
       (match (option keyword rest)
         (() (if (eq? (keyword-of name) keyword) (list value) '()))
         (later later)))
      (_ '())))
  (define (positional? kind operand)
    (or (eq? kind 'required)
        (and (eq? kind 'optional)
             (not (and (keyword-of operand) (any keyword? signature))))))
  (and (takes-count? signature operands)
       (let loop ((signature signature) (operands operands))
         (match signature
           (() '())
           ((kind . signature)
            (if (and (pair? operands) (positional? kind (car operands)))
                (cons (list (car operands)) (loop signature (cdr operands)))
                (cons (match kind
                        ('rest operands)
                        ('optional '())
                        (keyword (option keyword operands)))
                      (loop signature operands))))))))
