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
            latest-pattern?
            alternatives
            in-order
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
;; component `mood' to its `level', and EARLIER is the same for the tick before.  WIND is
;; what (wind) returns.
(define-record-type <moment>
  (make-moment tick time scale events moods earlier wind)
  moment?
  (tick moment-tick)
  (time moment-time)
  (scale moment-scale)
  (events moment-events)
  (moods moment-moods)
  (earlier moment-earlier)
  (wind moment-wind))

(define (in-real-time moment)
  "Return MOMENT as a rule sees it that ignores game time."
  (match moment
    (($ <moment> tick _ _ events moods earlier wind)
     (make-moment tick tick 1
                  (map (lambda (event)
                         (make-event (event-type event) tick (- tick (event-duration event))
                                     tick (event-fields event)))
                       events)
                  moods earlier wind))))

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

;;; Expressions.  A scope is an alist from names, such as `j' and `j.who', to values.  One
;;; that it lacks is of another alternative.

(define (dotted name field) (symbol-append name (string->symbol ".") field))

(define (bind name event scope)
  (fold (match-lambda* (((field . value) scope) (acons (dotted name field) value scope)))
        (acons name event scope)
        (event-fields event)))

(define (in-order numbers)
  (and numbers (sort numbers <)))

(define (value expression scope now)
  (let walk ((expression expression))
    (match expression
      ((? symbol?) (assq-ref scope expression))
      (('previous field) (assq-ref scope (dotted field 'previous)))
      (('in-order numbers) (in-order (walk numbers)))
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

(define (latest-pattern? pattern)
  (eq? (car pattern) 'latest))

(define (alternatives patterns)
  "Return the lists of patterns, with no `or' or `and', that PATTERNS stand for."
  (match patterns
    (() '(()))
    ((('and . parts) . rest) (alternatives (append parts rest)))
    ((('or . parts) . rest)
     (append-map (lambda (part) (alternatives (cons part rest))) parts))
    ((pattern . rest) (map (cut cons pattern <>) (alternatives rest)))))

(define (of-type type events)
  (filter (lambda (event) (eq? (event-type event) type)) events))

(define (no-older-than ticks events now)
  (filter (lambda (event) (<= (age event now) ticks)) events))

(define (aggregate form scope events now)
  "Return a list of the value of FORM, or the empty list if it has none."
  (define (values-of expression pattern window)
    (if (eq? (car pattern) 'state)
        (map (cut value expression <> now) (solutions (list pattern) scope '() now '()))
        (values-in-window expression pattern window)))
  (define (values-in-window expression pattern window)
    (match-let* (((name type . guards) pattern)
                 (all (of-type type events))
                 (newest (take all (min (length all) (or (option window #:last) 1000))))
                 (ticks (or (option window #:within) 1000)))
      (filter-map (lambda (event)
                    (let ((scope (bind name event scope)))
                      (and (hold? guards scope now) (value expression scope now))))
                  (reverse (no-older-than (- ticks 1) newest now)))))
  (match form
    (('value expression) (list (value expression scope now)))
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
      (('latest _) (list scope))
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
                       `((,entity . ,id) (,(dotted name 'level) . ,level)
                         (,(dotted name 'level.previous)
                          . ,(or (assv-ref (moment-earlier now) id) level))
                         ,@scope)))
                    (moment-moods now))))
      ((_ (? symbol?) . guards) (provided (hold? guards scope now)))
      ((name form) (map (cut acons name <> scope) (aggregate form scope events now)))))
  (fold (lambda (pattern scopes) (append-map (cut extend pattern <>) scopes))
        (list scope)
        patterns))

;;; Rules with events.

;; Events for each event pattern and each `latest', bound in SCOPE.  The last came in the
;; tick COMPLETE, and the rest of the rule is tried in the tick DUE.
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

(define (newest-id events)
  (apply max (map event-id events)))

(define (new-combinations patterns events now)
  "Return the combinations of EVENTS for PATTERNS that have one of the moment NOW.  They are
in the order of their newest events, then of its place, and then of the others."
  (define (rank chosen)
    (let ((ids (map event-id chosen)))
      (cons* (newest-id chosen) (list-index (cut = <> (newest-id chosen)) ids) ids)))
  (define (before? a b)
    (and (pair? a) (if (= (car a) (car b)) (before? (cdr a) (cdr b)) (< (car a) (car b)))))
  (sort (filter (cut any (lambda (event) (= (event-tick event) (moment-tick now))) <>)
                (combinations (filter event-pattern? patterns) events))
        (lambda (a b) (before? (rank a) (rank b)))))

(define (with-latest patterns chosen events now)
  "Return the events CHOSEN and those of EVENTS that are the latest for PATTERNS, paired
with a scope that binds them all; or #f."
  (let loop ((latest (filter latest-pattern? patterns))
             (all chosen)
             (scope (fold bind '() (map car (filter event-pattern? patterns)) chosen)))
    (match latest
      (() (cons all scope))
      (((_ (name type . guards)) . rest)
       (and=> (find (lambda (event)
                      (and (< (event-id event) (newest-id chosen)) (not (memq event all))
                           (hold? guards (bind name event scope) now)))
                    (of-type type events))
              (lambda (event) (loop rest (cons event all) (bind name event scope))))))))

(define (candidates patterns chosen scope keep events now)
  (define timing (direct-relations (append-map cddr (filter event-pattern? patterns))))
  (define limit (+ (apply min (map event-end chosen)) keep))
  (map (lambda (patterns)
         (let ((deadline (apply max (map (cut last-chance <> scope now) patterns))))
           (make-candidate patterns chosen scope now (min deadline limit))))
       (if (hold? timing scope now) (with-ranges-fixed patterns scope events now) '())))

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

;; EVENTS are all that the rule has seen, newest first, and CONSUMED are those that it has
;; used up.  WAITING has a list of candidates for each alternative, the oldest first.
;; STREAKS has, for each list of entities of which a rule without events is true, the time
;; at which it is next to fire.
(define-record-type <watch>
  (make-watch events consumed waiting streaks firings)
  watch?
  (events watch-events)
  (consumed watch-consumed)
  (waiting watch-waiting)
  (streaks watch-streaks)
  (firings watch-firings))

(define blank-watch (make-watch '() '() (circular-list '()) '() '()))

(define (entities-of patterns scope)
  (filter-map (match-lambda
                (('state (('entity name) _) . _) (assq-ref scope name))
                (_ #f))
              patterns))

(define (watch-of-events before options ways events now firing)
  (define keep (or (option options #:keep) 1000))
  (define consumed (watch-consumed before))
  (define fired '())                    ;each is (WAY IDS ENTITIES SCOPE)
  (define (fresh? event) (not (memq event consumed)))
  (define (fire! way chosen scope)
    (let ((ids (in-order (map event-id chosen)))
          (entities (entities-of way scope)))
      (define same-in-another-way?
        (match-lambda
          ((other . rest) (and (not (eq? other way))
                               (equal? (take rest 2) (list ids entities))))))
      (when (and (every fresh? chosen) (not (any same-in-another-way? fired)))
        (set! fired (cons (list way ids entities scope) fired))
        (set! consumed (append (filter-map (cut assq-ref scope <>)
                                           (or (option options #:consume) '()))
                               consumed)))))
  (define (not-yet-due! way candidates)
    (define (due? candidate) (<= (candidate-due candidate) (moment-time now)))
    (for-each (lambda (candidate)
                (for-each (cut fire! way (candidate-events candidate) <>)
                          (settle candidate keep events now)))
              (filter due? candidates))
    (remove due? candidates))
  (define recent (no-older-than keep events now))
  (define (join! way chosen)
    (match (with-latest way chosen (filter fresh? recent) now)
      (#f '())
      ((chosen . scope) (not-yet-due! way (candidates way chosen scope keep events now)))))
  (define (advance! way waiting)
    (let ((old (not-yet-due! way waiting)))
      (concatenate (cons old (map-in-order (cut join! way <>)
                                           (new-combinations way recent now))))))
  (let ((waiting (map-in-order advance! ways (take (watch-waiting before) (length ways)))))
    (make-watch events consumed waiting '() (map (compose firing last) fired))))

(define (watch-of-condition before options ways events now firing)
  (define time (moment-time now))
  (define matches                       ;an alist from entities to scopes
    (delete-duplicates
     (append-map (lambda (way)
                   (map (lambda (scope) (cons (entities-of way scope) scope))
                        (solutions way '() events now events)))
                 ways)
     (lambda (a b) (equal? (car a) (car b)))))
  (define (streak found)
    (or (assoc (car found) (watch-streaks before))
        (cons (car found) (+ time (or (option options #:for) 0)))))
  (define (ripe? found) (<= (cdr (streak found)) time))
  (define (next-streak found)
    (if (ripe? found)
        (cons (car found) (+ time (or (option options #:every) +inf.0)))
        (streak found)))
  (make-watch events '() '() (map next-streak matches)
              (map (compose firing cdr) (filter ripe? matches))))

(define (next-watch before options patterns results now)
  "Return what the watch BEFORE becomes at the moment NOW, for the rule with OPTIONS and
PATTERNS.  Its firings are lists of the values of the expressions RESULTS."
  (let ((ways (alternatives patterns)))
    ((if (any event-pattern? (car ways)) watch-of-events watch-of-condition)
     before options ways (append-reverse (moment-events now) (watch-events before)) now
     (lambda (scope) (map (cut value <> scope now) results)))))
