;;; What waits for the next tick: the player's input, and the engine's reports, such as that
;;; of a late frame.  Input waits through a replay and through jumps.  A report is about one
;;; moment, so a jump drops it, and a replay has its own.

(define-module (reprise internal replay input-queue)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline jumps)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (queue-input!
            waiting-input
            queue-report!
            take-reports!
            submit-queued!))

;; Both are lists of operations, the latest first.
(define-record-type <queue>
  (make-queue input reports)
  queue?
  (input queued-input set-queued-input!)
  (reports queued-reports set-queued-reports!))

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

(define (queue-report! operation)
  (unless (replaying?)
    (set-queued-reports! queue (cons operation (queued-reports queue)))))

(define (take-reports!)
  "Return the operations that have been reported since the last tick, and forget them."
  (let ((taken (reverse (queued-reports queue))))
    (set-queued-reports! queue '())
    taken))

(define-step (after-jump drop-reports)
  (take-reports!))

(define (submit-queued!)
  "Give the world all that waits."
  (let ((operations (append (waiting-input) (take-reports!))))
    (set-queued-input! queue '())
    (for-each submit! operations)))
