;;; What waits for the next tick: the player's input, and the engine's events, such as that
;;; of a late frame.  Input waits through a replay and through jumps.  An event is about one
;;; moment, so a jump drops it, and a replay has its own.

(define-module (reprise internal replay input-queue)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline jumps)
  #:use-module (srfi srfi-1)
  #:export (queue-input!
            waiting-input
            queue-event!
            take-queued-events!
            submit-queued!))

;; Both are lists of operations, the latest first.
(define-record-type <queue>
  (make-queue input events)
  queue?
  (input queued-input set-queued-input!)
  (events queued-events set-queued-events!))

(define queue (make-queue '() '()))

(define (waiting-input)
  (reverse (queued-input queue)))

(define (queue-input! name value)
  "Hold the input NAME with VALUE for the next tick that no replay supplies.  Of the mouse
and of an axis, only the latest value is kept."
  (define (superseded? input) (equal? (second input) name))
  (set-queued-input! queue
                     (cons (list 'input name value)
                           (match name
                             ((or 'mouse ('axis . _))
                              (remove superseded? (queued-input queue)))
                             (_ (queued-input queue))))))

(define (queue-event! operation)
  (unless (replaying?)
    (set-queued-events! queue (cons operation (queued-events queue)))))

(define (take-queued-events!)
  "Return the operations of the events queued since the last tick, and forget them."
  (let ((taken (reverse (queued-events queue))))
    (set-queued-events! queue '())
    taken))

(define-step (after-jump drop-queued-events)
  (take-queued-events!))

(define (submit-queued!)
  "Give the world all that waits."
  (unless (and (null? (queued-input queue)) (null? (queued-events queue)))
    (let ((operations (append (waiting-input) (take-queued-events!))))
      (set-queued-input! queue '())
      (for-each submit! operations))))
