;;; `reprise script': a file, evaluated form by form.

(define-module (reprise internal commands script)
  #:use-module (ice-9 match)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal game batch)
  #:export (main))

(define usage "\
Usage: reprise script FILE [ARGUMENT]...
Evaluate FILE form by form, with no window and no REPL.  Time moves only by `step!'.
")

(define (option? argument)
  (string-prefix? "-" argument))

(define (main arguments)
  (match arguments
    (() (usage-error "`script' takes a file"))
    (((? option? option) . rest)
     (parse-arguments (list option) usage '()) ;which returns only for `--'
     (main rest))
    ((file . arguments) (run-script file arguments))))
