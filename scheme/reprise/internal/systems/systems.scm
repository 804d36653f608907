;;; Systems, and the order in which they run.

(define-module (reprise internal systems systems)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal systems profiler)
  #:use-module (srfi srfi-1)
  #:export (define-system
            system-roles
            system-code
            systems-of-stage
            for-each-active-system
            run-system!
            definition-runner
            running-tier))

(define-record-type <system>
  (make-system before after roles code runner)
  system?
  (before system-before)                ;names of systems
  (after system-after)
  (roles system-roles)                  ;of its query's terms
  (code system-code)
  (runner system-runner))

(define (system-of definition)
  (member-content (definition-value definition)))

(define (system name set draw? before after roles code)
  (make-query roles (code-owners code))  ;which checks its terms
  (on-commit (lambda ()
               (check-set set)
               (when (and draw? (not (mode-set? set)))
                 (fail "#:draw? is for a system whose #:set is a mode, and `~a' is none; \
use #:set draw, or a set that has #:draw? #t" set))
               (for-each (lambda (other) (require-definition other 'system))
                         (append before after))))
  (letrec* ((runner (make-system-runner
                     roles code
                     #:wanted? (lambda () (eq? value (lookup-value name 'system)))
                     #:read-only? (lambda () (drawing-set? (member-kin value)))
                     #:eager? (lookup name 'system)))
            (value (make-member set (make-system before after roles code runner)
                                (->bool draw?))))
    value))

(define-syntax define-system
  (lambda (form)
    "(define-system name (term ...) [doc] [#:set set] [#:draw? #t] [#:before s] [#:after s]
  body ...)"
    #((patterns (name terms . body)))
    (define (names options keyword)
      (filter-map (match-lambda
                    ((key . name) (and (eq? key keyword) (name-option form name))))
                  options))
    (syntax-case form ()
      ((_ name (term ...) item ...)
       (receive (documentation options body)
           (split-options form #'(item ...) '(#:set #:before #:after #:draw?))
         ;; The last form keeps the one before it on the stack, for its errors.
         (receive (roles bindings visit) (expand-query form #'(term ...) #`(#,@body #t))
           (definition-form form 'system #'name documentation
             #`(system 'name
                       '#,(name-option form (option-ref options #:set #'update))
                       #,(option-ref options #:draw? #'#f)
                       '#,(names options #:before)
                       '#,(names options #:after)
                       #,roles
                       #,(code-form bindings #`(kept #,visit)))))))
      (_ (syntax-violation #f "expected (define-system name (term ...) body ...)"
                           form)))))

;;; Order.

(define (sort-systems systems)
  "Return SYSTEMS in their order, except that each is preceded by those that must
run before it."
  (define earlier (make-hash-table))    ;name → definitions, in order
  (define state (make-hash-table))      ;definition → `open' or `done'
  (define sorted '())
  (define (must-precede! definition name)
    (hashq-set! earlier name (cons definition (hashq-ref earlier name '()))))
  (define (visit! definition path)
    (match (hashq-ref state definition)
      ('done #t)
      ('open (fail "systems cannot run in a cycle: ~a"
                   (string-join (map (compose symbol->string definition-name)
                                     `(,definition
                                       ,@(take-while (lambda (d) (not (eq? d definition)))
                                                     path)
                                       ,definition))
                                " before ")))
      (#f (hashq-set! state definition 'open)
          (for-each (lambda (other) (visit! other (cons definition path)))
                    (hashq-ref earlier (definition-name definition) '()))
          (hashq-set! state definition 'done)
          (set! sorted (cons definition sorted)))))
  (for-each (lambda (definition)
              (let ((system (system-of definition)))
                (for-each (lambda (name) (must-precede! definition name))
                          (system-before system))
                (for-each (lambda (other)
                            (must-precede! other (definition-name definition)))
                          (filter-map (lambda (name) (lookup name 'system))
                                      (system-after system)))))
            (reverse systems))
  (for-each (lambda (definition) (visit! definition '())) systems)
  (reverse sorted))

(define (stage definition)
  (let ((set (member-set (definition-value definition))))
    (cond ((eq? set 'start) 'start)
          ((draws? definition) 'draw)
          (else 'update))))

(define-derived (stages)
  (let ((sorted (sort-systems (definitions 'system))))
    (map (lambda (name)
           (cons name (filter (lambda (system) (eq? (stage system) name)) sorted)))
         '(start update draw))))

(define-step (commit-steps order-systems)
  (stages))

(define (systems-of-stage name)
  "Return the systems of the stage `start', `update' or `draw', in running order."
  (assq-ref (stages) name))

;;; Running.

(define active-systems (make-hash-table)) ;stage → (STAMP SYSTEM ...)

(define (for-each-active-system procedure stage)
  "Call PROCEDURE on each system of STAGE that is active when its turn comes."
  (define stamp (switches-stamp))
  (define (known? entry) (eqv? (car entry) stamp))
  (let loop ((stamp stamp)
             (systems (cdr (match (hashq-ref active-systems stage '(#f))
                             ((? known? entry) entry)
                             (_ (hashq-set! active-systems stage
                                            (cons stamp
                                                  (filter active?
                                                          (systems-of-stage stage)))))))))
    (match systems
      (() #t)
      ((system . rest)
       (procedure system)
       (let ((now (switches-stamp)))
         (loop now (if (eqv? now stamp)
                       rest
                       (filter active? (cdr (memq system (systems-of-stage stage)))))))))))

(define (definition-runner definition)
  (system-runner (system-of definition)))

(define (run-system! definition)
  (with-activity (definition-activity definition)
    (let ((runner (definition-runner definition)))
      (profiled definition (if (in-real-time? definition)
                               (call-in-time #t (lambda () (run! runner)))
                               (run! runner))))))

(define (running-tier definition)
  (runner-state (definition-runner definition)))
