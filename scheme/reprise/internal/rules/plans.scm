;;; Plans: which events a rule keeps, by which fields, and in what order it joins them.

(define-module (reprise internal rules plans)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal queries)
  #:use-module (reprise internal rules horizons)
  #:use-module (reprise internal rules patterns)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (make-plan
            plan-owner
            plan-patterns
            plan-keep
            plan-positives
            plan-awaited
            plan-preface
            plan-checks
            plan-types
            plan-link
            plan-joins
            plan-indexes
            plan-horizon
            link-field
            link-term
            self-contained?
            state-query
            blank-match))

;; A link says that a pattern's FIELD, or its entity, must be equal to TERM.
(define-record-type <link>
  (make-link field term)
  link?
  (field link-field)
  (term link-term))

(define-record-type <plan>
  (%make-plan owner patterns keep positives awaited preface checks links joins indexes horizons)
  plan?
  (owner plan-owner)                    ;of its memory; a number that follows from its text
  (patterns plan-patterns)
  (keep plan-keep)
  (positives plan-positives)            ;the patterns that an event fills
  (awaited plan-awaited)                ;the absences with time relations
  (preface plan-preface)                ;the patterns that their ranges wait for, if any
  (checks plan-checks)                  ;the meanings that need only the positives
  (links plan-links)                    ;the rest are vectors, by slot
  (joins %plan-joins)
  (indexes %plan-indexes)
  (horizons plan-horizons))

(define (by-slot accessor)
  (lambda (plan pattern) (vector-ref (accessor plan) (pattern-slot pattern))))

;; The link by which a pattern that is not positive finds its candidates, or #f.
(define plan-link (by-slot plan-links))

;; For a positive, the others in the order to join them to it, each paired with a link or #f.
(define plan-joins (by-slot %plan-joins))

;; The fields by which a pattern's events are kept, with #f for all together.
(define plan-indexes (by-slot %plan-indexes))

(define plan-horizon (by-slot plan-horizons))

(define (plan-types plan)
  "Return the handles of the events that PLAN mentions."
  (delete-duplicates
   (map pattern-subject (of-kind (plan-patterns plan) 'event 'absence 'aggregate)) eq?))

(define (blank-match plan)
  (make-vector (vector-length (plan-links plan)) unfilled))

(define (state-query pattern)
  (match (pattern-subject pattern)
    ((roles . owners) (make-query roles owners))))

(define (find-link pattern equalities known?)
  "Return a link from PATTERN to a term that satisfies KNOWN?, or #f."
  (define (link own other)
    (and (term-field own) (equal? (term-slots own) (list (pattern-slot pattern)))
         (not (memv (pattern-slot pattern) (term-slots other)))
         (known? other)
         (make-link (term-field own) other)))
  (any (lambda (equality)
         (match (equality-terms equality) ((a b) (or (link a b) (link b a)))))
       equalities))

(define (field-of patterns)
  "Return a predicate for the terms that are just a field of an event of PATTERNS."
  (lambda (term)
    (and (symbol? (term-field term)) (memv (car (term-slots term)) (map pattern-slot patterns)))))

(define (join-order seed positives equalities)
  (let loop ((joined (list seed)) (left (delq seed positives)))
    (if (null? left)
        '()
        (let ((next (or (any (lambda (pattern)
                               (and=> (find-link pattern equalities (field-of joined))
                                      (lambda (link) (cons pattern link))))
                             left)
                        (cons (car left) #f))))
          (cons next (loop (cons (car next) joined) (delq (car next) left)))))))

(define (about-only? patterns meaning)
  "Return true if MEANING depends on nothing but the events of PATTERNS."
  (define slots (map pattern-slot patterns))
  (cond ((equality? meaning) (every (field-of patterns) (equality-terms meaning)))
        ((timing? meaning)
         (lset<= eqv? (append (timing-slots meaning) (append-map term-slots (timing-ranges meaning)))
                 slots))
        (else #f)))

(define (self-contained? plan pattern)
  "Return true if the guards of the absence PATTERN can be settled as soon as an event comes."
  (every (lambda (guard) (about-only? (cons pattern (plan-positives plan)) (guard-meaning guard)))
         (pattern-guards pattern)))

(define (preface patterns awaited)
  (let* ((read (append-map term-slots (append-map timing-ranges (meanings timing? awaited))))
         (needed (filter (lambda (pattern) (memv (pattern-slot pattern) read))
                         (of-kind patterns 'state 'aggregate))))
    (if (null? needed)
        '()
        (of-kind (take patterns (+ (pattern-slot (last needed)) 1))
                 'event 'state 'aggregate 'test))))

(define (make-plan name patterns keep)
  (define positives (of-kind patterns 'event))
  (define awaited (filter timed? (of-kind patterns 'absence)))
  (define required (of-kind patterns 'event 'state 'test))
  (define equalities (meanings equality? required))
  (define (for-each-slot procedure) (list->vector (map procedure patterns)))
  (define (link-of pattern)
    (define (earlier? term)
      (every (lambda (slot) (< slot (pattern-slot pattern))) (term-slots term)))
    (define own (meanings equality? (list pattern)))
    (match (pattern-kind pattern)
      ('state (find-link pattern equalities
                         (lambda (term) (or (earlier? term) ((field-of positives) term)))))
      ('absence (find-link pattern own (if (timed? pattern) (field-of positives) earlier?)))
      ('aggregate (and (not (summary-last (pattern-summary pattern)))
                       (find-link pattern own earlier?)))
      (_ #f)))
  (define joins
    (for-each-slot (lambda (pattern)
                     (if (memq pattern positives) (join-order pattern positives equalities) '()))))
  (define (indexes-of pattern)
    (delete-duplicates
     (map (lambda (link) (and link (link-field link)))
          (match (pattern-kind pattern)
            ('event (links-to pattern (concatenate (vector->list joins))))
            ((or 'absence 'aggregate) (list (link-of pattern)))
            (_ '())))))
  (define (links-to pattern steps)
    (map cdr (filter (lambda (step) (eq? (car step) pattern)) steps)))
  (for-each state-query (of-kind patterns 'state)) ;which checks its terms
  (check-option (or (not keep) (and (exact-integer? keep) (>= keep 0)))
                #:keep "a number of ticks" keep)
  (unless keep
    (check-bounded patterns))
  (%make-plan (%datum-hash (object->string (list name (map pattern-source patterns) keep)))
              patterns keep positives awaited (preface patterns awaited)
              (filter (lambda (meaning) (about-only? positives meaning))
                      (meanings identity required))
              (for-each-slot link-of)
              joins
              (for-each-slot indexes-of)
              (for-each-slot (lambda (pattern)
                               (and (pair? (indexes-of pattern)) (make-horizon pattern patterns))))))
