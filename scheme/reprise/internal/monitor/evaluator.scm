;;; Running rules on a game's reports, away from the game's own tick.
;;;
;;; Each game has an evaluator, with a world of its own.  That world has a clock, switches,
;;; events and the rules' memory, but no entities.  The matcher is the same as in the tick.
;;; When reports are missing (a gap), the world is replaced by a new one, and the matcher is
;;; told from which tick on it knows all the events.

(define-module (reprise internal monitor evaluator)
  #:use-module (ice-9 control)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules probes)
  #:use-module (reprise internal rules stage)
  #:use-module (reprise internal rules times)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:export (call-with-rule-store
            new-evaluator
            close-evaluator!
            evaluate-report!
            reevaluate-report!
            abort-report!
            violations->late-repairs))

(define (call-with-rule-store thunk)
  "Call THUNK with a store for this thread's own worlds, so that it can have evaluators.
THUNK must close them."
  (%open-rule-store!)
  (unwind-protect (thunk)
    (%close-rule-store!)))

(define-record-type <evaluator>
  (make-evaluator world last unknown rules edition failed)
  evaluator?
  (world evaluator-world set-evaluator-world!)   ;or #f
  (last evaluator-last set-evaluator-last!)      ;the last report, or #f
  (unknown evaluator-unknown set-evaluator-unknown!) ;for `events-unknown-until'
  (rules evaluator-rules set-evaluator-rules!)   ;the names that it was last given
  (edition evaluator-edition set-evaluator-edition!) ;of the definitions then
  (failed evaluator-failed set-evaluator-failed!)) ;the names of those that have failed

(define (new-evaluator)
  (make-evaluator #f #f #f #f #f '()))

(define (close-evaluator! evaluator)
  (and=> (evaluator-world evaluator) %release-world!)
  (set-evaluator-world! evaluator #f))

;;; Continuity.

;; A report more than this many ticks after the last counts as a gap, since each tick
;; between them would have to be run.
(define longest-advance 1000)

(define (report-status report last)
  "Return how REPORT follows the LAST one, which may be #f: as the `first', the `next' or
after a `gap'; or why it is to be dropped."
  (define (difference accessor) (- (accessor report) (accessor last)))
  (cond ((or (not last) (> (difference report-epoch) 0))
         (if (> (report-sequence report) 1) 'gap 'first))
        ((< (difference report-epoch) 0) 'stale)
        ((< (difference report-sequence) 1) 'repeated)
        ((< (difference report-tick) 1) 'malformed)
        ((< (difference report-time) 0) 'malformed)
        ((or (> (difference report-sequence) 1)
             (> (difference report-tick) longest-advance)) 'gap)
        (else 'next)))

(define (start-again! evaluator report)
  (let ((tick (- (report-tick report) 1))
        (time (- (report-time report) (report-scale report))))
    (close-evaluator! evaluator)
    (set-evaluator-world! evaluator (%new-world 0 tick))
    (set-evaluator-unknown! evaluator (and (> tick 0) (make-instant tick time)))
    (set-evaluator-rules! evaluator #f)))

(define (lose-report! evaluator)
  "Have the next report begin with a gap, and return no violations."
  (set-evaluator-last! evaluator #f)
  '())

(define (known-events report)
  "Return the events of REPORT, with only the names and fields that are defined; or #f if
one lasts longer than it may."
  (let loop ((events (report-events report)) (known '()))
    (match events
      (() (reverse! known))
      (((name duration cause . fields) . rest)
       (match (and=> (lookup name 'event) definition-handle)
         (#f (count! 'unknown) (loop rest known))
         (type (and (<= duration (event-longest type))
                    (loop rest
                          (cons (cons* name duration cause
                                       (filter-map (lambda (field) (assq field fields))
                                                   (event-field-names type)))
                                known)))))))))

;;; Running.

(define (choose-rules! evaluator)
  (perform! (elsewhere-operation
             (append (evaluator-failed evaluator)
                     (lset-difference eq? (map definition-name (definitions 'rule))
                                      (evaluator-rules evaluator))))))

(define (run-tick! time scale)
  "Run a tick that takes SCALE, and ends at the game time TIME."
  (%advance!)
  (unless (and (= time (%game-time)) (= scale (%tick-scale)))
    (call-changing-clock (lambda () (%set-clock! (%world-tick #f) time scale))))
  (with-phase 'tick (run-rules! #f #f)))

(define (run-empty-ticks! report)
  "Run the ticks before that of REPORT, which share the game time before it evenly."
  (let ((ticks (- (report-tick report) (%world-tick #f) 1))
        (time (- (report-time report) (report-scale report) (%game-time))))
    (when (> ticks 0)
      (let ((scale (max 0 (min 1000 (/ time ticks)))))
        (run-tick! (+ (%game-time) scale) scale)
        (run-empty-ticks! report)))))

(define (run-until! report switches events)
  "Run the empty ticks before that of REPORT, and then that one with EVENTS, and with
SWITCHES unless they are #f.  Return the violations."
  (define (run!)
    (run-empty-ticks! report)
    (when switches
      (let ((elsewhere (rules-elsewhere)))
        (%ledger-trim! %switches 0)
        (for-each (match-lambda ((name . state) (%ledger-put! %switches name state)))
                  switches)
        (perform! (elsewhere-operation elsewhere))))
    (for-each (match-lambda ((name . content) (%ledger-append! %events name content)))
              events)
    (run-tick! (report-time report) (report-scale report)))
  (receive (violations _) (collect-violations run!)
    (%ledger-trim! %asked-repairs 0)
    (%ledger-trim! %violations 0)
    violations))

(define (culprit fault)
  (find (lambda (rule) (eq? (definition-activity rule) (fault-activity fault)))
        (definitions 'rule)))

(define (without-failures evaluator run! on-failure)
  "Return what RUN! does in the world of EVALUATOR.  If a rule fails, begin again without
it."
  (define before (%copy-world #f))
  (define (try-again fault)
    (%swap-world! before)
    (count! 'failed)
    (match (culprit fault)
      (#f (lose-report! evaluator))     ;it was stopped between two rules
      (rule (on-failure rule fault)
            (set-evaluator-failed! evaluator
                                   (cons (definition-name rule)
                                         (evaluator-failed evaluator)))
            (choose-rules! evaluator)
            (without-failures evaluator run! on-failure))))
  (unwind-protect (call-limited (time-limit) run! try-again)
    (%release-world! before)))

(define %escape (make-thread-local-fluid #f))

(define (abort-report!)
  "If this thread is running rules, stop them.  The report then counts as lost."
  (and=> (fluid-ref %escape) (lambda (escape) (escape #f))))

(define (run-report! evaluator report events switches rules on-failure)
  (define (run!)
    (or (let/ec escape
          (parameterize ((events-unknown-until (evaluator-unknown evaluator)))
            (with-fluids ((%escape escape))
              (run-until! report switches events))))
        (lose-report! evaluator)))
  (call-in-world (evaluator-world evaluator)
                 (lambda ()
                   (unless (and (eq? rules (evaluator-rules evaluator))
                                (eqv? (edition) (evaluator-edition evaluator)))
                     (set-evaluator-edition! evaluator (edition))
                     (set-evaluator-rules! evaluator rules)
                     (set-evaluator-failed! evaluator '())
                     (choose-rules! evaluator))
                   (without-failures evaluator run! on-failure))))

(define (evaluate-report! evaluator report rules on-failure)
  "Run REPORT in EVALUATOR, and return the violations.  The thunk RULES gives the names of
the rules to run.  ON-FAILURE is given one that fails and its fault, and EVALUATOR goes on
without it for as long as RULES gives the same list."
  (define last (evaluator-last evaluator))
  (define (evaluate status events)
    (define switches (report-switches report))
    (define next? (eq? status 'next))
    (when (eq? status 'gap)
      (count! 'gaps))
    (unless next?
      (start-again! evaluator report))
    (set-evaluator-last! evaluator report)
    (count! 'events (length events))
    (run-report! evaluator report events
                 (and (not (and next? (equal? switches (report-switches last)))) switches)
                 (rules) on-failure))
  (call-holding-definitions
   (lambda ()
     (match (report-status report last)
       ((and reason (or 'stale 'repeated 'malformed)) (count! reason) '())
       (status (match (known-events report)
                   (#f (count! 'malformed) '())
                   (events (evaluate status events))))))))

(define (reevaluate-report! evaluator report rules)
  "Return the violations that the RULES, a list of names, have in REPORT, for a tool on the
game's thread.  Nothing is counted, and a rule that fails raises its error."
  (define last (evaluator-last evaluator))
  (define next? (and last (= (report-tick report) (+ (report-tick last) 1))))
  (define (run!)
    (unless (equal? rules (evaluator-rules evaluator))
      (set-evaluator-rules! evaluator rules)
      (choose-rules! evaluator))
    (parameterize ((events-unknown-until (evaluator-unknown evaluator)))
      (run-until! report (report-switches report) (report-events report))))
  (unless next?
    (start-again! evaluator report))
  (set-evaluator-last! evaluator report)
  (call-in-world (evaluator-world evaluator)
                 (lambda () (call-limited (time-limit) run! raise-fault))))

(define (violations->late-repairs violations epoch)
  "Return the late repairs that VIOLATIONS, of EPOCH, ask for."
  (define (add violation request repairs)
    (let* ((tick (violation-tick violation))
           (index (match repairs
                    (((? (lambda (last) (= (late-repair-tick last) tick)) last) . _)
                     (+ (late-repair-index last) 1))
                    (_ 0))))
      (cons (make-late-repair epoch tick index (violation-rule violation) request
                              (reverse (violation-chain violation)))
            repairs)))
  (reverse! (fold (lambda (violation repairs)
                    (fold (lambda (request repairs) (add violation request repairs))
                          repairs (violation-requests violation)))
                  '() violations)))
