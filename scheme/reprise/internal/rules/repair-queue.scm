;;; The last stage of a tick: making the repairs that have been asked for.  A request whose
;;; repair is not ready is held for a later tick.  For `try-repairs!', a trial runs each
;;; candidate on a fork, and the first that works is made.

(define-module (reprise internal rules repair-queue)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal objects written)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules conditions)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules loops)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules repairs)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:export (any-requests?
            run-repairs!
            late-failure-hook
            trial-budget))

;; Requests are in two ledgers, %asked-repairs and %waiting-repairs.  The key is the
;; request, and the value is its origin: (RULE CAUSE SUBJECT).  In a trial that waits, the
;; candidates that have already failed follow those three.  A late request, from a rule that
;; ran outside the tick, has #f for its subject.

;; A request that is to wait, as its entry in the ledger.
(define-record-type <held>
  (held request origin)
  held?
  (request held-request)
  (origin held-origin))

(define (attempt! request origin)
  "Make the repair REQUEST and return it as applied; or return it as held; or drop it and
return #f."
  (match (cons (repair-status request) origin)
    (('invalid . _) #f)
    ((_ _ (? exhausted? cause) _)
     (let ((tick (%world-tick #f)))
       (effect! (lambda () (log-loop! tick (reverse cause) (car request))))
       #f))
    (('ready rule cause subject)
     (let ((cause (cons (list rule (car request) (%world-tick #f)) cause)))
       (make-repair! request cause)
       (make-applied-repair cause (or subject '()) (cdr request))))
    (('unready . _) (held request origin))))

(define (hold-or-return! outcome)
  "If OUTCOME, from `attempt!', is held, put it in the ledger and return #f.  Otherwise
return it."
  (cond ((held? outcome)
         (%ledger-append! %waiting-repairs (held-request outcome) (held-origin outcome))
         #f)
        (else outcome)))

;;; Trials.

(define-setting trial-budget 240
  (lambda (ticks)
    (unless (and (exact-integer? ticks) (> ticks 0))
      (fail "the budget is a positive number of ticks, not ~s" ticks))
    ticks))

(define %in-trial (make-fluid #f))

(define (problems-of-tick tick!)
  "Call TICK!, and return (TICK NAME SUBJECT) for each violation in it, and for each
definition that a released game goes on without."
  (define dry-run (and=> (dry-run-rule) definition-name))
  (define tick (+ (%world-tick #f) 1))
  (receive (violations failures) (collect-violations tick!)
    (append (filter-map (lambda (violation)
                          (let ((rule (violation-rule violation)))
                            (and (not (eq? rule dry-run))
                                 (list tick rule (violation-subject violation)))))
                        violations)
            (map (lambda (name) (list tick name '())) failures))))

(define (still-broken? candidate origin tick)
  "Return true if CANDIDATE, which was asked for by TICK, has been made, and the condition
of its rule has stayed true.  This does not apply to rules about events, which no repair can
take back."
  (match origin
    ((name _ subject)
     (let* ((rule (and name subject (lookup name 'rule)))
            (plans (and rule (rule-plans (rule-of rule)))))
       (and plans
            (null? (append-map plan-types plans))
            (null? (%ledger-entries %waiting-repairs candidate))
            (call-in-rule-time rule (lambda ()
                                 (still-true? (rule-of rule) subject tick))))))))

(define (look-ahead tick! ticks prepare! failed?)
  "Return the problems of the next TICKS on a fork, after PREPARE!; or #f if that fails, or
if the thunk FAILED? is true at the end."
  (define (run)
    (set-note! 'replay #f)              ;live play could not see the input to come
    (perform! (elsewhere-operation '())) ;all rules run in the tick
    (and (call-limited (time-limit) (lambda () (with-phase 'tick (prepare!)) #t) (const #f))
         (let ((problems (map-in-order (lambda (_) (problems-of-tick tick!)) (iota ticks))))
           (and (not (failed?)) (concatenate problems)))))
  (with-fluids ((%in-trial #t))
    (call-catching (lambda ()
                     (parameterize ((current-output-port (%make-void-port "w")))
                       (call-untimed (lambda () (call-on-copy #f run)))))
                   (const #f))))

(define (no-worse? problems others)
  "Return true if in no tick does a name have more PROBLEMS than it has OTHERS."
  (define surplus (make-hash-table))
  (define (add! problem count)
    (let* ((key (take problem 2))
           (sum (+ (hash-ref surplus key 0) count)))
      (hash-set! surplus key sum)
      sum))
  (for-each (lambda (other) (add! other 1)) others)
  (every (lambda (problem) (>= (add! problem -1) 0)) problems))

(define (run-trials! trials tick!)
  "Run as many of TRIALS as the budget allows, hold the rest, and return the applied
repairs."
  (define now (%world-tick #f))
  (define left (trial-budget))
  (define (spend! ticks)
    ;; The first always gets its turn, so that none waits for ever.
    (and (or (<= ticks left) (= left (trial-budget)))
         (begin (set! left (- left ticks)) #t)))
  (define (run-trial! candidates ticks origin failed)
    (define baseline
      (delay (begin (set! left (- left ticks))
                    (or (look-ahead tick! ticks (const #t) (const #f)) '()))))
    (define (recurrence? problem)
      (match (cons problem origin)
        (((_ name entities) rule _ subject)
         (and (eq? name rule) subject (lset= eqv? entities subject)))))
    (define (works? candidate)
      (match (look-ahead tick! ticks
                         (lambda () (hold-or-return! (attempt! candidate origin)))
                         (lambda () (still-broken? candidate origin now)))
        (#f #f)
        (() #t)
        (problems (and (not (any recurrence? problems))
                       (no-worse? problems (force baseline))))))
    (define (log-outcome! tried made)
      (effect! (lambda () (log-trial! now (car origin) (reverse tried) made))))
    (let try ((rest (drop candidates (length failed))) (failed failed))
      (match rest
        (() (log-outcome! failed #f) #f)
        ((candidate . rest)
         (cond ((eq? (repair-status candidate) 'invalid) (try rest (cons candidate failed)))
               ((not (spend! ticks))
                (held (cons* #:try ticks candidates) (append origin failed)))
               ((works? candidate)
                (log-outcome! (cons candidate failed) candidate)
                (attempt! candidate origin))
               (else (try rest (cons candidate failed))))))))
  (process-requests (match-lambda*
                      (((_ ticks . candidates) (rule cause subject . failed))
                       (run-trial! candidates ticks (list rule cause subject) failed)))
                    trials))

;;; The stage.

;; Run on the fault of a late repair that has failed.  Listeners only count and report it,
;; so their order does not matter.
(define late-failure-hook (make-hook 1))

(define (call-undoing-failure thunk)
  "Return what THUNK does, or if it fails, undo it and return #f.  A late repair's arguments
may be anything, and must not stop the game."
  (let ((before (%copy-world #f)))
    (define (undo! fault)
      (%swap-world! before)
      (effect! (lambda () (run-hook late-failure-hook fault)))
      #f)
    (unwind-protect (call-catching thunk undo!)
      (%release-world! before))))

(define (process-requests proceed entries)
  "Call PROCEED on the request and the origin of each of ENTRIES, and return the repairs
that were applied."
  (define outcome
    (match-lambda
      ((request . (and origin (_ _ #f . _)))
       (call-undoing-failure (lambda () (proceed request origin))))
      ((request . origin) (proceed request origin))))
  (filter identity
          (map-in-order (lambda (entry) (hold-or-return! (outcome entry))) entries)))

(define (take-requests!)
  "Empty both ledgers, and return the entries that waited, and then those that are new.  One
that is equal to a request that waited merges into it."
  (define waiting (%ledger-entries %waiting-repairs #f))
  (define asked (%ledger-entries %asked-repairs #f))
  (define waited (make-hash-table))
  ;; Guile's own hash stops short of the arguments of a choice.
  (define (key entry) (%datum-hash (as-sent (car entry) object-address)))
  (define (add-if-first entry firsts)
    (match (hashv-create-handle! waited (key entry) #f)
      ((and handle (_ . #f)) (set-cdr! handle #t) (cons entry firsts))
      (_ firsts)))
  (%clear-ledgers! (list %waiting-repairs %asked-repairs))
  (let ((firsts (fold add-if-first '() waiting)))
    (append-reverse firsts (remove (lambda (entry) (hashv-ref waited (key entry))) asked))))

(define rule-of-entry
  (match-lambda ((_ rule _ subject . _) (and subject rule))))

;; The rules whose repairs are not made, on a fork that is looking for a loop.
(define %withheld (make-fluid '()))

(define (unless-withheld entries)
  (match (fluid-ref %withheld)
    (() entries)
    (rules (remove (lambda (entry) (memq (rule-of-entry entry) rules)) entries))))

(define (check-for-loops! entries tick!)
  (define (repair!) (process-requests attempt! (unless-withheld entries)))
  (define (firings-without rules ticks)
    (if (fluid-ref %in-trial)
        '()
        (with-fluids ((%withheld rules))
          (map cdr (or (look-ahead tick! ticks repair! (const #f)) '())))))
  (define (add entry asked)
    (let ((rule (rule-of-entry entry)))
      (if (or (not rule) (assq rule asked)) asked (acons rule (caar entry) asked))))
  (match (fold add '() entries)
    (() #t)
    (asked (look-for-loops! asked
                            (lambda (name)
                              (and=> (lookup name 'rule) (compose about-events? rule-of)))
                            firings-without))))

(define (any-requests?)
  (not (and (%ledger-empty? %waiting-repairs) (%ledger-empty? %asked-repairs))))

(define (run-repairs! tick!)
  "Deal with the requests that wait and those just made, and return the applied repairs.
Trials call TICK! on their forks."
  (receive (trials others)
      (partition (match-lambda (((name . _) . _) (eq? name #:try))) (take-requests!))
    (check-for-loops! others tick!)
    (let ((repairs (process-requests attempt! (unless-withheld others))))
      (if (or (null? trials) (fluid-ref %in-trial))
          repairs
          (append repairs (run-trials! trials tick!))))))
