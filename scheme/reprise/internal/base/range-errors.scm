;;; Guile 3.0.8 leaves a null pointer in the error for a negative index, where it means
;;; zero, and any handler that looks at that crashes.  Errors from C all pass through
;;; `throw', so loading this module has that mend them first.

(define-module (reprise internal base range-errors)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1))

(define (mend! limits)
  (pair-for-each (lambda (pair)
                   (when (zero? (object-address (car pair)))
                     (set-car! pair 0)))
                 limits))

(let ((guile-throw (module-ref the-root-module 'throw)))
  (define (throw key . arguments)
    "Raise an exception of the kind KEY, a symbol, with ARGUMENTS for its handler."
    (match (and (eq? key 'out-of-range) arguments)
      ((_ _ (? list? limits) _) (mend! limits))
      (_ #t))
    (apply guile-throw key arguments))
  (module-set! the-root-module 'throw throw))
