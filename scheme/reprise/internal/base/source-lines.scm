;;; The lines of the user's files, to show beside a place.

(define-module (reprise internal base source-lines)
  #:use-module (ice-9 match)
  #:use-module (ice-9 textual-ports)
  #:use-module (reprise internal base places)
  #:use-module (srfi srfi-1)
  #:export (file-lines
            note-unsaved-text!
            lines-at
            source-line))

(define (text->lines text)
  (map (lambda (line) (string-trim-right line #\return)) (string-split text #\newline)))

(define (file-lines file)
  "Return a vector of the lines of FILE as it is saved, or of none if it cannot be read."
  (list->vector
   (or (false-if-exception
        (text->lines (call-with-input-file file get-string-all #:encoding "UTF-8")))
       '())))

;; What an editor has sent: by file, a list of (SAVED FIRST-LINE LINES), the latest first.
(define unsaved (make-hash-table))

(define (unsaved-in file saved)
  "Return what has been sent for FILE since it had the lines SAVED."
  (filter (lambda (entry) (equal? (car entry) saved)) (hash-ref unsaved file '())))

(define (note-unsaved-text! place text)
  "Note that the code at PLACE has been replaced by TEXT, until its file is saved."
  (let* ((file (place-file place))
         (saved (if (absolute-file-name? file) (file-lines file) #())))
    (hash-set! unsaved file
               (cons (list saved (place-line place) (text->lines text))
                     (remove (lambda (entry) (= (cadr entry) (place-line place)))
                             (unsaved-in file saved))))))

(define (lines-at place)
  "Return a vector of the lines of the text that has the expression at PLACE."
  (define saved (file-lines (place-file place)))
  (define (opens-there? line)
    (string-prefix? "(" line 0 1 (min (place-column place) (string-length line))))
  (or (any (match-lambda
             ((_ first lines)
              (let ((index (- (place-line place) first)))
                (and (< -1 index (length lines)) (opens-there? (list-ref lines index))
                     (list->vector (append (make-list (- first 1) "") lines))))))
           (unsaved-in (place-file place) saved))
      saved))

(define (source-line place)
  (let ((lines (lines-at place)))
    (and (<= (place-line place) (vector-length lines))
         (vector-ref lines (- (place-line place) 1)))))
