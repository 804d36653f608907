;;; Running rules on a game's reports, on a thread that is not the game's.
;;;
;;; Each game is heard in a world of its own, which has a clock, switches, events and the
;;; rules' memory, but no entities.  The matcher is the tick's.  Where reports are missing,
;;; the world is thrown away, and the next knows since when it has heard everything.

(define-module (reprise internal monitor evaluator)
  #:use-module (ice-9 control)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal monitor counts)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules stage)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (call-with-annex
            new-hearing
            close-hearing!
            judge!
            rehear!
            give-up-report!
            violations->orders))

(define (call-with-annex thunk)
  "Call THUNK, in which this thread may have hearings.  It must close them."
  (%open-rule-store!)
  (unwind-protect (thunk)
    (%close-rule-store!)))

(define-record-type <hearing>
  (make-hearing world last since rules edition failed)
  hearing?
  (world hearing-world set-hearing-world!)       ;or #f
  (last hearing-last set-hearing-last!)          ;the report that it goes on from, or #f
  (since hearing-since set-hearing-since!)       ;for `%heard-since'
  (rules hearing-rules set-hearing-rules!)       ;the names that it was last given
  (edition hearing-edition set-hearing-edition!) ;of the definitions then
  (failed hearing-failed set-hearing-failed!))   ;the names that it goes on without

(define (new-hearing)
  (make-hearing #f #f #f #f #f '()))

(define (close-hearing! hearing)
  (and=> (hearing-world hearing) %release-world!)
  (set-hearing-world! hearing #f))

;;; Continuity.

;; A silence of more ticks than this is a gap: each of them has to be run.
(define longest-silence 1000)

(define (standing report last)
  "Return how REPORT stands to the LAST that was heard, which may be #f."
  (define (step accessor) (- (accessor report) (accessor last)))
  (cond ((or (not last) (> (step report-epoch) 0))
         (if (> (report-sequence report) 1) 'gap 'first))
        ((< (step report-epoch) 0) 'stale)
        ((< (step report-sequence) 1) 'repeated)
        ((< (step report-tick) 1) 'malformed)
        ((or (> (step report-sequence) 1) (> (step report-tick) longest-silence)) 'gap)
        (else 'next)))

(define (start-again! hearing tick)
  (close-hearing! hearing)
  (set-hearing-world! hearing (%new-world 0 (- tick 1)))
  (set-hearing-since! hearing (and (> tick 1) tick))
  (set-hearing-rules! hearing #f))

(define (lose-report! hearing)
  "Have the next report begin with a gap, and return no violations."
  (set-hearing-last! hearing #f)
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

(define (choose-rules! hearing)
  (perform! (leaving-rules
             (append (hearing-failed hearing)
                     (lset-difference eq? (map definition-name (definitions 'rule))
                                      (hearing-rules hearing))))))

(define (run-tick!)
  (%advance!)
  (with-phase 'tick (run-rules! #f)))

(define (run-until! tick switches events)
  "Run the silent ticks before TICK, and then that one with EVENTS, and with SWITCHES unless
they are #f.  Return the violations."
  (define (run!)
    (while (< (%world-tick #f) (- tick 1))
      (run-tick!))
    (when switches
      (let ((elsewhere (rules-elsewhere)))
        (%ledger-trim! %switches 0)
        (for-each (match-lambda ((name . state) (%ledger-put! %switches name state)))
                  switches)
        (perform! (leaving-rules elsewhere))))
    (for-each (match-lambda ((name . content) (%ledger-append! %events name content)))
              events)
    (run-tick!))
  (receive (violations _) (witness-tick run!)
    (%ledger-trim! %asked-repairs 0)
    (%ledger-trim! %violations 0)
    violations))

(define (culprit fault)
  (find (lambda (rule) (eq? (definition-activity rule) (fault-activity fault)))
        (definitions 'rule)))

(define (without-failures hearing run! on-failure)
  "Return what RUN! does in the world of HEARING.  If a rule fails, begin again without it."
  (define before (%copy-world #f))
  (define (try-again fault)
    (%swap-world! before)
    (count! 'failed)
    (match (culprit fault)
      (#f (lose-report! hearing))       ;it was stopped between two rules
      (rule (on-failure rule fault)
            (set-hearing-failed! hearing
                                 (cons (definition-name rule) (hearing-failed hearing)))
            (choose-rules! hearing)
            (without-failures hearing run! on-failure))))
  (unwind-protect (call-limited (time-limit) run! try-again)
    (%release-world! before)))

(define %escape (make-thread-local-fluid #f))

(define (give-up-report!)
  "If this thread is running rules, stop them.  The report is then as good as lost."
  (and=> (fluid-ref %escape) (lambda (escape) (escape #f))))

(define (hear! hearing report events switches rules on-failure)
  (define (run!)
    (or (let/ec escape
          (with-fluids ((%heard-since (hearing-since hearing)) (%escape escape))
            (run-until! (report-tick report) switches events)))
        (lose-report! hearing)))
  (call-in-world (hearing-world hearing)
                 (lambda ()
                   (unless (and (eq? rules (hearing-rules hearing))
                                (eqv? (edition) (hearing-edition hearing)))
                     (set-hearing-edition! hearing (edition))
                     (set-hearing-rules! hearing rules)
                     (set-hearing-failed! hearing '())
                     (choose-rules! hearing))
                   (without-failures hearing run! on-failure))))

(define (judge! hearing report rules on-failure)
  "Return the violations that REPORT brings about in HEARING.  The thunk RULES gives the
names of the rules to run.  ON-FAILURE is given one that fails and its fault, and HEARING
goes on without it for as long as RULES gives the same list."
  (define last (hearing-last hearing))
  (define (go-on standing events)
    (define switches (report-switches report))
    (define next? (eq? standing 'next))
    (when (eq? standing 'gap)
      (count! 'gaps))
    (unless next?
      (start-again! hearing (report-tick report)))
    (set-hearing-last! hearing report)
    (count! 'events (length events))
    (hear! hearing report events
           (and (not (and next? (equal? switches (report-switches last)))) switches)
           (rules) on-failure))
  (call-holding-definitions
   (lambda ()
     (match (standing report last)
       ((and reason (or 'stale 'repeated 'malformed)) (count! reason) '())
       (standing (match (known-events report)
                   (#f (count! 'malformed) '())
                   (events (go-on standing events))))))))

(define (rehear! hearing report rules)
  "Return the violations that the RULES, a list of names, have in REPORT, for a tool on the
game's thread.  Nothing is counted, and a rule that fails raises its error."
  (define last (hearing-last hearing))
  (define next? (and last (= (report-tick report) (+ (report-tick last) 1))))
  (define (run!)
    (unless (equal? rules (hearing-rules hearing))
      (set-hearing-rules! hearing rules)
      (choose-rules! hearing))
    (with-fluids ((%heard-since (hearing-since hearing)))
      (run-until! (report-tick report) (report-switches report) (report-events report))))
  (unless next?
    (start-again! hearing (report-tick report)))
  (set-hearing-last! hearing report)
  (call-in-world (hearing-world hearing)
                 (lambda () (call-limited (time-limit) run! raise-fault))))

(define (violations->orders violations epoch)
  "Return the orders for the repairs that VIOLATIONS ask for."
  (define (add violation request orders)
    (let* ((tick (violation-tick violation))
           (index (match orders
                    (((? (lambda (last) (= (order-tick last) tick)) last) . _)
                     (+ (order-index last) 1))
                    (_ 0))))
      (cons (make-order epoch tick index (violation-rule violation) request
                        (reverse (violation-chain violation)))
            orders)))
  (reverse! (fold (lambda (violation orders)
                    (fold (lambda (request orders) (add violation request orders))
                          orders (violation-repairs violation)))
                  '() violations)))
