;;; Faults in a released game, where there is no one to evaluate a fix.  The tick is undone
;;; and run again without what failed, so a tick in which nothing does pays nothing.

(define-module (reprise internal systems release)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay sets)
  #:use-module (srfi srfi-1)
  #:export (release-mode
            call-strictly
            skippable-definition
            runaways->answers
            recorded-runaways
            report-once
            %on-retry
            skip-failed!))

(define-setting release-mode #f ->bool)

(define %strict (make-fluid #f))

(define (call-strictly thunk)
  "Call THUNK, in which every fault fails its tick, whatever a recording says."
  (with-fluid* %strict #t thunk))

(define (skippable-definition fault)
  "Return the definition that has just failed with FAULT, if play can go on without it."
  (and (not (fluid-ref %strict))
       (not (fault-quit? fault))
       (find (lambda (definition)
               (eq? (definition-activity definition) (fault-activity fault)))
             (definitions 'system 'rule 'repair))))

;;; A runaway is code that the watchdog has stopped.  That depends on the clock, so it is
;;; recorded.  Failures are an alist from definitions to faults.

(define (runaways->answers failures)
  "Return the operations that tell a replay of the runaways among FAILURES."
  (match (filter (compose fault-runaway? cdr) failures)
    (() '())
    (runaways
     `((answer runaways ,(map (match-lambda
                                ((definition . fault)
                                 (cons (definition-name definition) (fault-text fault))))
                              runaways))))))

(define (recorded-runaways)
  "Return the failures that the recording has for the next tick."
  (match (and (not (fluid-ref %strict)) (%ledger-ref %answers 'runaways))
    (#f '())
    ((((names . texts) ...))
     (filter-map (lambda (definition text)
                   (and definition
                        (cons definition
                              (runaway->fault text #f (definition-activity definition)))))
                 (map lookup names) texts))))

;;; Going on.

(define reported (make-hash-table))

(define (report-once fault consequence)
  "Report FAULT, unless its activity has failed before with that CONSEQUENCE."
  (let ((key (cons consequence (or (fault-activity fault) (fault-message fault)))))
    (unless (hash-ref reported key)
      (hash-set! reported key #t)
      (warn-user "~a; ~a" (fault-message fault) consequence))))

;; Given the name of each definition that a tick begins again without.
(define %on-retry (make-fluid (const #t)))

(define (skip-failed! definition fault)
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
