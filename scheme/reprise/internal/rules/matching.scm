;;; Matching one alternative of a rule in a tick.  The matcher (engine/rules) finds the
;;; combinations of events, and the alternative's steps (steps.scm) try the rest.

(define-module (reprise internal rules matching)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules bounds)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules probes)
  #:use-module (reprise internal rules relations)
  #:use-module (srfi srfi-1)
  #:export (make-matcher
            matcher-plan
            matcher-body
            matcher-runner
            probing?
            make-shortcut
            match-events
            match-condition
            match-cause))

(define-record-type <matcher>
  (%make-matcher plan body network steps runner)
  matcher?
  (plan matcher-plan)
  (body matcher-body)                   ;a procedure of a match
  (network matcher-network)             ;a thunk
  (steps matcher-steps)                 ;a procedure of an entity
  (runner matcher-runner))              ;of those, for all of its rows

(define (make-matcher plan body network roles steps wanted?)
  (let ((steps (baseline-code steps)))
    (%make-matcher plan body network (code-value steps)
                   (make-system-runner roles steps #:wanted? wanted?
                                       #:read-only? (const #t)))))

(define (call-probing probe thunk)
  (let* ((turn (%turn))
         (outer (turn-probe turn)))
    (set-turn-probe! turn probe)
    (let ((result (thunk)))
      (set-turn-probe! turn outer)
      result)))

(define (probe! matcher . options)
  "Run the steps of MATCHER once, with the probe that OPTIONS make."
  (call-probing (apply make-probe (matcher-plan matcher) options)
                (lambda () ((matcher-steps matcher) #f))))

(define (probing?)
  (or (current-tracer) (events-unknown-until)))

(define (run-steps! matcher)
  (if (%game-thread?)
      (run! (matcher-runner matcher))
      (run-bytecode! (matcher-runner matcher))))

(define (answerer matcher)
  "Return the procedure that answers what the matcher (engine/rules) asks."
  (define plan (matcher-plan matcher))
  (lambda (question slot number)
    (let ((pattern (list-ref (plan-patterns plan) slot)))
      (match question
        ('guards (guards-hold? matcher pattern))
        ('retention (((plan-retention plan pattern))
                     (matched-event slot (pattern-subject pattern))))
        ('joining (trace plan #f pattern '(no-event)))
        ('cancelled (trace plan #f pattern '(present)))
        ('waiting (trace plan #f pattern (list 'waiting number)))))))

(define (call-in-turn matcher proceed thunk)
  (%call-matching ((matcher-network matcher)) (real-time?) (current-tracer)
                  (answerer matcher)
                  (lambda () (make-turn (matcher-plan matcher) proceed)) thunk))

(define (waits-alone? plan)
  "Return true if any matches of PLAN that are to wait can start to without Scheme."
  (or (null? (plan-awaited plan)) (plan-fixed-waits? plan)))

(define* (make-shortcut matcher activity real-time? proceed #:key delay period settle)
  "Return what engine/guile/rule-schedule.c needs to give MATCHER its turn by itself, or #f
if it cannot.  PROCEED is as for `match-events'.  For a condition, SETTLE is given the turn
or #f, and what `match-condition' returns, if either may matter."
  (and (waits-alone? (matcher-plan matcher))
       (vector activity real-time? (runner-box (matcher-runner matcher))
               (lambda () (run-steps! matcher)) (matcher-network matcher) (answerer matcher)
               (lambda () (make-turn (matcher-plan matcher) proceed)) delay period settle)))

(define (guards-hold? matcher pattern)
  "Return true if the guards of PATTERN hold of the event that the matcher has for it.  An
error in them counts only if the rule gets as far as that guard, which an absence sees
later."
  (define (ask . patterns) (probe! matcher #:asked pattern #:patterns patterns))
  (define (failed . _)
    (when (eq? (pattern-kind pattern) 'latest)
      (apply ask (remove awaited? (take (plan-patterns (matcher-plan matcher))
                                        (pattern-slot pattern)))))
    #f)
  (call-probing #f (lambda () (catch #t ask failed))))

;;; Events.

(define (possible? meaning slots)
  "Return false if the events in SLOTS are sure to fail the guard with MEANING."
  (if (equality? meaning)
      (apply eqv? (map (lambda (term) (%index-key (evaluate term slots)))
                       (equality-terms meaning)))
      (let ((ranges (map (lambda (term) (try-range term slots)) (timing-ranges meaning))))
        (or (memq #f ranges) (timing-holds? meaning ranges slots)))))

(define (with-entities plan slots)
  "Return slots that have just the entities of SLOTS."
  (let ((entities (blank-slots (plan-patterns plan))))
    (for-each (lambda (state) (fill! entities state (filling slots state)))
              (plan-states plan))
    entities))

(define (choose-entities! plan slots)
  (for-each (lambda (state)
              (unless (eq? (filling slots state) unfilled)
                (%choose! (pattern-slot state) (filling slots state))))
            (plan-states plan)))

(define (chosen-entities plan)
  (list->vector (map (lambda (pattern)
                       (match (%slot-entity (pattern-slot pattern))
                         ((entity) entity)
                         (#f unfilled)))
                     (plan-patterns plan))))

(define (ranges-valid? matcher pattern slots)
  "Return true if the ranges of the absence PATTERN are numbers in SLOTS.  If one is not,
raise an error, unless the patterns before it do not match anyway."
  (define plan (matcher-plan matcher))
  (define (check slots)
    (absence-ranges pattern (lambda (term) (check-range (evaluate term slots)))))
  (or (every (lambda (numbers) (every identity numbers))
             (absence-ranges pattern (lambda (term) (try-range term slots))))
      (begin (probe! matcher #:patterns (take (plan-patterns plan) (pattern-slot pattern))
                     #:given (with-entities plan slots) #:proceed check)
             #f)))

(define (finish-or-wait! matcher proceed slots)
  "Have the match SLOTS wait, or if its deadline has come, try the rest of it."
  (define plan (matcher-plan matcher))
  (define (bounds pattern) (if (awaited? pattern) (bounds-in pattern slots #f) '()))
  (when (every (lambda (pattern) (ranges-valid? matcher pattern slots)) (plan-awaited plan))
    (choose-entities! plan slots)
    (unless (%start-waiting! (list->vector (map bounds (plan-patterns plan))))
      (probe! matcher #:given (with-entities plan slots) #:proceed proceed))))

(define (probe-match! matcher proceed)
  "Go on with the combination of events that the matcher has."
  (define plan (matcher-plan matcher))
  (define (wait! slots) (finish-or-wait! matcher proceed slots))
  (define slots (delay (current-slots plan #f)))
  (cond ((%waited?) (probe! matcher #:given (chosen-entities plan) #:proceed proceed))
        ((or (waits-alone? plan)
             (not (every (lambda (check) (possible? check (force slots)))
                         (plan-checks plan))))
         (probe! matcher #:proceed proceed))
        ((null? (plan-prefix plan)) (wait! (force slots)))
        (else (probe! matcher #:patterns (plan-prefix plan) #:proceed wait!))))

(define (match-events matcher proceed)
  "Call PROCEED on the slots of each match that is complete in this tick."
  (define plan (matcher-plan matcher))
  (call-in-turn matcher proceed
                (lambda ()
                  (cond ((not (%first-match!)) #t)
                        ((and (not (probing?)) (waits-alone? plan)) (run-steps! matcher))
                        (else (let loop ()
                                (probe-match! matcher proceed)
                                (when (%next-match!)
                                  (loop))))))))

;;; Conditions.

(define (match-condition matcher remember? delay period proceed)
  "Call PROCEED on the slots of the matches whose streaks need looking at, as
engine/rules/streaks.h has it, or if DELAY is #f on all.  Return the keys of the streaks
that have no match.  Unless REMEMBER?, the tick's events have been seen already."
  (define plan (matcher-plan matcher))
  (define (note! slots)
    (choose-entities! plan slots)
    (when (%note-streak!)
      (proceed slots)))
  (define (probe-all!)
    (when (eq? (pattern-kind (car (plan-patterns plan))) 'state)
      (trace plan #f (car (plan-patterns plan)) '(no-entity)))
    (call-probing (make-probe plan #:proceed note!)
                  (lambda () (run-bytecode! (matcher-runner matcher)))))
  (call-in-turn matcher proceed
                (lambda ()
                  (when remember?
                    (%remember!))
                  (%follow-streaks! (and (not (current-tracer)) delay) period)
                  (if (probing?) (probe-all!) (run-steps! matcher))
                  (%unnoted-streaks))))

;;; Causes.

(define (aggregates-cause matcher slots)
  "Return the longest cause of the events in the aggregates of the match SLOTS, if that
would be no match without those that repairs have led to."
  (define plan (matcher-plan matcher))
  (define needed? #t)
  (define probe
    (make-probe plan #:given (with-entities plan slots) #:uncaused? #t
                #:proceed (lambda (_) (set! needed? #f))))
  (call-probing probe (lambda () ((matcher-steps matcher) #f)))
  (if needed? (probe-cause probe) '()))

(define (match-cause matcher slots)
  "Return the repairs that have led to the match SLOTS, which the matcher is at."
  (longest-cause (cons (if (%met-cause?) (aggregates-cause matcher slots) '())
                       (map (lambda (pattern) (event-cause (filling slots pattern)))
                            (plan-positives (matcher-plan matcher))))))
