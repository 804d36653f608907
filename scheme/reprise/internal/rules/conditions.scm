;;; Rules about how things are.  Their patterns are tried in every tick, and the agenda has
;;; a spell for each combination of entities of which they are true.

(define-module (reprise internal rules conditions)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (srfi srfi-1)
  #:export (match-conditions
            still-true?
            note-consequences!))

;; A spell is (SINCE FIRED CAUSE).  SINCE is #f for one that a repair has brought about and
;; no tick has seen.  FIRED is the last tick in which it fired, #f, or `cut-off'.
(define no-spell '(#f #f ()))

(define (true-now plan)
  "Return a list of the key, the entities and the match of each way that PLAN is true."
  (define found '())
  (define (add! slots)
    (let ((entities (filter-map (lambda (state) (filling slots state)) (plan-states plan))))
      (set! found (cons (list (%datum-hash entities) entities (vector-copy slots)) found))))
  (for-each-completion plan (plan-patterns plan) (blank-match plan) #f add!)
  (reverse! found))

(define (update-spells! plan while-true once-false)
  "Replace each spell of PLAN with what a procedure returns, which is #f to end it.
WHILE-TRUE is given a spell or #f, its entities and its match; ONCE-FALSE only the spell."
  (define shelf (own-shelf (car (plan-patterns plan))))
  (define (store! key old new)
    (cond ((equal? old new) #t)
          (new (note! plan shelf 0 key new +inf.0 #f))
          (else (erase! plan shelf 0 key))))
  (let ((truths (true-now plan))
        (spells (all-notes plan shelf 0)))
    (unless (and (null? truths) (null? spells))
      (let ((table (make-hash-table)))
        (for-each (match-lambda ((key . spell) (hashv-set! table key spell))) spells)
        (for-each (match-lambda
                    ((key entities slots)
                     (let ((old (hashv-ref table key)))
                       (hashv-remove! table key)
                       (store! key old (while-true old entities slots)))))
                  truths)
        (hash-for-each (lambda (key old) (store! key old (once-false old))) table)))))

(define (match-conditions plan delay period fire)
  "Call FIRE on the match and the cause of each spell of PLAN that has lasted DELAY ticks,
and again after each PERIOD, unless that is #f."
  (define now (%world-tick #f))
  (define (go-on spell _ slots)
    (match (or spell no-spell)
      (((= (lambda (since) (or since now)) since) fired cause)
       (cond ((match fired
                (#f (>= (- now since) delay))
                ('cut-off #f)
                (_ (and period (>= (- now fired) period))))
              (fire slots cause)
              (list since (if (exhausted? cause) 'cut-off now) cause))
             (else (trace plan slots (last (plan-patterns plan))
                          (list 'spell since (or fired (+ since delay))))
                   (list since fired cause))))))
  (update-spells! plan go-on (const #f)))

(define (still-true? plan entities tick)
  "Return true if the condition of PLAN has been true of ENTITIES ever since TICK."
  (let ((key (%datum-hash entities)))
    (match (notes plan (own-shelf (car (plan-patterns plan))) 0 key key)
      (((_ since _ _)) (and since (<= since tick)))
      (() #f))))

(define (note-consequences! plan rule deeds)
  "Note what the repairs in the index DEEDS, just made, have done to the condition of RULE:
where they have made it true, or were asked for by it and have left it true, they are the
cause of what follows."
  (update-spells! plan
                  (lambda (spell entities _)
                    (match spell
                      (#f (list #f #f (likeliest-cause deeds entities)))
                      ((since fired cause)
                       (list since fired (or (failed-attempt deeds rule entities) cause)))))
                  (match-lambda ((since fired _) (list since fired '())))))
