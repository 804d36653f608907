;;; The rule host for rules that run in a monitor process: it sends reports to a broker, and
;;; receives late repairs from it.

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
  #:use-module (srfi srfi-1)
  #:export (open-remote))

(define most-waiting-repairs 4096)

;; A tick reads only so many bytes of them, and each counts as at least `bytes-a-repair'.
(define bytes-a-tick 32768)
(define bytes-a-repair 128)

;; A monitor has its own variables, which no tick changes.  So only the game can tell that a
;; rule has come to need the world by reading one.
(define (with-rules-off report names)
  (make-report (report-epoch report) (report-sequence report) (report-tick report)
               (report-rate report)
               (fold (lambda (name switches)
                       (acons name 'off (alist-delete name switches eq?)))
                     (report-switches report) names)
               (report-events report)
               #:time (report-time report) #:scale (report-scale report)))

(define (open-remote broker stem)
  "Return a rule host for whichever monitor is at BROKER.  The game goes by a name that
begins with STEM."
  (define name (unique-name stem))
  (define reports (topic (broker-channel broker) 'reports name))
  (define link
    (open-link broker (list (topic (broker-channel broker) 'repairs name)) reports
               most-waiting-reports most-waiting-repairs))
  (define (send! report)
    (count! 'ticks)
    (count! 'events (length (report-events report)))
    (match (report->bytes (with-rules-off report (variable-readers)))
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
    (let loop ((left bytes-a-tick) (repairs '()))
      (match (and (> left 0) (receive-message link broker 0))
        (#f (reverse! repairs))
        (('passing _ (and bytes (= bytes->late-repair repair)))
         (loop (- left (max bytes-a-repair (bytevector-length bytes)))
               (if repair (cons repair repairs) repairs)))
        (('retained . _) (count! 'stale) (loop (- left bytes-a-repair) repairs))
        (_ (loop (- left bytes-a-repair) repairs)))))
  (warn-user "monitors know this game as ~a" name)
  (make-rule-host (portable-rules "it stays in the tick") send! receive!
                  (lambda () (%close-link! link))
                  #:kind 'monitor))
