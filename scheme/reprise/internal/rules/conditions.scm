;;; Matching rules that have no event pattern, and so are about a condition of the world.
;;;
;;; Their patterns are tried in every tick.  For each combination of entities that matches,
;;; the rule's memory has a streak: how long the match has held without a break, and when it
;;; fired.

(define-module (reprise internal rules conditions)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules probes)
  #:use-module (reprise internal rules times)
  #:use-module (srfi srfi-1)
  #:export (match-conditions
            condition-shortcut
            still-true?
            update-causes!))

;; A streak is (SINCE FIRED CAUSE).  SINCE is its first instant, or #f if a repair has made
;; it true and no tick has seen it yet.  FIRED is the last instant at which it fired, #f, or
;; `cut-off'.
(define no-streak '(#f #f ()))

(define (streak-ref rule key)
  (%memory-ref (present-memory) (rule-owner rule) %streaks key))

(define (update-streak! rule key change)
  "Replace a streak of RULE, or #f, with what CHANGE makes of it, which is #f to end it."
  (let* ((old (streak-ref rule key))
         (new (change old)))
    (unless (equal? old new)
      (%memory-set! (present-memory) (rule-owner rule) %streaks key new #f))))

(define (common keys others)
  (let ((table (make-hash-table)))
    (for-each (lambda (key) (hashv-set! table key #t)) others)
    (filter (lambda (key) (hashv-ref table key)) keys)))

(define (apply-streaks! rule found ended while-true once-false)
  "Update the streaks of RULE.  FOUND has a matcher, slots and a cause for each match, the
latest first, and WHILE-TRUE is given its streak, those two, its entities and that cause.
ONCE-FALSE is given the streak of each of the keys ENDED."
  (for-each (match-lambda
              ((matcher slots cause)
               (let ((entities (filter-map (lambda (state) (filling slots state))
                                           (plan-states (matcher-plan matcher)))))
                 (update-streak! rule (%datum-hash entities)
                                 (lambda (streak)
                                   (while-true streak matcher slots entities cause))))))
            (reverse found))
  (for-each (lambda (key) (update-streak! rule key once-false)) ended))

(define (update-streaks! rule in-turn? while-true once-false)
  "Match RULE, which is IN-TURN? or is being looked at again, and do as `apply-streaks!'."
  (define found '())
  (define (unmatched matcher)
    (match-condition matcher in-turn? (and in-turn? (rule-delay rule)) (rule-period rule)
                     (lambda (slots)
                       (let ((cause (if in-turn? (match-cause matcher slots) '())))
                         (set! found (cons (list matcher slots cause) found))))))
  (let ((ended (match (rule-matchers rule)
                 ((only) (unmatched only))
                 (all (reduce common #f (map-in-order unmatched all))))))
    (apply-streaks! rule found ended while-true once-false)))

(define (streak-extender rule fire)
  (lambda (streak matcher slots _ own-cause)
    (define plan (matcher-plan matcher))
    (define now (present-instant))
    (define (passed? ticks instant)
      (and ticks (reached? (+ (instant-time instant) ticks) (instant-time now))))
    (match (or streak no-streak)
      (((= (lambda (since) (or since now)) since) fired cause)
       (cond ((match fired
                (#f (passed? (rule-delay rule) since))
                ('cut-off #f)
                (_ (passed? (rule-period rule) fired)))
              (let ((cause (fire matcher slots (longest-cause (list cause own-cause)))))
                (list since (if (exhausted? cause) 'cut-off now) cause)))
             (else (trace plan slots (last (plan-patterns plan))
                          (if fired
                              (list 'streak (instant-tick since) (instant-tick fired))
                              (list 'ripening (instant-tick since)
                                    (+ (instant-time since) (rule-delay rule)))))
                   (list since fired cause)))))))

(define (match-conditions rule fire)
  "Call FIRE on the matcher, the slots and the cause of each streak of RULE that has lasted
its delay, and again after each period.  It returns the cause that it has gone by."
  (update-streaks! rule #t (streak-extender rule fire) not))

(define (condition-shortcut rule matcher activity real-time? fire)
  "Return a shortcut that does as `match-conditions', for a RULE with just one MATCHER."
  (define (keep! slots)
    (let ((found (list matcher slots (match-cause matcher slots))))
      (set-turn-found! (%turn) (cons found (turn-found (%turn))))))
  (make-shortcut matcher activity real-time? keep!
                 #:delay (rule-delay rule) #:period (rule-period rule)
                 #:settle (lambda (turn ended)
                            (apply-streaks! rule (if turn (turn-found turn) '()) ended
                                            (streak-extender rule fire) not))))

(define (still-true? rule entities tick)
  "Return true if the condition of RULE has been true of ENTITIES ever since TICK."
  (match (streak-ref rule (%datum-hash entities))
    ((since _ _) (and since (<= (instant-tick since) tick)))
    (#f #f)))

(define (update-causes! rule name repairs)
  "Update the causes in the streaks of RULE, just after the repairs in the index REPAIRS.
They become the cause of a streak that they have started, and of one that asked for them and
is still true."
  (update-streaks! rule #f
                   (lambda (streak matcher slots entities _)
                     (match streak
                       (#f (list #f #f (likeliest-cause repairs entities)))
                       ((since fired cause)
                        (list since fired
                              (or (failed-attempt repairs name entities) cause)))))
                   (match-lambda ((since fired _) (list since fired '())))))
