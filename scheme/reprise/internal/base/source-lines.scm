;;; The lines of the user's files, as they are saved, to show beside a place.

(define-module (reprise internal base source-lines)
  #:use-module (ice-9 textual-ports)
  #:use-module (reprise internal base places)
  #:export (file-lines
            source-line))

(define (file-lines file)
  "Return a vector of the lines of FILE, which is empty if that cannot be read."
  (list->vector
   (map (lambda (line) (string-trim-right line #\return))
        (or (false-if-exception
             (string-split (call-with-input-file file get-string-all #:encoding "UTF-8")
                           #\newline))
            '()))))

(define (source-line place)
  (let ((lines (file-lines (place-file place))))
    (and (<= (place-line place) (vector-length lines))
         (vector-ref lines (- (place-line place) 1)))))
