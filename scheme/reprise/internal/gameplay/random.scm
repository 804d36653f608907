;;; Random numbers that rewind with the world.

(define-module (reprise internal gameplay random)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal replay journal)
  #:replace (random))

(define word (expt 2 60))

(define (random-below limit)
  (if (<= limit word)
      (%random-below limit)
      (let ((candidate (+ (* word (random-below (ceiling-quotient limit word)))
                          (%random-below word))))
        (if (< candidate limit) candidate (random-below limit)))))

(define* (random limit #:optional state)
  "Return a number from 0 up to but not including LIMIT, exact if LIMIT is.  It is
drawn from the world's generator, unless a random STATE of Guile's is given."
  (define (drawn number)
    (when (editing?)
      (journal! (list 'generator (%generator))))
    number)
  (cond (state ((@ (guile) random) limit state))
        ((and (exact-integer? limit) (positive? limit)) (drawn (random-below limit)))
        ((and (real? limit) (inexact? limit)) (drawn (* limit (%random-unit))))
        (else (fail "`random' takes a positive integer or a float, not ~s" limit))))
