;;; The text of ,violations, ,why and ,why-not: why a rule fired, and why one did not.

(define-module (reprise internal debug explanations)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal monitor evidence)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal monitor summary)
  #:use-module (reprise internal replay recent-items)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal rules waiting)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (find-violation
            print-violations
            print-latest-violations
            print-why
            print-why-not))

(define (say template . arguments)
  (display (format-text template arguments))
  (newline))

(define (say-bindings bindings)
  (for-each (match-lambda ((name . value) (say "  with ~a ~s" name (by-name value))))
            bindings))

(define most-printed 20)

(define (print-violations all)
  "List the latest of ALL, numbered from the last."
  (let ((shown (take-right all (min most-printed (length all)))))
    (for-each (lambda (violation number)
                (say "~a. ~a" number (violation->string violation)))
              shown (reverse (iota (length shown) 1)))
    (say "~a violation~a~a" (length all) (if (= (length all) 1) "" "s")
         (if (> (length all) most-printed)
             (simple-format #f ", of which the last ~a are shown" most-printed)
             ""))))

(define (known-violations)
  "Return the latest violations up to the present, wherever their rules ran, oldest first."
  (define now (%world-tick #f))
  (define (late? violation)             ;a thread reports it after its tick
    (and (<= (violation-tick violation) now)
         (not (member violation kept same-violation?))))
  (define kept (begin (take-late-violations!) (violations)))
  (cond ((monitoring?) (map car (latest-violations)))
        ((null? (last-rules-outside)) kept)
        (else (stable-sort (append kept
                                   (filter late? (call-at-timeline-end violations))
                                   (monitor-violations))
                           (lambda (a b) (< (violation-tick a) (violation-tick b)))))))

(define monitor-caveat
  "is worked out here, from the game's own rules and events; the monitor's summary has \
what it found")

(define (print-latest-violations)
  (print-violations (known-violations))
  (when (pair? (rules-in-monitor))
    (say "What fires in a monitor ~a." monitor-caveat)))

(define (find-violation which)
  "Return the latest violation of the rule named WHICH, or the WHICHth from the last."
  (let ((all (reverse (known-violations))))
    (match which
      ((? exact-integer?)
       (unless (<= 1 which (length all))
         (fail "there is no violation ~a; there are ~a" which (length all)))
       (list-ref all (- which 1)))
      (_ (require-rule which)
         (or (find (lambda (violation) (eq? (violation-rule violation) which)) all)
             (if (eq? (where-rule-ran which) 'replay)
                 (fail "~a" (left-out which))
                 (fail "`~a' has not fired lately; try ,why-not ~a" which which)))))))

(define (left-out name)
  (format-text "~a ran outside the tick when this was played, so the replay leaves it out; \
try ,would ~a" (list name name)))

(define (print-why violation)
  (define definition (lookup (violation-rule violation) 'rule))
  (define in-monitor?
    (and (memq (violation-rule violation) (rules-in-monitor))
         (not (member violation (violations) same-violation?))))
  (say "~a ~a in tick ~a~a~a" (violation-rule violation)
       (if in-monitor? "was due to fire in a monitor" "fired")
       (violation-tick violation)
       (match (assq-ref (latest-violations) violation)
         (#f "")
         (game (string-append " of " game)))
       (match (and=> definition definition-place)
         (#f "")
         (place (string-append ", at " (place->string place)))))
  (for-each (match-lambda
              ((name start end . _)
               (if (= start end)
                   (say "  on `~a' in tick ~a" name end)
                   (say "  on `~a' from tick ~a to ~a" name start end))))
            (violation-events violation))
  (say-bindings (violation-bindings violation))
  (unless (null? (violation-chain violation))
    (say "  after repairs: ~a" (chain->string violation)))
  (when (violation-cut-off? violation)
    (say "  and was cut off"))
  (for-each (lambda (request) (say "  and asked for ~s" request))
            (by-name (violation-repairs violation)))
  (when in-monitor?
    (say "This ~a." monitor-caveat)))

;;; Why not.  The last ticks are run again on forks, with the matcher traced.  For a rule
;;; outside the tick, their reports are evaluated again instead.

(define (outcome->string pattern outcome)
  (define source (pattern-source pattern))
  (apply format-text
         (match outcome
           (('fired) (list "it did fire" '()))
           (('guard guard) (list "~s was false" (list (guard-source guard))))
           (('no-event) (list "no earlier event went with it for ~s" (list source)))
           (('no-entity) (list "no entity matched ~s" (list source)))
           (('empty) (list "there was nothing in ~s" (list source)))
           (('events-missing) (list "~s is about ticks before those" (list source)))
           (('present) (list "an event came that ~s rules out" (list source)))
           (('waiting deadline) (list "it began to wait, until tick ~a" (list deadline)))
           (('streak since 'cut-off)
            (list "it has held since tick ~a, and was cut off" (list since)))
           (('streak since tick)
            (list (if (> tick (%world-tick #f))
                      "it has held since tick ~a, and will fire in tick ~a if it goes on"
                      "it has held since tick ~a, and fired in tick ~a")
                  (list since tick))))))

(define (progress pattern outcome)
  "Return a number that is greater the nearer that a match came to firing."
  (match outcome
    (('fired) +inf.0)
    (('no-event) -1)
    (('guard guard)
     (+ (pattern-slot pattern) (- 1 (/ (+ 2 (list-index (lambda (other) (eq? other guard))
                                                        (pattern-guards pattern)))))))
    (((or 'streak 'waiting 'present) . _) (+ (pattern-slot pattern) 1))
    (_ (pattern-slot pattern))))

(define (nearest-miss wanted depth thunk)
  "Call THUNK, which runs ticks on forks DEPTH deep.  Return a list of the last in which the
plan WANTED was tried, and an outcome, words and bindings for how near it came to firing
there; or #f."
  (define best #f)
  (define (better? nearness)
    (match best
      (#f #t)
      ((nearest tick . _) (or (> (%world-tick #f) tick) (> nearness nearest)))))
  (define (tracer plan slots pattern outcome)
    (when (and (eq? plan wanted) (= (fork-depth) depth)
               (better? (progress pattern outcome)))
      (set! best (list (progress pattern outcome) (%world-tick #f) outcome
                       (outcome->string pattern outcome)
                       (match-bindings (plan-patterns plan) slots)))))
  (parameterize ((current-output-port (%make-void-port "w")))
    (call-tracing tracer thunk))
  (and=> best cdr))

(define (fired-in? name tick)
  "Return true unless the rule NAME is known not to have fired in TICK of this timeline."
  (let ((all (known-violations)))
    (or (and (>= (length all) violations-kept) (>= (violation-tick (car all)) tick))
        (any (lambda (violation)
               (and (eq? (violation-rule violation) name)
                    (= (violation-tick violation) tick)))
             all))))

(define (print-try name try)
  "Print TRY, from `nearest-miss', of the rule NAME."
  (match try
    ((tick outcome words bindings)
     (say "~a was last tried in tick ~a: ~a" name tick
          (cond ((not (equal? outcome '(fired))) words)
                ((eq? (where-rule-ran name) 'monitor) "it was due to fire")
                ((fired-in? name tick) words)
                ((eq? (where-rule-ran name) 'thread)
                 "it was due to fire under today's code, but the thread has not said so")
                (else "it would have fired, under today's code")))
     (say-bindings bindings))))

(define (awaited-events plan)
  (delete-duplicates (map (compose handle-name pattern-subject) (plan-positives plan))))

(define (print-last-try definition)
  (define plan (rule-plan (rule-of definition)))
  (define name (definition-name definition))
  (define now (%world-tick #f))
  (define searched 0)
  (define (try)
    (set! searched (+ searched 1))
    (set-note! 'replay #f)
    (cond ((not (active? definition)) (list "switched off" (+ (%world-tick #f) 1)))
          ((memq name (rules-elsewhere)) (list "outside the tick" (+ (%world-tick #f) 1)))
          (else (nearest-miss plan (fork-depth) tick!))))
  (match (call-untimed (lambda () (any-kept-tick try (- now 1) (- now (recent-ticks)))))
    (((? string? state) tick)
     (say "~a was ~a in tick ~a, and has not been tried since" name state tick))
    (#f (match (waiting-deadlines plan)
          ((? pair? deadlines)
           (say "~a is waiting, until tick ~a" name (reduce min #f deadlines)))
          (() (if (null? (plan-positives plan))
                  (say "~a has had no tick to be tried in" name)
                  (say "~a has had none of ~a in the ~a recent ticks on the timeline" name
                       (awaited-events plan) searched)))))
    (try (print-try name try))))

(define (print-last-try-outside definition place)
  (define plan (rule-plan (rule-of definition)))
  (define name (definition-name definition))
  (define entries (recent-reports (list name)))
  (say "~a runs ~a; this goes by the game's own rule, and the events of ticks ~a to ~a" name
       (if (eq? place 'thread) "on a thread" "in a monitor")
       (report-tick (caar entries)) (%world-tick #f))
  (match (nearest-miss plan (+ (fork-depth) 1) (lambda () (reevaluate entries)))
    (#f (if (null? (plan-positives plan))
            (say "~a has had no tick to be tried in" name)
            (say "~a has had none of ~a while it was switched on" name
                 (awaited-events plan))))
    (try (print-try name try))))

(define (print-tally name)
  (say "~a has fired ~a time~a in this monitor, which keeps no past; for how near it came, \
ask ,why-not in a game"
       name (times-tallied name) (if (= (times-tallied name) 1) "" "s")))

(define (print-why-not rule)
  (let* ((definition (require-rule rule))
         (name (definition-name definition)))
    (cond ((monitoring?) (print-tally name))
          ((active? definition)
           (match (where-rule-ran name)
             ('tick (print-last-try definition))
             ('replay (say "~a" (left-out name)))
             (place (print-last-try-outside definition place))))
          ((enabled? name)
           (say "~a is in the set `~a', which is switched off" name
                (member-set (definition-value definition))))
          (else (say "~a is switched off" name)))))
