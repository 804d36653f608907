;;; Running a system in the fastest of its three tiers that is ready.
;;;
;;; Generic code is ready at once.  A plan, for native code or for unboxed
;;; bytecode, is compiled in the background for the schemas and for the types of
;;; top-level numbers as they are, and is used whenever those hold.

(define-module (reprise internal compiler tiers)
  #:use-module (ice-9 match)
  #:use-module (reprise internal code)
  #:use-module (reprise internal compiler arithmetic)
  #:use-module (reprise internal compiler background)
  #:use-module (reprise internal compiler bytecode)
  #:use-module (reprise internal compiler c)
  #:use-module (reprise internal compiler obstacles)
  #:use-module (reprise internal compiler typing)
  #:use-module (reprise internal components)
  #:use-module (reprise internal core)
  #:use-module (reprise internal folders)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal queries)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (highest-tier
            make-runner
            run!
            runner-state
            runner-tier
            runner-explanation))

;; One of `native', `bytecode' and `generic'.
(define highest-tier
  (make-parameter (if (equal? (getenv "REPRISE_NATIVE") "0") 'bytecode 'native)))

(define-record-type <runner>
  (%make-runner roles code wanted? setting plans)
  runner?
  (roles runner-roles)
  (code runner-code)
  (wanted? runner-wanted?)              ;a thunk: false once it has been redefined
  (setting runner-setting set-runner-setting!) ;what all of its plans are for
  (plans runner-plans set-runner-plans!))

(define (make-runner roles code wanted?)
  (%make-runner roles (baseline-code code) wanted? #f '()))

(define-record-type <plan>
  (make-plan loops job)
  plan?
  (loops plan-loops)                    ;those that it was made from
  (job plan-job))                       ;gives a <product>, or a string: why not

(define-record-type <product>
  (make-product loop kernel procedure explanation)
  product?
  (loop product-loop)
  (kernel product-kernel)               ;one of these two is #f
  (procedure product-procedure)
  (explanation product-explanation))

;;; Making plans.

(define (kernel-cache)
  (let ((folder (cache-folder "kernels")))
    (false-if-exception (make-folder! folder #o700)) ;or else the C compiler says why
    folder))

(define (build code native portable)
  "Return the product of the loop NATIVE, or else of the loop PORTABLE.  NATIVE may
be a string instead, which says why there is none."
  (define (as-bytecode reason)
    (make-product portable #f (apply (compile-loop portable code) (code-owners code))
                  reason))
  (if (string? native)
      (as-bytecode native)
      (let* ((source (loop->c native))
             (kernel (%build-kernel source (kernel-cache))))
        (if (string? kernel)
            (as-bytecode kernel)
            (make-product native kernel #f source)))))

(define (new-plan runner)
  (let* ((code (runner-code runner))
         (portable (type-loop code (runner-roles runner) #f))
         (native (if (eq? (highest-tier) 'native)
                     (match (type-loop code (runner-roles runner) #t)
                       ((? loop? loop) loop)
                       (obstacle (describe-obstacle obstacle code)))
                     "REPRISE_NATIVE is 0")))
    (make-plan (filter loop? (list native portable))
               (start-job (lambda ()
                            (if ((runner-wanted? runner))
                                (build code native portable)
                                "it has been redefined"))))))

(define (holds? plan)
  (every (lambda (loop)
           (and (every (lambda (assumption) (assumption)) (loop-assumptions loop))
                (every (lambda (argument)
                         (eqv? (value-type (argument-value argument))
                               (argument-type argument)))
                       (loop-arguments loop))))
         (plan-loops plan)))

;; Numbers that keep changing type must not keep the compiler busy for good.
(define most-plans 8)

(define (current-plan runner)
  "Return the plan for things as they are, starting one if need be, or a string."
  (let ((setting (cons (highest-tier)
                       (map schema-of (filter identity (code-owners (runner-code runner)))))))
    (unless (list= eq? setting (or (runner-setting runner) '()))
      (set-runner-setting! runner setting)
      (set-runner-plans! runner '())))
  (let ((plans (runner-plans runner)))
    (cond ((eq? (highest-tier) 'generic) "compiling is switched off")
          ((not (code-closed? (runner-code runner)))
           "it uses a local variable or macro from around its definition")
          ((find holds? plans))
          ((>= (length plans) most-plans)
           "the top-level numbers that it uses keep changing between exact and inexact")
          (else (let ((plan (new-plan runner)))
                  (set-runner-plans! runner (cons plan plans))
                  plan)))))

;;; Running.

(define (query-of runner)
  (make-query (runner-roles runner) (code-owners (runner-code runner))))

(define (current-product runner query result)
  "Return the product for RUNNER, or a string.  RESULT gets it from a job."
  (match (if (query-once? query)
             "it has no entities to loop over, and runs once a tick"
             (current-plan runner))
    ((? plan? plan) (result (plan-job plan)))
    (reason reason)))

(define (pack numbers)
  (let ((doubles (make-bytevector (* 8 (length numbers)))))
    (fold (lambda (number offset)
            (bytevector-ieee-double-native-set! doubles offset
                                                (match number (#t 1) (#f 0) (_ number)))
            (+ offset 8))
          0 numbers)
    doubles))

(define (watcher variables)
  (let ((seen (map (lambda (variable) (cons variable (variable-ref variable))) variables)))
    (lambda ()
      (let check ((seen seen))
        (or (null? seen)
            (and (eq? (variable-ref (caar seen)) (cdar seen))
                 (check (cdr seen))))))))

(define (sweep product query generic)
  (let* ((loop (product-loop product))
         (numbers (map argument-value (loop-arguments loop)))
         (doubles (pack numbers)))
    (%sweep (query-with query) (query-without query)
            (map (lambda (field)
                   (list (schema-of (field-owner field)) (field-name field)
                         (field-written? field)))
                 (loop-fields loop))
            (product-kernel product)
            doubles
            (match (product-procedure product)
              (#f (lambda (rows columns)   ;the kernel gave up on these rows
                    (do ((row 0 (+ row 1))) ((= row rows))
                      (generic (bytevector-s64-native-ref (vector-ref columns 0)
                                                          (* 8 row))))))
              (procedure
               (let ((boxed (list->vector numbers))
                     (unchanged? (watcher (loop-watched loop))))
                 (lambda (rows columns)
                   (procedure rows columns boxed doubles unchanged? generic))))))))

(define (run! runner)
  (let* ((query (query-of runner))
         (generic (code-value (runner-code runner)))
         (product (current-product runner query job-result)))
    ;; Only generic code checks that it is allowed to write.
    (if (and (product? product)
             (not (and (read-only?)
                       (any field-written? (loop-fields (product-loop product))))))
        (sweep product query generic)
        (run-query query generic))))

(define (runner-state runner)
  "Return the tier that RUNNER would use now: `native', `unboxed' or `generic'."
  (match (current-product runner (query-of runner) job-result)
    (($ <product> _ kernel) (if kernel 'native 'unboxed))
    (_ 'generic)))

(define (finished-product runner)
  (current-product runner (query-of runner) wait-for-job))

(define (runner-tier runner)
  (match (finished-product runner)
    (($ <product> _ (not #f)) 'native)
    (_ 'bytecode)))

(define (runner-explanation runner)
  (match (finished-product runner)
    (($ <product> _ #f _ reason) (string-append "unboxed bytecode: " reason))
    (($ <product> _ _ _ source) (string-append "native, as this C:\n\n" source))
    (reason (string-append "generic bytecode: " reason))))
