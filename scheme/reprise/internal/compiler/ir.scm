;;; The intermediate representation, and the state of the pass that makes it (lower.scm).
;;;
;;; A program is a list of functions, each of which is a list of statements:
;;;
;;;   (set VARIABLE EXPRESSION)    (do EXPRESSION)    (if EXPRESSION STATEMENTS STATEMENTS)
;;;   (label NUMBER)    (goto NUMBER)    (begin STATEMENT ...)    (return EXPRESSION)
;;;   (rare)            what follows is seldom reached
;;;   (bail)            in a kernel: leave this row to bytecode
;;;
;;; Each variable has a type, and is set once, unless control flow joins at it.  An
;;; expression is a variable, a number, or one of:
;;;
;;;   (OPERATION EXPRESSION ...)   an operator of C, or a function of the headers in c.scm
;;;   (constant DATUM)             an object, which the code is given when it is linked
;;;   (promised PROMISE)           the same, for one that is slow to make
;;;   (input INPUT)                what Scheme works out before each run
;;;   (memo THUNK LASTING?)        the slot for what a thunk gives when it is first needed
;;;   (site SITE)                  the number of a place in the user's code
;;;   (component HANDLE)           the number of a component or a resource
;;;   (column HANDLE NAME TYPE)    in a kernel: a field of the row; with `previous' at the
;;;                                end, as it was before the tick
;;;   (function FUNCTION)          the name of another of the program's

(define-module (reprise internal compiler ir)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler types)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (new-variable
            ir-variable?
            variable-name
            variable-type
            make-input
            input-source
            input-name
            input-type
            input-bound
            input-thunk
            make-site
            site-frames
            site-callee
            make-function
            function-name
            function-parameters
            function-statements
            set-function-statements!

            make-root-path
            path-child
            fact
            learn!

            make-pass
            current-pass
            current-path
            current-frames
            pass-learned?
            pass-assumptions
            assumptions
            root-path
            kernel?
            read-only-pass?
            give-up!
            needs-routine!
            next-number!
            current-site
            emit!
            capture
            dead-end!
            hole!
            fill!))

;; TYPE is as in types.scm, or else a string: the C for one of the runtime's own.
(define-record-type <variable>
  (new-variable name type)
  ir-variable?
  (name variable-name)
  (type variable-type))

(set-record-type-printer! <variable>
  (lambda (variable port)
    (simple-format port "~a:~a" (variable-name variable)
                   (match (variable-type variable)
                     ((? string? text) text)
                     (type (type->list type))))))

(define-record-type <input>
  (make-input source name type bound thunk)
  input?
  (source input-source)                 ;`eq?' for those that are the same
  (name input-name)
  (type input-type)
  (bound input-bound)
  (thunk input-thunk))

(define-record-type <site>
  (make-site frames callee)
  site?
  (frames site-frames)                  ;that bytecode would have: (SOURCE . PROCEDURE-NAME)
  (callee site-callee))                 ;for `explain': ([rare] NAME SOURCE), or #f

(define-record-type <function>
  (make-function name parameters statements)
  function?
  (name function-name)
  (parameters function-parameters)
  (statements function-statements set-function-statements!))

;;; The pass.

(define-record-type <pass>
  (%make-pass kernel? read-only? root assumptions statements count learned?)
  pass?
  (kernel? pass-kernel?)
  (read-only? pass-read-only?)
  (root pass-root)
  (assumptions pass-assumptions)
  (statements pass-statements set-pass-statements!) ;of the open block, the last first
  (count pass-count set-pass-count!)
  (learned? pass-learned? set-pass-learned!))

(define (make-pass root kernel? read-only?)
  (%make-pass kernel? read-only? root (make-assumptions) '() 0 #f))

(define current-pass (make-parameter #f))

;; Those of the call that is being lowered.
(define current-path (make-parameter #f))
(define current-frames (make-parameter '()))

(define (assumptions) (pass-assumptions (current-pass)))
(define (root-path) (pass-root (current-pass)))

(define (kernel?)
  "Return true if the code is for a kernel, which can call nothing."
  (pass-kernel? (current-pass)))

(define (read-only-pass?)
  (pass-read-only? (current-pass)))

(define (give-up! reason)
  (throw 'cannot-compile reason))

(define (needs-routine!)
  (when (kernel?)
    (give-up! "it makes or changes an object, or reaches beyond its row")))

(define (next-number!)
  (let ((pass (current-pass)))
    (set-pass-count! pass (+ (pass-count pass) 1))
    (pass-count pass)))

(define* (current-site #:optional callee)
  (list 'site (make-site (current-frames) callee)))

;;; Facts.  The pass starts by assuming the best, as that a variable is never assigned.
;;; What it learns otherwise it notes here, and it is run again until it learns nothing.

;; A path is a place in the code as it is inlined: the calls that lead there.
(define-record-type <path>
  (make-path children facts)
  path?
  (children path-children set-path-children!)
  (facts path-facts set-path-facts!))

(define (make-root-path) (make-path '() '()))

(define (path-child path key)
  (or (assq-ref (path-children path) key)
      (let ((child (make-root-path)))
        (set-path-children! path (acons key child (path-children path)))
        child)))

(define (fact path key)
  (assq-ref (path-facts path) key))

(define (learn! path key value)
  "Note VALUE as the fact KEY of PATH, and return it."
  (unless (equal? value (fact path key))
    (set-path-facts! path (acons key value (path-facts path)))
    (set-pass-learned! (current-pass) #t))
  value)

;;; Blocks.

(define (emit! . statement)
  (set-pass-statements! (current-pass) (cons statement (pass-statements (current-pass)))))

(define block (make-prompt-tag))

(define (dead-end!)
  "Stop lowering this block: control does not get any further in it."
  (abort-to-prompt block))

(define (capture thunk)
  "Return the statements that THUNK emits, and its result, or #f at a dead end."
  (let* ((pass (current-pass))
         (outer (pass-statements pass)))
    (set-pass-statements! pass '())
    (let* ((result (call-with-prompt block thunk (const #f)))
           (statements (reverse (pass-statements pass))))
      (set-pass-statements! pass outer)
      (values statements result))))

(define (hole!)
  "Emit a place for statements that are not known yet, and return it."
  (emit! 'begin)
  (car (pass-statements (current-pass))))

(define (fill! hole thunk)
  (receive (statements result) (capture thunk)
    (set-cdr! hole statements)
    result))
