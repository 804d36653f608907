;;; The user's top-level variables, and what `define' does to one that is the world's.

(define-module (reprise internal tracking variables)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (srfi srfi-1)
  #:export (user-module?
            user-modules
            user-variables
            user-variable
            moved-variable
            global-variable
            global-key
            global-name
            note-assigned!
            assigned-keys
            reentrant
            note-reentrant!
            initial-value
            definition-count
            defined-value
            call-with-initial-values
            set-initial-value!))

;; A variable of the user's, with a list of its module's name and its own.
(define-record-type <global>
  (make-global variable key)
  global?
  (variable global-variable)
  (key global-key))

(define (global-name global)
  (second (global-key global)))

(define-record-type <globals>
  (make-globals modules by-key all count)
  globals?
  (modules globals-modules)             ;a weak table, which has a lock: any thread compiles
  (by-key globals-by-key)
  (all globals-all set-globals-all!)    ;the latest first
  (count globals-count set-globals-count!))

(define globals (make-globals (make-weak-key-hash-table) (make-hash-table) '() 0))

(define (user-module? module)
  "Return true if the user's code has defined a variable in MODULE."
  (hashq-ref (globals-modules globals) module))

(define (user-modules)
  (hash-map->list (lambda (module _) module) (globals-modules globals)))

(define (user-variables)
  "Return the globals, in the order in which they were first defined."
  (reverse (globals-all globals)))

(define (user-variable key)
  (and=> (hash-ref (globals-by-key globals) key) global-variable))

(define (moved-variable key)
  "Return the variable of KEY; or if there is none, the only one of its name in any module."
  (or (user-variable key)
      (match (filter (lambda (global) (eq? (global-name global) (second key)))
                     (globals-all globals))
        ((only) (global-variable only))
        (_ #f))))

(define (definition-count)
  "Return how many times the user's code has defined a variable."
  (globals-count globals))

(define assigned-keys (make-variable '()))

(define (note-assigned! keys)
  "Note that a procedure of the user's has a `set!' of the variables that KEYS refer to."
  (variable-set! assigned-keys
                 (apply lset-adjoin equal? (variable-ref assigned-keys) keys)))

;; True once any of the user's code has `call/cc', by which a call may return twice.
(define reentrant (make-variable #f))

(define (note-reentrant!)
  (variable-set! reentrant #t))

(define (initial-value variable)
  "Return what a restart leaves in VARIABLE, or #f if that is nothing."
  (cond ((%changed? variable) (%initial-value variable))
        ((variable-bound? variable) (variable-ref variable))
        (else #f)))

(define (set-initial-value! variable value)
  (let ((old (%initial-value variable)))
    (unless (eq? old value)
      (undo-if-load-fails (lambda () (%set-initial-value! variable old)))
      (%set-initial-value! variable value))))

(define (note-variable! key)
  "Return the variable that a definition of KEY sets."
  (let* ((module (resolve-module (first key) #f))
         (variable (module-ensure-local-variable! module (second key))))
    (hashq-set! (globals-modules globals) module #t)
    (set-globals-count! globals (+ (globals-count globals) 1))
    (unless (eq? variable (user-variable key))
      (let ((old (hash-ref (globals-by-key globals) key))
            (new (hash-set! (globals-by-key globals) key (make-global variable key))))
        (set-globals-all! globals (cons new (if old
                                                (delq old (globals-all globals))
                                                (globals-all globals))))))
    variable))

(define (defined-value key value)
  "Return VALUE, as which the variable of KEY is being defined.  If that is the world's,
this is an edit, and also gives the value for restarts."
  (let ((variable (note-variable! key)))
    (undo-if-load-fails (if (variable-bound? variable)
                            (let ((old (variable-ref variable)))
                              (lambda () (variable-set! variable old)))
                            (lambda () (variable-unset! variable))))
    (%touch-variable! #f variable)
    (when (and (editing?) (%changed? variable) (not (eq? (fluid-ref %writer) save-writer)))
      (set-initial-value! variable value))
    value))

(define (call-with-initial-values thunk)
  "Call THUNK, which evaluates a save.  Meanwhile the world's variables have their initial
values, and it is those that THUNK changes."
  (let* ((variables (filter (lambda (variable)
                              (and (%changed? variable) (variable-bound? variable)))
                            (map global-variable (globals-all globals))))
         (present (map variable-ref variables)))
    (for-each (lambda (variable) (variable-set! variable (%initial-value variable)))
              variables)
    (unwind-protect (with-writer save-writer (thunk))
      (let ((initial (map variable-ref variables)))
        (for-each variable-set! variables present)
        (for-each set-initial-value! variables initial)))))
