;;; Matching the operands of a call, or the values of an expression, with parameters.

(define-module (reprise internal compiler arguments)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (language tree-il)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (srfi srfi-1)
  #:export (parameter-names
            keyword-operands
            match-arguments
            unpack!))

(define (parameter-names clause)
  (match clause
    (($ <lambda-case> _ required optional rest keywords)
     (append required (or optional '()) (if rest (list rest) '())
             (if keywords (map second (cdr keywords)) '())))))

(define (keyword-operands operands)
  "Return OPERANDS as an alist, if they are known keywords and their values; or else #f."
  (match operands
    (() '())
    (((= value-datum (? keyword? keyword)) value . rest)
     (and=> (keyword-operands rest) (lambda (rest) (acons keyword value rest))))
    (_ #f)))

(define (may-be-keyword? value)
  (if (known? value)
      (keyword? (value-datum value))
      (and (value-code value) (overlaps? (value-type value) (type object)))))

(define (match-keywords specification defaults operands)
  (let ((given (keyword-operands operands)))
    (and given
         (every (lambda (entry) (assq (car entry) (cdr specification))) given)
         (map (lambda (entry default) (or (assq-ref (reverse given) (car entry)) default))
              (cdr specification) defaults))))

(define (match-clause clause operands)
  (match clause
    (($ <lambda-case> _ required optional rest keywords inits)
     (let* ((defaults (map (lambda (tree) (cons 'default tree)) inits))
            (most (length (or optional '())))
            (more (drop operands (length required)))
            (count (min most (or (and keywords (list-index may-be-keyword? more))
                                 (length more))))
            (left (drop more count)))
       (and=> (cond (keywords (and (not rest)
                                   (match-keywords keywords (drop defaults most) left)))
                    (rest (list (cons 'rest left)))
                    (else (and (null? left) '())))
              (lambda (last)
                (append (take operands (+ (length required) count))
                        (drop (take defaults most) count)
                        last)))))))

(define (match-arguments clause operands)
  "Return CLAUSE, or that of its alternates which takes OPERANDS, and a list of what each of
its parameters gets: a value, (default . TREE) or (rest VALUE ...).  Return #f for both if
that cannot be told, or is an error."
  (cond ((not clause) (values #f #f))
        ((and (>= (length operands) (length (lambda-case-req clause)))
              (match-clause clause operands))
         => (lambda (arguments) (values clause arguments)))
        ((lambda-case-kw clause) (values #f #f))
        (else (match-arguments (lambda-case-alternate clause) operands))))

(define (unpack! all clause)
  "Return what the parameters of CLAUSE get from ALL, which may be several values."
  (define (take-apart count rest?)
    (when (kernel?)
      (emit! 'bail)
      (dead-end!))
    (let loop ((count count)
               (list (compute! (type pair null)
                               `(rp_unpack cx ,(current-site) ,(word! all) ,count
                                           ,(if rest? 1 0)))))
      (cond ((positive? count)
             (let ((item (compute! (type any) `(rp_slot ,(value-code list) 0))))
               (cons item (loop (- count 1)
                                (compute! (type pair null)
                                          `(rp_slot ,(value-code list) 1))))))
            (rest? (cons list '()))
            (else '()))))
  (receive (_ arguments)
      (match (or (virtual-content all 'values)
                 (and (not (overlaps? (value-type all) (type values))) (list all)))
        (#f (values #f #f))
        (items (match-arguments clause items)))
    (or arguments
        (take-apart (length (lambda-case-req clause)) (lambda-case-rest clause)))))
