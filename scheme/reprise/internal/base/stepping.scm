;;; Where a debugger takes over from the user's bytecode: debug/tracing.scm.

(define-module (reprise internal base stepping)
  #:export (stepper
            steppable))

;; #f, or a procedure that does as `steppable'.
(define stepper (make-fluid #f))

(define-inlinable (steppable procedure owners)
  "Return what to call for PROCEDURE, the body of a system, a script or the like.  For a
system, OWNERS is an alist from the names of its free variables to their values; else #f."
  (let ((take-over (fluid-ref stepper)))
    (if take-over (take-over procedure owners) procedure)))
