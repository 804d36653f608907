;;; Overriding a procedure of Guile's for the whole process.  The variable itself is set, so
;;; this reaches compiled libraries and `eval' as it does the game's own code.

(define-module (reprise internal base overrides)
  #:export (override!))

(define (override! module-name name wrap)
  "Set NAME, in the module MODULE-NAME, to the procedure that WRAP makes of its value.
Return that procedure."
  (let* ((variable (module-variable (resolve-interface module-name) name))
         (original (variable-ref variable))
         (procedure (wrap original)))
    (set-procedure-property! procedure 'name name)
    (variable-set! variable procedure)
    procedure))
