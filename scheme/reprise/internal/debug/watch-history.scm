;;; The history of a watch: the last few values of each of the last few ticks, in a ring
;;; buffer of ring buffers.  So a query over many entities does not push out the earlier
;;; ticks.

(define-module (reprise internal debug watch-history)
  #:use-module (reprise internal base record-types)
  #:export (ticks-kept
            values-a-tick
            make-history
            history-jumps
            history-start
            history-add!
            history-samples))

(define ticks-kept 128)
(define values-a-tick 16)

(define-record-type <history>
  (%make-history jumps start rows row ticks counts entities values)
  history?
  (jumps history-jumps)                 ;how many there had been when it was begun
  (start history-start)                 ;the tick after which it has had all values
  (rows history-rows set-history-rows!) ;how many are in use
  (row history-row set-history-row!)    ;the latest
  (ticks history-ticks)                 ;by row
  (counts history-counts)               ;of all the values that each row was given
  (entities history-entities)           ;by cell
  (values history-values))

(define (make-history jumps start)
  (define (cells) (make-vector (* ticks-kept values-a-tick) #f))
  (%make-history jumps start 0 0 (make-vector ticks-kept #f) (make-vector ticks-kept 0)
                 (cells) (cells)))

(define-inlinable (cell row number)
  (+ (* row values-a-tick) (modulo number values-a-tick)))

(define (start-row! history tick)
  (let ((row (modulo (+ (history-row history) 1) ticks-kept)))
    (vector-set! (history-counts history) row 0)
    (vector-set! (history-ticks history) row tick)
    (set-history-row! history row)
    (set-history-rows! history (min ticks-kept (+ (history-rows history) 1)))))

(define (history-add! history tick entity value)
  (unless (eqv? tick (vector-ref (history-ticks history) (history-row history)))
    (start-row! history tick))
  (let* ((row (history-row history))
         (count (vector-ref (history-counts history) row))
         (cell (cell row count)))
    (vector-set! (history-entities history) cell entity)
    (vector-set! (history-values history) cell value)
    (vector-set! (history-counts history) row (+ count 1))))

(define (history-samples history entity most)
  "Return a list of (TICK ENTITY VALUE) for the MOST latest values of HISTORY, the latest
first.  Unless ENTITY is #f, take only its own."
  (let next-row ((age 0) (most most) (found '()))
    (if (or (= age (history-rows history)) (= most 0))
        (reverse! found)
        (let* ((row (modulo (- (history-row history) age) ticks-kept))
               (count (vector-ref (history-counts history) row))
               (oldest (max 0 (- count values-a-tick))))
          (let next ((number (- count 1)) (most most) (found found))
            (if (or (< number oldest) (= most 0))
                (next-row (+ age 1) most found)
                (let* ((cell (cell row number))
                       (whose (vector-ref (history-entities history) cell)))
                  (if (or (not entity) (eqv? whose entity))
                      (next (- number 1) (- most 1)
                            (cons (list (vector-ref (history-ticks history) row) whose
                                        (vector-ref (history-values history) cell))
                                  found))
                      (next (- number 1) most found)))))))))
