;;; Random rules, and random ticks for them to watch, in the terms of (support matcher).

(define-module (support random-rules)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-26)
  #:use-module (support matcher)
  #:export (seed!
            pick
            chance
            one-of
            random-moment
            random-draft
            draft-options
            draft-patterns
            draft-results
            draft-features
            features
            plainly-bounded?
            lasting-items))

(define state #f)
(define (seed! seed) (set! state (seed->random-state seed)))
(define (below n) (random n state))
(define (pick items) (list-ref items (below (length items))))
(define (chance percent) (< (below 100) percent))
(define-syntax-rule (one-of choice ...) ((pick (list (lambda () choice) ...))))
(define-syntax-rule (maybe percent item ...) (if (chance percent) (list item ...) '()))

(define (random-type) (pick '(tap hop slide slide glide glide)))

;;; Ticks.

(define last-id 0)

(define (random-event tick time cast)
  (let ((type (random-type)))
    (set! last-id (+ last-id 1))
    (make-event type tick (- time (below (+ (longest type) 1))) time
                `((id . ,last-id) (who . ,(pick cast))
                  ;; Some sizes are `=' without being `eqv?'.
                  (size . ,(pick '(0 1 1 2 2 3 4 1.0 2.0)))))))

(define (random-moment tick cast previous)
  "Return a moment for the entities CAST, whose world is much as in PREVIOUS, if any."
  (define (mood entity)
    (if (and previous (chance 80))
        (assv entity (moment-moods previous))
        (and (chance 80) (cons entity (below 4)))))
  (define scale
    (cond ((not (fractions?)) 1)
          ((not previous) 1/2)
          ((chance 60) (moment-scale previous))
          (else (pick '(0 0 1/4 1/2 3/4 1 1 3/2 3)))))
  (define time (+ (if previous (moment-time previous) 0) scale))
  (make-moment tick time scale
               (map-in-order (lambda (_) (random-event tick time cast))
                             (iota (pick '(0 0 1 1 2 2 3 4))))
               (filter-map mood cast)
               (if previous (moment-moods previous) '())
               (if (and previous (chance 60)) (moment-wind previous) (below 4))))

;;; Rules.

;; RESULTS are expressions that tell one firing from another.
(define-record-type <draft>
  (make-draft options patterns results features)
  draft?
  (options draft-options)
  (patterns draft-patterns)
  (results draft-results)
  (features draft-features))

(define aggregates '(count sum collect mean least most))

(define features
  `(,@relations ,@aggregates #:within #:last #:for #:every #:keep #:priority
                #:real-time? #:consume
                one-event two-events three-events no-event same-type equality wind
                field-range state-range indirect absence two-absences timed-absence state
                tied-state test or and either-event absent value census previous latest))

;; While a rule is drawn up: the features that it has, the names of its events, and the
;; expressions for its entities and numbers.
(define used '())
(define events '())
(define entities '())
(define numbers '())
(define measures '())                   ;small numbers that states and aggregates give
(define optionals '())                  ;numbers that only some alternatives have

(define (in-own-scope thunk)
  "Return what THUNK does, and forget the variables that it has bound."
  (let* ((outer (list events entities numbers measures))
         (result (thunk)))
    (match outer
      ((a b c d) (set! events a) (set! entities b) (set! numbers c) (set! measures d)))
    result))

(define (use! feature) (set! used (lset-adjoin eq? used feature)) feature)
(define (field name field) (symbol-append name (string->symbol ".") field))
(define (numbered prefix n) (symbol-append prefix (string->symbol (number->string n))))

;; Those of MEASURES that a range may read here.
(define readings (make-parameter '()))

(define (random-limit)
  (cond ((and (pair? (readings)) (chance 60)) (use! 'state-range) (pick (readings)))
        ((and (pair? events) (chance 15)) (use! 'field-range) (field (pick events) 'size))
        (else (below 6))))

(define (range . limits)
  "Return the two LIMITS, sorted if they are constants: an empty range is refused."
  (if (every number? limits) (sort limits <) limits))

(define (random-relation a b)
  (let ((relation (use! (pick `(after before after before ,@relations)))))
    `(,relation ,@(one-of (list a b) (list b a))
                ,@(case relation
                    ((follows) '())
                    ((after before during includes overlaps overlapped-by)
                     (let ((lo (if (chance 20) (random-limit) (pick '(0 0 0 1 1 -1 -2)))))
                       (if (chance 70) (range lo (random-limit)) (maybe 50 lo))))
                    (else (maybe 70 (random-limit)))))))

(define (indirect-relation a b)
  (use! 'indirect)
  (one-of `(not ,(random-relation a b))
          `(or ,(random-relation a b) ,(random-relation a b))))

(define (equality a b)
  (use! 'equality)
  `(,(pick '(eqv? eqv? equal? =)) ,@(one-of (list a b) (list b a))))

(define (comparison number)
  (define (other) (pick `(1 2 ,@numbers)))
  (one-of `(,(pick '(< <= > >=)) ,number ,(other))
          (equality number (other))
          (equality number `(- 3 ,(other)))
          `(not ,(equality number (other)))
          `(,(pick '(<= >= = eqv?)) ,number (,(use! 'wind)))))

(define (random-guards name relation-percent)
  ;; The more events there are, the fewer guards each can have if the rule is to fire.
  (define (scaled percent) (/ percent (max 1 (length events))))
  (define (given items percent) (if (null? items) 0 percent))
  (let ((guards
         (append (maybe (given entities 40) (equality (field name 'who) (pick entities)))
                 (maybe (scaled 25) (comparison (field name 'size)))
                 (maybe (given events relation-percent)
                        (random-relation name (pick events)))
                 (maybe (given events (scaled 15)) (random-relation name (pick events)))
                 (maybe (given events 8) (indirect-relation name (pick events))))))
    (if (chance 15) `((and ,@guards)) (one-of guards (reverse guards)))))

(define (bind-event! name)
  (set! events (cons name events))
  (set! entities (cons (field name 'who) entities))
  (set! numbers (cons (field name 'size) numbers)))

(define (event-pattern name)
  (define (one) `(,name ,(random-type) ,@(random-guards name 90)))
  (let ((pattern (if (chance 10) (begin (use! 'either-event) `(or ,(one) ,(one))) (one))))
    (bind-event! name)
    pattern))

(define (latest-pattern name)
  (let ((guards (in-own-scope
                 (lambda ()
                   (set! entities (map (cut field <> 'who) events))
                   (set! numbers (map (cut field <> 'size) events))
                   (append (maybe (if (null? events) 0 60)
                                  `(after ,(pick (if (null? events) '(#f) events)) ,name
                                          ,(below 2) ,(+ 2 (below 6))))
                           (random-guards name 20))))))
    (bind-event! name)
    `(,(use! 'latest) (,name ,(random-type) ,@guards))))

(define (absence-pattern name)
  (let ((guards (parameterize ((readings measures)) (random-guards name 80))))
    (use! (if (memq 'absence used) 'two-absences 'absence))
    (when (pair? (direct-relations guards))
      (use! 'timed-absence))
    `(not (,name ,(random-type) ,@guards))))

(define (state-pattern name)
  (let* ((entity (symbol-append name '-entity))
         (level (if (chance 30)
                    `(,(use! 'previous) ,(field name 'level))
                    (field name 'level)))
         (guards (append (if (and (pair? entities) (chance 60))
                             (begin (use! 'tied-state)
                                    (list (equality entity (pick entities))))
                             '())
                         (maybe 60 (comparison level)))))
    (set! entities (cons entity entities))
    (set! numbers (cons level numbers))
    (set! measures (cons level measures))
    `(,(use! 'state) ((entity ,entity) (,name mood)) ,@guards)))

(define (aggregate-pattern name)
  (let* ((kind (use! (pick aggregates)))
         (each (symbol-append name '-each))
         (pattern `(,each ,(random-type) ,@(random-guards each 15))))
    (define (within) (list (use! #:within) (+ 1 (below 8))))
    (define (newest) (list (use! #:last) (+ 1 (below 4))))
    (unless (eq? kind 'collect)
      (set! numbers (cons name numbers)))
    (when (eq? kind 'count)
      (set! measures (cons name measures)))
    `(,name (,kind ,@(if (eq? kind 'count) '() (list (field each (pick '(size size id)))))
                   ,pattern
                   ,@(one-of (within) (within) (newest) (append (within) (newest)))))))

(define (census-pattern name)
  (use! 'census)
  (match (in-own-scope (lambda ()
                         (let ((state (state-pattern (symbol-append name '-each))))
                           (list (pick aggregates) (car numbers) state))))
    ((kind level state)
     (unless (eq? kind 'collect)
       (set! numbers (cons name numbers))
       (set! measures (cons name measures)))
     `(,name (,kind ,@(if (eq? kind 'count) '() (list level)) ,state)))))

(define (value-pattern name)
  (let ((expression `(,(pick '(+ max min)) ,(pick (cons '(wind) numbers)) ,(below 3))))
    (set! numbers (cons name numbers))
    `(,name (,(use! 'value) ,expression))))

(define (small-value-pattern name)
  (let ((expression `(min 5 ,(pick (cons '(wind) measures)))))
    (set! measures (cons name measures))
    `(,name (,(use! 'value) ,expression))))

(define (test-pattern _)
  `(,(use! 'test)
    ,(match (cons optionals events)
       (((? pair?) . _) (use! 'absent) `(not (eqv? ,(pick optionals) ,(pick '(#f 1 2)))))
       ((_ a b . _) (one-of (random-relation a b) (comparison (pick numbers))))
       (_ (comparison (pick (cons '(wind) numbers)))))))

(define (make-patterns makers prefix)
  (map-in-order (lambda (make n) (make (numbered prefix n))) makers (iota (length makers))))

(define (or-pattern event-count)
  "Return a maker of `or' patterns, for a rule that has EVENT-COUNT other event patterns."
  (define (maker)
    (pick `(,absence-pattern ,state-pattern ,state-pattern ,aggregate-pattern ,test-pattern
                             ,census-pattern ,value-pattern
                             ,@(if (= event-count 1) (list latest-pattern) '()))))
  (define bound '())
  (define (branch prefix)
    (let ((outer numbers))
      (in-own-scope
       (lambda ()
         (let ((patterns (make-patterns
                          (append (if (= event-count 1) (maybe 30 event-pattern) '())
                                  (list (maker)) (maybe 35 (maker)))
                          prefix)))
           (set! bound (append (lset-difference eq? numbers outer) bound))
           (match patterns
             ((only) only)
             (_ `(,(use! 'and) ,@patterns))))))))
  (lambda (name)
    (let ((branches (map-in-order (lambda (suffix) (branch (symbol-append name suffix)))
                                  `(a b ,@(maybe 15 'c)))))
      (set! optionals bound)
      `(,(use! 'or) ,@branches))))

(define (shuffled items)
  (map cdr (sort (map (lambda (item) (cons (below 1000) item)) items)
                 (lambda (a b) (< (car a) (car b))))))

(define (random-patterns event-count)
  (let* ((positive (make-list event-count event-pattern))
         (others (append (maybe 45 absence-pattern) (maybe 20 absence-pattern)
                         (maybe (if (zero? event-count) 70 25) state-pattern)
                         (maybe 8 state-pattern) (maybe 35 aggregate-pattern)
                         (maybe 8 aggregate-pattern) (maybe 20 test-pattern)
                         (maybe 10 census-pattern) (maybe 8 value-pattern)
                         (maybe 6 small-value-pattern)
                         (maybe 25 (or-pattern event-count))))
         (latest (if (<= 1 event-count 2)
                     (append (maybe 30 latest-pattern) (maybe 5 latest-pattern))
                     '()))
         (makers (if (chance 70)
                     (append positive latest (one-of (shuffled others) (reverse others)))
                     (shuffled (append positive latest others)))))
    (if (null? makers)
        (random-patterns event-count)
        (make-patterns makers 'p))))

(define (results-of pattern)
  (match pattern
    (((or 'not 'test) . _) '())
    (('state (('entity entity) (name _)) . _)
     `(,entity ,(field name 'level) (previous ,(field name 'level))))
    ((or ('latest (name . _)) (name (? symbol?) . _)) (list (field name 'id)))
    ((name ('collect _ ('state . _))) `((in-order ,name)))
    ((name _) (list name))))

(define (event-names patterns)
  (delete-duplicates (append (map car (filter event-pattern? patterns))
                             (map caadr (filter latest-pattern? patterns)))))

;; Which match comes first, and so uses the events up, is settled only for up to two event
;; patterns, and not between entities.
(define (random-consumed ways)
  (if (and (every (lambda (way) (<= 1 (count event-pattern? way) 2)) ways) (chance 30))
      (let ((names (event-names (concatenate ways))))
        (delete-duplicates (cons (pick names) (maybe 50 (pick names)))))
      '()))

(define (random-draft)
  (set! used '())
  (set! events '())
  (set! entities '())
  (set! numbers '())
  (set! measures '())
  (set! optionals '())
  (let* ((event-count (pick '(0 1 1 1 2 2 2 3 3)))
         (patterns (random-patterns event-count))
         (ways (alternatives patterns))
         (types (map cadr (filter event-pattern? (car ways))))
         (consumed (random-consumed ways))
         (options (append (maybe 25 (use! #:priority) (- (below 3) 1))
                          (if (null? consumed) '() (list (use! #:consume) consumed))
                          (if (fractions?) (maybe 20 (use! #:real-time?) #t) '())
                          (if (zero? event-count)
                              (append (maybe 50 (use! #:for) (below 4))
                                      (maybe 50 (use! #:every) (+ 1 (below 3))))
                              (maybe 25 (use! #:keep) (below 9))))))
    (use! (list-ref '(no-event one-event two-events three-events) event-count))
    (unless (equal? types (delete-duplicates types))
      (use! 'same-type))
    (if (> (length ways) 8)
        (random-draft)
        (make-draft options patterns
                    (if (null? consumed)
                        (delete-duplicates (append-map results-of (concatenate ways)))
                        (map (cut field <> 'id) (event-names (concatenate ways))))
                    used))))

;;; What to expect of a rule's memory.

(define (plainly-bounded? draft)
  "Return true if DRAFT has #:keep, or if a constant limit ties each of its events but the
first, and each absence that has a time relation, to an earlier event.  No event pattern
may follow a `latest'."
  (define (tied? guards)
    (any (match-lambda
           (('follows . _) #f)
           (((or 'after 'before) _ _ . limits)
            (and (= (length limits) 2) (every number? limits)))
           ((_ _ _ . limits) (every number? limits)))
         (direct-relations guards)))
  (define (bounded? patterns)
    (and (match (filter event-pattern? patterns)
           (() #t)
           ((_ . later) (every (compose tied? cddr) later)))
         (not (any event-pattern? (or (find-tail latest-pattern? patterns) '())))
         (every (match-lambda
                  (('not (_ _ . guards))
                   (or (null? (direct-relations guards)) (tied? guards)))
                  (('latest (_ _ . guards)) (tied? guards))
                  (_ #t))
                patterns)))
  (or (option (draft-options draft) #:keep)
      (every bounded? (alternatives (draft-patterns draft)))))

(define (lasting-items draft)
  "Return how many items DRAFT may remember in a world that is empty and silent."
  (apply +
         (if (memq 'no-event (draft-features draft)) 1 0)
         (map (match-lambda
                ((_ ((? (cut memq <> aggregates)) . rest)) (or (option rest #:last) 0))
                (_ 0))
              (concatenate (alternatives (draft-patterns draft))))))
