;;; Tracing which inputs a game reads, so that `reprise explore' knows which are worth
;;; trying.  A read is one of
;;;
;;;   KEY, mouse, wheel, text      (button NAME PLAYER)      (action NAME PLAYER)
;;;   any-key                      (axis NAME PLAYER)
;;;
;;; where PLAYER is #f for anyone.

(define-module (reprise internal input reads)
  #:export (note-read!
            call-noting-reads))

;; The reads so far, the latest first; or #f if they are not being traced.
(define %reads (make-fluid #f))

(define-syntax-rule (note-read! expression)
  (let ((reads (fluid-ref %reads)))
    (when reads
      (let ((read expression))
        (unless (member read reads)
          (fluid-set! %reads (cons read reads)))))))

(define (call-noting-reads thunk)
  "Return a list of the reads of THUNK, and then its values."
  (with-fluids ((%reads '()))
    (call-with-values thunk
      (lambda results (apply values (reverse (fluid-ref %reads)) results)))))
