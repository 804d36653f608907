;;; The native tier: compiling a system to a kernel, and running that.

(define-module (reprise internal compiler native)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler native c)
  #:use-module (reprise internal compiler native library)
  #:use-module (reprise internal compiler native pass)
  #:use-module (reprise internal compiler native translate)
  #:use-module (reprise internal compiler native values)
  #:use-module (reprise internal compiler native world)
  #:use-module (reprise internal compiler obstacles)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (compile-natively
            kernel?
            kernel-source
            kernel-exits
            kernel-changes-world?
            kernel-runner))

(define-record-type <kernel>
  (make-kernel library source exits premises arguments lanes components traits)
  kernel?
  (library kernel-library)
  (source kernel-source)
  (exits kernel-exits)                  ;a thunk for a line on each place that leaves a row
  (premises kernel-premises)
  (arguments kernel-arguments)
  (lanes kernel-lanes)                  ;each (owner name written? sighted?)
  (components kernel-components)        ;that it tests for
  (traits kernel-traits))               ;`random', `lookup', `search' and `moves'

(define (kernel-changes-world? kernel)
  (or (any third (kernel-lanes kernel)) (memq 'random (kernel-traits kernel))))

;;; Compiling.

(define (build pass statements)
  (define (used? lane use)
    (and (memq lane (recall use pass)) #t))
  (define obstacles (reverse (pass-obstacles pass)))
  (define code (pass-code pass))
  (receive (source arguments) (row->c pass statements)
    (match (if (> (length arguments) %most-arguments)
               "it uses too many top-level variables and symbols"
               (open-library source))
      ((? string? reason) reason)
      (library
       (make-kernel library source
                    (lambda ()
                      (delete-duplicates
                       (map (lambda (obstacle) (describe-obstacle obstacle code))
                            obstacles)))
                    (pass-premises pass) arguments
                    (map (lambda (lane)
                           (list (lane-owner lane) (lane-name lane)
                                 (used? lane 'written) (used? lane 'sighted)))
                         (recall 'lane pass))
                    (recall 'component pass)
                    (append (if (any lane-shapes? (recall 'written pass)) '(moves) '())
                            (delete-duplicates (recall 'impure pass))))))))

(define (compile-natively code roles)
  "Return the kernel of the system with CODE, whose terms have ROLES, or a string that
says why it has none; and the premises of that.  Any thread may call this."
  (receive (pass statements) (translate-system code roles)
    (values (cond (statements (build pass statements))
                  ((null? (pass-obstacles pass)) "it never ends")
                  (else (describe-obstacle (car (pass-obstacles pass)) code)))
            (pass-premises pass))))

;;; Running.

(define (arguments-getter kernel)
  "Return a thunk for a vector of KERNEL's arguments as they are now, or #f if it must
not run."
  (define arguments (kernel-arguments kernel))
  (define premises (kernel-premises kernel))
  (define vector (make-vector (length arguments) #f))
  (define getters
    (map (lambda (argument)
           (cons (source-thunk (argument-source argument)) (argument-test argument)))
         arguments))
  (define (fill)
    (let next ((getters getters) (index 0))
      (match getters
        (() (and (values-hold? premises) vector))
        (((get . fits?) . rest)
         (let ((datum (get)))
           (vector-set! vector index datum)
           (and (fits? datum) (next rest (+ index 1))))))))
  (define (give-up exception) #f)       ;generic code raises it, if it gets that far
  (if (every (compose source-safe? argument-source) arguments)
      fill
      (lambda () (with-exception-handler give-up fill #:unwind? #t))))

(define (kernel-runner kernel query generic)
  "Return a thunk that runs KERNEL over QUERY, for as long as no component is redefined.
It leaves rows to GENERIC, a procedure of an entity, and returns the number of rows and
the number of those that it left. The first is #f if KERNEL's arguments were not fit."
  (let ((routine (%make-native-system (kernel-library kernel)
                                      (query-with query) (query-without query)
                                      (map (match-lambda
                                             ((owner . facts)
                                              (cons (schema-of owner) facts)))
                                           (kernel-lanes kernel))
                                      (map schema-of (kernel-components kernel))
                                      (kernel-traits kernel)))
        (get-arguments (arguments-getter kernel)))
    (lambda ()
      (%run-native-system routine get-arguments generic))))
