;;; The step of a tick in which rules run.  A rule with event patterns runs only when an
;;; event that it mentions has come, or one of its deadlines.  Any other runs in every tick.

(define-module (reprise internal rules stage)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules conditions)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules firing)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules probes)
  #:use-module (reprise internal systems profiler)
  #:use-module (srfi srfi-1)
  #:export (run-rules!
            note-repairs-made!))

;;; Which rules run.  That is worked out only when a definition or a switch has changed.

(define-record-type <entry>
  (make-entry shortcut definition rank real-time?)
  entry?
  (shortcut entry-shortcut)             ;or #f; C knows that it is first
  (definition entry-definition)
  (rank entry-rank)
  (real-time? entry-real-time?))

;; Each of its lists of entries is in the order of their ranks.
(define-record-type <roster>
  (%make-roster key conditions listeners owners)
  roster?
  (key roster-key)
  (conditions roster-conditions)
  (listeners roster-listeners)          ;a table from the names of events to lists, or #f
  (owners roster-owners))               ;likewise, from the owners of memory

(define (running-rules first-tick?)
  (define elsewhere (rules-elsewhere))
  (define (running? definition)
    (or (eq? definition (dry-run-rule))
        (and (active? definition)
             (not (memq (definition-name definition) elsewhere))
             (or first-tick?
                 (not (eq? (member-set (definition-value definition)) 'start))))))
  (stable-sort (filter running? (definitions 'rule))
               (lambda (a b) (> (rule-priority (rule-of a)) (rule-priority (rule-of b))))))

(define (make-roster key first-tick?)
  (define rules (running-rules first-tick?))
  (define entries
    (map (lambda (rule rank)
           (make-entry (and (%game-thread?) (rule-shortcut rule)) rule rank
                       (rule-in-real-time? rule)))
         rules (iota (length rules))))
  (define listeners (make-hash-table))
  (define owners (make-hash-table))
  (define (enter! entry)
    (let ((plans (rule-plans (rule-of (entry-definition entry)))))
      (for-each (lambda (plan) (hashv-set! owners (plan-owner plan) (list entry))) plans)
      (for-each (lambda (name)
                  (hashq-set! listeners name (cons entry (hashq-ref listeners name '()))))
                (map handle-name (delete-duplicates (append-map plan-types plans) eq?)))))
  (for-each enter! (reverse entries))
  (%make-roster key (remove (compose about-events? rule-of entry-definition) entries)
                (and (pair? entries) listeners) owners))

;; The last for the game's thread, and the last for another; for a level's first tick, and
;; for the rest.
(define rosters (make-vector 4 #f))

(define (present-roster first-tick?)
  (let* ((stamp (switches-stamp))
         (index (+ (if (%game-thread?) 0 2) (if first-tick? 1 0)))
         (known (vector-ref rosters index)))
    (if (and known (eqv? (car (roster-key known)) stamp)
             (eq? (cdr (roster-key known)) (dry-run-rule)))
        known
        (let ((roster (make-roster (cons stamp (dry-run-rule)) first-tick?)))
          (vector-set! rosters index roster)
          roster))))

(define (merge-entries a b)
  (cond ((or (null? b) (eq? a b)) a)
        ((null? a) b)
        ((eq? (car a) (car b)) (cons (car a) (merge-entries (cdr a) (cdr b))))
        ((< (entry-rank (car a)) (entry-rank (car b)))
         (cons (car a) (merge-entries (cdr a) b)))
        (else (cons (car b) (merge-entries a (cdr b))))))

(define (merge-all lists)
  (define (merge-pairs lists)
    (match lists
      ((a b . rest) (cons (merge-entries a b) (merge-pairs rest)))
      (_ lists)))
  (match lists
    ((entries) entries)
    (_ (merge-all (merge-pairs lists)))))

(define (woken roster)
  "Have the rules forget what has expired, and return those that are to run now."
  (define (due owner)
    (or (hashv-ref (roster-owners roster) owner)
        (begin (for-each (lambda (memory) (%memory-forget! memory owner)) memories)
               '())))
  (let loop ((names (if (roster-listeners roster) (%event-names) '()))
             (owners (%memory-expire!))
             (lists (list (roster-conditions roster))))
    (cond ((pair? names)
           (loop (cdr names) owners
                 (cons (hashq-ref (roster-listeners roster) (car names) '()) lists)))
          ((pair? owners) (loop names (cdr owners) (cons (due (car owners)) lists)))
          (else (merge-all lists)))))

;;; Running them.

(define* (for-each-rule proceed entries before #:optional shortcuts?)
  "Call PROCEED on the definition of each of ENTRIES, as its activity and in its time; or if
SHORTCUTS?, take any shortcut in its place.  BEFORE is the world that the tick began from,
or #f on another thread."
  (define outer %previous-world)
  (define (visit entries)
    "Return those that are left."
    (let ((entry (car entries)))
      (if (and shortcuts? (entry-shortcut entry))
          (with-activity #f (%run-rules! (%make-trace) entries activity-fluids))
          (let ((definition (entry-definition entry)))
            (fluid-set! %real-time (entry-real-time? entry))
            (with-activity (definition-activity definition)
              (proceed definition))
            (cdr entries)))))
  (unless (null? entries)
    (with-fluids ((%real-time #f))
      (with-phase 'rule
        (dynamic-wind (lambda ()
                        (when before
                          (set! %previous-world before)))
                      (lambda ()
                        (do ((entries entries (visit entries))) ((null? entries))))
                      (lambda ()
                        (when before
                          (set! %previous-world outer))))))))

(define (run-rules! first-tick? before)
  "Show this tick's events to the rules, and then put them in the past."
  (match (woken (present-roster first-tick?))
    (() #t)
    (entries (for-each-rule (lambda (definition)
                              (profiled definition (run-rule! definition)))
                            entries before
                            (not (or (profiling?) (probing?)
                                     (eq? (highest-tier) 'bytecode))))))
  (%ledger-move! %events %past-events))

(define (note-repairs-made! repairs before)
  "Match the rules about conditions again, to find what the applied REPAIRS have caused."
  (define index (index-repairs repairs))
  (define (look-again!)
    (for-each-rule (lambda (definition)
                     (update-causes! (rule-of definition) (definition-name definition)
                                     index))
                   (roster-conditions (present-roster #f)) before))
  (if (current-tracer) (parameterize ((current-tracer #f)) (look-again!)) (look-again!)))
