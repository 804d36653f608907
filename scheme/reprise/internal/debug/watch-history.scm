;;; Traces: the last few values of each of the last few ticks, in a ring of rings.  So
;;; a query over many entities does not crowd out the past.

(define-module (reprise internal debug watch-history)
  #:use-module (srfi srfi-9)
  #:export (make-trace
            trace-add!
            trace-samples))

(define ticks-kept 128)
(define values-a-tick 16)

(define-record-type <trace>
  (%make-trace rows row ticks counts entities values)
  trace?
  (rows trace-rows set-trace-rows!)     ;how many are in use
  (row trace-row set-trace-row!)        ;the latest
  (ticks trace-ticks)                   ;by row
  (counts trace-counts)                 ;of all the values that each row was given
  (entities trace-entities)             ;by cell
  (values trace-values))

(define (make-trace)
  (define (cells) (make-vector (* ticks-kept values-a-tick) #f))
  (%make-trace 0 0 (make-vector ticks-kept #f) (make-vector ticks-kept 0) (cells) (cells)))

(define-inlinable (cell row number)
  (+ (* row values-a-tick) (modulo number values-a-tick)))

(define (start-row! trace tick)
  (let ((row (modulo (+ (trace-row trace) 1) ticks-kept)))
    (vector-set! (trace-counts trace) row 0)
    (vector-set! (trace-ticks trace) row tick)
    (set-trace-row! trace row)
    (set-trace-rows! trace (min ticks-kept (+ (trace-rows trace) 1)))))

(define (trace-add! trace tick entity value)
  (unless (eqv? tick (vector-ref (trace-ticks trace) (trace-row trace)))
    (start-row! trace tick))
  (let* ((row (trace-row trace))
         (count (vector-ref (trace-counts trace) row))
         (cell (cell row count)))
    (vector-set! (trace-entities trace) cell entity)
    (vector-set! (trace-values trace) cell value)
    (vector-set! (trace-counts trace) row (+ count 1))))

(define (trace-samples trace entity most)
  "Return a list of (TICK ENTITY VALUE) for the MOST latest values of TRACE, the latest
first.  Unless ENTITY is #f, take only its own."
  (let next-row ((age 0) (most most) (found '()))
    (if (or (= age (trace-rows trace)) (= most 0))
        (reverse! found)
        (let* ((row (modulo (- (trace-row trace) age) ticks-kept))
               (count (vector-ref (trace-counts trace) row))
               (oldest (max 0 (- count values-a-tick))))
          (let next ((number (- count 1)) (most most) (found found))
            (if (or (< number oldest) (= most 0))
                (next-row (+ age 1) most found)
                (let* ((cell (cell row number))
                       (whose (vector-ref (trace-entities trace) cell)))
                  (if (or (not entity) (eqv? whose entity))
                      (next (- number 1) (- most 1)
                            (cons (list (vector-ref (trace-ticks trace) row) whose
                                        (vector-ref (trace-values trace) cell))
                                  found))
                      (next (- number 1) most found)))))))))
