;;; Usage: guile manual-entries.scm INFO-FILE
;;; Writes an alist from each name that the manual defines to the text of its entry.

(use-modules (ice-9 match) (ice-9 regex) (ice-9 textual-ports) (srfi srfi-1))

(define (parts file)
  "Return FILE, and the files that it has been split into."
  (cons file (unfold (lambda (number) (not (file-exists? (format #f "~a-~a" file number))))
                     (lambda (number) (format #f "~a-~a" file number))
                     1+ 1)))

(define (lines-of file)
  (string-split (call-with-input-file file get-string-all #:encoding "UTF-8") #\newline))

(define (heading? line) (string-prefix? " -- " line))
(define (continuation? line) (string-prefix? (make-string 10 #\space) line))
(define (body? line) (or (string-null? line) (string-prefix? "     " line)))

(define (name-in heading)
  (string->symbol (match:substring (string-match "^ -- [^:]+: ([^ ]+)" heading) 1)))

(define (entries lines)
  (match (find-tail heading? lines)
    (#f '())
    (lines
     (let* ((headings (take-while (lambda (line) (or (heading? line) (continuation? line)))
                                  lines))
            (rest (drop lines (length headings)))
            (body (take-while body? rest))
            (text (string-trim-right (string-join (append headings body) "\n"))))
       (append (map (lambda (heading) (cons (name-in heading) text))
                    (filter heading? headings))
               (entries (drop rest (length body))))))))

(set-port-encoding! (current-output-port) "UTF-8")
(write (entries (append-map lines-of (parts (second (command-line))))))
(newline)
