;;; Asking how a system, a script, a repair or a rule is compiled.

(define-module (reprise internal debug tiers)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal compiler tiers)
  #:autoload (reprise internal coroutines programs)
  (all-programs program-root script-program)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules repairs)
  #:autoload (reprise internal scripts native) (program-runners)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal timeline answers)
  #:use-module (srfi srfi-1)
  #:export (system-tier
            explain
            compile-all!))

(define (runner-of object)
  (let* ((definition (if (symbol? object)
                         (require-definition object 'system 'script 'repair 'rule)
                         (current-definition object)))
         (value (definition-value definition)))
    (match (definition-kind definition)
      ('script (let ((program (or (script-program value) (fail "~s has no code" object))))
                 (assv-ref (program-runners program) (program-root program))))
      ('rule (car (rule-runners (rule-of definition))))
      ('repair (cadr (repair-runners value)))
      (_ (handle-value 'system (definition-handle definition))
         (definition-runner definition)))))

(define (system-tier system)
  "Wait until SYSTEM, or a script or a repair, is compiled, and return its tier."
  (observing system-tier (runner-tier (runner-of system))))

(define* (explain system #:key c?)
  "Return a string that says how SYSTEM, or a script or a repair, is compiled: the calls
that it makes in Scheme, with their share of its time, and if C? its C; or else why it is
bytecode."
  (runner-explanation (runner-of system) c?))

(define (compile-all!)
  "Wait until all systems, rules, repairs and scripts are compiled, and return their tiers."
  (map-in-order
   runner-tier
   (append (map definition-runner (definitions 'system))
           (append-map (compose rule-runners rule-of) (definitions 'rule))
           (append-map (compose repair-runners definition-value) (definitions 'repair))
           (map cdr (append-map (lambda (it) (program-runners it)) (all-programs))))))
