;;; Violations: the record of each firing of a rule, with what it matched, and the world's
;;; list of the latest ones.

(define-module (reprise internal rules violations)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal objects differences)
  #:use-module (reprise internal objects written)
  #:use-module (reprise internal rules causes)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (match-bindings
            match-subject
            add-violation!
            keep-violation!
            violation-hook
            collect-violations
            violations
            times-fired
            violations-kept
            same-violation?
            violation-rule
            violation-tick
            violation-category
            violation-bindings
            violation-events
            violation-repairs
            violation-requests
            violation-chain
            violation-cut-off?
            violation-subject))

;;; What a match holds, as plain data.

(define (plain value)
  (cond ((%scalar? value) value)
        ((%plain? value) (%plain value))
        (else (show-value value))))

(define (plain-spec spec)
  (if (%written? spec) "an object" (plain (%resolve spec))))

(define (dotted variable field)
  (symbol-append variable '#{.}# field))

(define (event-bindings variable event)
  (map (lambda (field)
         (cons (dotted variable field)
               (plain-spec (assq-ref (event-fields event) field))))
       (event-field-names (event-handle event))))

(define (term-bindings entity variable owner)
  (define (fields)
    (filter-map (lambda (field)
                  (and (not (eq? (field-type owner field) 'grid))
                       (cons (dotted variable field)
                             (plain (%field-ref entity (schema-of owner) field #f)))))
                (field-names owner)))
  (cond ((not variable) '())
        ((not owner) (list (cons variable entity)))
        ((resource? owner) (fields))
        ((%has? entity (schema-of owner)) (acons variable entity (fields)))
        (else (list (cons variable #f)))))

(define (filled patterns slots)
  (remove (match-lambda ((_ . value) (eq? value unfilled)))
          (map cons patterns (vector->list slots))))

(define (match-bindings patterns slots)
  "Return an alist from the names that PATTERNS bind, such as `j.who', to their values in
the match SLOTS."
  (append-map (match-lambda
                ((pattern . value)
                 (let ((variable (pattern-variable pattern)))
                   (match (pattern-kind pattern)
                     ((or 'event 'latest 'absence) (event-bindings variable value))
                     ((or 'aggregate 'census 'value) (list (cons variable (plain value))))
                     ('state (append-map (lambda (variable owner)
                                           (term-bindings value variable owner))
                                         variable (cdr (pattern-subject pattern))))))))
              (filled patterns slots)))

(define (matched-events patterns slots)
  (map (lambda (pattern)
         (let ((event (vector-ref slots (pattern-slot pattern))))
           (cons* (handle-name (event-handle event)) (event-start event) (event-end event)
                  (map (match-lambda ((name . spec) (cons name (plain-spec spec))))
                       (event-fields event)))))
       (positives patterns)))

(define (match-subject patterns slots)
  "Return the entities that the match SLOTS is about."
  (append-map (match-lambda
                ((pattern . value)
                 (filter (lambda (value)
                           (and (exact-integer? value) (%game-thread?) (%alive? value)))
                         (match (pattern-kind pattern)
                           ((or 'event 'latest) (map cdr (event-fields value)))
                           ('state (list value))
                           (_ '())))))
              (filled patterns slots)))

;;; The record.

(define-record-type <violation>
  (make-violation rule tick category bindings events repairs cause subject)
  violation?
  (rule %violation-rule)
  (tick %violation-tick)
  (category %violation-category)
  (bindings %violation-bindings)
  (events %violation-events)
  (repairs violation-requests)
  (cause %violation-cause)
  (subject violation-subject))

(set-record-type-printer! <violation>
  (lambda (violation port)
    (simple-format port "#<violation of ~a in tick ~a>"
                   (violation-rule violation) (violation-tick violation))))

(define (check-violation object)
  (unless (violation? object)
    (fail "expected a violation, but got ~s" object))
  object)

(define-syntax-rule (define-reader name documentation accessor)
  (define (name violation)
    documentation
    (accessor (check-violation violation))))

(define-reader violation-rule "Return the name of the rule that fired." %violation-rule)
(define-reader violation-tick "Return the tick in which it fired." %violation-tick)
(define-reader violation-category "Return the rule's category, or #f." %violation-category)
(define-reader violation-bindings
  "Return an alist from the names that its patterns bound, such as `j.who', to values."
  %violation-bindings)
(define-reader violation-events
  "Return a list of (NAME START END (FIELD . VALUE) ...) for the events that matched."
  %violation-events)
(define-reader violation-repairs
  "Return a list of (NAME ARGUMENT ...) for the repairs that the rule asked for."
  (lambda (violation) (as-sent (violation-requests violation) identity)))
(define-reader violation-chain
  "Return a list of (RULE REPAIR TICK) for the repairs that led to it, the earliest first."
  (compose reverse %violation-cause))
(define-reader violation-cut-off?
  "Return true if its chain was so long that it got no repair."
  (compose exhausted? %violation-cause))

(define (same-violation? a b)
  (every (lambda (reader) (equal? (reader a) (reader b)))
         (list violation-tick violation-rule violation-bindings)))

;;; Keeping them.

(define violations-kept 256)

;; Run on each violation in the game's own world, once its tick has succeeded.  Each
;; listener only records it somewhere of its own, so their order does not matter.
(define violation-hook (make-hook 1))

;; #f, or a procedure to be given each violation at once.
(define %collector (make-fluid #f))

(define (times-fired rule)
  (or (note (list 'fired rule)) 0))

(define (add-violation! rule category patterns slots repairs cause subject)
  (keep-violation! (make-violation rule (%world-tick #f) category
                                   (match-bindings patterns slots)
                                   (matched-events patterns slots) repairs cause subject)))

(define (keep-violation! violation)
  (match violation
    (($ <violation> rule tick category bindings events repairs cause subject)
     (%ledger-append! %violations rule
                      (list tick category bindings events repairs cause subject))
     (%ledger-trim! %violations violations-kept)
     (set-note! (list 'fired rule) (+ (times-fired rule) 1))))
  (and=> (fluid-ref %collector) (lambda (collect) (collect violation)))
  (unless (hook-empty? violation-hook)
    (effect! (lambda () (run-hook violation-hook violation)))))

(define (collect-violations tick!)
  "Call TICK!, which runs a tick of a fork.  Return all the violations of that tick, and the
names of the definitions that failed in it and that release mode left out."
  (define depth (fork-depth))
  (define found '())
  (define failures '())
  (define (collect violation)
    (when (= (fork-depth) depth)
      (set! found (cons violation found))))
  (define (begin-again name)
    (when (= (fork-depth) depth)
      (set! found '())
      (set! failures (lset-adjoin eq? failures name))))
  (with-fluids ((%collector collect) (%on-retry begin-again))
    (tick!))
  (values (reverse! found) failures))

(define (violations)
  "Return the latest firings of rules in this timeline, oldest first."
  (map (lambda (entry) (apply make-violation entry)) (%ledger-entries %violations #f)))
