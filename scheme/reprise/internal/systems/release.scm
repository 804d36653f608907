;;; Faults in a released game, where there is no one to evaluate a fix.  The tick is undone
;;; and run again without what failed, so a tick in which nothing does pays nothing.

(define-module (reprise internal systems release)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay sets)
  #:use-module (srfi srfi-1)
  #:export (release-mode
            call-strictly
            culprit-to-skip
            runaways->answers
            recorded-runaways
            show-fault-once
            call-skippably
            %on-retry
            skip-failed!))

(define-setting release-mode #f ->bool)

(define %strict (make-fluid #f))

(define (call-strictly thunk)
  "Call THUNK, in which every fault fails its tick, whatever a recording says."
  (with-fluid* %strict #t thunk))

(define (culprit-to-skip fault)
  "Return what has just failed with FAULT, if play can go on without it: a definition, or
the entity of a script."
  (and (not (fluid-ref %strict))
       (not (fault-quit? fault))
       (or (and=> (fault-activity fault) activity-script)
           (find (lambda (definition)
                   (eq? (definition-activity definition) (fault-activity fault)))
                 (definitions 'system 'rule 'repair 'set)))))

(define script? exact-integer?)

(define (culprit-name culprit)
  (if (script? culprit) culprit (definition-name culprit)))

;;; A runaway is code that the watchdog has stopped.  That depends on the clock, so it is
;;; recorded.  Failures are an alist from their culprits to faults.

(define (runaways->answers failures)
  "Return the operations that tell a replay of the runaways among FAILURES."
  (match (filter (compose fault-runaway? cdr) failures)
    (() '())
    (runaways
     `((answer runaways ,(map (match-lambda
                                ((culprit . fault)
                                 (cons (culprit-name culprit) (fault-text fault))))
                              runaways))))))

(define (recorded-runaways)
  "Return the failures that the recording has for the next tick."
  (match (%ledger-ref %answers 'runaways)
    ((or #f (? (lambda (_) (fluid-ref %strict)))) '())
    ((((names . texts) ...))
     (filter-map (lambda (name text)
                   (define (failure culprit activity)
                     (cons culprit (runaway->fault text #f activity)))
                   (cond ((script? name) (failure name (make-activity "a script" #f)))
                         ((lookup name)
                          => (lambda (it) (failure it (definition-activity it))))
                         (else #f)))
                 names texts))))

;;; Going on.

(define reported (make-hash-table))

(define (show-fault-once fault consequence)
  "Report FAULT, unless its activity has failed before with that CONSEQUENCE."
  (let ((key (cons consequence (match (fault-activity fault)
                                 ((or #f (? activity-script)) (fault-message fault))
                                 (activity activity)))))
    (unless (hash-ref reported key)
      (hash-set! reported key #t)
      (warn-user "~a; ~a" (fault-message fault) consequence))))

(define (call-skippably thunk)
  "Call THUNK, which changes nothing if it fails.  A released game then goes on."
  (if (and (release-mode) (not (fluid-ref %strict)))
      (call-catching thunk
                     (lambda (fault)
                       (when (or (fault-quit? fault) (fault-runaway? fault))
                         (raise-fault fault))
                       (effect! (lambda ()
                                  (show-fault-once fault "it is skipped when it fails")))))
      (thunk)))

;; Given the name of each definition that a tick begins again without.
(define %on-retry (make-fluid (const #t)))

(define (skip-failed! culprit fault)
  "Begin a tick again, in which CULPRIT has failed with FAULT.  A script ends at its turn."
  (cond ((script? culprit)
         ((fluid-ref %on-retry) 'script)
         (effect! (lambda () (show-fault-once fault "it is stopped"))))
        (else (skip-definition! culprit fault))))

(define (skip-definition! definition fault)
  (let* ((name (definition-name definition))
         (system? (eq? (definition-kind definition) 'system))
         (for-good? (case (definition-kind definition)
                      ((system) (fault-runaway? fault))
                      ((set) #f)        ;a mode, in being entered or left
                      (else #t))))
    ((fluid-ref %on-retry) name)
    (when for-good?
      (disable! name))
    (when (and system? (lookup 'system-failed 'event))
      (emit! ((definition-handle (lookup 'system-failed))
              #:system name #:message (fault-text fault))))
    (effect! (lambda ()
               (show-fault-once fault (if for-good?
                                      "it is set aside"
                                      "it is skipped when it fails"))))))

(define (fault-text fault)
  "Return FAULT's message without its place, which differs between machines."
  (match (fault-exception fault)
    ((? reprise-error? error) (reprise-error-text error))
    (other (exception-text other))))
