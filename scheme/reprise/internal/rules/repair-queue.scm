;;; The last stage of a tick: making the repairs that have been asked for, holding those
;;; that are not ready, and trying out those that a rule has left a choice of.

(define-module (reprise internal rules repair-queue)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules conditions)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules repairs)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (run-repairs!
            cut-off-hook
            late-failure-hook
            trial-budget
            trial-hook))

;; Each ledger has a request for a key, and for a value its origin: (RULE CAUSE SUBJECT).
;; After that, a choice that waits has the offers that have failed their trials.  A late
;; request, from a rule that ran outside the tick, has #f for its subject.

;; A request that is to wait, as its entry in the ledger.
(define-record-type <held>
  (held request origin)
  held?
  (request held-request)
  (origin held-origin))

;; Run on a tick, the name of a repair that no rule asked for, and its exhausted cause.
(define cut-off-hook (make-hook 3))

(define (attempt! request origin)
  "Make REQUEST and return the deed, or return it as held, or drop it and return #f."
  (match (cons (repair-status request) origin)
    (('invalid . _) #f)
    ((_ _ (? exhausted? cause) _)
     (let ((tick (%world-tick #f)))
       (effect! (lambda () (run-hook cut-off-hook tick (car request) cause)))
       #f))
    (('ready rule cause subject)
     (let ((cause (cons (list rule (car request) (%world-tick #f)) cause)))
       (make-repair! request cause)
       (make-deed cause (or subject '()) (cdr request))))
    (('unready . _) (held request origin))))

(define (file-outcome! outcome)
  "Return OUTCOME, of an attempt, if it is a deed.  If it is held, have it wait."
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

;; Run on a tick, a rule, the offers that were tried, and the one made or #f.
(define trial-hook (make-hook 4))

(define %on-trial (make-fluid #f))

(define (offences-of-tick tick!)
  "Call TICK!, and return (TICK NAME SUBJECT) for each violation in it, and for each
definition that a released game goes on without."
  (define bystander (and=> (fluid-ref %trying-out) definition-name))
  (define tick (+ (%world-tick #f) 1))
  (receive (violations failures) (witness-tick tick!)
    (append (filter-map (lambda (violation)
                          (let ((rule (violation-rule violation)))
                            (and (not (eq? rule bystander))
                                 (list tick rule (violation-subject violation)))))
                        violations)
            (map (lambda (name) (list tick name '())) failures))))

(define (unmended? offer origin tick)
  "Return true if OFFER, which was asked for by TICK, has been made, and the state that its
rule is about has stayed wrong.  No repair can take back events, so rules of those are spared."
  (match origin
    ((name _ subject)
     (let ((plan (and=> (and name subject (lookup name 'rule)) (compose rule-plan rule-of))))
       (and plan
            (null? (plan-types plan))
            (null? (%ledger-entries %waiting-repairs offer))
            (still-true? plan subject tick))))))

(define (look-ahead tick! ticks prepare! failed?)
  "Return the offences of the next TICKS on a fork, after PREPARE!; or #f if that fails, or
if the thunk FAILED? is true at the end."
  (define (run)
    (set-note! 'replay #f)              ;play could not see the input to come
    (perform! (leaving-rules '()))      ;every rule has its say
    (and (call-limited (time-limit) (lambda () (with-phase 'tick (prepare!)) #t) (const #f))
         (let ((offences (map-in-order (lambda (_) (offences-of-tick tick!)) (iota ticks))))
           (and (not (failed?)) (concatenate offences)))))
  (with-fluids ((%on-trial #t))
    (call-catching (lambda ()
                     (parameterize ((current-output-port (%make-void-port "w")))
                       (call-untimed (lambda () (call-on-copy #f run)))))
                   (const #f))))

(define (no-worse? offences others)
  "Return true if in no tick does a name have more OFFENCES than it has OTHERS."
  (define spare (make-hash-table))
  (define (add! offence count)
    (let* ((key (take offence 2))
           (sum (+ (hash-ref spare key 0) count)))
      (hash-set! spare key sum)
      sum))
  (for-each (lambda (other) (add! other 1)) others)
  (every (lambda (offence) (>= (add! offence -1) 0)) offences))

(define (run-trials! trials tick!)
  "Settle as many of TRIALS as the budget allows, hold the rest, and return the deeds."
  (define now (%world-tick #f))
  (define left (trial-budget))
  (define (spend! ticks)
    ;; The first always gets its turn, so that none waits for ever.
    (and (or (<= ticks left) (= left (trial-budget)))
         (begin (set! left (- left ticks)) #t)))
  (define (settle! offers ticks origin failed)
    (define anyway
      (delay (begin (set! left (- left ticks))
                    (or (look-ahead tick! ticks (const #t) (const #f)) '()))))
    (define (relapse? offence)
      (match (cons offence origin)
        (((_ name entities) rule _ subject)
         (and (eq? name rule) subject (lset= eqv? entities subject)))))
    (define (works? offer)
      (match (look-ahead tick! ticks (lambda () (file-outcome! (attempt! offer origin)))
                         (lambda () (unmended? offer origin now)))
        (#f #f)
        (() #t)
        (offences (and (not (any relapse? offences)) (no-worse? offences (force anyway))))))
    (define (report! tried made)
      (effect! (lambda () (run-hook trial-hook now (car origin) (reverse tried) made))))
    (let try ((rest (drop offers (length failed))) (failed failed))
      (match rest
        (() (report! failed #f) #f)
        ((offer . rest)
         (cond ((eq? (repair-status offer) 'invalid) (try rest (cons offer failed)))
               ((not (spend! ticks))
                (held (cons* #:try ticks offers) (append origin failed)))
               ((works? offer)
                (report! (cons offer failed) offer)
                (attempt! offer origin))
               (else (try rest (cons offer failed))))))))
  (deeds-of (match-lambda*
              (((_ ticks . offers) (rule cause subject . failed))
               (settle! offers ticks (list rule cause subject) failed)))
            trials))

;;; The stage.

;; Run on the fault of a late repair that has failed.
(define late-failure-hook (make-hook 1))

(define (forgiving mend!)
  "Return what MEND! does, or if it fails, undo it.  A late repair's arguments may be
anything, and must not stop the game."
  (let ((before (%copy-world #f)))
    (define (undo! fault)
      (%swap-world! before)
      (effect! (lambda () (run-hook late-failure-hook fault)))
      #f)
    (unwind-protect (call-catching mend! undo!)
      (%release-world! before))))

(define (deeds-of proceed entries)
  "Call PROCEED on the request and the origin of each of ENTRIES, and return all the deeds."
  (define outcome
    (match-lambda
      ((request . (and origin (_ _ #f . _)))
       (forgiving (lambda () (proceed request origin))))
      ((request . origin) (proceed request origin))))
  (filter identity (map-in-order (lambda (entry) (file-outcome! (outcome entry))) entries)))

(define (take-requests!)
  "Empty both ledgers, and return the entries that waited, and then those that are new.  One
that is equal to a request that waited merges into it."
  (let ((waiting (%ledger-entries %waiting-repairs #f))
        (asked (%ledger-entries %asked-repairs #f)))
    (if (and (null? waiting) (null? asked))
        '()
        (let ((waited (make-hash-table)))
          ;; Guile's own hash stops short of the arguments of a choice.
          (define (key entry) (%datum-hash (car entry)))
          (define (add-if-first entry firsts)
            (match (hashv-create-handle! waited (key entry) #f)
              ((and handle (_ . #f)) (set-cdr! handle #t) (cons entry firsts))
              (_ firsts)))
          (%ledger-trim! %waiting-repairs 0)
          (%ledger-trim! %asked-repairs 0)
          (let ((firsts (fold add-if-first '() waiting)))
            (append-reverse firsts
                            (remove (lambda (entry) (hashv-ref waited (key entry)))
                                    asked)))))))

(define (run-repairs! tick!)
  "Deal with the requests that wait and those just made, and return the deeds.  Trials call
TICK! on their forks."
  (receive (trials others)
      (partition (match-lambda (((name . _) . _) (eq? name #:try))) (take-requests!))
    (let ((deeds (deeds-of attempt! others)))
      (if (or (null? trials) (fluid-ref %on-trial))
          deeds
          (append deeds (run-trials! trials tick!))))))
