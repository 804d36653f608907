;;; Queries with one answer: how many entities match, the only one, and the nearest.
;;;
;;; Below, a TEST or a MEASURE is a procedure of an entity, or #f if none was given.

(define-module (reprise internal gameplay questions)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay points)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (entity-count
            only-entity
            nearest-entity))

;;; Answering.

(define-helper (fold-passing proceed seed query test)
  (%for-each-match (query-with query) (query-without query)
                   (lambda (entity)
                     (when (test entity)
                       (set! seed (proceed entity seed)))))
  seed)

(define-helper (count-matches query test)
  (if test
      (fold-passing (lambda (entity count) (+ count 1)) 0 query test)
      (%count-matches (query-with query) (query-without query))))

(define (refuse-several query test)
  (match (reverse! (fold-passing cons '() query (or test identity)))
    ((and all (one other . _))
     (fail "`only-entity' found ~a entities, among them ~a and ~a; add a term or a test, \
or use `for-each-entity'" (length all) one other))))

(define-helper (only-match query test)
  (define several? #f)
  (let ((found (fold-passing (lambda (entity other) (set! several? other) entity)
                             #f query (or test identity))))
    (when several?
      (refuse-several query test))
    found))

(define-helper (first-passing nearest passes?)
  "Return the first entity that PASSES?.  NEAREST lists as many as it is asked for."
  (let widen ((tried 0) (most 1))
    (let* ((near (nearest most))
           (count (length near)))
      (or (find passes? (drop near (min tried count)))
          (and (= count most) (widen most (* 8 most)))))))

(define-helper (least entities measure)
  "Return the first of the ENTITIES whose MEASURE is least, leaving out those with #f."
  (let loop ((entities entities) (best #f) (lowest #f))
    (match entities
      (() best)
      ((entity . rest)
       (let ((value (measure entity)))
         (unless (or (not value) (and (real? value) (not (nan? value))))
           (fail "#:by gave ~s for entity ~a; it must give a real number, or #f to leave \
the entity out" value entity))
         (if (and value (or (not best) (< value lowest)))
             (loop rest entity value)
             (loop rest best lowest)))))))

(define-helper (nearest-match query test measure from radius)
  (define point (->point from))
  (define with (cons (schema-named 'position) (query-with query)))
  (define (nearest most)
    (%nearest-matches with (query-without query) point radius
                      (and (exact-integer? from) from) most))
  (define (passes? entity)
    (or (not test) (visit-entity entity query test)))
  (unless (finite-point? point)
    (fail "nothing is nearest to ~s" point))
  (unless (and (real? radius) (>= radius 0))
    (check-option #f #:within "a distance of 0 or more" radius))
  (if measure
      (least (nearest #f)
             (lambda (entity) (and (passes? entity) (visit-entity entity query measure))))
      (first-passing nearest passes?)))

;;; Expanding.

(define (question-form form answer terms expressions . arguments)
  "Return code for FORM that calls ANSWER on the query TERMS; on a procedure of an entity
for each of EXPRESSIONS, which may be #f, with the terms bound; and on ARGUMENTS."
  (define (visitor expression owners)
    (receive (roles bindings visit) (expand-query form terms (list expression))
      (with-syntax ((((variable _) ...) bindings) ((owner ...) owners))
        #`(let ((variable owner) ...) #,visit))))
  (receive (roles bindings visit) (expand-query form terms #'(#t))
    (with-syntax ((((owner _) ...) bindings))
      #`(let #,bindings
          (#,answer (make-query #,roles (list owner ...))
                    #,@(map (lambda (expression)
                              (and expression (visitor expression #'(owner ...))))
                            expressions)
                    #,@arguments)))))

(define (plain-question-form form answer)
  (syntax-case form ()
    ((_ (term ...)) (question-form form answer #'(term ...) '(#f)))
    ((_ (term ...) test) (question-form form answer #'(term ...) (list #'(and test #t))))
    ((name . _)
     (syntax-violation #f (simple-format #f "expected (~a (term ...) [test])"
                                         (syntax->datum #'name))
                       form))))

(define-syntax entity-count
  (lambda (form)
    "(entity-count (term ...) [test])"
    #((patterns (terms . test)))
    (plain-question-form form #'count-matches)))

(define-syntax only-entity
  (lambda (form)
    "(only-entity (term ...) [test])"
    #((patterns (terms . test)))
    (plain-question-form form #'only-match)))

(define-syntax nearest-entity
  (lambda (form)
    "(nearest-entity from (term ...) [#:within distance] [#:by measure] [test])"
    #((patterns (from terms . options)))
    (define (malformed)
      (syntax-violation #f "expected (nearest-entity from (term ...) option ... [test])"
                        form))
    (syntax-case form ()
      ((_ from (term ...) item ...)
       (receive (text options rest) (split-options form #'(item ...) '(#:within #:by))
         (question-form form #'nearest-match #'(term ...)
                        (list (match (and (not text) rest)
                                (() #f)
                                ((test) #`(and #,test #t))
                                (_ (malformed)))
                              (option-ref options #:by #f))
                        #'from (option-ref options #:within #'+inf.0))))
      (_ (malformed)))))
