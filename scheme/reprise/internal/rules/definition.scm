;;; `define-rule', the record that it makes, and dropping a rule's memory when the rule
;;; changes or is switched off.
;;;
;;; Elsewhere in this folder, syntax.scm expands a rule to the records of patterns.scm,
;;; plans.scm plans how to match them, stage.scm runs the rules in each tick, and
;;; repair-queue.scm makes the repairs that they ask for.

(define-module (reprise internal rules definition)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules repairs)
  #:use-module (reprise internal rules sieves)
  #:use-module (reprise internal rules syntax)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world origins)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (define-rule
            rule-of
            rule-priority
            rule-category
            rule-delay
            rule-period
            rule-plan
            rule-sieve
            rule-body
            rule-code
            call-in-rule-time
            rule-with-owner
            require-rule
            dry-run-rule
            call-changing-clock
            rules-elsewhere
            elsewhere-operation))

(define-record-type <rule>
  (make-rule priority category delay period real-time? plan sieve body code)
  rule?
  (priority rule-priority)
  (category rule-category)
  (delay rule-delay)                    ;#:for
  (period rule-period)                  ;#:every, or #f
  (real-time? rule-real-time?)          ;whatever its set
  (plan rule-plan)
  (sieve rule-sieve)                    ;or #f
  (body rule-body)                      ;a procedure of a match
  (code rule-code))

(define* (rule name set category code sieve
               #:key (priority 0) for every keep real-time?)
  (define (wanted?)
    (and=> (lookup name 'rule) (lambda (now) (eq? (rule-code (rule-of now)) code))))
  (define (ticks? count least)
    (or (not count) (and (exact-integer? count) (>= count least))))
  (check-option (and (real? priority) (not (nan? priority))) #:priority "a number" priority)
  (check-option (ticks? for 0) #:for "a number of ticks" for)
  (check-option (ticks? every 1) #:every "a positive number of ticks" every)
  (match (code-value code)
    ((body . patterns)
     (for-each (lambda (pattern) (handle-value 'event (pattern-subject pattern)))
               (of-kind patterns 'event 'absence 'aggregate))
     (when (and (or for every) (pair? (of-kind patterns 'event)))
       (fail "#:for and #:every are for rules about how things are, and this one is about \
the event in ~s; use a time relation" (pattern-source (car (of-kind patterns 'event)))))
     (on-commit (lambda ()
                  (check-set set)
                  (when (drawing-set? set)
                    (fail "a rule cannot be in the drawing set `~a'" set))
                  (warn-of-requests code)))
     (make-member set (make-rule priority category (or for 0) every (->bool real-time?)
                                 (make-plan name patterns keep)
                                 (and sieve (make-sieve sieve wanted?)) body code)))))

(define-syntax define-rule
  (lambda (form)
    "(define-rule name [doc] option ... (when pattern ...) (then body ...))"
    #((patterns (name . clauses)))
    (syntax-case form ()
      ((_ name item ...)
       (receive (documentation options clauses)
           (split-options form #'(item ...)
                          '(#:priority #:category #:set #:for #:every #:keep #:real-time?))
         (syntax-case clauses ()
           (((when pattern ...) (then body ...))
            (and (spelled? #'when 'when) (spelled? #'then 'then))
            (receive (bindings code) (expand-rule form #'(pattern ...) #'(body ...))
              (definition-form form 'rule #'name documentation
                #`(rule 'name
                        '#,(name-option form (option-ref options #:set #'update))
                        '#,(and=> (assq-ref options #:category)
                                  (lambda (category) (name-option form category)))
                        #,(code-form bindings code)
                        #,(sieve-form form #'(pattern ...))
                        #,@(option-arguments
                            (remove (lambda (option)
                                      (memq (car option) '(#:set #:category)))
                                    options))))))
           (_ (syntax-violation #f "expected any options, and then (when pattern ...) \
(then body ...)"
                                form))))))))

(define (rule-of definition)
  (member-content (definition-value definition)))

(define (call-in-rule-time definition thunk)
  "Call THUNK in the time that the rule DEFINITION goes by."
  (call-in-time (or (rule-real-time? (rule-of definition)) (in-real-time? definition))
                thunk))

(define (memory-of definition)
  (call-in-rule-time definition (lambda () (present-memory))))

(define (require-rule rule)
  "Return the definition of RULE, which may be its name."
  (require-definition rule 'rule))

(define-derived (owners)
  (let ((table (make-hash-table)))
    (for-each (lambda (rule)
                (hashv-set! table (plan-owner (rule-plan (rule-of rule))) rule))
              (definitions 'rule))
    table))

(define (rule-with-owner owner)
  "Return the definition of the rule whose memory is under the number OWNER, or #f."
  (hashv-ref (owners) owner))

;; #f, or the definition of a rule that is being tried on a recording, as by ,would.  It
;; runs even if it is switched off, and its repairs are not made.
(define dry-run-rule (make-rare-parameter #f))

(define (rules-elsewhere)
  "Return the names of the rules that this world's ticks leave to another thread or process.
That is in the world, so that a replay leaves them out too."
  (or (%ledger-ref %switches #:elsewhere) '()))

(define (elsewhere-operation names)
  "Return the operation that makes NAMES the `rules-elsewhere'."
  (list 'switch #:elsewhere (and (pair? names) names)))

(define (prune-memory!)
  (define (here? rule)
    (and (active? rule) (not (memq (definition-name rule) (rules-elsewhere)))))
  (define (prune! memory owner)
    (let ((rule (rule-with-owner owner)))
      (unless (and rule (or (here? rule) (eq? rule (dry-run-rule)))
                   (= memory (memory-of rule)))
        (%agenda-forget! memory owner))))
  (for-each (lambda (memory)
              (for-each (lambda (owner) (prune! memory owner)) (%agenda-owners memory)))
            memories))

(define (call-changing-clock thunk)
  "Call THUNK.  If that is the first to scale time, move the memory of real-time rules."
  (define (move! owner group key order . rest)
    (let ((memory (and=> (rule-with-owner owner) memory-of)))
      (when (eqv? memory %real-time-rule-memory)
        (%agenda-remove! %rule-memory owner group key order)
        (apply %agenda-put! memory owner group key order rest))))
  (let ((before (%clock)))
    (thunk)
    (when (and (not before) (%clock))
      (for-each (lambda (item) (apply move! item)) (%agenda-items %rule-memory)))))

(add-hook! world-updated-hook prune-memory!)
(add-hook! switch-hook prune-memory!)
