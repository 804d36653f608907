;;; The examples in the manual's source.

(define-module (support examples)
  #:use-module (ice-9 match)
  #:use-module (ice-9 regex)
  #:use-module (srfi srfi-1)
  #:use-module (support harness)
  #:export (blocks-in))

(define (unescaped lines)
  (regexp-substitute/global #f "@([@{}])" (string-join lines "\n" 'suffix) 'pre 1 'post))

(define (blocks-in chapter)
  "Return a list of (KIND TEXT COMMENT) for the blocks in the Texinfo file CHAPTER.  KIND is
`lisp' or `example', and COMMENT is that on the line before, or #f."
  (define file (in-source (in-vicinity "doc" chapter)))
  (let loop ((lines (string-split (read-file file) #\newline)))
    (match lines
      ((_) '())
      ((before (and start (or "@lisp" "@example")) . rest)
       (let ((body (take-while (lambda (line) (not (string-prefix? "@end " line))) rest)))
         (cons (list (string->symbol (string-drop start 1))
                     (unescaped body)
                     (and (string-prefix? "@c " before) (string-drop before 3)))
               (loop (drop rest (length body))))))
      ((_ . rest) (loop rest)))))
