;;; The world's variables: those that a tick has assigned, or that lead to an object that
;;; one has changed.

(define-module (reprise internal objects globals)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal objects paths)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (world-globals))

;; A list of a code's index, the counts of regions and definitions, and the answer for
;; those.
(define cache '(#f #f ()))

;; A list of an index, the counts of definitions and edits, and its `other-holders'.
(define holders-cache '(#f #f #f))

(define (other-holders index)
  "Return a table from the entries of INDEX to those that hold them, but for their parents."
  (define counts (list (definition-count) (%edit-count)))
  (unless (and (eq? index (first holders-cache)) (equal? counts (second holders-cache)))
    (let ((table (make-hash-table)))
      (define (link! holder entry)
        (when (and entry (not (eq? (entry-parent entry) holder)))
          (hashq-set! table entry (cons holder (hashq-ref table entry '())))))
      (for-each (lambda (holder)
                  (for-each-link (lambda (_ object) (link! holder (index-ref index object)))
                                 (entry-shape holder) (entry-contents holder)))
                (index-entries index))
      (set! holders-cache (list index counts table))))
  (third holders-cache))

(define (leading-to-changes index)
  "Return a table of the objects of INDEX that have changed, or that lead to one that has."
  (define holders (other-holders index))
  (define found (make-hash-table))
  (let loop ((entries (changed-entries index)))
    (match entries
      (() found)
      ((entry . rest)
       (if (or (not entry) (hashq-ref found (entry-object entry)))
           (loop rest)
           (begin (hashq-set! found (entry-object entry) #t)
                  (loop (cons (entry-parent entry)
                              (append (hashq-ref holders entry '()) rest)))))))))

(define (world-globals)
  "Return the world's variables, in the order of their definitions."
  (if (= (%region-count) 0)
      '()
      (let ((index (code-index))
            (counts (list (%region-count) (definition-count))))
        (unless (and (eq? index (first cache)) (equal? counts (second cache)))
          (let ((roots (leading-to-changes index)))
            (set! cache
                  (list index counts
                        (filter (lambda (global)
                                  (let ((variable (global-variable global)))
                                    (and (hashq-ref roots variable)
                                         (variable-bound? variable))))
                                (user-variables))))))
        (third cache))))
