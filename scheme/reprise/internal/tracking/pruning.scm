;;; Keeping the history of Scheme's objects within bounds.
;;;
;;; Objects that ticks have changed and dropped are pruned from the undo log now and then.
;;; And each collection has to go through the log, and the old objects that past worlds keep
;;; alive, while the game stands still.  So those get only a part of the timeline's budget.

(define-module (reprise internal tracking pruning)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal tracking variables)
  #:export (prune-undo-log!
            prune-if-due!
            bound-history!))

(define share-of-budget 1/16)

;; How things stood after the last pruning.
(define-record-type <pruning>
  (make-pruning regions heap-bytes weight collections)
  pruning?
  (regions pruning-regions)
  (heap-bytes pruning-heap-bytes)
  (weight pruning-weight)               ;bytes of old objects, for each of the timeline's
  (collections pruning-collections set-pruning-collections!)) ;as of the last look

(define latest (make-pruning 0 0 0 0))

(define (live-heap-bytes)
  (let ((stats (gc-stats)))
    (- (assq-ref stats 'heap-size) (assq-ref stats 'heap-free-size)
       (assq-ref stats 'heap-allocated-since-gc))))

(define (prune-undo-log!)
  (let ((old-bytes (%prune-undo-log! (cons* (resolve-module '() #f) (current-dynamic-state)
                                            (user-modules)))))
    (set! latest (make-pruning (%region-count) (live-heap-bytes)
                               (/ old-bytes (+ (%timeline-bytes) 1.0))
                               (%collection-count)))))

;; Pruning takes about as long as a collection or two.
(define spare-regions 100000)
(define spare-heap-bytes (* 24 1024 1024))

(define (many-regions?)
  (> (%region-count) (+ (* 3/2 (pruning-regions latest)) spare-regions)))

(define (heap-grown?)
  "Return true if a collection has just found much more in use than before."
  (and (not (= (%collection-count) (pruning-collections latest)))
       (begin (set-pruning-collections! latest (%collection-count))
              (> (live-heap-bytes)
                 (+ (* 5/4 (pruning-heap-bytes latest)) spare-heap-bytes)))))

(define (any-objects?)
  (or (> (%region-count) 0) (> (%holding-count) 0)))

(define (prune-if-due!)
  (when (and (any-objects?) (or (many-regions?) (heap-grown?)))
    (prune-undo-log!)))

(define (bound-history! budget)
  "After a tick, see that the history of objects fits its part of BUDGET, in bytes."
  (when (any-objects?)
    (prune-if-due!)
    (let* ((all (%timeline-bytes))
           (scanned (+ (%undo-log-bytes) (* (pruning-weight latest) all)))
           (allowed (* share-of-budget budget)))
      (when (> scanned allowed)
        (%timeline-thin! (inexact->exact (round (* all (/ allowed scanned)))))))))
