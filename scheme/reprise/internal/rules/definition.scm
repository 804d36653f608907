;;; `define-rule', the record that it makes, and dropping a rule's memory when the rule
;;; changes or is switched off.
;;;
;;; Elsewhere in this folder, syntax.scm and expansion.scm expand a rule, plans.scm plans
;;; how to match it, stage.scm runs the rules in each tick, and repair-queue.scm makes the
;;; repairs that they ask for.

(define-module (reprise internal rules definition)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay sets)
  #:autoload (reprise internal rules expansion) (alternative-form)
  #:use-module (reprise internal rules matching)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules networks)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules repairs)
  #:autoload (reprise internal rules syntax) (parse-when)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world origins)
  #:use-module (srfi srfi-1)
  #:export (define-rule
            rule-of
            rule-priority
            rule-category
            rule-delay
            rule-period
            rule-consumed
            rule-owner
            rule-edition
            rule-matchers
            rule-plans
            rule-runners
            rule-codes
            about-events?
            rule-in-real-time?
            call-in-rule-time
            require-rule
            dry-run-rule
            call-changing-clock
            rules-elsewhere
            elsewhere-operation))

(define-record-type <rule>
  (make-rule priority category delay period real-time? consumed owner edition matchers
             codes)
  rule?
  (priority rule-priority)
  (category rule-category)
  (delay rule-delay)                    ;#:for
  (period rule-period)                  ;#:every, or #f
  (real-time? rule-real-time?)          ;whatever its set
  (consumed rule-consumed)              ;the names of the events that it uses up
  (owner rule-owner)                    ;of the memory that its alternatives share
  (edition rule-edition)                ;the last in which no rule had that memory
  (matchers rule-matchers)              ;one for each alternative
  (codes rule-codes))

(define-inlinable (rule-of definition)
  (member-content (definition-value definition)))

(define (rule-plans rule) (map matcher-plan (rule-matchers rule)))
(define (rule-runners rule) (map matcher-runner (rule-matchers rule)))

(define-inlinable (about-events? rule)
  "Return true if RULE has an event pattern, and false if it is about a condition."
  (pair? (plan-positives (matcher-plan (car (rule-matchers rule))))))

(define (check-options patterns consumed priority for every)
  (define events (positives patterns))
  (define (ticks? count least)
    (or (not count) (and (exact-integer? count) (>= count least))))
  (check-option (and (real? priority) (not (nan? priority))) #:priority "a number" priority)
  (check-option (ticks? for 0) #:for "a number of ticks" for)
  (check-option (ticks? every 1) #:every "a positive number of ticks" every)
  (check-option (lset<= eq? consumed (map pattern-variable events))
                #:consume "the variables of event patterns" consumed)
  (when (and (or for every) (pair? events))
    (fail "#:for and #:every are for rules about how things are, and this one is about the \
event in ~s; use a time relation" (pattern-source (car events)))))

(define (edition-without name owner)
  (match (and=> (lookup name 'rule) rule-of)
    ((and (? rule?) (= rule-owner (? (lambda (old) (eqv? old owner)))) old)
     (rule-edition old))
    (_ (edition))))

(define* (rule name set category consumed alternatives
               #:key (priority 0) for every keep real-time?)
  "ALTERNATIVES are as `alternative-form' has them."
  (define codes (append (map first alternatives) (map third alternatives)))
  (define (wanted?)
    (and=> (lookup name 'rule) (lambda (now) (eq? (rule-codes (rule-of now)) codes))))
  (match (map (compose code-value first) alternatives)
    (((bodies . patterns) ...)
     (for-each (lambda (pattern) (handle-value 'event (pattern-subject pattern)))
               (append-map about-events patterns))
     (check-options (concatenate patterns) consumed priority for every)
     (on-commit (lambda ()
                  (check-set set)
                  (when (drawing-set? set)
                    (fail "a rule cannot be in the drawing set `~a'" set))
                  (warn-of-requests (car codes))))
     (let* ((plans (map (lambda (own) (make-plan name own (delq own patterns) keep))
                        patterns))
            (owner (match (map plan-owner plans) ((only) only) (all (%datum-hash all)))))
       (define (matcher plan body alternative)
         (make-matcher plan body (network-source plan owner (pair? consumed))
                       (second alternative) (third alternative) wanted?))
       (make-member set (make-rule priority category (or for 0) every (->bool real-time?)
                                   consumed owner (edition-without name owner)
                                   (map matcher plans bodies alternatives) codes))))))

(define (names-option form option)
  (syntax-case option (quote)
    ('quoted (names-option form #'quoted))
    ((name ...) (map (lambda (name) (name-option form name)) #'(name ...)))
    (name (list (name-option form #'name)))))

(define-syntax define-rule
  (lambda (form)
    "(define-rule name [doc] option ... (when pattern ...) (then body ...))"
    #((patterns (name . clauses)))
    (syntax-case form ()
      ((_ name item ...)
       (receive (documentation options clauses)
           (split-options form #'(item ...)
                          '(#:priority #:category #:set #:for #:every #:keep #:consume
                            #:real-time?))
         (syntax-case clauses ()
           (((when pattern ...) (then body ...))
            (and (spelled? #'when 'when) (spelled? #'then 'then))
            (definition-form form 'rule #'name documentation
              #`(rule 'name
                      '#,(name-option form (option-ref options #:set #'update))
                      '#,(and=> (assq-ref options #:category)
                                (lambda (category) (name-option form category)))
                      '#,(names-option form (option-ref options #:consume #'()))
                      (list #,@(map (lambda (alternative)
                                      (alternative-form alternative #'(body ...)))
                                    (parse-when form #'(pattern ...))))
                      #,@(option-arguments
                          (remove (lambda (option)
                                    (memq (car option) '(#:set #:category #:consume)))
                                  options)))))
           (_ (syntax-violation #f "expected any options, and then (when pattern ...) \
(then body ...)"
                                form))))))))

(define (rule-in-real-time? definition)
  (->bool (or (rule-real-time? (rule-of definition)) (in-real-time? definition))))

(define (call-in-rule-time definition thunk)
  "Call THUNK in the time that the rule DEFINITION goes by."
  (call-in-time (rule-in-real-time? definition) thunk))

(define (memory-of definition)
  (call-in-rule-time definition (lambda () (present-memory))))

(define (require-rule rule)
  "Return the definition of RULE, which may be its name."
  (require-definition rule 'rule))

(define-derived (owners)
  (let ((table (make-hash-table)))
    (for-each (lambda (rule)
                (for-each (lambda (owner) (hashv-set! table owner rule))
                          (cons (rule-owner (rule-of rule))
                                (map plan-owner (rule-plans (rule-of rule))))))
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
                   (eq? memory (memory-of rule)))
        (%memory-forget! memory owner))))
  (for-each (lambda (memory)
              (for-each (lambda (owner) (prune! memory owner)) (%memory-owners memory)))
            memories))

(define (call-changing-clock thunk)
  "Call THUNK.  If that is the first to scale time, move the memory of real-time rules."
  (define (real-time-owner? owner)
    (and=> (rule-with-owner owner) memory-of))
  (let ((before (%clock)))
    (thunk)
    (when (and (not before) (%clock))
      (for-each (lambda (item) (apply %memory-add! #t item))
                (filter (compose real-time-owner? car) (%memory-items #f)))
      (for-each (lambda (owner) (%memory-forget! #f owner))
                (filter real-time-owner? (%memory-owners #f))))))

(add-hook! world-updated-hook prune-memory!)
(add-hook! switch-hook prune-memory!)
