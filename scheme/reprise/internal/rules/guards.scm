;;; Parsing a rule's guards to the records of patterns.scm, with phrases for their code.
;;; One that is an equality or a time relation also gets a description, its meaning, for the
;;; planner.

(define-module (reprise internal rules guards)
  #:use-module (ice-9 match)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules relations)
  #:use-module (reprise internal rules scopes)
  #:use-module (reprise internal rules steps)
  #:use-module (srfi srfi-1)
  #:export (parse-term
            parse-guards
            stray-guard?))

(define (parse-term expression scope)
  (make-term (make-phrase expression scope)
             (delete-duplicates
              (filter-map (lambda (binder)
                            (and (not (eq? (binder-kind binder) 'absent))
                                 (binder-slot binder)))
                          (binders-in expression scope)))
             (field-named expression scope)))

;;; Time relations.

(define (check-relation form relation events ranges scope)
  (define (refuse text . part) (apply syntax-violation #f text form part))
  (for-each (lambda (event)
              (unless (event-slot event scope)
                (refuse "a time relation takes events of its own or an earlier pattern, \
which every alternative must have"
                        event)))
            events)
  (when (> (length ranges) (relation-arity relation))
    (refuse "this time relation has too many numbers")))

(define (parse-relation form scope)
  "Return a list of the relation, the slots of the two events and the ranges of FORM, or
#f."
  (syntax-case form ()
    ((word a b range ...)
     (and (identifier? #'word) (relation-named (syntax->datum #'word))
          (or (event-slot #'a scope) (event-slot #'b scope)))
     (let ((relation (relation-named (syntax->datum #'word))))
       (check-relation form relation (list #'a #'b) #'(range ...) scope)
       `(,relation ,@(map (lambda (event) (event-slot event scope))
                          (if (spelled? #'word relation) #'(a b) #'(b a)))
                   ,#'(range ...))))
    (_ #f)))

(define (relation-test relation a b ranges)
  "Return code for whether RELATION holds between the events in the slots A and B."
  (define numbers (generate-temporaries ranges))
  (if (eq? relation 'follows)
      #`(in-sequence? #,a #,b)
      #`(let #,(map (lambda (number range) #`(#,number (check-range #,range)))
                    numbers ranges)
          (and #,@(map (match-lambda
                         ((x y least most) #`(apart? #,x #,y #,least #,most)))
                       (relation-limits relation numbers a b
                                        (lambda (number) #`(- #,number))))))))

(define (connective? word)
  (memq (syntax->datum word) '(and or not if)))

(define (with-relations form scope)
  "Return the guard FORM with code for its time relations, also under `and', `or', `not' and
`if'."
  (match (parse-relation form scope)
    (#f (syntax-case form ()
          ((word part ...)
           (connective? #'word)
           #`(word #,@(map (lambda (part) (with-relations part scope)) #'(part ...))))
          (_ form)))
    (parts (apply relation-test parts))))

(define (inner-relations guard scope)
  "Return the time relations that are under `and', `or', `not' or `if' in GUARD."
  (syntax-case guard ()
    ((word part ...)
     (connective? #'word)
     (append-map (lambda (part)
                   (if (parse-relation part scope)
                       (list part)
                       (inner-relations part scope)))
                 #'(part ...)))
    (_ '())))

;;; Guards.

(define (safe? form scope)
  "Return true if FORM is a constant or a variable that can be read whatever the guards
before it say."
  (syntax-case form (quote)
    ('_ #t)
    ((_ . _) #f)
    (_ (not (eq? 'optional (and=> (binder-of form scope) binder-kind))))))

(define (parse-meaning guard scope)
  (define (terms forms) (map (lambda (form) (parse-term form scope)) forms))
  (match (parse-relation guard scope)
    ((relation a b ranges) (make-timing relation (list a b) (terms ranges)))
    (#f (syntax-case guard ()
          ((same? a b)
           (and (memq (syntax->datum #'same?) '(eq? eqv? equal? = string=?))
                (safe? #'a scope) (safe? #'b scope))
           (make-equality #'same? (terms #'(a b))))
          (_ #f)))))

(define (conjuncts guard)
  (syntax-case guard ()
    ((word part ...) (spelled? #'word 'and) (append-map conjuncts #'(part ...)))
    (_ (list guard))))

(define (parse-guards guards scope)
  (and=> (find (compose keyword? syntax->datum) guards)
         (lambda (keyword)
           (syntax-violation #f "an option goes after this pattern, not among its guards"
                             guards keyword)))
  (map (lambda (guard)
         (make-guard guard (make-phrase (with-relations guard scope) scope)
                     (parse-meaning guard scope)
                     (map (lambda (inner) (parse-meaning inner scope))
                          (inner-relations guard scope))))
       (append-map conjuncts guards)))

(define (stray-guard? form scope)
  "Return true if FORM, which stands where a pattern should, compares what SCOPE binds."
  (syntax-case form ()
    ((word operand . _)
     (let ((word (syntax->datum #'word)))
       (and (or (memq word '(< <= = >= > eq? eqv? equal?)) (relation-named word))
            (pair? (binders-in #'operand scope)))))
    (_ #f)))
