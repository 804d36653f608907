;;; Compiling local variables.  One that never changes is just its value.  Any other needs
;;; storage, of the kind that an earlier pass has noted as a fact (see ir.scm):
;;;
;;;   (varying TYPE . BOUND)    a C variable, for a parameter of a loop
;;;   (assigned TYPE . BOUND)   a C variable, for a variable with a `set!'
;;;   shared                    a box, if a closure in bytecode uses it too, or if `call/cc'
;;;                             may bring back an old copy of C's stack

(define-module (reprise internal compiler bindings)
  #:use-module (ice-9 match)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler types)
  #:use-module (reprise internal compiler values)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (bind!
            binding-value!
            assign!
            refined
            assigned?
            share!
            widened
            fact->variable))

(define-immutable-record-type <binding>
  (make-binding path symbol value storage)
  binding?
  (path binding-path)
  (symbol binding-symbol)
  (value binding-value with-value)      ;its first; or what its storage is read as
  (storage binding-storage))            ;#f, `variable', or `box' for one of Guile's

(define (binding-fact binding)
  (fact (binding-path binding) (binding-symbol binding)))

(define (widened known value)
  "Return the (TYPE . BOUND) of a variable that has those KNOWN, or #f, and is given VALUE."
  (let ((t (value-type value)))
    (match (or known (cons t 1))
      ((other . bound)
       (cons (join other t)
             (if (overlaps? t (type fixnum))
                 (max bound (widen-bound (value-bound value)))
                 bound))))))

(define (fact->variable name known)
  (match known ((type . bound) (make-value type (new-variable name type) bound))))

(define (bind! path symbol name value)
  "Return a binding of SYMBOL, which is at PATH, to VALUE."
  (match (fact path symbol)
    (#f (make-binding path symbol value #f))
    ('shared (make-binding path symbol
                           (compute! (type object) `(rp_variable cx ,(word! value)) 0 name)
                           'box))
    ((how . known)
     (let ((binding (make-binding path symbol (fact->variable name known) 'variable)))
       (assign! binding value how)
       binding))))

(define (binding-value! binding)
  (let ((value (binding-value binding)))
    (case (binding-storage binding)
      ((box) (compute! (type any) `(rp_slot ,(value-code value) 1)))
      ((variable) (compute! (value-type value) (value-code value) (value-bound value)))
      (else value))))

(define (assign! binding value how)
  "Give VALUE to BINDING, which is thereby `varying' or `assigned', as HOW says."
  (define own (binding-value binding))
  (define (learn-of! how known value)
    (when (and (eq? how 'assigned) (overlaps? (value-type value) (type scratch)))
      (word! value))                    ;which may outlast the row
    (learn! (binding-path binding) (binding-symbol binding)
            (cons how (widened known value)))
    (when (binding-storage binding)     ;if not, this pass will be thrown away
      (emit! 'set (value-code own) (as-type value (value-type own)))))
  (unless (and (eq? how 'varying) (not (binding-storage binding)) (same? value own))
    (when (and (eq? how 'assigned) (fact (root-path) 'reentrant?))
      (share! binding))
    (match (binding-fact binding)
      (#f (learn-of! how (widened #f own) (real! value)))
      ('shared (when (eq? (binding-storage binding) 'box)
                 (emit! 'do `(rp_set_slot ,(value-code own) 1 ,(word! value)))))
      ((was . known) (learn-of! (if (eq? was 'assigned) was how) known (real! value))))))

(define (refined binding kinds)
  "Return BINDING for where its value is known to be of KINDS."
  (if (or (binding-storage binding) (not (value-code (binding-value binding))))
      binding
      (with-value binding (narrow! (binding-value binding) kinds))))

(define (assigned? binding)
  (match (binding-fact binding)
    ((or 'shared ('assigned . _)) #t)
    (_ #f)))

(define (share! binding)
  "Return the box that holds BINDING, for bytecode to use."
  (learn! (binding-path binding) (binding-symbol binding) 'shared)
  (if (eq? (binding-storage binding) 'box) (binding-value binding) unspecified))
