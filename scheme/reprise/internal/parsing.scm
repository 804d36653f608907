;;; Bounds for the parsers of text, which are Guile's and its libraries', and have none.

(define-module (reprise internal parsing)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal places)
  #:use-module (rnrs bytevectors)
  #:use-module (system vm vm)
  #:export (call-with-bounded-stack
            check-digits))

;; Under half of what a guard allows, so that this is met first: the stack grows by doubling.
(define stack-words-allowed (* 4000 1000))

(define (call-with-bounded-stack thunk too-deep)
  "Call THUNK, which parses; or if that takes too much stack, TOO-DEEP in its place."
  (let ((tag (make-prompt-tag)))
    (call-with-prompt tag
      (lambda ()
        (call-with-stack-overflow-handler stack-words-allowed thunk
                                          (lambda () (abort-to-prompt tag))))
      (lambda (_) (too-deep)))))

(define (check-digits bytes file most)
  "Refuse BYTES, which are the Scheme or JSON of FILE, if a number has more than MOST
digits.  Reading one takes time as the square of its length."
  (define end (bytevector-length bytes))
  (let loop ((offset 0) (line 1) (digits 0) (quoted? #f))
    (cond ((> digits most)
           (fail-at (make-place file line 0) "this number has more than ~a digits" most))
          ((>= offset end) #t)
          (else
           (let ((next (+ offset 1)))
             (case (integer->char (bytevector-u8-ref bytes offset))
               ((#\0 #\1 #\2 #\3 #\4 #\5 #\6 #\7 #\8 #\9 #\a #\b #\c #\d #\e #\f
                 #\A #\B #\C #\D #\E #\F)
                (loop next line (if quoted? 0 (+ digits 1)) quoted?))
               ((#\*) (loop next line (- end) quoted?)) ;those of #*0110 are bits
               ((#\") (loop next line 0 (not quoted?)))
               ((#\\) (loop (+ next 1) line 0 quoted?))
               ((#\newline) (loop next (+ line 1) 0 quoted?))
               (else (loop next line 0 quoted?))))))))
