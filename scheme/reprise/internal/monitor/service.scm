;;; The main loop of a monitor process: it runs the rules on its share of a channel's games,
;;; and sends back their repairs.  All of that is on one thread, while the main thread takes
;;; new definitions.

(define-module (reprise internal monitor service)
  #:use-module (ice-9 atomic)
  #:use-module (ice-9 match)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal monitor brokers)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor evaluator)
  #:use-module (reprise internal monitor membership)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor portability)
  #:use-module (reprise internal monitor protocol)
  #:use-module (reprise internal monitor summary)
  #:use-module (reprise internal systems release)
  #:export (seconds-a-round
            call-with-service))

(define most-games 4096)
(define most-waiting-messages 32768)

;; Time is counted in rounds of a second, so a process that was suspended has lost none.
(define seconds-a-round (make-parameter 1))
(define rounds-to-miss-a-monitor 10)
(define rounds-to-miss-a-game 60)

(define-record-type <service>
  (make-service broker link name rules games size members round warned-of-rate?)
  service?
  (broker service-broker)
  (link service-link)
  (name service-name)
  (rules service-rules)                 ;a thunk for the names of those that can run here
  (games service-games)                 ;a table from names to entries
  (size service-size set-service-size!) ;of that
  (members service-members set-service-members!) ;#f while there is no connection
  (round service-round set-service-round!)
  (warned-of-rate? service-warned-of-rate? set-service-warned-of-rate!))

(define* (send! service kind name bytes #:optional retained?)
  (%link-send! (service-link service)
               (topic (broker-channel (service-broker service)) kind name) bytes retained?))

;;; Games.

(define-record-type <entry>
  (make-entry evaluator round direct?)
  entry?
  (evaluator entry-evaluator)
  (round entry-round set-entry-round!)        ;of its last report
  (direct? entry-direct? set-entry-direct!))  ;whether that was sent to this monitor alone

(define (admit! service game)
  "Return the entry of GAME, or #f if there is no room for it."
  (or (hash-ref (service-games service) game)
      (and (< (service-size service) most-games)
           (begin (set-service-size! service (+ (service-size service) 1))
                  (warn-user "~a has come" game)
                  (hash-set! (service-games service) game
                             (make-entry (new-evaluator) #f #f))))))

(define (forget! service game how)
  (match (hash-remove! (service-games service) game)
    (#f #t)
    ((_ . entry)
     (close-evaluator! (entry-evaluator entry))
     (set-service-size! service (- (service-size service) 1))
     (match (take-tallies! game)
       ("" (warn-user "~a ~a" game how))
       (tallies (warn-user "~a ~a, after ~a" game how tallies))))))

(define (games-where keep? service)
  (hash-fold (lambda (game entry games) (if (keep? game entry) (cons game games) games))
             '() (service-games service)))

(define (ours? service game)
  (equal? (monitor-of (or (service-members service) '()) game) (service-name service)))

(define (on-failure rule fault)
  (cond ((fault-runaway? fault)
         (set-aside! rule)
         (warn-user "~a; it is set aside until the code changes" (fault-message fault)))
        (else (show-fault-once fault "it is set aside for each game where it fails, until \
the code changes"))))

(define (tick-rate)
  (call-holding-definitions (lambda () (game-tick-rate (current-options)))))

(define (same-rate? service game report)
  "Return true if the rules have the tick rate of GAME, which sent REPORT."
  (let ((rate (tick-rate)))
    (or (= rate (report-rate report))
        (begin (unless (service-warned-of-rate? service)
                 (set-service-warned-of-rate! service #t)
                 (warn-user "~a has ~a ticks a second, and these rules ~a; give them the \
game's #:tick-rate, with `define-game'" game (report-rate report) rate))
               #f))))

(define (handle-report! service game report direct?)
  (match (and (same-rate? service game report) (admit! service game))
    (#f (count! 'unwelcome))
    (entry
     (set-entry-round! entry (service-round service))
     (set-entry-direct! entry direct?)
     (let ((violations (evaluate-report! (entry-evaluator entry) report
                                         (service-rules service) on-failure)))
       (for-each (lambda (repair)
                   (and=> (late-repair->bytes repair)
                          (lambda (bytes)
                            (count! 'repairs)
                            (send! service 'repairs game bytes))))
                 (violations->late-repairs violations (report-epoch report)))
       (for-each (lambda (violation) (tally-violation! game violation)) violations)
       (count! 'ticks)))))

;;; Monitors.

(define (send-heartbeat! service)
  (let ((rules (call-holding-definitions (service-rules service))))
    (send! service 'monitors (service-name service)
           (heartbeat->bytes (make-heartbeat #t rules (tick-rate))) #t)))

(define (change-members! service change)
  (let* ((old (or (service-members service) '()))
         (new (change old)))
    (set-service-members! service new)
    (unless (= (length old) (length new))
      (when (assoc (service-name service) new)
        (warn-user "watching, as one of ~a on this channel" (length new)))
      (for-each (lambda (game)
                  (forget! service game
                           (if (null? new) "is cut off" "has gone to another monitor")))
                (games-where (lambda (game entry)
                               (not (or (entry-direct? entry) (ours? service game))))
                             service)))))

;;; The loop.

(define (take-message! service message)
  (match message
    ('connected (set-service-members! service '()) (send-heartbeat! service))
    ('trouble (set-service-members! service #f))
    ((or #f 'oversized) #t)
    ((kind (= topic-parts parts) bytes)
     (match (cons parts bytes)
       ((#f . _) (count! 'malformed))
       ((("monitors" name) . #vu8())
        (change-members! service (lambda (members) (remove-member members name))))
       ((("monitors" name) . _)
        (when (bytes->heartbeat bytes)
          (change-members! service
                           (lambda (members)
                             (add-member members name (service-round service))))))
       (((_ game) . #vu8()) (forget! service game "has gone"))
       (((_ game _) . #vu8()) (forget! service game "has gone to another monitor"))
       (((_ game . (= pair? direct?)) . _)
        (cond ((eq? kind 'retained) (count! 'stale))
              ((or direct? (ours? service game))
               (and=> (bytes->report bytes)
                      (lambda (report) (handle-report! service game report direct?))))))))))

(define (do-round! service)
  (define round (+ (service-round service) 1))
  (set-service-round! service round)
  (when (service-members service)
    (send-heartbeat! service)
    ;; A broker that restarts may keep the heartbeat of a monitor that died meanwhile.
    (for-each (lambda (name) (send! service 'monitors name #vu8() #t))
              (silent-since (service-members service) (- round rounds-to-miss-a-monitor))))
  (for-each (lambda (game) (forget! service game "has fallen silent"))
            (games-where (lambda (_ entry)
                           (< (entry-round entry) (- round rounds-to-miss-a-game)))
                         service))
  (show-summary (service-size service) #f))

(define (serve service stop?)
  (define (next-round) (+ (%nanoseconds) (* (seconds-a-round) #e1e9)))
  (when (null? (call-holding-definitions (service-rules service)))
    (warn-user "no rule can run here yet"))
  (let loop ((due (next-round)))
    (take-message! service
                   (receive-message (service-link service) (service-broker service) 100))
    (cond ((stop?) (show-summary (service-size service) #t))
          ((< (%nanoseconds) due) (loop due))
          (else (do-round! service) (loop (next-round))))))

(define (own-port descriptor)
  (let ((port (dup->outport descriptor)))
    (set-port-encoding! port "UTF-8")
    port))

(define (call-with-service broker wait)
  "Watch games at BROKER for as long as WAIT takes.  It is given a thunk that returns false
while all is well."
  (define name (unique-name "monitor"))
  (define (own . parts) (apply topic (broker-channel broker) parts))
  (define link
    (open-link broker (list (own 'monitors "+") (own 'reports "+") (own 'reports "+" name))
               (own 'monitors name) most-waiting-messages most-waiting-messages))
  (define service
    (make-service broker link name
                  (portable-rules "it does not run here (see `define-publication')")
                  (make-hash-table) 0 #f 0 #f))
  (define stopping? (make-atomic-box #f))
  (define (work)
    (unwind-protect (serve service (lambda () (atomic-box-ref stopping?)))
      (hash-for-each (lambda (_ entry) (close-evaluator! (entry-evaluator entry)))
                     (service-games service))))
  (define thread
    (start-thread
     (lambda ()
       ;; A port belongs to one thread.
       (parameterize ((current-output-port (own-port 1))
                      (current-error-port (own-port 2)))
         (call-catching (lambda () (call-with-rule-store work))
                        (lambda (fault) (warn-user "~a" (fault->string fault))))))))
  (define (warn-of-rules) (call-holding-definitions (service-rules service)))
  (add-hook! code-hook warn-of-rules #t)
  (unwind-protect (parameterize ((monitoring? #t))
                    (wait (lambda () (thread-exited? thread))))
    (remove-hook! code-hook warn-of-rules)
    (atomic-box-set! stopping? #t)
    (join-thread thread)
    (%close-link! link)))
