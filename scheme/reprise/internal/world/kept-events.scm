;;; The events that systems keep while they are switched off, or game time is frozen.
;;;
;;; Systems read the events of the tick before.  One that ran in that tick and does not run
;;; in this one would miss them, so they are kept until it next runs.  The world has:
;;;
;;;   %systems-run    the names of the systems that ran in the last tick
;;;   %kept-ticks     for each system that keeps events, the tick of those
;;;   %kept-events    the events, once for all who keep them, by their tick and name; and in
;;;                   group 1, those of a freeze that ended in that tick
;;;   %frozen-events  by their name, those that frozen ticks would have read, until the end
;;;                   of the first tick that is not frozen

(define-module (reprise internal world kept-events)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (srfi srfi-1)
  #:export (keeps-events?
            call-with-kept-events
            for-each-kept-event
            keep-frozen-events!
            forget-frozen-events!
            thawed-event-names
            systems-run
            note-systems-run!
            drop-kept-events!))

;;; Reading.

;; While a system that has kept events runs: their tick, paired with the `fork-depth'.
(define %reading (make-fluid #f))

(define (keeps-events? name)
  (%ledger-has? %kept-ticks name))

(define (call-with-kept-events name thunk)
  "Call THUNK, the turn of the system NAME, which uses up the events that it has kept."
  (match (%ledger-ref %kept-ticks name)
    (#f (thunk))
    (tick (%ledger-put! %kept-ticks name #f)
          (with-fluid* %reading (cons tick (fork-depth)) thunk))))

(define (items-of agenda owner group name)
  (map cdr (%agenda-range agenda owner group (%datum-hash name) 0 most-positive-fixnum)))

(define (thawing?)
  "Return true if the running code is to see the events of a freeze that has just ended."
  (and (%clock) (eq? (current-phase) 'tick) (not (real-time?)) (not (frozen?))))

(define (for-each-kept-event visit name)
  "Call VISIT on the tick and the content of each event NAME, from before the last tick,
that the running code has yet to see."
  (define (visit-frozen agenda owner group)
    (for-each (match-lambda ((_ tick . content) (visit tick content)))
              (items-of agenda owner group name)))
  (match (fluid-ref %reading)
    (#f #t)
    ((tick . depth)
     (when (= depth (fork-depth))
       (unless (real-time?)
         (visit-frozen %kept-events tick 1))
       (for-each (lambda (content) (visit tick content))
                 (items-of %kept-events tick 0 name)))))
  (when (thawing?)
    (visit-frozen %frozen-events 0 0)))

(define (thawed-items)
  (if (thawing?) (%agenda-items %frozen-events) '()))

(define (thawed-event-names)
  (map (compose car fifth) (thawed-items)))

;;; Keeping.

;; Each tick asks for this list, which seldom changes.
(define known-run (cons #f '()))        ;a stamp of the ledger, and the list

(define (systems-run)
  (let ((stamp (%ledger-stamp %systems-run)))
    (unless (eqv? stamp (car known-run))
      (set! known-run (cons stamp (or (%ledger-ref %systems-run 'names) '()))))
    (cdr known-run)))

(define (adopt-systems-run! names)
  "If NAMES is equal to the `systems-run', have that give NAMES itself, and return true."
  (and (equal? names (systems-run))
       (begin (set-cdr! known-run names) #t)))

(define (keep-past-events! names)
  "Keep the events of the tick before this one for the systems NAMES."
  (let ((tick (- (%world-tick #f) 1))
        (events (if (null? names) '() (%ledger-entries %past-events #f)))
        (thawed (if (null? names) '() (thawed-items))))
    (unless (and (null? events) (null? thawed))
      (for-each (lambda (name) (%ledger-put! %kept-ticks name tick)) names)
      (for-each (match-lambda ((_ _ . item) (apply %agenda-put! %kept-events tick 1 item)))
                thawed)
      (for-each (match-lambda*
                  (((name . content) order)
                   (%agenda-put! %kept-events tick 0 (%datum-hash name) order content
                                 #f #f)))
                events (iota (length events))))))

(define (keep-frozen-events!)
  "Keep the events of the tick before this one, which is frozen."
  (let ((tick (- (%world-tick #f) 1)))
    (fold (match-lambda*
            (((name . content) order)
             (%agenda-put! %frozen-events 0 0 (%datum-hash name) order
                           (cons* name tick content) #f #f)
             (+ order 1)))
          (ash tick 24) (%ledger-entries %past-events #f))))

(define (forget-frozen-events!)
  (%agenda-forget! %frozen-events 0))

(define (forget-unwanted!)
  "Forget the events that no system keeps any more."
  (for-each (lambda (tick) (%agenda-forget! %kept-events tick))
            (lset-difference = (%agenda-owners %kept-events)
                             (map cdr (%ledger-entries %kept-ticks #f)))))

(define (note-systems-run! names)
  "Note that the systems NAMES have had their turns in this tick.  Any other that had one in
the last keeps its events."
  (let ((before (systems-run)))
    (unless (or (eq? names before) (adopt-systems-run! names))
      (let ((run (make-hash-table)))
        (for-each (lambda (name) (hashq-set! run name #t)) names)
        (keep-past-events! (filter (lambda (name)
                                     (and (not (hashq-ref run name)) (lookup name 'system)))
                                   before)))
      (forget-unwanted!)
      (%ledger-put! %systems-run 'names (and (pair? names) names)))))

(define (drop-kept-events!)
  "Forget what all systems have kept, and have none keep the events of this tick."
  (%ledger-trim! %systems-run 0)
  (%ledger-trim! %kept-ticks 0)
  (forget-frozen-events!)
  (forget-unwanted!))

(add-hook! removal-hook
           (lambda (definition)
             (%ledger-put! %kept-ticks (definition-name definition) #f)
             (forget-unwanted!)))
