;;; Faults in a released game, where there is no one to evaluate a fix.  The tick is undone
;;; and run again without what failed, so a tick in which nothing does pays nothing.

(define-module (reprise internal release)
  #:use-module (ice-9 match)
  #:use-module (reprise internal effects)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal events)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal registry)
  #:use-module (reprise internal sets)
  #:use-module (srfi srfi-1)
  #:export (release-mode
            culprit
            report-once
            %on-retry
            allow-for!))

(define release-mode (make-parameter #f ->bool))

(define (culprit fault)
  "Return the definition that has just failed with FAULT, if play can go on without it."
  (and (release-mode)
       (not (fault-quit? fault))
       (find (lambda (definition)
               (eq? (definition-activity definition) (fault-activity fault)))
             (definitions 'system 'rule 'repair))))

(define reported (make-hash-table))

(define (report-once fault consequence)
  "Report FAULT, unless its activity has failed before with that CONSEQUENCE."
  (let ((key (cons consequence (or (fault-activity fault) (fault-message fault)))))
    (unless (hash-ref reported key)
      (hash-set! reported key #t)
      (warn-user "~a; ~a" (fault-message fault) consequence))))

;; Given the name of each definition that a tick begins again without.
(define %on-retry (make-fluid (const #t)))

(define (allow-for! definition fault)
  "Begin a tick again, in which DEFINITION has failed with FAULT."
  (let* ((name (definition-name definition))
         (system? (eq? (definition-kind definition) 'system))
         (for-good? (or (not system?) (fault-runaway? fault))))
    ((fluid-ref %on-retry) name)
    (when for-good?
      (disable! name))
    (when (and system? (lookup 'system-failed 'event))
      (emit! ((definition-handle (lookup 'system-failed))
              #:system name #:message (fault-text fault))))
    (effect! (lambda ()
               (report-once fault (if for-good?
                                      "it is set aside"
                                      "it is skipped when it fails"))))))

(define (fault-text fault)
  "Return FAULT's message without its place, which differs between machines."
  (match (fault-exception fault)
    ((? reprise-error? error) (reprise-error-text error))
    (other (exception-text other))))
