;;; Where a game's rules run, and its side of having them run outside the tick.
;;;
;;; The game reports each tick that it plays live, once that has succeeded.  What comes back
;;; goes through the journal, as does which rules the tick leaves out, so a replay needs
;;; nothing outside.  Any jump in time starts a new epoch, in which nothing earlier counts.

(define-module (reprise internal monitor placement)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions game-options)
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
  #:use-module (srfi srfi-9)
  #:export (make-outside
            set-outside!
            take-findings!
            take-outside-results!
            send-outside-report!
            last-report
            last-rules-outside
            last-place))

;; A place for rules, as procedures that never wait.
(define-record-type <outside>
  (%make-outside place rules send! receive! close!)
  outside?
  (place outside-place)                 ;`thread' or `monitor'
  (rules outside-rules)                 ;returns the names of those that it runs
  (send! outside-send!)                 ;takes a report
  (receive! outside-receive!)           ;returns the orders and findings that have come
  (close! outside-close!))

(define* (make-outside rules send! receive! close! #:key (place 'thread))
  (%make-outside place rules send! receive! close!))

(define outside #f)

(define-record-type <epoch>
  (make-epoch number start last-order)
  epoch?
  (number epoch-number)
  (start epoch-start)                   ;the tick before its first
  (last-order epoch-last-order set-epoch-last-order!))

(define epochs 0)
(define epoch #f)                       ;until a tick is played live

(define (end-epoch!) (set! epoch #f))

(define-step (after-jump end-epoch)
  (end-epoch!))

(define (set-outside! new)
  "Have NEW run the rules that it can from the next tick on, or if it is #f, the tick."
  (when outside
    ((outside-close! outside)))
  (set! outside new)
  (end-epoch!))

(define (live?)
  (not (or (forked?) (replaying?))))

(define (obey! order)
  (let ((last (epoch-last-order epoch)))
    (cond ((not (and (= (order-epoch order) (epoch-number epoch))
                     (<= (order-tick order) (%world-tick #f))))
           (count! 'stale))
          ((and last (not (order-before? last order))) (count! 'repeated))
          ((not (declared? (order-request order))) (count! 'unknown))
          (else (set-epoch-last-order! epoch order)
                (count! 'repairs)
                (submit! (list 'repair (order-request order)
                               (list (order-rule order) (order-cause order) #f)))))))

;; The orders that have come since the last tick, the latest first.
(define orders '())

(define (take-findings!)
  "Keep the violations that have come from outside.  Their repairs wait for the next tick."
  (when (and outside epoch (live?))
    (for-each (lambda (news)
                (cond ((order? news) (set! orders (cons news orders)))
                      ((= (finding-epoch news) (epoch-number epoch))
                       (keep-violation! (finding-violation news)))))
              ((outside-receive! outside)))))

(add-hook! late-failure-hook
           (lambda (fault)
             (count! 'failed)
             (report-once fault "a late repair that fails is undone")))

(define (take-outside-results!)
  "Before a tick, leave out the rules that run outside, and ask for their repairs."
  (when (and (or outside (pair? (rules-elsewhere))) (live?))
    (when (and outside (not epoch))
      (set! epochs (+ epochs 1))
      (set! epoch (make-epoch epochs (%world-tick #f) #f)))
    (when outside
      (take-findings!)
      (let ((due (reverse orders)))
        (set! orders '())
        (for-each obey! due)))
    (let ((names (if outside ((outside-rules outside)) '())))
      (unless (equal? names (rules-elsewhere))
        (submit! (leaving-rules names))))))

(define (tick-report number sequence switches events)
  (make-report number sequence (%world-tick #f) (settings-tick-rate (current-settings))
               (filter (match-lambda ((name . _) (symbol? name))) switches)
               (%ledger-entries events #f)))

(define (send-outside-report!)
  "Send what this tick's rules would see, if it succeeds."
  (define sending? (and outside epoch (live?)))
  (set-note! 'outside
             (and (pair? (rules-elsewhere))
                  (list (if sending? (outside-place outside) 'replay)
                        (and sending? (epoch-number epoch))
                        (%ledger-entries %switches #f))))
  (when sending?
    (let ((send! (outside-send! outside))
          (report (tick-report (epoch-number epoch) (- (%world-tick #f) (epoch-start epoch))
                               (%ledger-entries %switches #f) %events)))
      (effect! (lambda () (send! report))))))

;;; What a world knows of its last tick.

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

(define (last-place name)
  "Return where the rule NAME was in the last tick: in the `tick', a `thread' or a
`monitor', or left out by a `replay'."
  (if (memq name (last-rules-outside)) (first (note 'outside)) 'tick))
