;;; Matching rules that have no event pattern, and so are about a condition of the world.
;;;
;;; Their patterns are tried in every tick.  For each combination of entities that matches,
;;; the rule's memory has a streak: how long the match has held without a break, and when it
;;; fired.

(define-module (reprise internal rules conditions)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules sieves)
  #:use-module (reprise internal rules times)
  #:use-module (srfi srfi-1)
  #:export (match-conditions
            still-true?
            update-causes!))

;; A streak is (SINCE FIRED CAUSE).  SINCE is its first instant, or #f if a repair has made
;; it true and no tick has seen it yet.  FIRED is the last instant at which it fired, #f, or
;; `cut-off'.
(define no-streak '(#f #f ()))

(define crowd 32)                       ;so many entities are worth a sieve

(define (worth-sifting? plan pattern)
  (let ((query ((plan-query plan pattern))))
    (and (not (query-once? query)) (not (plan-join-key plan pattern)) (not (tracing?))
         (>= (%count-matches (query-with query) (query-without query)) crowd))))

(define (current-matches plan sieve)
  "Return a list of the key, the entities and the slots of each match that PLAN has now."
  (define found '())
  (define (add! slots)
    (let ((entities (filter-map (lambda (state) (filling slots state)) (plan-states plan))))
      (set! found (cons (list (%datum-hash entities) entities (vector-copy slots)) found))))
  (if (and sieve (worth-sifting? plan (car (plan-patterns plan))))
      (for-each (lambda (entity) (add! (vector entity))) (sift sieve))
      (for-each-completion plan (plan-patterns plan) (blank-match plan) #f add!))
  (reverse! found))

(define (update-streaks! plan sieve while-true once-false)
  "Replace each streak of PLAN with what a procedure returns, which is #f to end it.  For
each match, WHILE-TRUE is given its streak or #f, its entities and its slots.  ONCE-FALSE is
given each streak that no longer has a match."
  (define group (own-group (car (plan-patterns plan))))
  (define (store! key old new)
    (cond ((equal? old new) #t)
          (new (memory-put! plan group 0 key new +inf.0 #f))
          (else (memory-remove! plan group 0 key))))
  (let ((matches (current-matches plan sieve))
        (streaks (memory-entries plan group 0)))
    (unless (and (null? matches) (null? streaks))
      (let ((table (make-hash-table)))
        (for-each (match-lambda ((key . streak) (hashv-set! table key streak))) streaks)
        (for-each (match-lambda
                    ((key entities slots)
                     (let ((old (hashv-ref table key)))
                       (hashv-remove! table key)
                       (store! key old (while-true old entities slots)))))
                  matches)
        (hash-for-each (lambda (key old) (store! key old (once-false old))) table)))))

(define (match-conditions plan sieve delay period fire)
  "Call FIRE on the slots and the cause of each streak of PLAN that has lasted DELAY ticks,
and again after each PERIOD, unless that is #f."
  (define now (present-instant))
  (define (passed? ticks instant)
    (reached? (+ (instant-time instant) ticks) (instant-time now)))
  (define (extend streak _ slots)
    (match (or streak no-streak)
      (((= (lambda (since) (or since now)) since) fired cause)
       (cond ((match fired
                (#f (passed? delay since))
                ('cut-off #f)
                (_ (and period (passed? period fired))))
              (fire slots cause)
              (list since (if (exhausted? cause) 'cut-off now) cause))
             (else (trace plan slots (last (plan-patterns plan))
                          (if fired
                              (list 'streak (instant-tick since) (instant-tick fired))
                              (list 'ripening (instant-tick since)
                                    (+ (instant-time since) delay))))
                   (list since fired cause))))))
  (update-streaks! plan sieve extend (const #f)))

(define (still-true? plan entities tick)
  "Return true if the condition of PLAN has been true of ENTITIES ever since TICK."
  (let ((key (%datum-hash entities)))
    (match (memory-range plan (own-group (car (plan-patterns plan))) 0 key key)
      (((_ since _ _)) (and since (<= (instant-tick since) tick)))
      (() #f))))

(define (update-causes! plan sieve rule repairs)
  "Update the causes in the streaks of RULE, just after the repairs in the index REPAIRS.
They become the cause of a streak that they have started, and of one that asked for them and
is still true."
  (update-streaks! plan sieve
                   (lambda (streak entities _)
                     (match streak
                       (#f (list #f #f (likeliest-cause repairs entities)))
                       ((since fired cause)
                        (list since fired
                              (or (failed-attempt repairs rule entities) cause)))))
                   (match-lambda ((since fired _) (list since fired '())))))
