;;; How the scripts of two worlds differ, for diff.scm.

(define-module (reprise internal timeline script-diff)
  #:use-module (ice-9 match)
  #:use-module (reprise internal coroutines stack-maps)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (srfi srfi-1)
  #:export (script-differences))

(define (suspensions contents)
  "Return a table from the entities of scripts to their suspensions."
  (let ((table (make-hash-table)))
    (for-each (match-lambda ((entity _ _ suspension) (hashv-set! table entity suspension)))
              (or (assq-ref contents 'sleepers) '()))
    table))

(define (script-differences a b value-differences)
  "Return a list of strings for the scripts that the contents A and B both have.
VALUE-DIFFERENCES is given a promise of a title, and two values."
  (define maps (assq-ref (assq-ref a 'ledgers) 'stack-maps))
  (define (course suspension)
    (cons (all-awaited suspension)
          (map (match-lambda ((key label . values) (list key label (length values))))
               (all-frames suspension))))
  (define (frame-differences entity this that)
    (let* ((stack-map (assoc-ref maps (first this)))
           (point (map-point stack-map ((labels->numbers stack-map) (second this)))))
      (append-map (lambda (local this that)
                    (value-differences
                     (delay (simple-format #f "script ~a: ~a" entity (local-name local)))
                     this that))
                  (point-locals stack-map point) (cddr this) (cddr that))))
  (let ((others (suspensions b)))
    (append-map (match-lambda
                  ((entity . this)
                   (match (hashv-ref others entity)
                     (#f '())
                     ((? (lambda (that) (equal? (course this) (course that))) that)
                      (append-map (lambda (this that) (frame-differences entity this that))
                                  (all-frames this) (all-frames that)))
                     (_ (list (simple-format #f "script ~a waits for something else"
                                             entity))))))
                (sort (hash-map->list cons (suspensions a))
                      (lambda (a b) (< (car a) (car b)))))))
