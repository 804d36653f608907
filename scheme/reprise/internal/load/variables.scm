;;; The top-level variables of the game's forms: which one a name stands for, before a save
;;; and after it, and removing those that a save no longer defines.

(define-module (reprise internal load variables)
  #:use-module (ice-9 match)
  #:use-module (reprise internal load forms)
  #:use-module (srfi srfi-1)
  #:export (ref-key
            defined-keys
            make-resolver
            imported-variable
            remove-variable!
            revive-variable!))

;;; Keys.  A variable that a save is about to define may not exist yet, so it has a key.

(define keys (make-weak-key-hash-table)) ;name → its keys; weak tables have a lock

(define (ref-key ref)
  "Return the key of the variable that a definition of REF sets.  It is itself a `ref'."
  (match ref
    ((_ module name _)
     (let ((known (hashq-ref keys name '())))
       (or (find (lambda (key) (equal? (second key) module)) known)
           (car (hashq-set! keys name (cons (list 'ref module name #f) known))))))))

(define (defined-keys form)
  (map (compose ref-key second) (form-defines form)))

(define* (imported-variable module name #:optional (wanted? (const #t)))
  "Return the variable that MODULE would have for NAME if it had none of its own, or #f."
  (any (lambda (interface)
         (let ((variable (module-variable interface name)))
           (and variable (wanted? variable) variable)))
       (reverse (module-uses module))))

(define (make-resolver forms gone)
  "Return a procedure that tells what a `ref' stands for in the program of FORMS, from which
the keys GONE are removed: a key, some other variable, or #f.  Its first answer stands."
  (define meanings (make-hash-table))   ;key or variable → key, or #f if it is gone
  (define answers (make-hash-table))
  (define (mean! key meaning)
    (hashq-set! meanings key meaning)
    (and=> (ref-variable key) (lambda (variable) (hashq-set! meanings variable meaning))))
  (define (present? variable)
    (hashq-ref meanings variable (variable-bound? variable)))
  (define (look-up module name)
    (let ((variable (and module (module-variable module name))))
      (and=> (cond ((not variable) #f)
                   ((present? variable) variable)
                   (else (imported-variable module name present?)))
             (lambda (variable) (hashq-ref meanings variable variable)))))
  (define (resolve ref)
    (match ref
      ((_ _ name #t) (look-up (module-public-interface (ref-module ref)) name))
      ((_ _ name #f) (or (hashq-ref meanings (ref-key ref))
                         (look-up (ref-module ref) name)))))
  (for-each (lambda (key) (mean! key #f)) gone)
  (for-each (lambda (key) (mean! key key)) (append-map defined-keys forms))
  (lambda (ref)
    (match (hashq-get-handle answers ref)
      ((_ . answer) answer)
      (#f (hashq-set! answers ref (resolve ref))))))

;;; Removing.

(define (forget-imports!)
  "Have the game's modules look up again what they import."
  (for-each (compose hash-clear! module-import-obarray listing-module) (all-listings)))

(define (replace-variable! key new)
  "Make NEW, or with #f nothing, the variable for KEY in its module and in the module's
exports.  Return a thunk that takes that back."
  (define module (ref-module key))
  (define old (ref-variable key))
  (define interface (module-public-interface module))
  (define exports
    (if (and interface (not (eq? interface module)))
        (filter identity
                (module-map (lambda (name variable) (and (eq? variable old) name))
                            interface))
        '()))
  (define (put! variable)
    (define (put-in! module name)
      (if variable (module-add! module name variable) (module-remove! module name)))
    (put-in! module (ref-name key))
    (for-each (lambda (name) (put-in! interface name)) exports)
    (forget-imports!))
  (put! new)
  (lambda () (put! old)))

;; A removed variable keeps its value, for the closures that were made earlier.  Those, and
;; any module that selected it, must see its next definition.
(define removed (make-weak-key-hash-table)) ;by key

(define (remove-variable! key)
  "Remove the variable for KEY.  Return a thunk that takes that back."
  (and=> (ref-variable key) (lambda (variable) (hashq-set! removed key variable)))
  (replace-variable! key #f))

(define (revive-variable! key)
  "Put back the variable for KEY, if it was removed and nothing has taken its place.  Return
a thunk that takes that back."
  (if (and (hashq-ref removed key) (not (and=> (ref-variable key) variable-bound?)))
      (replace-variable! key (hashq-ref removed key))
      (const #t)))
