;;; Top-level variables, as native code reads them.
;;;
;;; One that no procedure assigns cannot change during a run.  If it holds a procedure, that
;;; is compiled in.  Anything else is an input, of the type that it has now, so that a new
;;; value needs no new code.  A kernel calls nothing, and can treat every variable so.

(define-module (reprise internal compiler globals)
  #:use-module (ice-9 match)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (find-variable
            global-value
            input
            value-thunk))

(define (module-named name public?)
  (and=> (resolve-module name #f #:ensure #f)
         (if public? module-public-interface identity)))

(define (bound-variable module name public?)
  (let ((variable (and=> (module-named module public?)
                         (lambda (module) (module-variable module name)))))
    (and variable (variable-bound? variable) variable)))

(define (find-variable module name public?)
  "Return the variable that NAME refers to in the MODULE so named, or #f if it is unbound."
  (or (bound-variable module name public?)
      (begin (assume! (assumptions) (lambda () (not (bound-variable module name public?))))
             #f)))

(define* (input name type bound thunk #:optional (source thunk))
  "Return what THUNK gives before each run.  SOURCE is for engine/guile/linked.c, which gets
it sooner from a variable and some others.  If it is not of TYPE, bytecode runs instead."
  (make-value type (list 'input (make-input source name type bound thunk)) bound))

(define (value-thunk value)
  "Return a thunk for VALUE if it is the same throughout a run, or else #f."
  (match (value-code value)
    (('input input) (input-thunk input))
    (_ (and (known? value) (const (value-datum value))))))

(define (assigned? variable)
  "Return true if a procedure assigns VARIABLE.  If none does, assume that none will."
  (define keys (variable-ref assigned-keys))
  (define (assigned-variables keys)
    (filter-map (match-lambda ((module name) (bound-variable module name #f))) keys))
  (define (nothing-new?)
    (not (any (lambda (variable) (assumed? known variable))
              (assigned-variables
               (lset-difference eq? (variable-ref assigned-keys) keys)))))
  (define known (assumptions))
  (assume-while! known assigned-keys nothing-new?)
  (memq variable (assigned-variables keys)))

(define (stable-value variable name)
  (define datum (variable-ref variable))
  (define (as-input type bound)
    (assume-class! (assumptions) variable datum)
    (input name type bound (lambda () (variable-ref variable)) variable))
  (cond ((or (procedure? datum) (eqv? (datum-type datum) (type exact))
             (string-prefix? "%" (symbol->string name))) ;as a record type's own are named
         (assume-value! (assumptions) variable datum)
         (known-value datum))
        ((memq datum '(#f #t)) (as-input (type boolean) fixnum-bound))
        ((and (exact-integer? datum) (< (abs datum) i32-bound))
         (as-input (type fixnum) i32-bound))
        (else (as-input (datum-type datum) fixnum-bound))))

(define (global-value variable module name public?)
  "Return the value of VARIABLE, which `find-variable' has found."
  (define datum (variable-ref variable))
  (define (present-value)
    (compute! (type any) `(rp_slot (constant ,variable) 1) fixnum-bound name))
  (define home
    (module-named (module-name (module-import-interface (module-named module public?) name))
                  #f))
  (cond ((user-module? home)
         (if (and (not (kernel?)) (assigned? variable))
             (present-value)
             (stable-value variable name)))
        ((and (or (procedure? datum) (record-type? datum))
              (not (string-prefix? "%logged-" (symbol->string name)))) ;the barrier's own
         (assume-stable! (assumptions) (lambda () (eq? (variable-ref variable) datum)))
         (known-value datum))
        (else (present-value))))
