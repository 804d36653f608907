;;; A rule's turn, as its steps (steps.scm) see it; and probes, by which those are run for
;;; something other than firing.  A probe may try only some patterns, ask about the guards
;;; of one, or report how far each match gets.

(define-module (reprise internal rules probes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules bounds)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules times)
  #:use-module (srfi srfi-1)
  #:export (make-turn
            turn-plan
            turn-probe
            set-turn-probe!
            turn-found
            set-turn-found!
            current-slots
            matched!
            current-tracer
            trace
            events-unknown-until
            make-probe
            probe-cause
            skips?
            asks?
            chosen
            note-filling!
            miss
            miss-guard
            lacks-events?
            window-lacks-events!
            leaves-out!
            finish-probe))

(define-record-type <turn>
  (%make-turn plan proceed probe found)
  turn?
  (plan turn-plan)
  (proceed turn-proceed)                ;takes the slots of a match
  (probe turn-probe set-turn-probe!)
  (found turn-found set-turn-found!))   ;for a condition: its matches, the latest first

(define (make-turn plan proceed)
  (%make-turn plan proceed #f '()))

(define (current-slots plan fillings)
  "Return slots with the matcher's events, and the rest of the vector FILLINGS, or of none."
  (let ((slots (if fillings (vector-copy fillings) (blank-slots (plan-patterns plan)))))
    (for-each (lambda (pattern)
                (case (pattern-kind pattern)
                  ((event latest) (fill! slots pattern (event-in pattern)))
                  ((absence test) (fill! slots pattern unfilled))))
              (plan-patterns plan))
    slots))

(define (event-in pattern)
  (or (matched-event (pattern-slot pattern) (pattern-subject pattern)) unfilled))

(define (matched! fillings)
  (let ((turn (%turn)))
    ((turn-proceed turn) (current-slots (turn-plan turn) fillings))))

;; #f, or a procedure that is told how far each match gets, for ,why-not.
(define current-tracer (make-rare-parameter #f))

(define (trace plan slots pattern outcome)
  "SLOTS may be #f for just the matcher's events."
  (and=> (current-tracer)
         (lambda (tracer)
           (let ((slots (or slots (current-slots plan #f))))
             (when (equal? outcome '(present))
               (fill! slots pattern (event-in pattern)))
             (tracer plan slots pattern outcome)))))

;;; Probes.

(define-record-type <probe>
  (%make-probe plan proceed patterns asked given fillings quiet? cause short)
  probe?
  (plan probe-plan)
  (proceed probe-proceed)
  (patterns probe-patterns)
  (asked probe-asked)
  (given probe-given)
  (fillings probe-fillings)
  (quiet? probe-quiet?)
  (cause probe-cause set-probe-cause!)
  (short probe-short set-probe-short!)) ;the slot of the last window that lacked events

(define* (make-probe plan #:key (proceed (const #t)) (patterns (plan-patterns plan)) asked
                     (given (blank-slots (plan-patterns plan))) uncaused?)
  "Return a probe that tries PATTERNS, with the entities that are in the slots GIVEN, and
calls PROCEED on the slots of each match.  With the pattern ASKED, the steps instead return
whether its guards hold.  With UNCAUSED?, aggregates leave out the events that repairs have
led to, and the longest of those causes is the probe's."
  (%make-probe plan proceed patterns asked given (vector-copy given) (or asked uncaused?)
               (and uncaused? '()) #f))

(define (pattern-at probe slot)
  (list-ref (plan-patterns (probe-plan probe)) slot))

(define (skips? probe slot)
  (not (memq (pattern-at probe slot) (probe-patterns probe))))

(define (asks? probe slot)
  (eq? (pattern-at probe slot) (probe-asked probe)))

(define (chosen probe slot)
  "Return a list of the entity that has been given for SLOT, or #f."
  (let ((entity (vector-ref (probe-given probe) slot)))
    (and (not (eq? entity unfilled)) (list entity))))

(define (note-filling! probe slot value)
  (vector-set! (probe-fillings probe) slot value))

(define (slots-before probe end)
  (let ((fillings (vector-copy (probe-given probe))))
    (vector-move-left! (probe-fillings probe) 0 end fillings 0)
    (current-slots (probe-plan probe) fillings)))

(define (miss probe slot outcome)
  "Tell any tracer that a match has got no further than SLOT, and return #f."
  (when (and (current-tracer) (not (probe-quiet? probe)))
    (trace (probe-plan probe)
           (slots-before probe (if (eq? (car outcome) 'guard) (+ slot 1) slot))
           (pattern-at probe slot) outcome))
  #f)

(define (miss-guard probe slot index)
  (miss probe slot (list 'guard (list-ref (pattern-guards (pattern-at probe slot)) index))))

(define (leaves-out! probe slot)
  (match (and (probe-cause probe) (%slot-cause slot))
    ((or #f ()) #f)
    (cause (set-probe-cause! probe (longest-cause (list (probe-cause probe) cause)))
           #t)))

(define (finish-probe probe)
  ((probe-proceed probe) (current-slots (probe-plan probe) (probe-fillings probe))))

;;; Gaps.  Outside the tick, reports may have been lost.  A pattern that may be about their
;;; events does not match.

;; #f, or the last instant whose events are not known.
(define events-unknown-until (make-rare-parameter #f))

(define (unknown? time)
  (reached? time (instant-time (events-unknown-until))))

(define (lacks-events? probe slot)
  (define plan (probe-plan probe))
  (define pattern (pattern-at probe slot))
  (define (first-time slots)
    (max (%first-end (bounds-in pattern slots 0))
         (- (reduce max (present-time)
                    (map (lambda (positive) (end-time (filling slots positive)))
                         (plan-positives plan)))
            (or (plan-keep plan) +inf.0))))
  (and (events-unknown-until)
       (if (awaited? pattern)
           (unknown? (first-time (slots-before probe slot)))
           (eqv? (probe-short probe) slot))))

(define (window-lacks-events! probe slot within full?)
  (let* ((summary (pattern-summary (pattern-at probe slot)))
         (short? (and (events-unknown-until) (not full?)
                      (or (not within) (unknown? (- (present-time) within -1)))
                      (or (fixed? (summary-within summary)) (fixed? (summary-last summary))
                          (unknown? (- (present-time) (plan-keep (probe-plan probe))))))))
    (set-probe-short! probe (and short? slot))
    short?))
