;;; The native tier: compiling a system to a kernel, a C loop over its entities, and running
;;; it.
;;;
;;; native/translate.scm turns the system's body into statements, native/c.scm prints those
;;; as C, and native/library.scm compiles and loads that.  Where the kernel cannot do a row
;;; (one entity), it bails out, and generic code does that row.

(define-module (reprise internal compiler native)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base moves)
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
            kernel-bailouts
            kernel-changes-world?
            kernel-runner))

(define-record-type <kernel>
  (make-kernel library source bailouts assumptions arguments columns components traits)
  kernel?
  (library kernel-library)
  (source kernel-source)
  (bailouts kernel-bailouts)            ;a thunk that describes each bailout, a line each
  (assumptions kernel-assumptions)
  (arguments kernel-arguments)
  (columns kernel-columns)              ;each (owner name written? looked-up?)
  (components kernel-components)        ;that it tests for
  (traits kernel-traits))               ;`random', `lookup', `search' and `moves'

(define (kernel-changes-world? kernel)
  (or (any third (kernel-columns kernel)) (memq 'random (kernel-traits kernel))))

;;; Compiling.

(define (build pass statements)
  (define (used? column use)
    (and (memq column (uses-of use pass)) #t))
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
                    (pass-assumptions pass) arguments
                    (map (lambda (column)
                           (list (column-owner column) (column-name column)
                                 (used? column 'written) (used? column 'looked-up)))
                         (uses-of 'column pass))
                    (uses-of 'component pass)
                    (append (if (any column-spatial? (uses-of 'written pass)) '(moves) '())
                            (delete-duplicates (uses-of 'impure pass))))))))

(define (compile-natively code roles)
  "Compile the system with CODE, whose terms have ROLES.  Return its kernel, or a string
that says why it has none; and the assumptions behind that.  Any thread may call this."
  (define age (current-age))
  (receive (pass statements) (translate-system code roles)
    (unless statements                  ;the reason has a line, which a save may move
      (assume-stable! (pass-assumptions pass) (lambda () (= age (current-age)))))
    (values (cond (statements (build pass statements))
                  ((null? (pass-obstacles pass)) "it never ends")
                  (else (describe-obstacle (car (pass-obstacles pass)) code)))
            (pass-assumptions pass))))

;;; Running.

(define (arguments-getter kernel)
  "Return a thunk for a vector of KERNEL's arguments as they are now, or #f if it must
not run."
  (define arguments (kernel-arguments kernel))
  (define assumptions (kernel-assumptions kernel))
  (define vector (make-vector (length arguments) #f))
  (define getters
    (map (lambda (argument)
           (cons (source-thunk (argument-source argument)) (argument-test argument)))
         arguments))
  (define (fill)
    (let next ((getters getters) (index 0))
      (match getters
        (() (and (values-hold? assumptions) vector))
        (((get . fits?) . rest)
         (let ((datum (get)))
           (vector-set! vector index datum)
           (and (fits? datum) (next rest (+ index 1))))))))
  (define (give-up exception) #f)       ;generic code raises it, if it gets that far
  (if (every (compose source-safe? argument-source) arguments)
      fill
      (lambda () (with-exception-handler give-up fill #:unwind? #t))))

(define (kernel-runner kernel query generic)
  "Return a thunk that runs KERNEL over QUERY, and is valid until a component is redefined.
Rows that bail out go to GENERIC, a procedure of an entity.  The thunk returns the number of
rows and the number that bailed out.  The first is #f if KERNEL's arguments no longer fit
their types."
  (let ((routine (%make-native-system (kernel-library kernel)
                                      (query-with query) (query-without query)
                                      (map (match-lambda
                                             ((owner . facts)
                                              (cons (schema-of owner) facts)))
                                           (kernel-columns kernel))
                                      (map schema-of (kernel-components kernel))
                                      (kernel-traits kernel)))
        (get-arguments (arguments-getter kernel)))
    (lambda ()
      (%run-native-system routine get-arguments generic))))
