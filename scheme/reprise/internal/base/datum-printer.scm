;;; Plain data as text that reads back equal.  Guile's `write' is not enough: it gets
;;; combining characters wrong, and odd symbols that have a backslash, or a colon at one
;;; end.

(define-module (reprise internal base datum-printer)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal base errors)
  #:use-module (rnrs bytevectors)
  #:export (datum->text
            check-readable))

(define (print-symbol symbol port)
  (define (print-letter letter)
    (if (or (memv letter '(#\\ #\})) (char<? letter #\space))
        (simple-format port "\\x~a;" (number->string (char->integer letter) 16))
        (write-char letter port)))
  (define (needs-braces? text)
    (or (string-prefix? "#{" text)
        (and (or (string-prefix? ":" text) (string-suffix? ":" text))
             (not (eq? symbol (false-if-exception (call-with-input-string text read)))))))
  (let ((text (object->string symbol)))
    (cond ((needs-braces? text)
           (display "#{" port)
           (string-for-each print-letter (symbol->string symbol))
           (display "}#" port))
          (else (display text port)))))

(define (splices? datum)
  "Return true if a comma before DATUM would read as `,@'."
  (and (symbol? datum) (string-prefix? "@" (symbol->string datum))))

(define (print datum port)
  (match datum
    (('unquote (and escaped (not (? splices?))))
     (display "," port)
     (print escaped port))
    ((first . rest)
     (display "(" port)
     (print first port)
     (let loop ((rest rest))
       (match rest
         (() #t)
         ((next . rest) (display " " port) (print next port) (loop rest))
         (tail (display " . " port) (print tail port))))
     (display ")" port))
    ((? vector?) (display "#" port) (print (vector->list datum) port))
    ((? symbol?) (print-symbol datum port))
    ((? keyword?) (display "#:" port) (print-symbol (keyword->symbol datum) port))
    ((? char? (= char-general-category (or 'Mn 'Mc 'Me)))
     (simple-format port "#\\x~a" (number->string (char->integer datum) 16)))
    (_ (write datum port))))

(define (datum->text datum)
  (call-with-output-string (lambda (port) (print datum port))))

(define (check-readable datum what)
  "Raise an error about WHAT, a phrase, unless DATUM would come back from a file as it is."
  (define (refuse reason)
    (fail "~a could not be read again: ~a" what reason))
  (unless (or (boolean? datum) (and (real? datum) (inexact? datum)))
    (match (with-exception-handler (compose refuse reprise-error-text)
             (lambda () (read-nodes (string->utf8 (datum->text datum)) #f 0))
             #:unwind? #t #:unwind-for-type 'reprise-error)
      (((= node-datum (? (lambda (read) (equal? read datum))))) #t)
      (_ (refuse "it has no written form")))))
