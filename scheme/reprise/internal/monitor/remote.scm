;;; The rule host for rules that run in a monitor process: it sends reports to a broker, and
;;; receives late repairs from it.

(define-module (reprise internal monitor remote)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal monitor brokers)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor coverage)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal monitor portability)
  #:use-module (reprise internal monitor protocol)
  #:use-module (reprise internal monitor routes)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (open-remote))

(define most-waiting-repairs 4096)

;; A tick reads only so many bytes of them, and each counts as at least `bytes-a-repair'.
(define bytes-a-tick 32768)
(define bytes-a-repair 128)

(define cost-of
  (match-lambda
    ((_ _ bytes) (max bytes-a-repair (bytevector-length bytes)))
    (_ bytes-a-repair)))

;; How long a game that is connected has no monitor before it says so.
(define patient-nanoseconds #e1e9)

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
  (define (own . parts) (apply topic (broker-channel broker) parts))
  (define route (open-route (broker-channel broker) name))
  (define link
    (open-link broker (list (own 'repairs name) (own 'monitors "+")) (own 'reports name)
               most-waiting-reports most-waiting-repairs))
  (define (send! report)
    (count! 'ticks)
    (count! 'events (length (report-events report)))
    (match (report->bytes (with-rules-off report (variable-readers)))
      (#f (warn-of-size! report))
      (bytes (%link-send! link (route-topic route) bytes #f))))
  (define warned? #f)
  (define (warn-of-size! report)
    (unless warned?
      (set! warned? #t)
      (warn-user "the ~a events of tick ~a are too large or too deep for a report of \
~a KB; monitors miss each such tick, so emit less, or use --rules thread"
                 (length (report-events report)) (report-tick report)
                 (ash %largest-payload -10))))
  (define portable (portable-rules "it stays in the tick"))
  (define check-coverage (coverage-check))
  (define (rules)
    (let ((names (portable)))
      (check-coverage names (route-heartbeat route))
      names))
  (define alone-since #f)
  (define (warn-if-alone!)
    (cond ((route-heartbeat route) (set! alone-since #f))
          ((and alone-since (> (- (%nanoseconds) alone-since) patient-nanoseconds))
           (set! alone-since #f)
           (warn-user "there is no monitor on the channel `~a', so the rules that are left \
to one run nowhere; start `reprise monitor'" (broker-channel broker)))))
  (define (take! message)
    "Return the late repair in MESSAGE, or #f."
    (match message
      ((or 'connected 'trouble)
       (forget-monitors! route)
       (set! alone-since (and (eq? message 'connected) (%nanoseconds)))
       #f)
      ((_ (= topic-parts ("monitors" monitor)) bytes)
       (when (route-heartbeat route)
         (set! alone-since (%nanoseconds)))
       (take-heartbeat! route monitor bytes (lambda (old) (%link-send! link old #vu8() #f)))
       #f)
      (('passing _ bytes) (bytes->late-repair bytes))
      (('retained . _) (count! 'stale) #f)
      (_ #f)))
  (define repairs '())                  ;the latest first
  (define (take-messages!)
    (let loop ((left bytes-a-tick))
      (match (and (> left 0) (receive-message link broker 0))
        (#f (when (> left 0) (warn-if-alone!)))
        (message (and=> (take! message)
                        (lambda (repair) (set! repairs (cons repair repairs))))
                 (loop (- left (cost-of message)))))))
  (define (receive!)
    (take-messages!)
    (let ((all (reverse! repairs)))
      (set! repairs '())
      all))
  (define (review!)                     ;even if the game is paused
    (take-messages!)
    (rules))
  (%link-keep-latest! link (own 'monitors ""))
  (warn-user "monitors know this game as ~a" name)
  (add-hook! code-hook review! #t)
  (make-rule-host rules send! receive!
                  (lambda () (remove-hook! code-hook review!) (%close-link! link))
                  #:kind 'monitor))
