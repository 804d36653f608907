;;; Prints reprise(1), from what the commands say of themselves.

(use-modules (ice-9 match) (ice-9 popen) (ice-9 regex) (ice-9 string-fun)
             (ice-9 textual-ports) (srfi srfi-1))

(define (output-of . arguments)
  "Return the lines that `reprise' prints for ARGUMENTS."
  (let* ((pipe (apply open-pipe* OPEN_READ "reprise" arguments))
         (text (get-string-all pipe)))
    (unless (zero? (close-pipe pipe))
      (error "reprise failed" arguments))
    (string-split (string-trim-right text) #\newline)))

(define (escaped text)
  (fold (match-lambda* (((plain . roff) text) (string-replace-substring text plain roff)))
        text
        '(("\\" . "\\e") ("-" . "\\-") ("'" . "\\(aq") ("`" . "\\(aq"))))

(define (show-line line)
  (define (field found index) (escaped (match:substring found index)))
  (cond ((string-match "^(Usage|  or): +(.*)" line)
         => (lambda (found) (format #t ".PP~%\\fB~a\\fR~%.PP~%" (field found 2))))
        ((string-match "^  (--[^ ]+( [A-Z][^ ]*)?) +(.*)" line)
         => (lambda (found)
              (format #t ".TP~%\\fB~a\\fR~%\\&~a~%" (field found 1) (field found 3))))
        ((string-null? line) (display ".PP\n"))
        (else (format #t "\\&~a~%" (escaped line)))))

(define commands
  (filter-map (lambda (line)
                (and=> (string-match "^  ([a-z][^ ]*) " line)
                       (lambda (found) (match:substring found 1))))
              (output-of "--help")))

(format #t ".TH REPRISE 1 \"\" ~s \"User Commands\"~%" (car (output-of "--version")))
(display "\
.SH NAME
reprise \\- a live game engine for Guile
.SH SYNOPSIS
.B reprise
.IR COMMAND \" [\" ARGUMENT ]...
.br
.B reprise
.BR \\-\\-help \" | \" \\-\\-version
.SH COMMANDS
")
(for-each (lambda (command)
            (format #t ".SS ~a~%" command)
            (for-each show-line (output-of command "--help")))
          commands)
(display "\
.SH \"EXIT STATUS\"
0 for success, 1 for failure, and 2 for a mistake in the command line.
A game or a script that calls \\fBexit\\fR gives its own.
After SIGINT, SIGTERM or SIGHUP, a game tidies up and then ends by that signal.
.SH \"SEE ALSO\"
The whole manual: \\fBinfo reprise\\fR
")
