;;; Running a system in the fastest of its three tiers that is ready.
;;;
;;; Generic code is ready at once.  A kernel is compiled in the background, and unboxed
;;; bytecode after that if there can be no kernel, or if it leaves many rows to Scheme.

(define-module (reprise internal compiler tiers)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler native)
  #:use-module (reprise internal compiler variants)
  #:use-module (reprise internal compiler unboxed)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay queries)
  #:use-module (srfi srfi-9)
  #:export (highest-tier
            fewest-unboxed-rows
            make-runner
            run!
            runner-state
            runner-tier
            runner-explanation))

;; One of `native', `bytecode' and `generic'.
(define highest-tier
  (make-parameter (if (equal? (getenv "REPRISE_NATIVE") "0") 'bytecode 'native)))

;; With fewer, setting up the columns costs more than unboxed bytecode saves.
(define fewest-unboxed-rows (make-parameter 8))

(define-record-type <runner>
  (%make-runner roles code native unboxed era query product action rows left shunned)
  runner?
  (roles runner-roles)
  (code runner-code)
  (native runner-native)                ;planners
  (unboxed runner-unboxed)
  (era runner-era set-runner-era!)      ;that the next three are for
  (query runner-query set-runner-query!)
  (product runner-product set-runner-product!) ;the last to run
  (action runner-action set-runner-action!) ;a thunk that runs it
  (rows runner-rows set-runner-rows!)   ;that a kernel has been given, in all
  (left runner-left set-runner-left!)   ;and of those, how many it left
  (shunned runner-shunned set-runner-shunned!)) ;runs for which bytecode is preferred

(define (make-runner roles code wanted?)
  "WANTED? is a thunk that is false once the system has been redefined."
  (let ((code (baseline-code code)))
    (define (planner compile)
      (make-planner (lambda ()
                      (if (wanted?)
                          (compile code roles)
                          (let ((premises (make-premises)))
                            (assume! premises (negate wanted?))
                            (values "it has been redefined" premises))))))
    (%make-runner roles code (planner compile-natively) (planner compile-unboxed)
                  #f #f #f #f 0 0 0)))

;;; Choosing.

(define-derived (era) (list 'era))

(define (current-query runner)
  (unless (eq? (runner-era runner) (era))
    (set-runner-query! runner (make-query (runner-roles runner)
                                          (code-owners (runner-code runner))))
    (set-runner-product! runner #f)
    (doubt! (runner-native runner))
    (doubt! (runner-unboxed runner))
    (set-runner-era! runner (era)))
  (runner-query runner))

(define (why-generic runner)
  (cond ((query-once? (current-query runner))
         "it has no entities to loop over, and runs once a tick")
        ((eq? (highest-tier) 'generic) "compiling is switched off")
        ((not (code-closed? (runner-code runner)))
         "it uses a local variable or macro from around its definition")
        (else #f)))

(define (native-product runner wait?)
  (if (eq? (highest-tier) 'native)
      (planned (runner-native runner) wait?)
      "REPRISE_NATIVE is 0"))

(define (best-product runner wait?)
  "Return a kernel, unboxed bytecode, a string that says why there is neither, or, unless
WAIT?, #f."
  (or (why-generic runner)
      (let ((native (native-product runner wait?)))
        (cond ((string? native) (planned (runner-unboxed runner) wait?))
              ((or (not native) wait? (eq? (runner-shunned runner) 0)) native)
              (else (match (planned (runner-unboxed runner) #f)
                      ((? unboxed? unboxed) unboxed)
                      (_ native)))))))

;;; Running.

(define (action runner product make-action)
  (unless (eq? product (runner-product runner))
    (set-runner-action! runner (make-action product (runner-query runner)
                                            (code-value (runner-code runner))))
    (set-runner-product! runner product))
  (runner-action runner))

(define (too-many? left rows)
  "Return true if unboxed bytecode would beat a kernel that has LEFT so many of its ROWS."
  (and (> left 64) (> (* 16 left) rows)))

(define runs-shunned 120)

(define (run-kernel! runner kernel)
  (call-with-values (action runner kernel kernel-runner)
    (lambda (rows left)
      (cond ((not rows) (doubt! (runner-native runner)))
            (else (set-runner-rows! runner (+ (runner-rows runner) rows))
                  (set-runner-left! runner (+ (runner-left runner) left))
                  (set-runner-shunned! runner
                                       (if (too-many? left rows) runs-shunned 0)))))))

(define (worth-unboxing? query)
  (>= (%count-matches (query-with query) (query-without query)) (fewest-unboxed-rows)))

(define (run! runner)
  (let ((product (best-product runner #f)))
    ;; Only generic code checks that it is allowed to write.
    (cond ((and (kernel? product) (not (and (read-only?) (kernel-changes-world? product))))
           (run-kernel! runner product))
          ((and (unboxed? product)
                (not (and (read-only?) (unboxed-writes? product)))
                (worth-unboxing? (runner-query runner)))
           (set-runner-shunned! runner (max 0 (- (runner-shunned runner) 1)))
           ((action runner product unboxed-runner)))
          (else (run-query (runner-query runner) (code-value (runner-code runner)))))))

;;; Telling.

(define (runner-state runner)
  "Return the tier that RUNNER would use now: `native', `unboxed' or `generic'."
  (match (best-product runner #f)
    ((? kernel?) 'native)
    ((? unboxed?) 'unboxed)
    (_ 'generic)))

(define (runner-tier runner)
  (if (kernel? (best-product runner #t)) 'native 'bytecode))

(define (describe-exits runner kernel)
  (define tally
    (simple-format #f "So far that has been ~a of ~a rows~a.~%"
                   (runner-left runner) (runner-rows runner)
                   (if (zero? (runner-shunned runner))
                       ""
                       ", and lately so many that it runs as unboxed bytecode instead")))
  (match ((kernel-exits kernel))
    (() "")
    (lines (string-append "\nA row that gets to one of these is run in Scheme instead:\n  "
                          (string-join lines "\n  ") "\n" tally))))

(define (runner-explanation runner)
  (match (best-product runner #t)
    ((? kernel? kernel) (string-append "native, as the C below.\n"
                                       (describe-exits runner kernel)
                                       "\n" (kernel-source kernel)))
    ((? unboxed?) (string-append "unboxed bytecode: " (native-product runner #t)))
    (reason (string-append "generic bytecode: " reason))))
