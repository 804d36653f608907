;;; What rules mean, by brute force: a matcher that reads a rule as data, keeps every
;;; event for ever, and tries every combination.  It shares no code with the engine.

(define-module (support matcher)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-26)
  #:export (make-event
            event-type
            event-duration
            event-fields
            make-moment
            moment-time
            moment-scale
            moment-events
            in-real-time
            moment-moods
            moment-wind
            fractions?
            longest
            relations
            direct-relations
            event-pattern?
            option
            blank-watch
            watch-firings
            next-watch))

;; FIELDS is an alist.  Its `id' grows with each event emitted.
(define-record-type <event>
  (make-event type tick start end fields)
  event?
  (type event-type)
  (tick event-tick)
  (start event-start)                   ;these two are exact game times
  (end event-end)
  (fields event-fields))

(define (event-duration event) (- (event-end event) (event-start event)))
(define (event-id event) (assq-ref (event-fields event) 'id))

(define (longest type)
  (assq-ref '((tap . 0) (hop . 0) (slide . 2) (glide . 5)) type))

;; The world at the end of a tick.  MOODS is an alist from the entities that have the
;; component `mood' to its `level', and WIND is what (wind) returns.
(define-record-type <moment>
  (make-moment tick time scale events moods wind)
  moment?
  (tick moment-tick)
  (time moment-time)
  (scale moment-scale)
  (events moment-events)
  (moods moment-moods)
  (wind moment-wind))

(define (in-real-time moment)
  "Return MOMENT as a rule sees it that ignores game time."
  (match moment
    (($ <moment> tick _ _ events moods wind)
     (make-moment tick tick 1
                  (map (lambda (event)
                         (make-event (event-type event) tick (- tick (event-duration event))
                                     tick (event-fields event)))
                       events)
                  moods wind))))

(define (option options keyword)
  (and=> (memq keyword options) cadr))

;;; Time relations.

(define reverses
  '((before . after) (includes . during) (overlapped-by . overlaps) (met-by . meets)
    (started-by . starts) (finished-by . finishes)))

(define relations
  `(coincides follows ,@(map car reverses) ,@(map cdr reverses)))

(define (gap a of-a b of-b)
  "Return how many ticks the time OF-A of the event A is after the time OF-B of B."
  (let ((time (- (of-a a) (of-b b))))
    (cond ((positive? time) (ceiling time))
          ((negative? time) (floor time))
          ((= (event-end a) (event-end b))
           (max -1 (min 1 (- (event-tick a) (event-tick b)))))
          (else 0))))

(define (age event now)
  (gap (make-event #f (moment-tick now) #f (moment-time now) '()) event-end
       event event-end))

(define (related? relation a b limits)
  (define (in-range? n)
    (match limits
      (() (<= 1 n))
      ((lo) (<= lo n))
      ((lo hi) (<= lo n hi))))
  (define (near? n)
    (<= (abs n) (match limits (() 0) ((slack) slack))))
  (let ((a.s-b.s (gap a event-start b event-start))
        (a.s-b.e (gap a event-start b event-end))
        (a.e-b.s (gap a event-end b event-start))
        (a.e-b.e (gap a event-end b event-end)))
    (case relation
      ((after) (in-range? a.s-b.e))
      ((during) (and (in-range? a.s-b.s) (in-range? (- a.e-b.e))))
      ((overlaps) (and (negative? a.s-b.s) (negative? a.e-b.e) (in-range? a.e-b.s)))
      ((meets) (near? a.e-b.s))
      ((starts) (and (near? a.s-b.s) (negative? a.e-b.e)))
      ((finishes) (and (positive? a.s-b.s) (near? a.e-b.e)))
      ((coincides) (and (near? a.s-b.s) (near? a.e-b.e)))
      ((follows) (> (event-id a) (event-id b)))
      (else (related? (assq-ref reverses relation) b a limits)))))

(define (relation? word) (memq word relations))

(define (direct-relations guards)
  (append-map (match-lambda
                (('and . guards) (direct-relations guards))
                ((and guard ((? relation?) . _)) (list guard))
                (_ '()))
              guards))

;;; Expressions.  A scope is an alist from names, such as `j' and `j.who', to values.

(define (dotted name field) (symbol-append name (string->symbol ".") field))

(define (bind name event scope)
  (fold (match-lambda* (((field . value) scope) (acons (dotted name field) value scope)))
        (acons name event scope)
        (event-fields event)))

(define (value expression scope now)
  (let walk ((expression expression))
    (match expression
      ((? symbol?) (cdr (assq expression scope)))
      (('wind) (moment-wind now))
      (('and . parts) (every walk parts))
      (('or . parts) (any walk parts))
      (((? relation? relation) a b . limits)
       (related? relation (walk a) (walk b) (map walk limits)))
      ((operator . operands)
       (apply (module-ref the-root-module operator) (map walk operands)))
      (constant constant))))

(define (hold? guards scope now)
  (every (cut value <> scope now) guards))

;;; Patterns.

(define (event-pattern? pattern)
  (match pattern
    (((or 'not 'state 'test) . _) #f)
    ((_ type . _) (symbol? type))))

(define (of-type type events)
  (filter (lambda (event) (eq? (event-type event) type)) events))

(define (no-older-than ticks events now)
  (filter (lambda (event) (<= (age event now) ticks)) events))

(define (aggregate form scope events now)
  "Return a list of the value of FORM, or the empty list if it has none."
  (define (values-of expression pattern window)
    (match-let* (((name type . guards) pattern)
                 (all (of-type type events))
                 (newest (take all (min (length all) (or (option window #:last) 1000))))
                 (ticks (or (option window #:within) 1000)))
      (filter-map (lambda (event)
                    (let ((scope (bind name event scope)))
                      (and (hold? guards scope now) (value expression scope now))))
                  (reverse (no-older-than (- ticks 1) newest now)))))
  (match form
    (('count pattern . window) (list (length (values-of 1 pattern window))))
    ((kind expression pattern . window)
     (match (cons kind (values-of expression pattern window))
       (('sum . all) (list (apply + all)))
       (('collect . all) (list all))
       ((_) '())
       (('mean . all) (list (/ (apply + all) (length all))))
       (('least . all) (list (apply min all)))
       (('most . all) (list (apply max all)))))))

(define* (solutions patterns scope events now blockers #:optional (in-time? identity))
  "Return the scopes in which PATTERNS match at the moment NOW.  SCOPE binds their events.
Those that an absence minds are BLOCKERS; if it has a time relation, those IN-TIME?."
  (define (extend pattern scope)
    (define (provided condition) (if condition (list scope) '()))
    (match pattern
      (('test guard) (provided (value guard scope now)))
      (('not (name type . guards))
       (provided (not (any (lambda (event) (hold? guards (bind name event scope) now))
                           (of-type type (if (null? (direct-relations guards))
                                             (no-older-than 0 blockers now)
                                             (filter in-time? blockers)))))))
      (('state (('entity entity) (name 'mood)) . guards)
       (filter (cut hold? guards <> now)
               (map (match-lambda
                      ((id . level)
                       (acons entity id (acons (dotted name 'level) level scope))))
                    (moment-moods now))))
      ((_ (? symbol?) . guards) (provided (hold? guards scope now)))
      ((name form) (map (cut acons name <> scope) (aggregate form scope events now)))))
  (fold (lambda (pattern scopes) (append-map (cut extend pattern <>) scopes))
        (list scope)
        patterns))

;;; Rules with events.

;; Events for each event pattern, bound in SCOPE.  The last came in the tick COMPLETE, and
;; the rest of the rule is tried in the tick DUE.
(define-record-type <candidate>
  (make-candidate patterns events scope complete due)
  candidate?
  (patterns candidate-patterns)
  (events candidate-events)
  (scope candidate-scope)
  (complete candidate-complete)
  (due candidate-due))

(define (combinations patterns events)
  "Return every list of different EVENTS, one for each of PATTERNS."
  (match patterns
    (() '(()))
    (((_ type . _) . rest)
     (let ((tails (combinations rest events)))
       (append-map (lambda (event)
                     (map (cut cons event <>) (remove (cut memq event <>) tails)))
                   (of-type type events))))))

;; Further ahead than any range in the tests reaches.
(define far 24)

(define fractions? (make-parameter #f))  ;whether time is being scaled

(define (last-chance pattern scope now)
  "Return the last time at which an event could come that the absence PATTERN minds.  Times
are in quarters, so it is enough to try eighths."
  (match pattern
    (('not (name type . (= direct-relations (? pair? guards))))
     (let ((time (moment-time now))
           (steps (if (fractions?) 8 1)))
       (or (find (lambda (end)
                   (any (lambda (duration)
                          (let ((event (make-event type +inf.0 (- end duration) end
                                                   '((id . +inf.0)))))
                            (hold? guards (acons name event scope) now)))
                        (iota (+ (longest type) 1))))
                 (iota (* far steps) (+ time far) (/ -1 steps)))
           time)))
    (_ (moment-time now))))

(define (mentions? form name)
  (if (pair? form) (any (cut mentions? <> name) form) (eq? form name)))

(define (with-ranges-fixed patterns scope events now)
  "Return a list of copies of PATTERNS, with the ranges of their absences worked out NOW.
If those read a state or an aggregate, there is a copy for each way that the patterns up to
it match, which is tied to the same entities."
  (define (absence? pattern) (eq? (car pattern) 'not))
  (define timing (direct-relations (append-map cddadr (filter absence? patterns))))
  (define read?
    (match-lambda
      (('state (_ (name _)) . _) (mentions? timing (dotted name 'level)))
      ((name (_ . _)) (mentions? timing name))
      (_ #f)))
  (define preface
    (reverse (drop-while (negate read?) (reverse (remove absence? patterns)))))
  (define (fix scope pattern)
    (define fix-guard
      (match-lambda
        (('and . guards) `(and ,@(map fix-guard guards)))
        (((? relation? relation) a b . limits)
         `(,relation ,a ,b ,@(map (cut value <> scope now) limits)))
        (guard guard)))
    (match pattern
      (('not (name type . guards)) `(not (,name ,type ,@(map fix-guard guards))))
      ((and ('state (('entity name) _) . _) (? (cut memq <> preface)))
       `(,@pattern (eqv? ,name ,(assq-ref scope name))))
      (_ pattern)))
  (map (lambda (scope) (map (cut fix scope <>) patterns))
       (solutions preface scope events now '())))

(define (new-candidates patterns keep events now)
  (define tick (moment-tick now))
  (define positive (filter event-pattern? patterns))
  (define timing (direct-relations (append-map cddr positive)))
  (define (candidates chosen)
    (let ((scope (fold bind '() (map car positive) chosen))
          (limit (+ (apply min (map event-end chosen)) keep)))
      (map (lambda (patterns)
             (let ((deadline (apply max (map (cut last-chance <> scope now) patterns))))
               (make-candidate patterns chosen scope now (min deadline limit))))
           (if (hold? timing scope now)
               (with-ranges-fixed patterns scope events now)
               '()))))
  (append-map candidates
              (filter (cut any (lambda (event) (= (event-tick event) tick)) <>)
                      (combinations positive (no-older-than keep events now)))))

(define (settle candidate keep events now)
  (define complete (candidate-complete candidate))
  (define (in-time? event)
    (or (<= (event-tick event) (moment-tick complete))
        (<= (event-end event) (candidate-due candidate))))
  (solutions (candidate-patterns candidate) (candidate-scope candidate) events now
             (lset-difference eq? (no-older-than keep events complete)
                              (candidate-events candidate))
             in-time?))

;;; Watching a rule, a tick at a time.

;; EVENTS are all that the rule has seen, newest first.  STREAKS has, for each list of
;; entities of which a rule without events is true, the time at which it is next to fire.
(define-record-type <watch>
  (make-watch events candidates streaks firings)
  watch?
  (events watch-events)
  (candidates watch-candidates)
  (streaks watch-streaks)
  (firings watch-firings))

(define blank-watch (make-watch '() '() '() '()))

(define (next-watch before options patterns results now)
  "Return what the watch BEFORE becomes at the moment NOW, for the rule with OPTIONS and
PATTERNS.  Its firings are lists of the values of the expressions RESULTS."
  (define events (append-reverse (moment-events now) (watch-events before)))
  (define keep (or (option options #:keep) 1000))
  (define time (moment-time now))
  (define (firing scope) (map (cut value <> scope now) results))
  (define (streak scope)
    (let ((entities (filter-map (match-lambda
                                  (('state (('entity name) _) . _) (assq-ref scope name))
                                  (_ #f))
                                patterns)))
      (or (assoc entities (watch-streaks before))
          (cons entities (+ time (or (option options #:for) 0))))))
  (define (ripe? scope) (<= (cdr (streak scope)) time))
  (define (next-streak scope)
    (if (ripe? scope)
        (cons (car (streak scope)) (+ time (or (option options #:every) +inf.0)))
        (streak scope)))
  (define (due? candidate) (<= (candidate-due candidate) time))
  (if (any event-pattern? patterns)
      (let* ((candidates (append (new-candidates patterns keep events now)
                                 (watch-candidates before)))
             (due (filter due? candidates)))
        (make-watch events (remove due? candidates) '()
                    (map firing (append-map (cut settle <> keep events now) due))))
      (let ((scopes (solutions patterns '() events now events)))
        (make-watch events '() (map next-streak scopes)
                    (map firing (filter ripe? scopes))))))
