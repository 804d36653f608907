;;; Printing the user's values in messages.  They may be huge, deep or circular, so only the
;;; start of each is shown.

(define-module (reprise internal base excerpts)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 control)
  #:use-module (ice-9 iconv)
  #:autoload (ice-9 pretty-print) (truncated-print)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-9 gnu)
  #:export (call-with-short-output
            abridge
            format-text))

(define (call-with-short-output most print)
  "Return what PRINT writes to the port that it is given.  Stop it after about MOST bytes:
the printed form of linked records can be longer than any memory."
  (define (text-of bytes) (bytevector->string bytes "UTF-8" 'substitute))
  (call-with-values open-bytevector-output-port
    (lambda (kept get-bytes)
      (let/ec return
        (define (write! bytes start count)
          (put-bytevector kept bytes start (min count (- most (ftell kept))))
          (when (>= (ftell kept) most)
            (return (string-append (text-of (get-bytes)) "…")))
          count)
        (let ((port (make-custom-binary-output-port "text" write! #f #f #f)))
          (set-port-encoding! port "UTF-8")
          (print port)
          (force-output port)
          (text-of (get-bytes)))))))

(define-record-type <verbatim>
  (verbatim text)
  verbatim?
  (text verbatim-text))

(set-record-type-printer! <verbatim>
  (lambda (object port) (display (verbatim-text object) port)))

(define (abridge object)
  "Return the first few hundred pieces of OBJECT, with dots for the rest.  Guile's printer
recurses in C, and what is deep enough would crash it."
  (define left 300)
  (define (copy object)
    (cond ((pair? object) (copy-items object))
          ((vector? object) (list->vector (copy-items (vector->list object))))
          ((and (array? object) (eq? (array-type object) #t)) 'array…)
          ((%reference? object) (copy (%referent object)))
          ((struct? object)
           (verbatim (call-with-short-output 200 (lambda (port) (write object port)))))
          (else object)))
  (define (copy-items items)
    (set! left (- left 1))
    (cond ((not (pair? items)) (copy items))
          ((negative? left) '(…))
          (else (let ((head (copy (car items))))
                  (cons head (copy-items (cdr items)))))))
  (copy object))

;; A value in a message, which might be huge.
(define-record-type <excerpt>
  (excerpt value)
  excerpt?
  (value excerpt-value))

(set-record-type-printer! <excerpt>
  (lambda (excerpt port)
    (display (call-with-output-string
               (lambda (port)
                 (truncated-print (excerpt-value excerpt) #:port port #:width 70)))
             port)))

(define (shorten text)
  (if (> (string-length text) 1000)
      (string-append (string-take text 1000) "…")
      text))

(define (format-text template arguments)
  (apply simple-format #f template
         (map (lambda (value)
                (cond ((string? value) (shorten value))
                      ((or (pair? value) (array? value)) (excerpt (abridge value)))
                      ((struct? value) (abridge value))
                      (else value)))
              arguments)))
