;;; The text of ,why-not: how near a rule came to firing.  The last ticks are run again on
;;; forks, with the matcher traced.  For a rule outside the tick, their reports are
;;; evaluated again instead.

(define-module (reprise internal debug why-not)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug explanations)
  #:use-module (reprise internal debug joins)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal monitor evidence)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal monitor summary)
  #:use-module ((reprise internal debug clips) #:select (recent-ticks))
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules probes)
  #:use-module (reprise internal rules times)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise internal timeline answers)
  #:use-module (srfi srfi-1)
  #:export (print-why-not))

(define (outcome->string pattern outcome slots)
  (define source (pattern-source pattern))
  (apply format-text
         (match outcome
           (('fired) (list "it did fire" '()))
           (('guard guard)
            (list "~s was false~a" (list (guard-source guard) (gap-hint guard slots))))
           (('event-to-come)
            (list "it waits for an event to go with it for ~s" (list source)))
           (('no-event) (list "no earlier event went with it for ~s" (list source)))
           (('no-entity) (list "no entity matched ~s" (list source)))
           (('empty) (list "there was nothing in ~s" (list source)))
           (('events-missing) (list "~s is about ticks before those" (list source)))
           (('present) (list "an event came that ~s rules out" (list source)))
           (('waiting deadline)
            (list "it began to wait, until ~a" (list (time->string deadline))))
           (('streak since 'cut-off)
            (list "it has held since tick ~a, and was cut off" (list since)))
           (('streak since tick)
            (list "it has held since tick ~a, and fired in tick ~a" (list since tick)))
           (('ripening since time)
            (list "it has held since tick ~a, and will fire ~a ~a if it goes on"
                  (list since (if (scaled?) "at" "in") (time->string time)))))))

(define (progress pattern outcome)
  "Return a number that is greater the nearer that a match came to firing."
  (match outcome
    (('fired) +inf.0)
    (('event-to-come) -2)
    (('no-event) -1)
    (('guard guard)
     (+ (pattern-slot pattern) (- 1 (/ (+ 2 (list-index (lambda (other) (eq? other guard))
                                                        (pattern-guards pattern)))))))
    (((or 'streak 'ripening 'waiting 'present) . _) (+ (pattern-slot pattern) 1))
    (_ (pattern-slot pattern))))

(define (event-ticks plan slots)
  "Return an alist from the variables of the events in SLOTS to their ticks, if several."
  (match (filter-map (lambda (pattern)
                       (let ((event (filling slots pattern)))
                         (and (pattern-variable pattern) (not (eq? event unfilled))
                              (cons (pattern-variable pattern) (event-end event)))))
                     (plan-positives plan))
    ((_) '())
    (ticks ticks)))

(define (nearest-miss wanted depth thunk)
  "Call THUNK, which runs ticks on forks DEPTH deep.  Return the last try of the plans
WANTED that came nearest to firing, or #f.  A try is a list of its tick, its outcome, words
for that, the ticks of its events, its bindings, its plan, its last pattern and its slots."
  (define best #f)
  (define (better? nearness)
    (match best
      (#f #t)
      ((nearest tick . _) (or (> (%world-tick #f) tick) (> nearness nearest)))))
  (define (tracer plan slots pattern outcome)
    (when (and (memq plan wanted) (= (fork-depth) depth))
      (let ((outcome (if (and (equal? outcome '(no-event))
                              (yet-to-come? plan pattern slots))
                         '(event-to-come)
                         outcome)))
        (when (better? (progress pattern outcome))
          (set! best (cons (progress pattern outcome)
                           (make-try plan (%world-tick #f) pattern outcome slots)))))))
  (parameterize ((current-output-port (%make-void-port "w")) (current-tracer tracer))
    (thunk))
  (and=> best cdr))

(define (make-try plan tick pattern outcome slots)
  (list tick outcome (outcome->string pattern outcome slots) (event-ticks plan slots)
        (match-bindings (plan-patterns plan) slots) plan pattern (vector-copy slots)))

(define (with-missing-event try)
  "If TRY lacked an earlier event, return it with the one that came nearest, if any did."
  (match try
    ((tick ('no-event) _ _ _ plan pattern slots)
     (match (join-on-timeline plan pattern slots tick (- tick (recent-ticks)))
       (#f try)
       ((guard . slots) (make-try plan tick pattern (list 'guard guard) slots))))
    (_ try)))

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
    ((tick outcome words ticks bindings . _)
     (say "~a was last tried in tick ~a: ~a" name tick
          (cond ((not (equal? outcome '(fired))) words)
                ((eq? (where-rule-ran name) 'monitor) "it was due to fire")
                ((fired-in? name tick) words)
                ((eq? (where-rule-ran name) 'thread)
                 "it was due to fire under today's code, but the thread has not said so")
                (else "it would have fired, under today's code")))
     (for-each (match-lambda ((name . tick) (say "  with ~a in tick ~a" name tick))) ticks)
     (say-bindings bindings))))

(define (awaited-events plans)
  (delete-duplicates (map (compose handle-name pattern-subject)
                          (append-map plan-positives plans))))

(define (print-last-try definition)
  (define plans (rule-plans (rule-of definition)))
  (define name (definition-name definition))
  (define now (%world-tick #f))
  (define searched 0)
  (define (try)
    (set! searched (+ searched 1))
    (set-note! 'replay #f)
    (cond ((not (active? definition)) (list "switched off" (+ (%world-tick #f) 1)))
          ((memq name (rules-elsewhere)) (list "outside the tick" (+ (%world-tick #f) 1)))
          (else (nearest-miss plans (fork-depth) tick!))))
  (match (call-untimed (lambda () (any-kept-tick try (- now 1) (- now (recent-ticks)))))
    (((? string? state) tick)
     (say "~a was ~a in tick ~a, and has not been tried since" name state tick))
    (#f (match (waiting-deadlines plans)
          ((? pair? deadlines)
           (say "~a is waiting, until ~a" name (time->string (reduce min #f deadlines))))
          (() (if (null? (awaited-events plans))
                  (say "~a has had no tick to be tried in" name)
                  (say "~a has had none of ~a in the ~a recent ticks on the timeline" name
                       (awaited-events plans) searched)))))
    (try (print-try name (call-untimed (lambda () (with-missing-event try)))))))

(define (print-last-try-outside definition place)
  (define plans (rule-plans (rule-of definition)))
  (define name (definition-name definition))
  (define entries (recent-reports (list name)))
  (say "~a runs ~a; this goes by the game's own rule, and the events of ticks ~a to ~a" name
       (if (eq? place 'thread) "on a thread" "in a monitor")
       (report-tick (caar entries)) (%world-tick #f))
  (match (nearest-miss plans (+ (fork-depth) 1) (lambda () (reevaluate entries)))
    (#f (if (null? (awaited-events plans))
            (say "~a has had no tick to be tried in" name)
            (say "~a has had none of ~a while it was switched on" name
                 (awaited-events plans))))
    (try (print-try name (call-untimed (lambda () (with-missing-event try)))))))

(define (print-tally name)
  (say "~a has fired ~a time~a in this monitor, which keeps no past; for how near it came, \
ask ,why-not in a game"
       name (times-tallied name) (if (= (times-tallied name) 1) "" "s")))

(define (print-why-not rule)
  (let* ((definition (require-rule rule))
         (name (definition-name definition)))
    (cond ((monitoring?) (print-tally name))
          ((active? definition)
           (call-in-rule-time definition
                              (lambda ()
                                (match (where-rule-ran name)
                                  ('tick (print-last-try definition))
                                  ('replay (say "~a" (left-out name)))
                                  (place (print-last-try-outside definition place))))))
          ((enabled? name)
           (say "~a is in the set `~a', which is switched off" name
                (member-set (definition-value definition))))
          (else (say "~a is switched off" name)))))
