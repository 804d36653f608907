;;; Finding the name that a misspelt one is nearest to.

(define-module (reprise internal base spelling)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base excerpts)
  #:use-module (srfi srfi-1)
  #:export (edit-distance
            suggestion))

(define (edit-distance a b)
  (define (next-row letter above)
    (let loop ((others (string->list b))
               (above above)
               (row (list (+ (car above) 1))))
      (match others
        (() (reverse row))
        ((other . others)
         (loop others (cdr above)
               (cons (min (+ (car above) (if (char=? letter other) 0 1))
                          (+ (cadr above) 1)
                          (+ (car row) 1))
                     row))))))
  (last (string-fold next-row (iota (+ (string-length b) 1)) a)))

(define (suggestion name names)
  "Return words to end a message with, which offer the nearest of NAMES to NAME."
  (define text (let ((text (object->string (abridge name) display)))
                 (string-take text (min 60 (string-length text)))))
  (define (distance name)
    (cons (edit-distance text (symbol->string name)) name))
  (match (stable-sort (map distance names) (lambda (a b) (< (car a) (car b))))
    (((_ . nearest) . _) (simple-format #f "; the nearest is `~a'" nearest))
    (() "")))
