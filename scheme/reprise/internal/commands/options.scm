;;; A command's options: one list gives both their parsing and their help.

(define-module (reprise internal commands options)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-37)
  #:export (program-name
            usage-error
            flag
            setting
            whole-number
            parse-arguments))

(define program-name (make-parameter "reprise"))

(define (usage-error template . arguments)
  (apply warn-user template arguments)
  (simple-format (current-error-port) "Try `~a --help'.~%" (program-name))
  (exit 2))

(define-record-type <choice>
  (make-choice name placeholder help convert default)
  choice?
  (name choice-name)
  (placeholder choice-placeholder)      ;what the help calls its value, or #f
  (help choice-help)
  (convert choice-convert)
  (default choice-default))

(define (flag name help)
  (make-choice name #f help (const #t) #f))

(define* (setting name placeholder help #:key (convert (lambda (_ text) text)) default)
  "Return an option whose value is what CONVERT makes of NAME and the text.  With a DEFAULT
text, the user need give none."
  (make-choice name placeholder help convert default))

(define* (whole-number #:optional (least 0) (most +inf.0))
  (lambda (name text)
    (let ((number (and (string-every char-set:digit text) (string->number text))))
      (if (and (exact-integer? number) (<= least number most))
          number
          (usage-error "--~a takes a whole number~a~a, not `~a'" name
                       (if (zero? least) "" (simple-format #f " from ~a" least))
                       (if (finite? most) (simple-format #f " up to ~a" most) "") text)))))

(define (needs-value? choice)
  (and (choice-placeholder choice) (not (choice-default choice))))

(define (show-help usage choices)
  (display usage)
  (newline)
  (for-each (match-lambda
              (($ <choice> name placeholder help _ default)
               (let ((value (cond (default (string-append "[=" placeholder "]"))
                                  (placeholder (string-append " " placeholder))
                                  (else ""))))
                 (simple-format #t "  --~a ~a~%"
                                (string-pad-right (string-append name value) 20) help))))
            (append choices (list (flag "help" "show this"))))
  (explaining "write the help" force-output)
  (exit 0))

(define (join-values arguments choices)
  "Return ARGUMENTS with `--name value' as `--name=value', as SRFI 37 wants it."
  (define (takes-value? argument)
    (any (lambda (choice)
           (and (needs-value? choice)
                (equal? argument (string-append "--" (choice-name choice)))))
         choices))
  (let loop ((arguments arguments))
    (match arguments
      (() '())
      (((? takes-value? name)) (usage-error "~a needs a value" name))
      (((? takes-value? name) value . rest)
       (cons (string-append name "=" value) (loop rest)))
      ((argument . rest) (cons argument (loop rest))))))

(define (choice->option choice)
  (option (list (choice-name choice)) #f #t
          (lambda (option name text operands keywords)
            (when (and text (not (choice-placeholder choice)))
              (usage-error "--~a takes no value" name))
            (values operands
                    (cons* ((choice-convert choice) name (or text (choice-default choice)))
                           (symbol->keyword (string->symbol name))
                           keywords)))))

(define (parse-arguments arguments usage choices)
  "Return a pair of the operands in ARGUMENTS, and the CHOICES there as keyword arguments.
For `--help', show USAGE and CHOICES, and exit."
  (call-with-values
      (lambda ()
        (args-fold (join-values arguments choices)
                   (cons (option '("help" #\h) #f #f (lambda _ (show-help usage choices)))
                         (map choice->option choices))
                   (lambda (option name . _)
                     (usage-error "there is no option ~a~a"
                                  (if (char? name) "-" "--") name))
                   (lambda (operand operands keywords)
                     (values (cons operand operands) keywords))
                   '() '()))
    (lambda (operands keywords) (cons (reverse operands) (reverse keywords)))))
