;;; `define-repair', asking for a repair with `repair!' or `try-repairs!', and running one.
;;; repair-queue.scm decides when that is.

(define-module (reprise internal rules repairs)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (language tree-il)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal timeline recorded)
  #:use-module (srfi srfi-1)
  #:export (define-repair
            repair-code
            repair-runners
            repair!
            try-repairs!
            warn-of-requests
            collect-requests
            declared?
            repair-status
            make-repair!))

(define-record-type <repair>
  (%make-repair parameters code runners)
  repair?
  (parameters repair-parameters)
  (code repair-code)
  (runners repair-runners))             ;a list of those of its status and of its body

(define (make-repair name parameters code)
  (define (wanted?) (eq? (lookup-value name 'repair) repair))
  (define repair
    (%make-repair parameters code
                  (map (lambda (procedure) (make-procedure-runner procedure wanted?))
                       (code-value (baseline-code code)))))
  repair)

(define-syntax define-repair
  (lambda (form)
    "(define-repair name (argument ...) [doc] [#:valid? expr] [#:ready? expr] body ...)"
    #((patterns (name arguments . body)))
    (syntax-case form ()
      ((_ name (parameter ...) item ...)
       (every identifier? #'(parameter ...))
       (receive (documentation options body)
           (split-options form #'(item ...) '(#:valid? #:ready?))
         (check-distinct form #'(parameter ...))
         (definition-form form 'repair #'name documentation
           #`(make-repair
              'name '(parameter ...)
              #,(code-form
                 '()
                 #`(list (kept (lambda (parameter ...)
                                 (cond ((not #,(option-ref options #:valid? #'#t)) 'invalid)
                                       ((not #,(option-ref options #:ready? #'#t)) 'unready)
                                       (else 'ready))))
                         (kept (lambda (parameter ...) #,@body #t))))))))
      (_ (syntax-violation #f "expected (define-repair name (argument ...) body ...)"
                           form)))))

;;; Asking.  A request is (NAME ARGUMENT ...), or (#:try TICKS REQUEST ...).

(define (request name . arguments)
  (let ((parameters (repair-parameters
                     (definition-value (require-definition name 'repair)))))
    (unless (= (length arguments) (length parameters))
      (fail "the repair `~a' takes the arguments ~a, but got ~s"
            name parameters arguments))
    (cons name (map (lambda (parameter value)
                      (%value->spec (%check-value name parameter value)))
                    parameters arguments))))

(define (warn-of-requests code)
  "Warn of each request in CODE that no repair would take.  A rule may not fire for months."
  (define (check! name count place)
    (define (warn . message) (apply warn-at place (current-activity) message))
    (match (and=> (lookup-value name 'repair) repair-parameters)
      (#f (warn "there is no repair named `~a' yet~a" name
                (suggestion name (map definition-name (definitions 'repair)))))
      (parameters (unless (= count (length parameters))
                    (warn "the repair `~a' takes the arguments ~a, but is given ~a"
                          name parameters count)))))
  (define (visit tree value-of)
    (match tree
      (($ <call> _ procedure (($ <const> _ name) . arguments))
       (when (eq? (value-of procedure) request)
         (check! name (length arguments) (tree-place tree))))
      (_ #t)))
  (when (code-tree code)
    (for-each-tree visit code)))

;; The requests of the rule that is firing, the latest first; or #f.
(define %requests (make-fluid #f))

(define (collect-requests thunk)
  "Call THUNK, the body of a rule, and return its requests."
  (with-fluids ((%requests '()))
    (with-phase 'rule (thunk))
    (reverse (fluid-ref %requests))))

(define (ask! request)
  (check-not-recorded)
  (cond ((not (eq? (current-phase) 'rule))
         (submit! (list 'repair request (list #f (current-cause) '()))))
        ((fluid-ref %requests)
         => (lambda (others) (fluid-set! %requests (cons request others))))
        (else (fail "a guard cannot ask for a repair; do that under `then'")))
  *unspecified*)

(define-syntax repair!
  (lambda (form)
    "(repair! name argument ...)"
    #((patterns (name . arguments)))
    (syntax-case form ()
      ((_ name argument ...)
       (syntax-case #'name (quote) ('_ #t) ((_ . _) #f) (_ #t))
       #`(ask! (request '#,(name-option form #'name) argument ...)))
      (_ (syntax-violation #f "expected (repair! name argument ...)" form)))))

;; The watchdog does not time a trial as a whole, so this limit is what ends one.
(define longest-trial 10000)

(define (trial ticks . requests)
  (check-option (and (exact-integer? ticks) (<= 1 ticks longest-trial)) #:ticks
                (simple-format #f "a positive number of ticks, up to ~a" longest-trial)
                ticks)
  (cons* #:try ticks requests))

(define-syntax try-repairs!
  (lambda (form)
    "(try-repairs! [#:ticks 60] (name argument ...) ...)"
    (syntax-case form ()
      ((_ item ...)
       (receive (_ options candidates) (split-options form #'(item ...) '(#:ticks))
         (syntax-case candidates ()
           (((name argument ...) (names arguments ...) ...)
            #`(ask! (trial #,(option-ref options #:ticks 60)
                           (request 'name argument ...)
                           (request 'names arguments ...) ...)))
           (_ (syntax-violation #f "expected one or more of (repair argument ...)"
                                form))))))))

;;; Making.

(define (declared? request)
  "Return true if REQUEST names only repairs that exist, with the right number of
arguments."
  (match request
    ((#:try ticks candidates ..1)
     (and (<= 1 ticks longest-trial) (every declared? candidates)))
    ((name . arguments)
     (and=> (lookup-value name 'repair)
            (lambda (repair) (= (length arguments) (length (repair-parameters repair))))))))

(define (call-part select request otherwise)
  (match request
    ((name . arguments)
     (let* ((definition (lookup name 'repair))
            (repair (and=> definition definition-value)))
       ;; A request from before the repair's arguments changed means nothing.
       (if (and repair
                (enabled? name)
                (= (length arguments) (length (repair-parameters repair))))
           (with-activity (definition-activity definition)
             (apply run! (select (repair-runners repair)) (map %spec->value arguments)))
           otherwise)))))

(define (repair-status request)
  "Return `ready', `unready' or `invalid'."
  (call-part car request 'invalid))

(define (make-repair! request cause)
  "Make the repair REQUEST, whose events have CAUSE."
  (call-with-cause cause (lambda () (call-part cadr request #f))))
