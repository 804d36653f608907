;;; What Guile's reader and the XML and JSON parsers lack: limits on nesting and on the
;;; length of numbers, and reading CR LF as LF.

(define-module (reprise internal base parsing)
  #:use-module (ice-9 iconv)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (system vm vm)
  #:export (call-with-bounded-stack
            check-digits
            plain-line-ends))

;; Under half of what the watchdog allows, so this is met first: stacks grow by doubling.
(define stack-words-allowed (* 4000 1000))

(define (call-with-bounded-stack thunk too-deep)
  "Call THUNK, which parses; or if that takes too much stack, TOO-DEEP in its place."
  (let ((tag (make-prompt-tag)))
    (call-with-prompt tag
      (lambda ()
        (call-with-stack-overflow-handler stack-words-allowed thunk
                                          (lambda () (abort-to-prompt tag))))
      (lambda (_) (too-deep)))))

(define (plain-line-ends bytes)
  "Return BYTES with LF for each CR LF, which Guile's reader keeps in strings and refuses
after a backslash.  As a second value, return a procedure from the index of a line to the
number of bytes that were dropped before it."
  (define (plain line)
    (if (string-suffix? "\r" line) (string-drop-right line 1) line))
  (define (count-dropped line counts)
    (cons (+ (car counts) (if (string-suffix? "\r" line) 1 0)) counts))
  (if (let search ((offset 0))
        (and (< offset (bytevector-length bytes))
             (or (= (bytevector-u8-ref bytes offset) 13) (search (+ offset 1)))))
      (let* ((lines (string-split (bytevector->string bytes "ISO-8859-1") #\newline))
             (dropped (list->vector (reverse (fold count-dropped '(0) lines)))))
        (values (string->bytevector (string-join (map plain lines) "\n") "ISO-8859-1")
                (lambda (line) (vector-ref dropped line))))
      (values bytes (const 0))))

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
