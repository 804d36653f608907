;;; Random rules over random events fire just as a brute-force matcher says, whatever is
;;; done to time and to the rules meanwhile.  In every other trial the time scale keeps
;;; changing too.  A few trials are in native code.  REPRISE_TEST_SEED and
;;; REPRISE_TEST_COUNT choose other runs.

(use-modules (ice-9 format) (ice-9 match) (reprise) (reprise internal base primitives)
             (reprise internal compiler tiers) (reprise internal debug tiers)
             (reprise internal replay session)
             (srfi srfi-1) (srfi srfi-26) (srfi srfi-64) (srfi srfi-9) (support harness)
             (support matcher) (support random-rules))

;;; The game.  Its one system acts out the moment that the script holds for the tick.

(define-event tap id who size)
(define-event hop id who size)
(define-event slide id who size #:longest 2)
(define-event glide id who size #:longest 5)
(define-component mood (level i32))
(define-resource weather (wind i32))
(define (wind) (resource-ref weather 'wind))

(define cast '())
(define script (make-hash-table))

(define (emit-event! event)
  (match (event-fields event)
    ((('id . id) ('who . who) ('size . size))
     (emit! ((module-ref (current-module) (event-type event)) #:id id #:who who #:size size)
            #:duration (event-duration event)))))

(define-set stage #:real-time? #t)
(define-system act () #:set stage
  (let ((moment (hashv-ref script (current-tick))))
    (for-each emit-event! (moment-events moment))
    (resource-set! weather 'wind (moment-wind moment))
    (for-each (lambda (entity)
                (match (assv-ref (moment-moods moment) entity)
                  (#f (detach! entity mood))
                  (level (attach! entity (mood #:level level)))))
              cast)))

(define fired '())
(define (fired! . firing) (set! fired (cons firing fired)))

;;; What is counted, to show that the test is not idle.

(define tally (make-hash-table))
(define (count! what) (hash-set! tally what (+ 1 (hash-ref tally what 0))))

(define problems '())
(define (problem! . details) (set! problems (cons details problems)))
(define (problems-of kind) (filter (lambda (problem) (eq? (car problem) kind)) problems))

;;; The rules in force, and the model of the world.

(define names '(r1 r2 r3 r4 r5 r6))
(define rules '())                      ;an alist from NAMES to drafts

(define (install! name draft)
  "Define DRAFT as NAME, and return true unless it is refused."
  (let ((message (error-of
                  (eval `(define-rule ,name ,@(draft-options draft)
                           (when ,@(draft-patterns draft))
                           (then (fired! ',name ,@(draft-results draft))))
                        (current-module)))))
    (cond ((string=? message "no error")
           (set! rules (assq-set! rules name draft))
           #t)
          ((and (string-contains message "for ever") (not (plainly-bounded? draft)))
           (count! 'refusal)
           #f)
          (else (problem! 'refused (draft-options draft) (draft-patterns draft) message)
                #f))))

(define (invent! name)
  (or (install! name (random-draft)) (invent! name)))

;; WATCHES is an alist from drafts to watches, and OFF has the names of disabled rules.
(define-record-type <model>
  (make-model moment watches off)
  model?
  (moment model-moment)
  (watches model-watches)
  (off model-off))

(define model #f)
(define timeline '())                   ;an alist from ticks to models, but for edited ones

(define (by-priority)
  (define (priority name)
    (or (option (draft-options (assq-ref rules name)) #:priority) 0))
  (stable-sort names (lambda (a b) (> (priority a) (priority b)))))

(define (sorted firings)
  (sort (map object->string firings) string<?))

(define (compare! name draft expected)
  (let ((actual (filter-map (match-lambda ((rule . values) (and (eq? rule name) values)))
                            fired)))
    (unless (null? expected)
      (count! (highest-tier))
      (for-each count! (draft-features draft)))
    (unless (or (equal? (sorted expected) (sorted actual))
                (any (cut memq (draft-patterns draft) <>) problems))
      (problem! 'firings (draft-options draft) (draft-patterns draft)
                #:tick (current-tick) #:of (draft-results draft)
                #:missing (lset-difference equal? expected actual)
                #:extra (lset-difference equal? actual expected)))))

(define (tick! moment)
  "Run a tick in the game and in the model, and compare them."
  (define (advance name)
    (let* ((draft (assq-ref rules name))
           (real-time? (option (draft-options draft) #:real-time?))
           (after (parameterize ((fractions? (and (fractions?) (not real-time?))))
                    (next-watch (or (assq-ref (model-watches model) draft) blank-watch)
                                (draft-options draft) (draft-patterns draft)
                                (draft-results draft)
                                (if real-time? (in-real-time moment) moment)))))
      (compare! name draft (watch-firings after))
      (cons draft after)))
  (hashv-set! script (+ (current-tick) 1) moment)
  (set! fired '())
  (unless (or (replaying?) (= (time-scale) (moment-scale moment)))
    (set-time-scale! (moment-scale moment)))
  (step!)
  (let ((on (lset-difference eq? (by-priority) (model-off model)))
        (order (delete-duplicates (map car (reverse fired)))))
    (unless (equal? order (filter (cut memq <> order) on))
      (problem! 'order order on))
    (set! model (make-model moment (map advance on) (model-off model))))
  (set! timeline (acons (current-tick) model
                        (filter (lambda (entry) (< (car entry) (current-tick))) timeline))))

(define (play! ticks)
  (when (and (eq? (highest-tier) 'native) (memq 'bytecode (compile-all!)))
    (problem! 'bytecode (map (compose draft-patterns cdr) rules)))
  (do ((i 0 (+ i 1))) ((= i ticks))
    (tick! (random-moment (+ (current-tick) 1) cast (model-moment model)))))

;;; What may happen between ticks.

(define (edited!)
  (set! timeline (filter (lambda (entry) (< (car entry) (current-tick))) timeline)))

(define (switch! name)
  (let ((off? (memq name (model-off model))))
    ((if off? enable! disable!) (module-ref (current-module) name))
    (edited!)
    (set! model (make-model (model-moment model)
                            (alist-delete (assq-ref rules name) (model-watches model) eq?)
                            (lset-xor eq? (model-off model) (list name))))))

(define (detour!)
  (let ((world (snapshot)) (saved model))
    (play! 3)
    (when (chance 30) (meddle!))
    (restore! world)
    (set! model saved)
    (set! timeline '())))

(define (seek-back!)
  (unless (null? timeline)
    (match (pick (take timeline (min 5 (length timeline))))
      ((tick . saved) (seek! tick) (set! model saved)))))

(define (record-and-replay!)
  (let ((saved model) (start (current-tick)) (file (in-scratch "rules.recording")))
    (start-recording!)
    (play! 3)
    (save-recording (stop-recording!) file)
    (let ((hash (world-hash)))
      (replay! (load-recording file))
      (set! model saved)
      (set! timeline '())
      (for-each (lambda (tick) (tick! (hashv-ref script tick))) (iota 3 (+ start 1)))
      (unless (= hash (world-hash))
        (problem! 'replay start)))))

(define (meddle!)
  (let ((name (pick names)))
    (one-of (detour!)
            (seek-back!)
            (record-and-replay!)
            (switch! name)
            (begin (switch! name) (play! (pick '(0 1 2))) (switch! name))
            (begin (invent! name) (edited!))
            (install! name (assq-ref rules name)))))

(define (check-memory!)
  "Let the game fall silent.  The rules should then remember next to nothing."
  (let ((silence (make-moment #f #f 1 '() '() '() 0)))
    (for-each (cut hashv-set! script <> silence) (iota 60 (+ (current-tick) 1)))
    (set-time-scale! 1)
    (step! 60))
  (let ((left (length (append-map %memory-items '(#f #t)))))
    (when (> left (apply + (map (compose lasting-items cdr) rules)))
      (problem! 'memory left (map (compose draft-patterns cdr) rules)))))

(define (trial! rounds)
  (for-each invent! names)
  (restart!)
  (set! cast (list-tabulate 3 (lambda (_) (spawn!))))
  (set! model (make-model #f '() '()))
  (set! timeline '())
  (do ((round 0 (+ round 1))) ((= round rounds))
    (play! 6)
    (meddle!))
  (play! 6)
  (check-memory!))

(test-begin "rules agree")

(seed! (env-number "REPRISE_TEST_SEED" 1))
(do ((left (env-number "REPRISE_TEST_COUNT" 100) (- left 1))) ((zero? left))
  (let ((native? (zero? (modulo left 45))))
    (parameterize ((fractions? (odd? left)) (highest-tier (if native? 'native 'bytecode)))
      (trial! (if native? 8 5)))))

(test-equal "with the model on every firing" '() (problems-of 'firings))
(test-equal "in order of priority" '() (problems-of 'order))
(test-equal "in replays of saved recordings" '() (problems-of 'replay))
(test-equal "none that is plainly bounded is refused" '() (problems-of 'refused))
(test-equal "all that are accepted forget" '() (problems-of 'memory))
(test-equal "all can be native" '() (problems-of 'bytecode))
(test-equal "every construct took part in several firings" '()
  (filter (lambda (feature) (< (hash-ref tally feature 0) 5))
          (cons* 'refusal 'native features)))
(format #t "# ticks with firings:~{ ~a ~a,~}~%"
        (append-map (lambda (feature) (list feature (hash-ref tally feature 0))) features))

(test-end)
