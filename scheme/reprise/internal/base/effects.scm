;;; Effects: what a tick does outside the world, such as making a sound.  They
;;; wait until the tick has succeeded, and never happen on a fork.

(define-module (reprise internal base effects)
  #:use-module (reprise internal base phase)
  #:export (effect!
            call-holding-effects))

;; The running tick's thunks, the latest first.
(define %held (make-fluid #f))

(define (effect! thunk)
  "Call THUNK when the running tick has succeeded, or now if there is none."
  (cond ((forked?) #t)
        ((fluid-ref %held) => (lambda (held) (fluid-set! %held (cons thunk held))))
        (else (thunk)))
  *unspecified*)

(define-inlinable (call-holding-effects thunk)
  "Call THUNK, and return a pair of its value and a list of the effects that it asked for."
  (with-fluids ((%held '()))
    (let* ((value (thunk))
           (held (fluid-ref %held)))
      (cons value (if (null? held) '() (reverse held))))))
