;;; Character sets, for kinds.scm.  The contents of one are a vector of ranges, each a pair
;;; of its first and last code points.  Sets with the same characters have the same ranges.

(define-module (reprise internal objects char-sets)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (char-set-ranges
            add-char-ranges!))

(define (char-set-ranges set)
  (define (add first last ranges)
    (match ranges
      ((? (const (> first last))) ranges)
      (((start . (? (lambda (end) (= (+ end 1) first)))) . rest) (acons start last rest))
      (_ (acons first last ranges))))
  (define add-characters                ;a complement spans the surrogates, which are none
    (match-lambda*
      ((((= char->integer first) (= char->integer last) . _) ranges)
       (add (max first #xe000) last (add first (min last #xd7ff) ranges)))))
  (list->vector
   (reverse! (fold add-characters '() (assq-ref (%char-set-dump set) 'ranges)))))

(define (add-char-ranges! set ranges)
  (for-each (match-lambda ((first . last) (ucs-range->char-set! first (+ last 1) #t set)))
            (vector->list ranges)))
