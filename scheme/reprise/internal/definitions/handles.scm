;;; Definitions, and the handles that the user's variables hold.
;;;
;;; A name has one handle for good, which leads to whatever defines the name
;;; now.  So a component that was put in a list, or closed over by compiled
;;; code, is never an old version.

(define-module (reprise internal definitions handles)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:export (make-definition
            definition-kind
            definition-name
            definition-module
            definition-place
            definition-documentation
            definition-value
            definition-activity
            definition-handle
            kind-activity
            handle?
            handle-kind
            handle-name
            handle-definition
            set-handle-definition!
            make-applicable!
            handle-of?
            check-handle
            current-definition
            handle-value))

(define-record-type <definition>
  (%make-definition kind name module place documentation value activity)
  definition?
  (kind definition-kind)                ;`component', `system' and so on
  (name definition-name)
  (module definition-module)
  (place definition-place)
  (documentation definition-documentation)
  (value definition-value)              ;a record of its kind's own
  (activity definition-activity))

(define (kind-activity kind name place)
  (make-activity (if (eq? kind 'game)
                     "define-game"
                     (simple-format #f "~a `~a'" kind name))
                 place))

(define (make-definition kind name module place documentation value)
  (%make-definition kind name module place documentation value
                    (kind-activity kind name place)))

(define-inlinable (handle? object)
  (and (struct? object) (eq? (struct-vtable object) <handle>)))

(define-inlinable (handle-kind handle) (struct-ref handle 1))
(define-inlinable (handle-name handle) (struct-ref handle 2))
(define-inlinable (handle-definition handle) (struct-ref handle 3)) ;#f while undefined

;; Handles can be applied, as in (position #:x 3).
(define <handle>
  (make-struct/no-tail <applicable-struct-vtable>
                       (make-struct-layout "pwpwpwpw")
                       (lambda (handle port)
                         (simple-format port "#<~a ~a>"
                                        (handle-kind handle) (handle-name handle)))))

(define appliers (make-hash-table))     ;by kind

(define (make-applicable! kind make-procedure field-names)
  "Make applying a handle of KIND apply a procedure of its own, which MAKE-PROCEDURE
returns for it whenever it is defined.  FIELD-NAMES gives a handle's keywords."
  (hashq-set! appliers kind (cons make-procedure field-names)))

(define (set-handle-definition! handle definition)
  (define kind (handle-kind handle))
  (define applier (hashq-ref appliers kind))
  (define (refuse . _)
    (if applier
        (refuse-handle kind handle)
        (fail "the ~a `~a' cannot be called~a" kind (handle-name handle)
              (if (eq? kind 'repair) "; ask for it with `repair!'" ""))))
  (struct-set! handle 3 definition)
  (struct-set! handle 0 (if (and applier definition) ((car applier) handle) refuse))
  (when definition                      ;for Guile's help, and Geiser's
    (let ((properties
           `((documentation . ,(definition-documentation definition))
             (arglist () () ,(if applier ((cdr applier) handle) '()) #f #f))))
      (set-procedure-properties! (struct-ref handle 0) properties)
      (set-procedure-properties! handle properties))))

(define handles (make-hash-table))      ;name → alist by kind

(define (definition-handle definition)
  (let* ((kind (definition-kind definition))
         (name (definition-name definition))
         (known (hashq-ref handles name '())))
    (or (assq-ref known kind)
        (let ((handle (make-struct/no-tail <handle> #f kind name #f)))
          (hashq-set! handles name (acons kind handle known))
          handle))))

(define-inlinable (handle-of? kind object)
  (and (handle? object) (eq? (handle-kind object) kind)))

(define (overwritten-hint kind object)
  "Return words for the variable of a definition of KIND that holds OBJECT instead."
  (define (hint name known found)
    (let* ((definition (and=> (assq-ref known kind) handle-definition))
           (module (and definition (definition-module definition))))
      (if (and (module? module) (eq? (module-ref module name module) object))
          (simple-format #f "; the variable `~a' has been given that value" name)
          found)))
  (hash-fold hint "" handles))

(define (refuse-handle kind object)
  (if (handle-of? kind object)
      (fail "the ~a `~a' is no longer defined" kind (handle-name object))
      (fail "expected ~a ~a, but got ~s~a" (if (eq? kind 'event) "an" "a") kind object
            (overwritten-hint kind object))))

(define-inlinable (handle-value kind object)
  "Return the value of the definition that OBJECT, a handle of KIND, leads to."
  (definition-value (or (and (handle-of? kind object) (handle-definition object))
                        (refuse-handle kind object))))

(define (check-handle object)
  (if (handle? object)
      object
      (fail "expected a definition, but got ~s" object)))

(define (current-definition handle)
  "Return the definition that HANDLE, of any kind, leads to."
  (or (handle-definition (check-handle handle))
      (refuse-handle (handle-kind handle) handle)))
