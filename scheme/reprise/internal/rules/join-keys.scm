;;; Join keys.  One says that a pattern's field, or its entity, must be equal to a term.  So
;;; what fills the pattern can be looked up, and need not be searched for.

(define-module (reprise internal rules join-keys)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal rules patterns)
  #:use-module (srfi srfi-1)
  #:export (join-key-field
            join-key-term
            field-of
            required
            join-key-of
            join-order
            indexes-of))

(define-record-type <join-key>
  (make-join-key field term)
  join-key?
  (field join-key-field)
  (term join-key-term))

(define (find-join-key pattern equalities known?)
  "Return a join key, made of one of EQUALITIES, from PATTERN to a KNOWN? term; or #f."
  (define (join-key own other)
    (and (term-field own) (reads? own pattern) (not (reads? other pattern)) (known? other)
         (make-join-key (term-field own) other)))
  (any (lambda (equality)
         (match (equality-terms equality) ((a b) (or (join-key a b) (join-key b a)))))
       equalities))

(define (field-of patterns)
  "Return a predicate for the terms that are just a field of an event of PATTERNS."
  (lambda (term) (and (symbol? (term-field term)) (reads-only? term patterns))))

(define (required patterns)
  "Return those of PATTERNS whose guards hold in every match."
  (of-kind patterns 'event 'latest 'state 'test))

(define (join-key-of pattern patterns)
  "Return the join key of PATTERN, which is not a positive; or #f."
  (define own (meanings equality? (list pattern)))
  (define event-field? (field-of (positives patterns)))
  (define (earlier? term) (reads-only? term (take patterns (pattern-slot pattern))))
  (case (pattern-kind pattern)
    ((state) (find-join-key pattern (meanings equality? (required patterns))
                            (lambda (term) (or (earlier? term) (event-field? term)))))
    ((absence) (find-join-key pattern own (if (timed? pattern) event-field? earlier?)))
    ;; The newest events of all are not the newest under one key.
    ((aggregate) (and (not (summary-last (pattern-summary pattern)))
                      (find-join-key pattern own earlier?)))
    (else #f)))

(define (join-order seed patterns)
  "Return the other positives of PATTERNS, each paired with a join key to SEED or to one
before it in the list, or with #f if there is none.  Those for `latest' come last."
  (define equalities (meanings equality? (required patterns)))
  (define (latest pattern)
    (cons pattern (find-join-key pattern (meanings equality? (list pattern))
                                 (field-of (positives patterns)))))
  (let loop ((joined (list seed)) (left (delq seed (of-kind patterns 'event))))
    (define (keyed pattern)
      (and=> (find-join-key pattern equalities (field-of joined))
             (lambda (join-key) (cons pattern join-key))))
    (if (null? left)
        (map latest (of-kind patterns 'latest))
        (match (or (any keyed left) (cons (car left) #f))
          ((and next (pattern . _))
           (cons next (loop (cons pattern joined) (delq pattern left))))))))

(define (indexes-of pattern patterns)
  "Return the fields by which the events of PATTERN are kept, with #f for all together."
  (define (key-from seed) (assq-ref (join-order seed patterns) pattern))
  (delete-duplicates
   (map (lambda (join-key) (and=> join-key join-key-field))
        (case (pattern-kind pattern)
          ((event latest) (map key-from (delq pattern (of-kind patterns 'event))))
          ((absence aggregate) (list (join-key-of pattern patterns)))
          (else '())))))
