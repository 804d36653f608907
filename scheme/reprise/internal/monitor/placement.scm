;;; The game's side of running rules outside the tick, on a rule host: a thread (thread.scm)
;;; or a monitor process (remote.scm).
;;;
;;; The game sends the host a report of each tick that it plays live, once that has
;;; succeeded.  The repairs that come back go through the journal, as does the list of rules
;;; that the tick leaves out, so a replay needs no host.  Any jump in time starts a new
;;; epoch, and messages from earlier epochs are dropped.

(define-module (reprise internal monitor placement)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules repair-queue)
  #:use-module (reprise internal rules repairs)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal timeline jumps)
  #:use-module (srfi srfi-1)
  #:export (make-rule-host
            set-rule-host!
            take-late-violations!
            take-outside-results!
            send-outside-report!
            last-report
            last-rules-outside
            where-rule-ran))

;; Somewhere to run rules, as procedures that never block.
(define-record-type <rule-host>
  (%make-rule-host kind rules send! receive! close!)
  rule-host?
  (kind host-kind)                      ;`thread' or `monitor'
  (rules host-rules)                    ;returns the names of those that it runs
  (send! host-send!)                    ;takes a report
  (receive! host-receive!)              ;returns the late repairs and violations so far
  (close! host-close!))

(define* (make-rule-host rules send! receive! close! #:key (kind 'thread))
  (%make-rule-host kind rules send! receive! close!))

(define-record-type <epoch>
  (make-epoch number start last-repair)
  epoch?
  (number epoch-number)
  (start epoch-start)                   ;the tick before its first
  (last-repair epoch-last-repair set-epoch-last-repair!)) ;the last accepted, or #f

(define-record-type <placement>
  (make-placement host epochs epoch repairs)
  placement?
  (host placement-host set-placement-host!) ;#f if all rules run in the tick
  (epochs placement-epochs set-placement-epochs!) ;how many there have been
  (epoch placement-epoch set-placement-epoch!) ;#f until a tick is played live with a host
  (repairs placement-repairs set-placement-repairs!)) ;since the last tick, the latest first

(define placement (make-placement #f 0 #f '()))

(define (host) (placement-host placement))
(define (epoch) (placement-epoch placement))

(define (start-epoch!)
  (let ((number (+ (placement-epochs placement) 1)))
    (set-placement-epochs! placement number)
    (set-placement-epoch! placement (make-epoch number (%world-tick #f) #f))))

(define (end-epoch!)
  (set-placement-epoch! placement #f))

(define-step (after-jump end-epoch)
  (end-epoch!))

(define (set-rule-host! new)
  "Have the host NEW run the rules that it can, from the next tick on.  If it is #f, all
rules run in the tick."
  (when (host)
    ((host-close! (host))))
  (set-placement-host! placement new)
  (end-epoch!))

(define (live?)
  (not (or (forked?) (replaying?))))

(define (rules-elsewhere?)
  (%ledger-has? %switches #:elsewhere))

(define (accept-repair! repair)
  "Submit the late REPAIR, or count why it is dropped."
  (let ((last (epoch-last-repair (epoch))))
    (cond ((not (and (= (late-repair-epoch repair) (epoch-number (epoch)))
                     (<= (late-repair-tick repair) (%world-tick #f))))
           (count! 'stale))
          ((and last (not (late-repair-before? last repair))) (count! 'repeated))
          ((not (declared? (late-repair-request repair))) (count! 'unknown))
          (else (set-epoch-last-repair! (epoch) repair)
                (count! 'repairs)
                (submit! (list 'repair (late-repair-request repair)
                               (list (late-repair-rule repair) (late-repair-cause repair)
                                     #f)))))))

(define (take-late-violations!)
  "Keep the violations that have come from the host.  Its repairs wait for the next tick."
  (define (take! message)
    (cond ((late-repair? message)
           (set-placement-repairs! placement (cons message (placement-repairs placement))))
          ((= (late-violation-epoch message) (epoch-number (epoch)))
           (keep-violation! (late-violation-value message)))))
  (when (and (host) (epoch) (live?))
    (for-each take! ((host-receive! (host))))))

(add-hook! late-failure-hook
           (lambda (fault)
             (count! 'failed)
             (show-fault-once fault "a late repair that fails is undone")))

(define (take-outside-results!)
  "Before a tick, leave out the rules that run outside, and ask for their repairs."
  (when (and (or (host) (rules-elsewhere?)) (live?))
    (when (host)
      (unless (epoch)
        (start-epoch!))
      (take-late-violations!)
      (let ((due (reverse (placement-repairs placement))))
        (set-placement-repairs! placement '())
        (for-each accept-repair! due)))
    (let ((names (if (host) ((host-rules (host))) '())))
      (unless (equal? names (rules-elsewhere))
        (submit! (elsewhere-operation names))))))

(define (tick-report number sequence switches events)
  (make-report number sequence (%world-tick #f) (game-tick-rate (current-options))
               (plain-switches switches)
               (if (> (%holding-count) 0)
                   (sendable (%ledger-entries events #f))
                   (%ledger-entries events #f))
               #:time (%game-time) #:scale (%tick-scale)))

(define (send-outside-report!)
  "Send what this tick's rules would see, if it succeeds."
  (when (or (host) (rules-elsewhere?) (note 'outside))
    (note-and-send-report!)))

(define (note-and-send-report!)
  (define sending? (and (host) (epoch) (live?)))
  (set-note! 'outside
             (and (rules-elsewhere?)
                  (list (if sending? (host-kind (host)) 'replay)
                        (and sending? (epoch-number (epoch)))
                        (%ledger-entries %switches #f))))
  (when sending?
    (let ((send! (host-send! (host)))
          (report (tick-report (epoch-number (epoch))
                               (- (%world-tick #f) (epoch-start (epoch)))
                               (%ledger-entries %switches #f) %events)))
      (effect! (lambda () (send! report))))))

;;; What a world knows of its last tick, from the note `outside': (KIND EPOCH SWITCHES).

(define (last-report)
  "Return a report of the last tick, with no sequence, or #f if it left no rule out."
  (match (note 'outside)
    ((_ number switches) (tick-report number #f switches %past-events))
    (#f #f)))

(define (last-rules-outside)
  "Return the names of the rules that the last tick left out."
  (match (note 'outside)
    ((_ _ switches) (assq-ref switches #:elsewhere))
    (#f '())))

(define (where-rule-ran name)
  "Return where the rule NAME was in the last tick: in the `tick', a `thread' or a
`monitor', or left out by a `replay'."
  (if (memq name (last-rules-outside)) (first (note 'outside)) 'tick))
