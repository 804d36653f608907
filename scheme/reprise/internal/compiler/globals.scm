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

(define* (input name type bound thunk #:optional (key thunk))
  "Return what THUNK gives before each run.  If that is not of TYPE, bytecode runs instead."
  (make-value type (list 'input (make-input key name type bound thunk)) bound))

(define (value-thunk value)
  "Return a thunk for VALUE if it is the same throughout a run, or else #f."
  (match (value-code value)
    (('input input) (input-thunk input))
    (_ (and (known? value) (const (value-datum value))))))

(define (assigned? variable)
  "Return true if a procedure assigns VARIABLE.  If none does, assume that none will."
  (define keys (assigned-keys))
  (define (assigned-variables keys)
    (filter-map (match-lambda ((module name) (bound-variable module name #f))) keys))
  (define (nothing-new?)
    (or (eq? keys (assigned-keys))
        (and (not (any (lambda (variable) (assumed? known variable))
                       (assigned-variables (lset-difference eq? (assigned-keys) keys))))
             (begin (set! keys (assigned-keys)) #t))))
  (define known (assumptions))
  (assume-once! known 'assignments nothing-new?)
  (memq variable (assigned-variables keys)))

(define (input-class datum)
  "Return a number that is the same for the data that one input can stand for."
  (cond ((boolean? datum) (type boolean))
        ((and (exact-integer? datum) (< (abs datum) i32-bound)) 0)
        ((procedure? datum) -1)
        (else (datum-type datum))))

(define (stable-value variable name)
  (let* ((datum (variable-ref variable))
         (class (input-class datum)))
    (cond ((or (procedure? datum) (eqv? class (type exact))
               (string-prefix? "%" (symbol->string name))) ;as a record type's own are named
           (assume-value! (assumptions) variable datum)
           (known-value datum))
          (else
           (assume-once! (assumptions) variable
                         (lambda () (eq? (input-class (variable-ref variable)) class)))
           (input name
                  (if (zero? class) (type fixnum) class)
                  (if (zero? class) i32-bound fixnum-bound)
                  (lambda () (variable-ref variable))
                  variable)))))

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
