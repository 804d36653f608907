;;; Running a system in the fastest of its three tiers that is ready.
;;;
;;; Generic code, the body as Guile compiled it, is ready at once.  A native kernel
;;; (native.scm) is compiled in the background.  Unboxed bytecode (unboxed.scm) is compiled
;;; after that if there can be no kernel, or if many of the kernel's rows bail out to
;;; Scheme.

(define-module (reprise internal compiler tiers)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler code)
  #:use-module (reprise internal compiler native)
  #:use-module (reprise internal compiler unboxed)
  #:use-module (reprise internal compiler variants)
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

;; One of `native', `bytecode' and `generic'.  Users know both lower tiers as `bytecode'.
(define highest-tier
  (make-parameter (if (equal? (getenv "REPRISE_NATIVE") "0") 'bytecode 'native)))

;; With fewer, setting up the columns costs more than unboxed bytecode saves.
(define fewest-unboxed-rows (make-parameter 8))

(define-record-type <runner>
  (%make-runner roles code native unboxed generation query product action
                rows bailouts backoff)
  runner?
  (roles runner-roles)
  (code runner-code)
  (native runner-native)                ;these two are variant caches
  (unboxed runner-unboxed)
  (generation runner-generation set-runner-generation!) ;that the next three are for
  (query runner-query set-runner-query!)
  (product runner-product set-runner-product!) ;the compiled code that ran last
  (action runner-action set-runner-action!) ;a thunk that runs it
  (rows runner-rows set-runner-rows!)   ;that a kernel has been given, in all
  (bailouts runner-bailouts set-runner-bailouts!) ;how many of those bailed out
  (backoff runner-backoff set-runner-backoff!)) ;runs for which bytecode is preferred

(define (make-runner roles code wanted?)
  "WANTED? is a thunk that is false once the system has been redefined."
  (let ((code (baseline-code code)))
    (define (cache compile)
      (make-variant-cache (lambda ()
                            (if (wanted?)
                                (compile code roles)
                                (let ((assumptions (make-assumptions)))
                                  (assume! assumptions (negate wanted?))
                                  (values "it has been redefined" assumptions))))))
    (%make-runner roles code (cache compile-natively) (cache compile-unboxed)
                  #f #f #f #f 0 0 0)))

;;; Choosing.

;; An object that is new whenever the definitions have changed.
(define-derived (generation) (list 'generation))

(define (current-query runner)
  (unless (eq? (runner-generation runner) (generation))
    (set-runner-query! runner (make-query (runner-roles runner)
                                          (code-owners (runner-code runner))))
    (set-runner-product! runner #f)
    (recheck-assumptions! (runner-native runner))
    (recheck-assumptions! (runner-unboxed runner))
    (set-runner-generation! runner (generation)))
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
      (current-product (runner-native runner) wait?)
      "REPRISE_NATIVE is 0"))

(define (best-product runner wait?)
  "Return a kernel, unboxed bytecode, a string that says why there is neither, or, unless
WAIT?, #f."
  (or (why-generic runner)
      (let ((native (native-product runner wait?)))
        (cond ((string? native) (current-product (runner-unboxed runner) wait?))
              ((or (not native) wait? (eq? (runner-backoff runner) 0)) native)
              (else (match (current-product (runner-unboxed runner) #f)
                      ((? unboxed? unboxed) unboxed)
                      (_ native)))))))

;;; Running.

(define (action runner product make-action)
  (unless (eq? product (runner-product runner))
    (set-runner-action! runner (make-action product (runner-query runner)
                                            (code-value (runner-code runner))))
    (set-runner-product! runner product))
  (runner-action runner))

(define (too-many? bailouts rows)
  "Return true if unboxed bytecode would beat a kernel with so many BAILOUTS in its ROWS."
  (and (> bailouts 64) (> (* 16 bailouts) rows)))

(define backoff-runs 120)

(define (run-kernel! runner kernel)
  (call-with-values (action runner kernel kernel-runner)
    (lambda (rows bailouts)
      (cond ((not rows) (recheck-assumptions! (runner-native runner)))
            (else (set-runner-rows! runner (+ (runner-rows runner) rows))
                  (set-runner-bailouts! runner (+ (runner-bailouts runner) bailouts))
                  (set-runner-backoff! runner
                                       (if (too-many? bailouts rows) backoff-runs 0)))))))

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
           (set-runner-backoff! runner (max 0 (- (runner-backoff runner) 1)))
           ((action runner product unboxed-runner)))
          (else (run-query (runner-query runner) (code-value (runner-code runner)))))))

;;; Reporting.

(define (runner-state runner)
  "Return the tier that RUNNER would use now: `native', `unboxed' or `generic'."
  (match (best-product runner #f)
    ((? kernel?) 'native)
    ((? unboxed?) 'unboxed)
    (_ 'generic)))

(define (runner-tier runner)
  "Wait for the compiler, and return the tier of RUNNER: `native' or `bytecode'."
  (if (kernel? (best-product runner #t)) 'native 'bytecode))

(define (describe-bailouts runner kernel)
  (define tally
    (simple-format #f "So far that has been ~a of ~a rows~a.~%"
                   (runner-bailouts runner) (runner-rows runner)
                   (if (zero? (runner-backoff runner))
                       ""
                       ", and lately so many that it runs as unboxed bytecode instead")))
  (match ((kernel-bailouts kernel))
    (() "")
    (lines (string-append "\nA row that gets to one of these is run in Scheme instead:\n  "
                          (string-join lines "\n  ") "\n" tally))))

(define (runner-explanation runner)
  (match (best-product runner #t)
    ((? kernel? kernel) (string-append "native, as the C below.\n"
                                       (describe-bailouts runner kernel)
                                       "\n" (kernel-source kernel)))
    ((? unboxed?) (string-append "unboxed bytecode: " (native-product runner #t)))
    (reason (string-append "generic bytecode: " reason))))
