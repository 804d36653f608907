;;; Putting our record types behind Guile's names for them.
;;;
;;; The variables of Guile's own modules are assigned, so it does not matter how a module
;;; imports them, and no two imports conflict.  Each goes on to its old value unless it is
;;; used in the user's code, or on one of the user's types.

(define-module (reprise internal records overrides)
  #:use-module (reprise internal records instances)
  #:autoload (reprise internal records syntax) (expand-record-definition)
  #:use-module (reprise internal records types)
  #:export (use-redefinable-records!))

;; Any thread may compile, and weak tables have a lock.
(define user-modules (make-weak-key-hash-table))
(define user-files (make-weak-value-hash-table))

(define (user-module? module)
  (or (hashq-ref user-modules module) (hash-ref user-files (module-filename module))))

(define (override! module name wrap)
  (let ((variable (module-variable (resolve-interface module) name)))
    (variable-set! variable (wrap (variable-ref variable)))))

(define (override-definer! module name immutable?)
  (override! module name
             (lambda (original)
               (make-syntax-transformer
                name 'macro
                (lambda (form)
                  ;; Guile's macro has the words for a malformed definition.
                  (or (and (user-module? (current-module))
                           (expand-record-definition form immutable?))
                      ((macro-transformer original) form)))))))

(define (override-reflection! name make-procedure)
  "Override NAME, which makes a procedure for a field of a type.  For one of the user's
types, call MAKE-PROCEDURE on the field, and on a procedure that checks an instance."
  (define (checker type)
    (lambda (object)
      (unless (and (struct? object) (eq? (struct-vtable object) type))
        (scm-error 'wrong-type-arg (symbol->string name)
                   "Wrong type argument (want `~S'): ~S"
                   (list (record-type-name type) object) #f))
      object))
  (define (field-of type field)
    (or (find-field type (if (exact-integer? field)
                             (list-ref (record-type-fields type) field)
                             field))
        (error 'no-such-field field)))
  (override! '(guile) name
             (lambda (original)
               (lambda (type field)
                 (if (type-layout type)
                     (make-procedure (field-of type field) (checker type))
                     (original type field))))))

(define overrides
  (delay
    (begin
      (override-definer! '(srfi srfi-9) 'define-record-type #f)
      (override-definer! '(srfi srfi-9 gnu) 'define-immutable-record-type #t)
      (override-reflection! 'record-accessor
                            (lambda (field checked)
                              (lambda (record) (instance-ref (checked record) field))))
      (override-reflection! 'record-modifier
                            (lambda (field checked)
                              (lambda (record value)
                                (instance-set! (checked record) field value)))))))

(define (use-redefinable-records! module file)
  "From now on, make the record types of MODULE redefinable, and those of any module that
is defined in FILE, which may be #f."
  (force overrides)
  (hashq-set! user-modules module #t)
  (when file
    (hash-set! user-files file #t)))
