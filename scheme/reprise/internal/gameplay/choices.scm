;;; Choosing at random and shuffling, by way of `random'.

(define-module (reprise internal gameplay choices)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal gameplay random)
  #:use-module (srfi srfi-1)
  #:export (random-choice
            weighted-choice
            shuffle))

(define (sequence->list items)
  (cond ((list? items) items)
        ((vector? items) (vector->list items))
        (else (fail "expected a list or a vector, but got ~s" items))))

(define-helper (random-choice items)
  "Return one of ITEMS, a list or a vector, at random; or #f if there are none."
  (if (vector? items)
      (and (positive? (vector-length items))
           (vector-ref items (random (vector-length items))))
      (and (pair? (if (list? items) items (sequence->list items)))
           (list-ref items (random (length items))))))

(define (weighted-pairs items weights)
  (cond ((not weights) items)
        ((procedure? weights)
         (map-in-order (lambda (item) (cons item (weights item))) items))
        (else (let ((weights (sequence->list weights)))
                (unless (= (length items) (length weights))
                  (fail "there are ~a items but ~a weights; give one for each"
                        (length items) (length weights)))
                (map cons items weights)))))

(define checked-weight
  (match-lambda
    ((_ . (? real? weight)) (=> refuse)
     (if (<= 0 weight 1e100) (exact->inexact weight) (refuse)))
    ((item . weight)
     (fail "the weight of ~s is ~s; it must be a number from 0 to 1e100" item weight))
    (other (fail "expected (item . weight), but got ~s; or give the weights as a second \
argument" other))))

(define* (weighted-choice items #:optional weights)
  "Return one of ITEMS, with a chance in proportion to its weight; or #f if there are none.
WEIGHTS is a list, a vector, or a procedure of an item.  Without it, ITEMS are pairs of an
item and its weight."
  (let* ((pairs (weighted-pairs (sequence->list items) weights))
         (shares (map-in-order checked-weight pairs))
         (total (fold + 0.0 shares)))
    (cond ((null? pairs) #f)
          ((zero? total) (fail "every weight is 0, so nothing can be chosen"))
          (else (let ((drawn (random total)))
                  ;; The last sum is the total, so rounding cannot lead past it.
                  (let loop ((pairs pairs) (shares shares) (before 0.0))
                    (let ((sum (+ before (car shares))))
                      (if (or (< drawn sum) (= sum total))
                          (caar pairs)
                          (loop (cdr pairs) (cdr shares) sum)))))))))

(define (shuffle items)
  "Return a new list or vector, as ITEMS is, with its elements in a random order."
  (let ((deck (list->vector (sequence->list items))))
    (do ((last (- (vector-length deck) 1) (- last 1))) ((< last 1))
      (let* ((other (random (+ last 1)))
             (item (vector-ref deck other)))
        (vector-set! deck other (vector-ref deck last))
        (vector-set! deck last item)))
    (if (vector? items) deck (vector->list deck))))
