;;; Running a system in the better of its two tiers that is ready.
;;;
;;; Bytecode, the body as Guile compiled it, is ready at once.  Native code (build.scm) is
;;; compiled in the background, once the system has taken some time or has been redefined.

(define-module (reprise internal compiler tiers)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal compiler assumptions)
  #:autoload (reprise internal compiler build) (build-system)
  #:use-module (reprise internal compiler code)
  #:autoload (reprise internal compiler native)
  (native-kernel? native-obstacle native-text link-kernel link-routine describe-calls)
  #:use-module (reprise internal compiler variants)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay queries)
  #:use-module (srfi srfi-9)
  #:export (highest-tier
            make-runner
            run!
            runner-state
            runner-tier
            runner-explanation))

(define highest-tier
  (make-parameter (if (equal? (getenv "REPRISE_NATIVE") "0") 'bytecode 'native)))

(define-record-type <runner>
  (%make-runner roles code wanted? read-only? patience variants generation query product
                action rows bailouts)
  runner?
  (roles runner-roles)
  (code runner-code)
  (wanted? runner-wanted?)
  (read-only? runner-read-only?)        ;a thunk
  (patience runner-patience set-runner-patience!) ;time in bytecode, until it is compiled
  (variants runner-variants set-runner-variants!)
  (generation runner-generation set-runner-generation!) ;that the next three are for
  (query runner-query set-runner-query!)
  (product runner-product set-runner-product!) ;the native code that ran last
  (action runner-action set-runner-action!) ;a thunk that runs it
  (rows runner-rows set-runner-rows!)   ;that a kernel has been given, in all
  (bailouts runner-bailouts set-runner-bailouts!)) ;how many of those bailed out

(define patience (quotient internal-time-units-per-second 1000))

(define* (make-runner roles code #:key wanted? read-only? eager?)
  "WANTED? is a thunk that is false once the system has been redefined, and READ-ONLY? one
that is true if it may not change the world.  An EAGER? system is compiled at once."
  (let ((runner (%make-runner roles (baseline-code code) wanted? read-only?
                              (if eager? 0 patience) #f #f #f #f #f 0 0)))
    (start-afresh! runner #t)
    runner))

(define (start-afresh! runner kernel?)
  (define (compile)
    (let ((read-only? ((runner-read-only? runner))))
      (receive (product assumptions)
          (if ((runner-wanted? runner))
              (build-system (runner-code runner) (runner-roles runner) kernel? read-only?)
              (values "it has been redefined" (until-redefinition)))
        (assume-stable! assumptions
                        (lambda () (eq? ((runner-read-only? runner)) read-only?)))
        (values product assumptions))))
  (set-runner-variants! runner (make-variant-cache compile)))

;;; Choosing.

;; An object that is new whenever the definitions have changed.
(define-derived (generation) (list 'generation))

(define (current-query runner)
  (unless (eq? (runner-generation runner) (generation))
    (set-runner-query! runner (make-query (runner-roles runner)
                                          (code-owners (runner-code runner))))
    (set-runner-product! runner #f)
    (recheck-assumptions! (runner-variants runner))
    (set-runner-generation! runner (generation)))
  (runner-query runner))

(define (best-product runner wait?)
  "Return native code, a string that says why there is none, or, unless WAIT?, #f."
  (current-query runner)
  (when wait?
    (set-runner-patience! runner 0))
  (cond ((not (eq? (highest-tier) 'native)) "REPRISE_NATIVE is 0")
        ((not (code-closed? (runner-code runner)))
         "it uses a local variable or macro from around its definition")
        ((> (runner-patience runner) 0) #f)
        (else (current-product (runner-variants runner) wait?))))

(define-inlinable (native? product)
  (and product (not (string? product))))

;;; Running.

(define (run-bytecode! runner)
  (run-query (runner-query runner) (code-value (runner-code runner))))

(define (kernel-action runner kernel)
  (define run
    (link-kernel kernel (runner-query runner)
                 (lambda () (eq? (current-product (runner-variants runner) #f) kernel))
                 (code-value (runner-code runner))))
  (lambda ()
    (receive (rows bailouts) (run)
      (set-runner-rows! runner (+ (runner-rows runner) rows))
      (set-runner-bailouts! runner (+ (runner-bailouts runner) bailouts))
      (when (and (> (runner-bailouts runner) 256)
                 (> (* 100 (runner-bailouts runner)) (runner-rows runner)))
        (start-afresh! runner #f)))))

(define (action runner product)
  (unless (eq? product (runner-product runner))
    (set-runner-action! runner
                        (if (native-kernel? product)
                            (kernel-action runner product)
                            (link-routine product (lambda () (run-bytecode! runner)))))
    (set-runner-product! runner product))
  (runner-action runner))

(define (run! runner)
  (let ((product (best-product runner #f)))
    (cond ((native? product) ((action runner product)))
          ((> (runner-patience runner) 0)
           (let ((start (get-internal-real-time)))
             (run-bytecode! runner)
             (set-runner-patience! runner (- (runner-patience runner)
                                             (- (get-internal-real-time) start)))))
          (else (run-bytecode! runner)))))

;;; Reporting.

(define (runner-state runner)
  "Return the tier that RUNNER would use now: `native', or `generic' for bytecode."
  (if (native? (best-product runner #f)) 'native 'generic))

(define (runner-tier runner)
  "Wait for the compiler, and return the tier of RUNNER: `native' or `bytecode'."
  (if (native? (best-product runner #t)) 'native 'bytecode))

(define (describe runner native)
  (if (native-kernel? native)
      (string-append "It is a kernel, whose rows may be shared among cores.\n"
                     (if (zero? (runner-bailouts runner))
                         ""
                         (simple-format #f "So far it has left ~a of ~a rows to bytecode.~%"
                                        (runner-bailouts runner) (runner-rows runner))))
      (string-append "It is no kernel: " (native-obstacle native) ".\n"
                     (match (describe-calls native)
                       (() "")
                       (lines (string-append "It calls these in place:\n  "
                                             (string-join lines "\n  ") "\n"))))))

(define (runner-explanation runner)
  (match (best-product runner #t)
    ((? string? reason) (string-append "bytecode: " reason))
    (native (string-append "native, as the C below.\n" (describe runner native) "\n"
                           (native-text native)))))
