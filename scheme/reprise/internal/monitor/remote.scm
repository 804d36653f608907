;;; Rules in a monitor, as a game sees them: reports go to a broker, and orders come back.

(define-module (reprise internal monitor remote)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal monitor brokers)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal monitor portability)
  #:use-module (reprise internal monitor protocol)
  #:use-module (rnrs bytevectors)
  #:export (open-remote))

(define most-waiting-orders 4096)

;; What a tick reads of them is bounded too: each costs its size, and at least this much.
(define bytes-a-tick 32768)
(define bytes-an-order 128)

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
    (match (report->bytes report)
      (#f (warn-of-size! report))
      (bytes (%link-send! link reports bytes #f))))
  (define warned? #f)
  (define (warn-of-size! report)
    (unless warned?
      (set! warned? #t)
      (warn-user "the ~a events of tick ~a are too large or too deep for a report of \
~a KB; monitors miss each such tick, so emit less, or use --rules thread"
                 (length (report-events report)) (report-tick report)
                 (ash %largest-payload -10))))
  (define (receive!)
    (let loop ((left bytes-a-tick) (orders '()))
      (match (and (> left 0) (receive-message link broker 0))
        (#f (reverse! orders))
        (('passing _ (and bytes (= bytes->order order)))
         (loop (- left (max bytes-an-order (bytevector-length bytes)))
               (if order (cons order orders) orders)))
        (('retained . _) (count! 'stale) (loop (- left bytes-an-order) orders))
        (_ (loop (- left bytes-an-order) orders)))))
  (warn-user "monitors know this game as ~a" name)
  (make-outside (portable-rules "it stays in the tick") send! receive!
                (lambda () (%close-link! link))
                #:place 'monitor))
