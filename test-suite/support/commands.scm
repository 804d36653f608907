;;; Typing at the REPL, without a socket.

(define-module (support commands)
  #:use-module (ice-9 regex)
  #:use-module (reprise internal repl session)
  #:use-module (srfi srfi-1)
  #:export (type-at-repl))

(define (type-at-repl module . lines)
  "Return what the REPL prints for LINES in MODULE, less its greeting, its prompts, and the
folders of files."
  (let ((output (call-with-output-string
                  (lambda (port)
                    (run-repl (open-input-string (string-join lines "\n" 'suffix)) port
                              module)))))
    (string-trim-right
     (fold (lambda (pattern text) (regexp-substitute/global #f pattern text 'pre 'post))
           output
           '("^Reprise [^\n]*\n" "scheme@\\([^)]*\\)> " "/[^ \n]*/"
             "commands.scm:[0-9]+: ")))))
