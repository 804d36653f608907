;;; Tracing which inputs a game reads, so that `reprise explore' knows which are worth
;;; trying.  A read is one of
;;;
;;;   KEY, mouse, wheel, text      (button NAME PLAYER)      (action NAME PLAYER)
;;;   any-key                      (axis NAME PLAYER)
;;;
;;; where PLAYER is #f for anyone.

(define-module (reprise internal input reads)
  #:use-module (reprise internal base settings)
  #:export (noting-reads?
            note-read!
            call-noting-reads))

;; The reads so far, the latest first; or #f if they are not being traced.
(define reads (make-rare-parameter #f))

(define-inlinable (noting-reads?)
  (->bool (reads)))

(define-syntax-rule (note-read! expression)
  (when (reads)
    (let ((read expression))
      (unless (member read (reads))
        (reads (cons read (reads)))))))

(define (call-noting-reads thunk)
  "Return a list of the reads of THUNK, and then its values."
  (parameterize ((reads '()))
    (call-with-values thunk
      (lambda results (apply values (reverse (reads)) results)))))
