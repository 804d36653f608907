;;; Previews: small copies of values, for a watch to keep.  The value itself might be huge
;;; or circular, or be changed afterwards.

(define-module (reprise internal debug watch-values)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal records instances)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (preview
            preview-values
            preview->string))

;; Stands for what is not copied, and is written as its parts between two strings.
(define-record-type <stand-in>
  (stand-in opening parts closing)
  stand-in?
  (opening stand-in-opening)
  (parts stand-in-parts)
  (closing stand-in-closing))

(set-record-type-printer! <stand-in>
  (lambda (object port) (display (preview->string object) port)))

(define (words text)
  (stand-in text '() ""))

(define the-rest (words "..."))
(define most-parts 24)
(define longest-text 120)

(define (shorten text)
  (if (> (string-length text) longest-text)
      (string-append (substring/copy text 0 longest-text) "...")
      (substring/copy text 0)))

(define (small? value)
  (cond ((exact-integer? value) (< (integer-length value) 256))
        ((number? value)
         (or (inexact? value)
             (and (small? (numerator value)) (small? (denominator value)))))
        (else (or (boolean? value) (symbol? value) (null? value) (char? value)
                  (keyword? value) (unspecified? value)))))

(define (preview-compound value)
  (define left most-parts)
  (define (copy-list items)
    (cond ((null? items) '())
          ((not (pair? items)) (copy items))
          ((<= left 0) (list the-rest))
          (else (let ((head (copy (car items))))
                  (cons head (copy-list (cdr items)))))))
  (define (copy-parts count ref)
    (copy-list (list-tabulate (min count most-parts) ref)))
  (define (copy value)
    (set! left (- left 1))
    (cond ((small? value) value)
          ((number? value) (exact->inexact value))
          ((string? value) (shorten value))
          ((pair? value) (copy-list value))
          ((array? value)
           (match (array-shape value)
             (((first last))
              (list->vector
               (copy-parts (- last first -1)
                           (lambda (index) (array-ref value (+ first index))))))
             (_ (words "#<array>"))))
          ((record? value)
           (let ((type (record-type-descriptor value)))
             (stand-in (string-append
                        "#<" (string-trim-both (symbol->string (record-type-name type))
                                               (char-set #\< #\>))
                        " ")
                       (copy-parts (length (record-type-fields type))
                                   (lambda (index) (position-ref value index)))
                       ">")))
          ((or (procedure? value) (hash-table? value))
           (words (shorten (object->string value))))
          (else (words "#<object>"))))
  (copy value))

(define (preview value)
  "Return VALUE, or if it could change or be large, a copy of its first few parts."
  (if (small? value) value (preview-compound value)))

(define (preview-values values)
  "Return one preview for the list VALUES, of none or of several."
  (stand-in "(values " (preview values) ")"))

(define (float->string float)
  "Return FLOAT to three places, or three digits if it is tiny."
  (let* ((size (abs float))
         (places (if (< 1e-12 size 0.1) (- 2 (inexact->exact (floor (log10 size)))) 3))
         (scale (expt 10 places)))
    (number->string (if (< 1e-12 size 1e12) (/ (round (* float scale)) scale) float))))

(define (preview->string preview)
  "Return PREVIEW as a short line of text."
  (define (row parts)
    (match parts
      (() "")
      ((last) (text last))
      ((first . (? pair? rest)) (string-append (text first) " " (row rest)))
      ((first . rest) (string-append (text first) " . " (text rest)))))
  (define (text preview)
    (match preview
      ((and (? real?) (? inexact?)) (float->string preview))
      ((and (? number?) (? inexact?) (= real-part x) (= (compose text imag-part) y))
       (string-append (text x) (if (string-index "+-" (string-ref y 0)) "" "+") y "i"))
      ((? pair?) (string-append "(" (row preview) ")"))
      ((? vector?) (string-append "#(" (row (vector->list preview)) ")"))
      (($ <stand-in> opening parts closing) (string-append opening (row parts) closing))
      (_ (object->string preview))))
  (shorten (text preview)))
