;;; What passes between a game and rules that run outside its tick.

(define-module (reprise internal monitor messages)
  #:use-module (srfi srfi-9)
  #:export (most-waiting-reports
            make-report
            report-epoch
            report-sequence
            report-tick
            report-rate
            report-switches
            report-events
            make-order
            order?
            order-epoch
            order-tick
            order-index
            order-rule
            order-request
            order-cause
            order-before?
            make-finding
            finding-epoch
            finding-violation))

;; Beyond this many, a game drops the oldest.
(define most-waiting-reports 600)

;; A tick's events.  The ticks since the report before it had none.
(define-record-type <report>
  (make-report epoch sequence tick rate switches events)
  report?
  (epoch report-epoch)
  (sequence report-sequence)            ;one more than that of the report before
  (tick report-tick)
  (rate report-rate)                    ;ticks a second
  (switches report-switches)            ;both as the world's ledgers have them
  (events report-events))

;; A request for a repair.  It is known by when it was made, not by whom, so two monitors
;; that both hear a tick send the same orders.
(define-record-type <order>
  (make-order epoch tick index rule request cause)
  order?
  (epoch order-epoch)
  (tick order-tick)
  (index order-index)                   ;among those of its tick
  (rule order-rule)
  (request order-request)
  (cause order-cause))

(define (order-before? a b)
  (or (< (order-tick a) (order-tick b))
      (and (= (order-tick a) (order-tick b)) (< (order-index a) (order-index b)))))

;; A violation for the game to keep, from a thread of its own.
(define-record-type <finding>
  (make-finding epoch violation)
  finding?
  (epoch finding-epoch)
  (violation finding-violation))
