;;; Two procedures by which the engine's own helpers tell the compiler what to leave out.

(define-module (reprise internal compiler hints)
  #:export (in-native-code?
            leave-kernel!))

(define (in-native-code?)
  "Return false.  In native code, it is known to be true."
  #f)

(define (leave-kernel!)
  "Do nothing.  A kernel leaves a row that gets here to bytecode."
  *unspecified*)
