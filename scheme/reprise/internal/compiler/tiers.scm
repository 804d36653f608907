;;; Running a system, a script or a repair in the better of its two tiers that is ready.
;;;
;;; Bytecode, the body as Guile compiled it, is ready at once.  Native code (build.scm) is
;;; compiled in the background, once the bytecode has taken some time, or for a system at
;;; once if it has been redefined.

(define-module (reprise internal compiler tiers)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base clocks)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base stepping)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler background)
  #:autoload (reprise internal compiler build)
  (draft-wanted build-procedure build-script build-system)
  #:autoload (reprise internal compiler callees) (current-callees with-callees)
  #:use-module (reprise internal compiler code)
  #:autoload (reprise internal compiler native)
  (native-kernel? native-obstacle native-text native-library native-improvement link-kernel
                  link-routine callees-seen describe-calls)
  #:use-module (reprise internal compiler variants)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay queries)
  #:export (highest-tier
            patience
            make-system-runner
            make-procedure-runner
            make-script-runner
            runner-box
            linked-code
            spend!
            run!
            run-bytecode!
            many-calls
            runner-state
            runner-tier
            runner-explanation))

(define highest-tier
  (make-rare-parameter (if (equal? (getenv "REPRISE_NATIVE") "0") 'bytecode 'native)))

(define-record-type <runner>
  (%make-runner bytecode build link wanted? patience box variants callees edition library
                linked)
  runner?
  (bytecode runner-bytecode)            ;a procedure
  (build runner-build)                  ;given whether it may be a kernel, as in build.scm
  (link runner-link)
  (wanted? runner-wanted?)              ;a thunk that is false once it has been redefined
  (patience runner-patience set-runner-patience!) ;time in bytecode, until it is compiled
  (box %runner-box)                     ;a variable, for C: the linked code to run, or #f
  (variants runner-variants set-runner-variants!)
  (callees runner-callees set-runner-callees!) ;to inline, after the edition that met them
  (edition runner-edition set-runner-edition!) ;that the next two are for
  (library runner-library set-runner-library!) ;that was linked last
  (linked runner-linked set-runner-linked!))

;; How long a new definition runs as bytecode before it is compiled, in internal units.
(define patience (make-parameter (quotient internal-time-units-per-second 1000)))

(define* (make-runner bytecode build link wanted? #:optional eager?)
  (let ((runner (%make-runner bytecode build link wanted? (if eager? 0 (patience))
                              (make-variable #f) #f '(#f) #f #f #f)))
    (start-afresh! runner #t)
    runner))

(define (start-afresh! runner kernel?)
  (define (build callees)
    (receive (product assumptions)
        (parameterize ((current-callees callees))
          ((runner-build runner) kernel?))
      (if (and (string? product) (pair? callees))
          (build '())
          (values product assumptions))))
  (define (compile draft?)
    (if ((runner-wanted? runner))
        (parameterize ((draft-wanted (and draft? (runner-wanted? runner))))
          (build (cdr (runner-callees runner))))
        (values "it has been redefined" (until-redefinition))))
  (set-runner-variants! runner (make-variant-cache compile)))

(define* (make-system-runner roles source #:key wanted? read-only? eager?)
  "READ-ONLY? is a thunk that is true if the system may not change the world.  An EAGER? one
is compiled at once."
  (define code (baseline-code source))
  (define owners (map cons (code-owner-names code) (code-owners code)))
  (define-derived (query) (make-query roles (code-owners code)))
  (make-runner (lambda () (run-query (query) (steppable (code-value code) owners)))
               (lambda (kernel?) (build-system code roles kernel? read-only?))
               (lambda (native)
                 (if (native-kernel? native)
                     (link-kernel native (query) (code-value code))
                     (link-routine native)))
               wanted? eager?))

(define (make-procedure-runner procedure wanted?)
  "PROCEDURE has only required parameters."
  (make-runner (lambda arguments (apply (steppable procedure #f) arguments))
               (lambda (_) (build-procedure procedure))
               (lambda (native) (link-routine native)) wanted?))

(define (make-script-runner procedure stack-map wanted?)
  "PROCEDURE is a code of the program with STACK-MAP.  Only engine/guile/turns.c runs it."
  (make-runner procedure (lambda (_) (build-script procedure stack-map))
               (lambda (native) (link-routine native)) wanted?))

;;; Choosing.

(define (catch-up! runner)
  (unless (eqv? (runner-edition runner) (edition))
    (variable-set! (%runner-box runner) #f)
    (set-runner-library! runner #f)
    (recheck-assumptions! (runner-variants runner))
    (set-runner-edition! runner (edition))))

(define (runner-box runner)
  "Return a variable in which `linked-code' leaves its result.  Until a definition changes,
what it holds may be run whenever its guard holds."
  (catch-up! runner)
  (%runner-box runner))

(define-inlinable (native? product)
  (and product (not (string? product))))

;; After so many calls from one place, what they reach is inlined.
(define many-calls (make-parameter %many-calls))

(define (learn-callees! runner native)
  "Return true if NATIVE has often called a procedure that RUNNER did not know of.  It then
forgets those from before a change of definitions, which may be gone."
  (match (cons (callees-seen native (many-calls)) (runner-callees runner))
    ((seen then . known)
     (and (not (eq? (with-callees known seen) known))
          (set-runner-callees! runner
                               (cons (edition)
                                     (with-callees (if (eqv? then (edition)) known '())
                                                   seen)))
          #t))))

(define (reviewed-product runner wait?)
  "Return RUNNER's product, and compile it again if its calls have shown how to do better."
  (define cache (runner-variants runner))
  (define linked (and (runner-library runner) (runner-linked runner)))
  (let ((product (current-product cache wait?)))
    (cond ((or (not (native? product)) (compiling? cache)
               (not (or wait? (and linked (%busy? linked)))))
           product)
          ((learn-callees! runner product)
           (recompile! cache)
           (current-product cache wait?))
          (else (and=> linked %dismiss-busy!)
                product))))

(define (best-product runner wait?)
  "Return native code, a string that says why there is none, or, unless WAIT?, #f."
  (catch-up! runner)
  (when wait?
    (set-runner-patience! runner 0))
  (when (and (runner-library runner) (%wasteful? (runner-linked runner)))
    (set-runner-library! runner #f)
    (start-afresh! runner #f))
  (cond ((not (eq? (highest-tier) 'native)) "REPRISE_NATIVE is 0")
        ((> (runner-patience runner) 0) #f)
        (else (poll-assumptions!)
              (let ((product (reviewed-product runner wait?)))
                ;; The guard of a draft holds again once its successor has been noticed.
                (unless (and (native? product)
                             (eq? (native-library product) (runner-library runner)))
                  (variable-set! (%runner-box runner) #f))
                product))))

(define (link! runner native)
  (let ((library (native-library native)))
    (unless (eq? library (runner-library runner))
      (set-runner-linked! runner ((runner-link runner) native))
      (set-runner-library! runner library))
    (runner-linked runner)))

(define (linked-code runner)
  "Return the native code that RUNNER may run now, or #f."
  (let* ((product (best-product runner #f))
         (linked (and (native? product) (link! runner product))))
    (variable-set! (%runner-box runner) linked)
    linked))

;;; Running.

(define (spend! runner time)
  "Note that RUNNER's bytecode has run for TIME, in internal units."
  (set-runner-patience! runner (max 0 (- (runner-patience runner) time))))

(define (run! runner . arguments)
  "Run RUNNER on ARGUMENTS, and return its value."
  (cond ((linked-code runner)
         => (lambda (linked) (%run-native (%make-trace) linked (list->vector arguments))))
        ((> (runner-patience runner) 0)
         (let* ((start (get-internal-real-time))
                (result (apply (runner-bytecode runner) arguments)))
           (spend! runner (- (get-internal-real-time) start))
           result))
        (else (apply (runner-bytecode runner) arguments))))

(define (run-bytecode! runner)
  ((runner-bytecode runner)))

;;; Reporting.

(define (runner-state runner)
  "Return the tier that RUNNER would use now: `native', or `generic' for bytecode."
  (if (native? (best-product runner #f)) 'native 'generic))

(define (runner-tier runner)
  "Wait for the compiler, and return the tier of RUNNER: `native' or `bytecode'."
  (match (best-product runner #t)
    ((? native? native) (and=> (native-improvement native) wait-for-job) 'native)
    (_ 'bytecode)))

(define (describe runner native)
  (if (native-kernel? native)
      (string-append "It is a kernel, whose rows may be shared among cores.\n"
                     (match (%bailouts (linked-code runner))
                       ((0 . _) "")
                       ((bailouts . rows)
                        (simple-format #f "So far it has left ~a of ~a rows to bytecode.~%"
                                       bailouts rows))))
      (string-append (match (native-obstacle native)
                       (#t "")
                       (reason (string-append "It is no kernel: " reason ".\n")))
                     (match (describe-calls native)
                       (() "")
                       (lines (string-append "It calls these in place:\n  "
                                             (string-join lines "\n  ") "\n"))))))

(define (runner-explanation runner c?)
  "A kernel's C is short, and is always shown."
  (match (best-product runner #t)
    ((? string? reason) (string-append "bytecode: " reason))
    (native (if (or c? (native-kernel? native))
                (string-append "native, as the C below.\n" (describe runner native) "\n"
                               (native-text native))
                (string-append "native.\n" (describe runner native))))))
