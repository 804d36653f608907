;;; The step of a tick in which rules run.  A rule with event patterns runs only when an
;;; event that it mentions has come, or one of its deadlines.  Any other runs in every tick.

(define-module (reprise internal rules stage)
  #:use-module (ice-9 hash-table)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules conditions)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules joins)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules repairs)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal systems profiler)
  #:use-module (srfi srfi-1)
  #:export (run-rules!
            note-repairs-made!))

(define (plan-of definition)
  (rule-plan (rule-of definition)))

(define-derived (rules-in-order)
  (stable-sort (definitions 'rule)
               (lambda (a b) (> (rule-priority (rule-of a)) (rule-priority (rule-of b))))))

(define-derived (ranks)
  (let ((table (make-hash-table)))
    (fold (lambda (rule rank) (hashq-set! table rule rank) (+ rank 1)) 0 (rules-in-order))
    table))

(define-derived (condition-rules)
  (filter (lambda (rule) (null? (plan-positives (plan-of rule)))) (rules-in-order)))

;; From the name of an event to the rules that mention it, in order.
(define-derived (listeners)
  (let ((table (make-hash-table)))
    (for-each (lambda (rule)
                (for-each (lambda (type)
                            (let ((name (handle-name type)))
                              (hashq-set! table name
                                          (cons rule (hashq-ref table name '())))))
                          (plan-types (plan-of rule))))
              (reverse (rules-in-order)))
    table))

(define (running? definition first-tick? elsewhere)
  (or (eq? definition (dry-run-rule))
      (and (active? definition)
           (not (memq (definition-name definition) elsewhere))
           (or first-tick?
               (not (eq? (member-set (definition-value definition)) 'start))))))

(define (fire! definition slots cause)
  (let* ((rule (rule-of definition))
         (name (definition-name definition))
         (patterns (plan-patterns (rule-plan rule)))
         (requests (if (exhausted? cause)
                       '()
                       (collect-requests (lambda () ((rule-body rule) slots))))))
    (trace (rule-plan rule) slots (last patterns) '(fired))
    (with-phase 'tick
      (unless (eq? definition (dry-run-rule))
        (for-each (lambda (request)
                    (%ledger-append! %asked-repairs request
                                     (list name cause (match-subject patterns slots))))
                  requests))
      (add-violation! name (rule-category rule) patterns slots requests cause))))

(define (run-rule! definition events-of due)
  (define rule (rule-of definition))
  (define plan (rule-plan rule))
  (define (cause-of slots)
    (longest-cause (map (lambda (pattern) (event-cause (filling slots pattern)))
                        (plan-positives plan))))
  (define (match!)
    (if (null? (plan-positives plan))
        (match-conditions plan (rule-sieve rule) (rule-delay rule) (rule-period rule)
                          (lambda (slots cause) (fire! definition slots cause)))
        (match-events plan events-of due
                      (lambda (slots) (fire! definition slots (cause-of slots))))))
  (with-activity (definition-activity definition)
    (call-in-rule-time definition (lambda () (call-remembering plan events-of match!)))))

(define (in-order lists)
  "Return the rules in LISTS, each of which is in order, in order and once each."
  (define table (ranks))
  (define (earlier? a b) (< (hashq-ref table a) (hashq-ref table b)))
  (define (merge-pairs lists)
    (match lists
      ((a b . rest) (cons (merge a b earlier?) (merge-pairs rest)))
      (_ lists)))
  (let loop ((lists lists))
    (match lists
      ((rules) (fold-right (lambda (rule rest)
                             (if (and (pair? rest) (eq? rule (car rest)))
                                 rest
                                 (cons rule rest)))
                           '() rules))
      (_ (loop (merge-pairs lists))))))

(define (lookup-in alist)
  "Return a procedure that gives the value of a key in ALIST, or else the empty list."
  (if (null? alist)
      (const '())
      (let ((table (alist->hashq-table alist)))
        (lambda (key) (hashq-ref table key '())))))

(define (expire!)
  "Have the rules forget what has expired, and return the alarms that are due."
  (append! (%agenda-expire! %rule-memory (inexact->exact (floor (game-time))))
           (%agenda-expire! %real-time-rule-memory (%world-tick #f))))

(define any-active?
  (let ((stamp #f) (answer #f))
    (lambda ()
      (unless (eqv? stamp (switches-stamp))
        (set! answer (any active? (rules-in-order)))
        (set! stamp (switches-stamp)))
      answer)))

(define (run-rules! first-tick?)
  "Show this tick's events to the rules, and then put them in the past."
  (when (or (any-active?) (dry-run-rule) (not (every %agenda-empty? memories)))
    (wake-rules! first-tick?))
  (%ledger-move! %events %past-events))

(define (wake-rules! first-tick?)
  (define table (listeners))
  (define elsewhere (rules-elsewhere))
  (define events (events-by-name (lambda (name) (hashq-ref table name))))
  (define events-named (lookup-in events))
  (define (events-of type) (events-named (handle-name type)))
  (define alarms                        ;an alist from rules to their matches that are due
    (fold-right (lambda (alarm alarms)
                  (let ((rule (rule-with-owner (car alarm))))
                    (match alarms
                      ((((? (lambda (other) (eq? other rule))) . due) . rest)
                       (acons rule (cons (cdr alarm) due) rest))
                      (_ (acons rule (list (cdr alarm)) alarms)))))
                '() (expire!)))
  (define due (lookup-in alarms))
  (define (wake! rule)
    (cond ((running? rule first-tick? elsewhere)
           (profiled rule (run-rule! rule events-of (due rule))))
          ((pair? (due rule))
           (for-each (lambda (memory) (%agenda-forget! memory (plan-owner (plan-of rule))))
                     memories))))
  (with-phase 'rule
    (for-each wake!
              (in-order `(,(condition-rules)
                          ,@(map (lambda (entry) (hashq-ref table (car entry))) events)
                          ,@(map (lambda (entry) (list (car entry))) alarms))))))

(define (note-repairs-made! repairs)
  "Match the rules about conditions again, to find what the applied REPAIRS have caused."
  (unless (null? repairs)
    (let ((index (index-repairs repairs)))
      (define (look-again! rule)
        (when (running? rule #f (rules-elsewhere))
          (with-activity (definition-activity rule)
            (call-in-rule-time
             rule
             (lambda ()
               (update-causes! (plan-of rule) (rule-sieve (rule-of rule))
                               (definition-name rule) index))))))
      (with-phase 'rule
        (call-tracing #f (lambda () (for-each look-again! (condition-rules))))))))
