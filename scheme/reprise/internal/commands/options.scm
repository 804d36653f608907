;;; Command-line options.  One list of them gives both a command's parsing and its --help.

(define-module (reprise internal commands options)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-37)
  #:export (program-name
            usage-error
            flag
            value-option
            whole-number
            parse-arguments))

(define program-name (make-parameter "reprise"))

(define (usage-error template . arguments)
  (apply warn-user template arguments)
  (simple-format (current-error-port) "Try `~a --help'.~%" (program-name))
  (exit 2))

(define-record-type <option-spec>
  (make-spec name placeholder help convert default)
  spec?
  (name spec-name)
  (placeholder spec-placeholder)        ;what the help calls its value, or #f
  (help spec-help)
  (convert spec-convert)
  (default spec-default))

(define (flag name help)
  (make-spec name #f help (const #t) #f))

(define* (value-option name placeholder help #:key (convert (lambda (_ text) text)) default)
  "Return an option whose value is what CONVERT makes of NAME and the text.  With a DEFAULT
text, the user need give none."
  (make-spec name placeholder help convert default))

(define* (whole-number #:optional (least 0) (most +inf.0))
  (lambda (name text)
    (let ((number (and (string-every char-set:digit text) (string->number text))))
      (if (and (exact-integer? number) (<= least number most))
          number
          (usage-error "--~a takes a whole number~a~a, not `~a'" name
                       (if (zero? least) "" (simple-format #f " from ~a" least))
                       (if (finite? most) (simple-format #f " up to ~a" most) "") text)))))

(define (needs-value? spec)
  (and (spec-placeholder spec) (not (spec-default spec))))

(define (show-help usage specs)
  (display usage)
  (newline)
  (for-each (match-lambda
              (($ <option-spec> name placeholder help _ default)
               (let ((value (cond (default (string-append "[=" placeholder "]"))
                                  (placeholder (string-append " " placeholder))
                                  (else ""))))
                 (simple-format #t "  --~a ~a~%"
                                (string-pad-right (string-append name value) 20) help))))
            (append specs (list (flag "help" "show this"))))
  (explaining "write the help" force-output)
  (exit 0))

(define (join-values arguments specs)
  "Return ARGUMENTS with `--name value' as `--name=value', as SRFI 37 wants it."
  (define (takes-value? argument)
    (any (lambda (spec)
           (and (needs-value? spec)
                (equal? argument (string-append "--" (spec-name spec)))))
         specs))
  (let loop ((arguments arguments))
    (match arguments
      (() '())
      (((? takes-value? name)) (usage-error "~a needs a value" name))
      (((? takes-value? name) value . rest)
       (cons (string-append name "=" value) (loop rest)))
      ((argument . rest) (cons argument (loop rest))))))

(define (spec->option spec)
  (option (list (spec-name spec)) #f #t
          (lambda (option name text operands keywords)
            (when (and text (not (spec-placeholder spec)))
              (usage-error "--~a takes no value" name))
            (values operands
                    (cons* ((spec-convert spec) name (or text (spec-default spec)))
                           (symbol->keyword (string->symbol name))
                           keywords)))))

(define (parse-arguments arguments usage specs)
  "Return a pair of the operands in ARGUMENTS, and the SPECS there as keyword arguments.
For `--help', show USAGE and SPECS, and exit."
  (call-with-values
      (lambda ()
        (args-fold (join-values arguments specs)
                   (cons (option '("help" #\h) #f #f (lambda _ (show-help usage specs)))
                         (map spec->option specs))
                   (lambda (option name . _)
                     (usage-error "there is no option ~a~a"
                                  (if (char? name) "-" "--") name))
                   (lambda (operand operands keywords)
                     (values (cons operand operands) keywords))
                   '() '()))
    (lambda (operands keywords) (cons (reverse operands) (reverse keywords)))))
