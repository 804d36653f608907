;;; A game's route to its monitor.  It follows the heartbeats on its channel, and so knows
;;; which monitor has it, and to which topic that wants its reports.

(define-module (reprise internal monitor routes)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal monitor membership)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor protocol)
  #:export (open-route
            route-topic
            route-heartbeat
            take-heartbeat!
            forget-monitors!))

(define-record-type <route>
  (make-route channel game members monitor topic)
  route?
  (channel route-channel)
  (game route-game)
  (members route-members set-route-members!) ;of each, (BYTES . HEARTBEAT)
  (monitor route-monitor set-route-monitor!) ;the name of the game's own, or #f
  (topic route-topic set-route-topic!))

(define (open-route channel game)
  (make-route channel game '() #f (topic channel 'reports game)))

(define (route-heartbeat route)
  "Return the last heartbeat of the game's monitor, or #f if it has none."
  (and=> (assoc-ref (route-members route) (route-monitor route)) cdr))

(define (direct? route)
  (and=> (route-heartbeat route) heartbeat-direct?))

(define (set-members! route members)
  (set-route-members! route members)
  (set-route-monitor! route (monitor-of members (route-game route)))
  (set-route-topic! route (apply topic (route-channel route) 'reports (route-game route)
                                 (if (direct? route) (list (route-monitor route)) '()))))

(define (forget-monitors! route)
  (set-members! route '()))

(define (take-heartbeat! route name bytes leave!)
  "Take in the BYTES that have come from the monitor NAME.  If the game then leaves a
monitor that it has been sending to, and that is still there, call LEAVE! on the old topic."
  (define members (route-members route))
  (define old (and (direct? route) (route-monitor route)))
  (define old-topic (route-topic route))
  (cond ((equal? bytes #vu8()) (set-members! route (remove-member members name)))
        ((equal? bytes (and=> (assoc-ref members name) car)) #t)
        ((bytes->heartbeat bytes)
         => (lambda (heartbeat)
              (set-members! route (add-member members name (cons bytes heartbeat))))))
  (when (and (assoc old (route-members route)) (not (equal? old (route-monitor route))))
    (leave! old-topic)))
