;;; Time relations between events, such as `after' and `during'.  Each is defined as a few
;;; limits on the distances between the starts and ends of two events.  The limits serve
;;; both to test the relation, and to work out how long to keep events and to wait for them.
;;;
;;; A new relation needs an entry in `arities', and a clause in `relation-limits' or, if it
;;; is another with its events exchanged, an entry in `reverses'.  Then add it to the table
;;; in doc/rules.texi, and to matcher.scm and random-rules.scm in test-suite/support/.

(define-module (reprise internal rules relations)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules times)
  #:use-module (srfi srfi-1)
  #:export (relation-named
            relation-arity
            relation-limits
            try-range
            ranges-of
            start-of
            end-of
            timing-limits
            unrounded
            check-range
            check-ticks
            empty-range?
            timing-holds?))

(define reverses
  '((before . after) (includes . during) (overlapped-by . overlaps) (met-by . meets)
    (started-by . starts) (finished-by . finishes)))

(define arities
  '((after . 2) (during . 2) (overlaps . 2) (meets . 1) (starts . 1) (finishes . 1)
    (coincides . 1) (follows . 0)))

(define (relation-named name)
  "Return the relation that NAME is, or is the reverse of; or #f."
  (if (assq name arities) name (assq-ref reverses name)))

(define (relation-arity relation)
  "Return how many numbers RELATION may have."
  (assq-ref arities relation))

(define (widest-ranges relation)
  "Return the numbers with which RELATION holds most often."
  (take-right '(-inf.0 +inf.0) (relation-arity relation)))

;; The start of the event in slot n is point 2n, and its end 2n + 1.
(define (start-of slot) (* 2 slot))
(define (end-of slot) (+ (* 2 slot) 1))

(define* (relation-limits relation ranges a b #:optional (negative -))
  "Return a list of (X Y LEAST MOST) for the slots A and B, each of which says that the
point X less Y is from LEAST to MOST.  RANGES may be code, given a procedure that makes it
NEGATIVE."
  (define a.s (start-of a))
  (define a.e (end-of a))
  (define b.s (start-of b))
  (define b.e (end-of b))
  (define (range x y)
    (match ranges
      (() (later x y))
      ((least) (list x y least +inf.0))
      ((least most) (list x y least most))))
  (define (near x y)
    (match ranges
      (() (list x y 0 0))
      ((slack) (list x y (negative slack) slack))))
  (define (later x y) (list x y 1 +inf.0))
  (match relation
    ('after (list (range a.s b.e)))
    ('during (list (range a.s b.s) (range b.e a.e)))
    ('overlaps (list (later b.s a.s) (later b.e a.e) (range a.e b.s)))
    ('meets (list (near b.s a.e)))
    ('starts (list (near a.s b.s) (later b.e a.e)))
    ('finishes (list (later a.s b.s) (near a.e b.e)))
    ('coincides (list (near a.s b.s) (near a.e b.e)))
    ('follows (list (list a.e b.e 0 +inf.0)))))

(define-helper (range? object)
  (and (real? object) (= object object)))

(define-helper (check-range object)
  "Return OBJECT, or raise an error if it will not do as a number of a time relation."
  (if (range? object)
      object
      (fail-in-rule "a time relation takes numbers of ticks, not ~s" object)))

(define-helper (check-ticks keyword ticks)
  (if (and (exact-integer? ticks) (>= ticks 0))
      ticks
      (fail-in-rule "~s takes a whole number, not ~s" keyword ticks)))

(define (empty-range? timing ranges)
  "Return true if the numbers RANGES leave no whole number of ticks for TIMING to allow."
  (any (match-lambda
         ((_ _ least most)
          (or (> (ceiling least) (floor most)) (= least +inf.0) (= most -inf.0))))
       (timing-limits timing ranges)))

(define (try-range term slots)
  "Return the number that TERM comes to in SLOTS, or #f.  The guards that protect it have
not been tried yet, so it may fail."
  (let ((value (false-if-exception (evaluate term slots))))
    (and (range? value) value)))

(define (ranges-of timing known? value-of)
  "Return the numbers of TIMING: what VALUE-OF gives for each term that is KNOWN?, and for
any other the number that allows most."
  (map (lambda (term widest) (if (known? term) (value-of term) widest))
       (timing-ranges timing)
       (widest-ranges (timing-relation timing))))

(define (timing-limits timing ranges)
  "Return the limits that TIMING, with the numbers RANGES, sets on points."
  (match (timing-slots timing)
    ((a b) (relation-limits (timing-relation timing) ranges a b))))

(define (unrounded limit)
  "Return LIMIT on the game time between its points, which rounding has yet to make whole."
  (match limit
    ((x y least most)
     (list x y
           (if (> least 0) (- (ceiling least) 1) least)
           (if (< most 0) (+ (floor most) 1) most)))))

(define (timing-holds? timing ranges slots)
  "Return true if TIMING holds between its events in SLOTS, with the numbers RANGES."
  (define (event-at point) (vector-ref slots (quotient point 2)))
  (if (eq? (timing-relation timing) 'follows)
      (apply > (map (lambda (slot) (event-serial (vector-ref slots slot)))
                    (timing-slots timing)))
      (every (match-lambda
               ((x y least most)
                (<= least (distance (event-at x) (odd? x) (event-at y) (odd? y)) most)))
             (timing-limits timing ranges))))
