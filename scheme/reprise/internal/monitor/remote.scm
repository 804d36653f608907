;;; Rules in a monitor, as a game sees them: reports go to a broker, and orders come back.

(define-module (reprise internal monitor remote)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal monitor brokers)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal monitor protocol)
  #:use-module (reprise internal monitor reach)
  #:export (open-remote))

(define most-waiting-orders 4096)
(define most-orders-a-tick 256)

(define (open-remote broker stem)
  "Return a place for rules, which is whatever monitor is at BROKER.  The game goes by a
name that begins with STEM."
  (define name (unique-name stem))
  (define reports (topic (broker-channel broker) 'reports name))
  (define link
    (open-link broker (list (topic (broker-channel broker) 'repairs name)) reports
               most-waiting-reports most-waiting-orders))
  (define (send! report)
    (count! 'ticks)
    (count! 'events (length (report-events report)))
    (and=> (report->bytes report) (lambda (bytes) (%link-send! link reports bytes #f))))
  (define (receive!)
    (let loop ((left most-orders-a-tick) (orders '()))
      (match (and (> left 0) (receive-message link broker 0))
        (#f (reverse! orders))
        (('passing _ (= bytes->order order))
         (loop (- left 1) (if order (cons order orders) orders)))
        (('retained . _) (count! 'stale) (loop (- left 1) orders))
        (_ (loop (- left 1) orders)))))
  (warn-user "monitors know this game as ~a" name)
  (make-outside (portable-rules "it stays in the tick") send! receive!
                (lambda () (%close-link! link))))
