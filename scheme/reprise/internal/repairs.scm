;;; Repairs: the changes that rules may ask for.

(define-module (reprise internal repairs)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal code)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal registry)
  #:use-module (reprise internal syntax)
  #:use-module (srfi srfi-9)
  #:export (define-repair
            repair!
            run-repairs!))

(define-record-type <repair>
  (make-repair parameters code)
  repair?
  (parameters repair-parameters)
  (code repair-code))                   ;makes the repair, or returns #f if not ready

(define-syntax define-repair
  (lambda (form)
    "(define-repair name (argument ...) [doc] [#:valid? expr] [#:ready? expr] body ...)"
    #((patterns (name arguments . body)))
    (syntax-case form ()
      ((_ name (parameter ...) item ...)
       (receive (documentation options body)
           (split-options form #'(item ...) '(#:valid? #:ready?))
         (definition-form form 'repair #'name documentation
           #`(make-repair
              '(parameter ...)
              #,(code-form '()
                           #`(lambda (parameter ...)
                               (cond ((not #,(option-ref options #:valid? #'#t)) #t)
                                     ((not #,(option-ref options #:ready? #'#t)) #f)
                                     (else (let () #,@body #t))))))))))))

(define (ask! name arguments)
  (let ((parameters (repair-parameters
                     (definition-value (require-definition name 'repair)))))
    (unless (= (length arguments) (length parameters))
      (fail "the repair `~a' takes the arguments ~a, but got ~s"
            name parameters arguments))
    (with-phase (if (eq? (current-phase) 'rule) 'tick (current-phase))
      (happen! (list 'repair name (%plain arguments))))))

(define-syntax repair!
  (lambda (form)
    "(repair! name argument ...)"
    #((patterns (name . arguments)))
    (syntax-case form ()
      ((_ name argument ...)
       #`(ask! '#,(name-option form #'name) (list argument ...))))))

(define (attempt request)
  "Make the repair REQUEST or drop it, and return true; or return #f to hold it."
  (match request
    ((name . arguments)
     (match (lookup name 'repair)
       (#f #t)
       (definition
         (let ((repair (definition-value definition)))
           ;; A request from before the repair's arguments changed means nothing.
           (or (not (= (length arguments) (length (repair-parameters repair))))
               (with-activity (definition-activity definition)
                 (apply (code-value (repair-code repair)) arguments)))))))))

(define (run-repairs!)
  (let ((waiting (%ledger-entries %waiting-repairs #f))
        (asked (%ledger-entries %asked-repairs #f)))
    (unless (and (null? waiting) (null? asked))
      (let ((waited (make-hash-table)))  ;for merging
        (define (hold! request)
          (%ledger-append! %waiting-repairs (car request) (cdr request)))
        (%ledger-trim! %waiting-repairs 0)
        (%ledger-trim! %asked-repairs 0)
        (for-each (lambda (request)
                    (hash-set! waited request #t)
                    (unless (attempt request)
                      (hold! request)))
                  waiting)
        (for-each (lambda (request)
                    (unless (or (hash-ref waited request) (attempt request))
                      (hash-set! waited request #t)
                      (hold! request)))
                  asked)))))
