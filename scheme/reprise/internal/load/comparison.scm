;;; Comparing the text of a saved file with the one that was loaded before.

(define-module (reprise internal load comparison)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal load forms)
  #:use-module (srfi srfi-1)
  #:use-module (system syntax)
  #:export (counterparts
            text-moves))

(define (counterparts syntax candidates text-of)
  "Return for each of the forms SYNTAX the first of CANDIDATES with its text that no form
before it has taken, or #f.  TEXT-OF gives a candidate's text."
  (define free (make-hash-table))
  (define (take! text)
    (match (hash-ref free text '())
      (() #f)
      ((first . rest) (hash-set! free text rest) first)))
  (for-each (lambda (candidate)
              (let ((text (text-of candidate)))
                (hash-set! free text (cons candidate (hash-ref free text '())))))
            (reverse candidates))
  (map-in-order (compose take! force syntax-text) syntax))

(define (position syntax)
  (and=> (and (syntax? syntax) (source->place (syntax-source syntax)))
         (lambda (place) (cons (place-line place) (place-column place)))))

(define (add-moves old new moves)
  "Add to MOVES those from each part of OLD to that of NEW, which differs only in layout."
  (let ((moves (match (map position (list old new))
                 (((? pair? from) (? pair? to)) (acons from to moves))
                 (_ moves))))
    (syntax-case (list old new) ()
      (((old-head . old-tail) (new-head . new-tail))
       (add-moves #'old-tail #'new-tail (add-moves #'old-head #'new-head moves)))
      (_ moves))))

(define (text-moves old new)
  "Return an alist from the positions in the forms OLD to those that the same code has in
the forms NEW."
  (fold (lambda (old new moves) (if old (add-moves old new moves) moves))
        '()
        (counterparts new old (compose force syntax-text))
        new))
