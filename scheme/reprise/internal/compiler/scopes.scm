;;; Scopes: all that lower.scm knows of where an expression stands.

(define-module (reprise internal compiler scopes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal compiler calls)
  #:use-module (reprise internal compiler ir)
  #:use-module (reprise internal compiler values)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (outermost-scope
            scope-bindings
            scope-path
            scope-name
            scope-calls
            scope-prompts
            scope-winds
            with-bindings
            with-prompt
            with-wind
            located
            inner
            called
            scope-arity
            scope-blocks
            add-block!
            fit!
            call-in-scope))

;; What comes after an expression.  Those in tail position share it with the one around.
(define-record-type <continuation>
  (make-continuation arity blocks)
  continuation?
  (arity continuation-arity)            ;`none', `one' or `any': how many values it takes
  (blocks continuation-blocks set-continuation-blocks!)) ;inlined calls that lead to it

(define-immutable-record-type <scope>
  (make-scope bindings path continuation calls prompts winds name callers tail? source
              origin)
  scope?
  (bindings scope-bindings with-bindings) ;an alist by symbol
  (path scope-path)
  (continuation scope-continuation)
  (calls scope-calls)                   ;that are being inlined, the innermost first
  (prompts scope-prompts)
  (winds scope-winds)                   ;how many dynamic extents have been entered
  ;; The rest is for errors, which name the frames that bytecode would have.
  (name scope-name)                     ;of the procedure
  (callers scope-callers)
  (tail? scope-tail?)
  (source scope-source)
  (origin scope-origin))                ;the innermost source in the user's code

(define (outermost-scope path arity)
  (make-scope '() path (make-continuation arity '()) '() '() 0 #f '() #t #f #f))

(define (with-prompt scope prompt)
  (set-field scope (scope-prompts) (cons prompt (scope-prompts scope))))

(define (with-wind scope)
  (set-field scope (scope-winds) (+ (scope-winds scope) 1)))

(define (located scope tree)
  (match (tree-source tree)
    (#f scope)
    ((and source #(file _ _))
     (set-fields scope
       ((scope-source) source)
       ((scope-origin) (if (user-file? file) source (scope-origin scope)))))))

(define (inner scope arity)
  "Return the scope of a part that is not in tail position, and gives ARITY values."
  (set-fields scope
    ((scope-continuation) (make-continuation arity '())) ((scope-tail?) #f)))

(define (frames scope own?)
  (if (and (scope-source scope) (or own? (not (scope-tail? scope))))
      (acons (scope-source scope) (scope-name scope) (scope-callers scope))
      (scope-callers scope)))

(define (called scope call path name bindings)
  "Return the scope of the body of the procedure NAME, which CALL inlines in SCOPE."
  (set-fields scope
    ((scope-bindings) bindings) ((scope-path) path)
    ((scope-calls) (cons call (scope-calls scope)))
    ((scope-name) name) ((scope-callers) (frames scope #f)) ((scope-tail?) #t)
    ((scope-source) #f)))

(define (scope-arity scope) (continuation-arity (scope-continuation scope)))
(define (scope-blocks scope) (continuation-blocks (scope-continuation scope)))

(define (add-block! scope block)
  (set-continuation-blocks! (scope-continuation scope) (cons block (scope-blocks scope))))

(define (fit! value scope)
  "Return VALUE, which may be several, as SCOPE takes it."
  (case (scope-arity scope)
    ((none) unspecified)
    ((one) (single! value))
    (else value)))

;; What the engine's macros and passes call, and what the user wrote for that.
(define expansions
  '((%with-blend . with-blend) (%with-mask . with-mask) (%with-shader . with-shader)
    (shader-setting . with-shader) (bound-event-ref . event-ref) (bound-ref . field-ref)
    (bound-set! . field-set!) (call-with-canvas . with-canvas)
    (call-with-fork . with-fork)
    (call-with-transform . with-transform) (count-matches . entity-count)
    (for-each-past-event . for-each-event) (make-closure . lambda)
    (make-start . start-script!) (nearest-match . nearest-entity) (only-match . only-entity)
    (pass! . define-rule) (position-ref . match) (run-query . for-each-entity)
    (start . start-script!) (visit-entity . with-entity)))

(define (callee-of scope name)
  "What is called inside the engine is put down to the user's call that has led there."
  (match (and (eq? (scope-source scope) (scope-origin scope)) (list name))
    (#f (as-rare (current-callee)))
    ((('engine name))
     (list 'rare (or (assq-ref expansions name) name) (scope-origin scope)))
    ((name) (and name (list name (scope-origin scope))))))

(define (call-in-scope scope name own-frame? thunk)
  "Call THUNK, which lowers a call of NAME, which is (engine NAME) if the user did not write
it.  Even in tail position it has its OWN-FRAME? if bytecode makes no call for it."
  (parameterize ((current-frames (frames scope own-frame?))
                 (current-path (scope-path scope))
                 (current-callee (callee-of scope name)))
    (thunk)))
