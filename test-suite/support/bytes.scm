;;; Putting binary files together from trees of bytes and strings.

(define-module (support bytes)
  #:use-module (ice-9 match)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (system foreign)
  #:use-module (system foreign-library)
  #:export (flatten
            little
            big
            size-of
            checksum
            zlib))

(define (flatten . trees)
  (append-map (match-lambda
                ((? list? items) (apply flatten items))
                ((? string? text) (map char->integer (string->list text)))
                (byte (list byte)))
              trees))
(define (little size . numbers)
  (map (lambda (n) (map (lambda (i) (bit-extract n (* 8 i) (* 8 (+ i 1)))) (iota size)))
       numbers))
(define (big size . numbers) (map reverse (apply little size numbers)))
(define (size-of . trees) (length (flatten trees)))

(define (checksum name start tree)
  (let ((bytes (u8-list->bytevector (flatten tree))))
    ((foreign-library-function "libz" name #:return-type unsigned-long
                               #:arg-types (list unsigned-long '* unsigned-int))
     start (bytevector->pointer bytes) (bytevector-length bytes))))

(define (zlib . trees)
  "Return TREES in zlib's format, as one block that is not compressed."
  (let ((size (size-of trees)))
    (list #x78 1 1 (little 2 size (lognot size)) trees
          (big 4 (checksum "adler32" 1 trees)))))
