;;; Rules, which watch each tick's events, and their violations.

(define-module (reprise internal rules)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal code)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal events)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal registry)
  #:use-module (reprise internal sets)
  #:use-module (reprise internal syntax)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (define-rule
            run-rules!
            violations
            violation-rule
            violation-tick
            violation-category))

(define-record-type <rule>
  (make-rule priority category code)
  rule?
  (priority rule-priority)
  (category rule-category)
  (code rule-code))                     ;takes an event; returns true if it fired

(define (rule set priority category code)
  (unless (and (real? priority) (not (nan? priority)))
    (fail "#:priority takes a number, not ~s" priority))
  (handle-value 'event (car (code-owners code)))
  (on-commit (lambda ()
               (check-set set)
               (when (drawing-set? set)
                 (fail "a rule cannot be in the drawing set `~a'" set))))
  (make-member set (make-rule priority category code)))

(define (matcher-form form patterns body)
  (define (test-expression pattern)
    (syntax-case pattern ()
      ((word expression) (spelled? #'word 'test) #'expression)
      (_ (refuse pattern))))
  (define (refuse pattern)
    (syntax-violation #f "a rule takes one pattern (variable event guard ...), \
and then any number of (test expression)" form pattern))
  (syntax-case patterns ()
    (((variable event guard ...) test ...)
     (and (identifier? #'variable)
          (identifier? #'event)
          (not (memq (syntax->datum #'variable) '(not state test))))
     (code-form #'((type event))
                (event-visitor #'variable #'type
                               #`(and guard ... #,@(map test-expression #'(test ...))
                                      (let () #,@body #t)))))
    ((pattern . _) (refuse #'pattern))
    (() (refuse #f))))

(define-syntax define-rule
  (lambda (form)
    "(define-rule name [doc] option ... (when pattern ...) (then body ...))"
    #((patterns (name . clauses)))
    (syntax-case form ()
      ((_ name item ...)
       (receive (documentation options clauses)
           (split-options form #'(item ...) '(#:priority #:category #:set))
         (syntax-case clauses ()
           (((when pattern ...) (then body ...))
            (and (spelled? #'when 'when) (spelled? #'then 'then))
            (definition-form form 'rule #'name documentation
              #`(rule '#,(name-option form (option-ref options #:set #'update))
                      #,(option-ref options #:priority 0)
                      '#,(and=> (assq-ref options #:category)
                                (lambda (category) (name-option form category)))
                      #,(matcher-form form #'(pattern ...) #'(body ...)))))
           (_ (syntax-violation #f "expected (when pattern ...) (then body ...)"
                                form))))))))

(define (rule-of definition)
  (member-content (definition-value definition)))

(define-derived (rules-in-order)
  (stable-sort (definitions 'rule)
               (lambda (a b)
                 (> (rule-priority (rule-of a)) (rule-priority (rule-of b))))))

(define violations-kept 256)

(define (run-rule! definition)
  (let* ((rule (rule-of definition))
         (code (rule-code rule)))
    (for-each (lambda (event)
                (when (with-phase 'rule ((code-value code) event))
                  (%ledger-append! %violations (definition-name definition)
                                   (cons (%world-tick #f) (rule-category rule)))
                  (%ledger-trim! %violations violations-kept)))
              (events-in %events (car (code-owners code))))))

(define (run-rules! first-tick?)
  "Show this tick's events to the rules, and then put them in the past."
  (for-each (lambda (definition)
              (when (and (active? definition)
                         (or first-tick?
                             (not (eq? (member-set (definition-value definition))
                                       'start))))
                (with-activity (definition-activity definition)
                  (run-rule! definition))))
            (rules-in-order))
  (%ledger-move! %events %past-events))

(define-record-type <violation>
  (make-violation rule tick category)
  violation?
  (rule violation-rule)
  (tick violation-tick)
  (category violation-category))

(set-record-type-printer! <violation>
  (lambda (violation port)
    (simple-format port "#<violation of ~a in tick ~a>"
                   (violation-rule violation) (violation-tick violation))))

(define (violations)
  "Return the latest firings of rules in this timeline, oldest first."
  (map (match-lambda ((rule tick . category) (make-violation rule tick category)))
       (%ledger-entries %violations #f)))
