;;; The text of ,why-not: how near a rule came to firing.  The last ticks are run again on
;;; forks, with the matcher traced.  For a rule outside the tick, their reports are
;;; evaluated again instead.

(define-module (reprise internal debug why-not)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug explanations)
  #:use-module (reprise internal debug joins)
  #:use-module (reprise internal debug past)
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
  (define source (object->string (pattern-source pattern)))
  (apply format-text
         (match outcome
           (('fired) (list "it did fire" '()))
           (('guard guard)
            (list "~a was false~a"
                  (list (object->string (guard-source guard)) (gap-hint guard slots))))
           (('event-to-come)
            (list "it waits for an event to go with it for ~a" (list source)))
           (('no-event) (list "no earlier event went with it for ~a" (list source)))
           (('no-entity) (list "no entity matched ~a" (list source)))
           (('empty) (list "there was nothing in ~a" (list source)))
           (('events-missing) (list "~a is about ticks before those" (list source)))
           (('present) (list "an event came that ~a rules out" (list source)))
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

(define (nearest-misses wanted depth thunk)
  "Call THUNK, which runs ticks on forks DEPTH deep.  Return, for each of the plans WANTED
that was tried, the last try that came nearest to firing.  A try is a list of its tick, its
outcome, words for that, the ticks of its events, its bindings, its plan, its last pattern
and its slots.  As a second value, return the ticks in which any fired."
  (define best '())                     ;an alist from plans to tries
  (define fired '())
  (define (better? plan nearness)
    (match (assq-ref best plan)
      (#f #t)
      (try (or (> (%world-tick #f) (try-tick try)) (> nearness (try-progress try))))))
  (define (tracer plan slots pattern outcome)
    (when (and (memq plan wanted) (= (fork-depth) depth))
      (let ((outcome (if (and (equal? outcome '(no-event))
                              (yet-to-come? plan pattern slots))
                         '(event-to-come)
                         outcome)))
        (when (equal? outcome '(fired))
          (set! fired (lset-adjoin = fired (%world-tick #f))))
        (when (better? plan (progress pattern outcome))
          (set! best (acons plan (make-try plan (%world-tick #f) pattern outcome slots)
                            (alist-delete plan best eq?)))))))
  (parameterize ((current-output-port (%make-void-port "w")) (current-tracer tracer))
    (thunk))
  (values (filter-map (lambda (plan) (assq-ref best plan)) wanted) (reverse fired)))

(define try-tick first)
(define try-plan sixth)
(define (try-progress try) (progress (seventh try) (second try)))
(define (fired? try) (equal? (second try) '(fired)))

(define (latest-first tries)
  "Sort TRIES from the latest, and in one tick from the nearest."
  (stable-sort tries (lambda (a b)
                       (if (= (try-tick a) (try-tick b))
                           (> (try-progress a) (try-progress b))
                           (> (try-tick a) (try-tick b))))))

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

(define (print-try name subject try)
  "Print TRY, from `nearest-misses', of SUBJECT: the rule NAME, or an alternative of that."
  (match (call-untimed (lambda () (with-missing-event try)))
    ((tick outcome words ticks bindings . _)
     (say "~a was last tried in tick ~a: ~a" subject tick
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

(define (alternative->string plan plans)
  "Return words for PLAN, by those of its patterns that not all of PLANS have."
  (define (sources plan) (map pattern-source (plan-patterns plan)))
  (let ((own (lset-difference equal? (sources plan)
                              (apply lset-intersection equal? (map sources plans)))))
    (string-join (cons "Its alternative"
                       (map object->string (if (null? own) (sources plan) own))))))

(define (print-tries name plans tries when-searched)
  "Print TRIES, of the rule NAME; or that PLANS lacked their events WHEN-SEARCHED."
  (define (print-untried subject plans)
    (if (null? (awaited-events plans))
        (say "~a has had no tick to be tried in" subject)
        (say "~a has had none of ~a ~a" subject (object->string (awaited-events plans))
             when-searched)))
  (define (print-other plan)
    (match (find (lambda (try) (eq? (try-plan try) plan)) tries)
      (#f (print-untried (alternative->string plan plans) (list plan)))
      (try (print-try name (alternative->string plan plans) try))))
  (match (latest-first tries)
    (() (print-untried name plans))
    ((nearest . _)
     (print-try name name nearest)
     (unless (fired? nearest)
       (for-each print-other (delq (try-plan nearest) plans))))))

;;; A rule that was there all along.  Each world has what it remembered then.

(define (print-last-try definition)
  (define plans (rule-plans (rule-of definition)))
  (define name (definition-name definition))
  (define now (%world-tick #f))
  (define searched 0)
  (define tries '())
  (define (untried) (lset-difference eq? plans (map try-plan tries)))
  (define (try)
    (set! searched (+ searched 1))
    (set-note! 'replay #f)
    (cond ((not (active? definition)) (list "switched off" (+ (%world-tick #f) 1)))
          ((memq name (rules-elsewhere)) (list "outside the tick" (+ (%world-tick #f) 1)))
          (else (receive (found _) (nearest-misses (untried) (fork-depth) tick!)
                  (set! tries (append tries found))
                  (null? (untried))))))
  (let ((stop (call-untimed (lambda ()
                              (any-kept-tick try (- now 1) (- now (recent-ticks))))))
        (deadlines (waiting-deadlines plans)))
    (cond ((and (null? tries) (pair? stop))
           (apply say "~a was ~a in tick ~a, and has not been tried since" name stop))
          ((and (null? tries) (pair? deadlines))
           (say "~a is waiting, until ~a" name (time->string (reduce min #f deadlines))))
          (else (print-tries name plans tries
                             (simple-format #f "in the ~a recent ticks on the timeline"
                                            (if (pair? stop) (- searched 1) searched)))))))

;;; A rule that is newer than some of those ticks.  It has to go through them in order, to
;;; remember what it would have.

(define (before-rule? definition tick)
  "Return true if DEFINITION's patterns came after the world that is kept of TICK."
  (let ((world (%timeline-nearest tick)))
    (and world
         (unwind-protect (<= (call-in-world world (lambda () (or (note 'edition) +inf.0)))
                             (rule-edition (rule-of definition)))
           (%release-world! world)))))

(define (first-recent-tick)
  "Return the first kept tick of the last few seconds, or #f if that is the present."
  (let* ((now (%world-tick #f))
         (tick (kept-after (- now (recent-ticks) 1))))
    (and tick (< tick now) tick)))

(define (print-try-in-hindsight definition from)
  "Run the ticks after FROM again with DEFINITION.  Return #f if that cannot be done."
  (define plans (rule-plans (rule-of definition)))
  (define name (definition-name definition))
  (define now (%world-tick #f))
  (define defined-at
    (let loop ((tick from))
      (if (and (< tick now) (before-rule? definition tick)) (loop (kept-after tick)) tick)))
  (define (play! tick!)
    (do ((tick from (+ tick 1))) ((= tick now))
      (parameterize ((dry-run-rule (and (< tick defined-at) definition)))
        (tick!))))
  (define (trace-play tick!)
    (call-with-values (lambda ()
                        (nearest-misses plans (fork-depth) (lambda () (play! tick!))))
      list))
  (match (call-rerunning from now trace-play)
    (#f #f)
    ((tries fired)
     (print-tries name plans tries (simple-format #f "in ticks ~a to ~a" (+ from 1) now))
     (match (remove (lambda (tick) (fired-in? name tick)) fired)
       (() #t)
       ((tick) (unless (fired? (car (latest-first tries)))
                 (say "It would have fired in tick ~a." tick)))
       (ticks (say "It would have fired in ~a ticks, from ~a to ~a." (length ticks)
                   (first ticks) (last ticks))))
     (say "It is newer than some of that play, so ticks ~a to ~a were run again with it."
          (+ from 1) now)
     #t)))

(define (print-try-in-tick definition)
  (let ((from (first-recent-tick)))
    (cond ((not (and from (before-rule? definition from))) (print-last-try definition))
          ((print-try-in-hindsight definition from))
          (else (print-last-try definition)
                (say "It is newer than some of that play, which now fails if it is run \
again; so it knows no event from before it was defined.")))))

;;; Rules outside the tick.

(define (print-last-try-outside definition place)
  (define plans (rule-plans (rule-of definition)))
  (define name (definition-name definition))
  (define entries (recent-reports (list name)))
  (say "~a runs ~a; this goes by the game's own rule, and the events of ticks ~a to ~a" name
       (if (eq? place 'thread) "on a thread" "in a monitor")
       (report-tick (caar entries)) (%world-tick #f))
  (receive (tries _)
      (nearest-misses plans (+ (fork-depth) 1) (lambda () (reevaluate entries)))
    (print-tries name plans tries "while it was switched on")))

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
                                  ('tick (print-try-in-tick definition))
                                  ('replay (say "~a" (left-out name)))
                                  (place (print-last-try-outside definition place))))))
          ((enabled? name)
           (say "~a is in the set `~a', which is switched off" name
                (member-set (definition-value definition))))
          (else (say "~a is switched off" name)))))
