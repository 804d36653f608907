;;; Keeping the history of Scheme's objects within bounds.
;;;
;;; Objects that ticks have changed and dropped are pruned from the undo log now and then.
;;; And each collection has to go through the log, and the old objects that past worlds keep
;;; alive, while the game stands still.  So those get only a part of the timeline's budget.

(define-module (reprise internal tracking pruning)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal tracking variables)
  #:export (prune-in-background?
            prune-undo-log!
            prune-if-due!
            bound-history!))

(define share-of-budget (/ 1.0 16))

;; The collector reads the log in order, but old objects lie all over the heap.
(define cost-of-old-byte 8)

;; True where the game runs in real time, and so cannot wait for the search.
(define prune-in-background? (make-parameter #f))

;; How things stood after the last pruning.
(define-record-type <pruning>
  (make-pruning regions atoms heap-bytes weight collections)
  pruning?
  (regions pruning-regions)
  (atoms pruning-atoms)                 ;that hold objects
  (heap-bytes pruning-heap-bytes)
  (weight pruning-weight)               ;bytes of old objects, for each of the timeline's
  (collections pruning-collections set-pruning-collections!)) ;as of the last look

(define latest (make-pruning 0 0 0 0 0))

(define (live-heap-bytes)
  (let ((stats (gc-stats)))
    (- (assq-ref stats 'heap-size) (assq-ref stats 'heap-free-size)
       (assq-ref stats 'heap-allocated-since-gc) (%undo-log-bytes))))

(define (start-pruning!)
  (%start-pruning! (cons* (resolve-module '() #f) (current-dynamic-state) (user-modules))
                   (prune-in-background?)))

(define (finish-pruning! wait?)
  (let ((old-bytes (%finish-pruning! wait?)))
    (when old-bytes
      (set! latest (make-pruning (%region-count) (%holding-count) (live-heap-bytes)
                                 (/ old-bytes (+ (%timeline-bytes) 1.0))
                                 (%collection-count))))))

(define (prune-undo-log!)
  (finish-pruning! #t)
  (start-pruning!)
  (finish-pruning! #t))

;; Pruning takes about as long as a collection or two.
(define spare-regions 100000)
(define spare-atoms 10000)
(define spare-heap-bytes (* 24 1024 1024))

(define (many-regions?)
  (> (%region-count) (+ (quotient (* 3 (pruning-regions latest)) 2) spare-regions)))

(define (many-atoms?)
  (> (%holding-count) (+ (* 2 (pruning-atoms latest)) spare-atoms)))

(define (heap-grown?)
  "Return true if a collection has just found much more in use than before."
  (and (not (= (%collection-count) (pruning-collections latest)))
       (begin (set-pruning-collections! latest (%collection-count))
              (> (live-heap-bytes)
                 (+ (* 5/4 (pruning-heap-bytes latest)) spare-heap-bytes)))))

(define (any-objects?)
  (or (> (%region-count) 0) (> (%holding-count) 0)))

(define (prune-if-due!)
  (when (any-objects?)
    (when (or (many-regions?) (many-atoms?) (heap-grown?))
      (start-pruning!))
    (finish-pruning! #f)))

(define (bound-history! budget)
  "After a tick, see that the history of objects fits its part of BUDGET, in bytes."
  (when (any-objects?)
    (prune-if-due!)
    (let* ((all (%timeline-bytes))
           (scanned (+ (%undo-log-bytes) (* cost-of-old-byte (pruning-weight latest) all)))
           (allowed (* share-of-budget budget)))
      (when (> scanned allowed)
        (%timeline-thin! (inexact->exact (round (* all (/ allowed scanned)))))))))
