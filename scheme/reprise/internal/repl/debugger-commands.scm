;;; The comma commands that hold a tick, step through it and set breakpoints.

(define-module (reprise internal repl debugger-commands)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base source-lines)
  #:use-module (reprise internal debug breakpoints)
  #:use-module (reprise internal debug slot-text)
  #:use-module (reprise internal debug stop-text)
  #:use-module (reprise internal debug stops)
  #:use-module ((reprise internal load compile) #:select (read-source-file))
  #:use-module (reprise internal load forms)
  #:use-module (reprise internal repl commands)
  #:use-module (reprise internal repl relocate)
  #:use-module (srfi srfi-1)
  #:export (debugger-commands))

(define* (print-stop stop #:optional (most 1))
  (display (stop->text stop most #:error? #t)))

(define (in-module usage procedure)
  "Do as `on-game-thread', for a PROCEDURE that takes the module first."
  (lambda (module arguments)
    ((on-game-thread usage (lambda (arguments) (procedure module arguments)))
     module arguments)))

(define (debug module arguments)
  (match arguments
    (() (print-stop (or (current-stop) (debug-tick!)) 20))
    ((who) (print-stop (debug-tick! #:entity (entity-of who module))))
    (_ #f)))

(define (mover way)
  (lambda (module arguments)
    (match arguments
      (() (print-stop (move-stop! 'expression way)))
      ((unit) (print-stop (move-stop! unit way)))
      (_ #f))))

(define (frame module arguments)
  (match arguments
    ((number) (let ((stop (require-stop)))
                (select-frame! stop number)
                (display (frame->text stop (stop-frame stop)))))
    (_ #f)))

(define (in module arguments)
  (match arguments
    ((form) (print-lines (evaluate-in-stop (require-stop) form module)))
    (_ #f)))

(define (inspect module arguments)
  (match arguments
    ((form (? exact-integer? path) ...)
     (print-lines (match (current-stop)
                    (#f (slot-lines (value-of form module) path))
                    (stop (call-with-stop-values stop form module
                                                 (lambda (value . _)
                                                   (slot-lines value path)))))))
    (_ #f)))

;;; Breakpoints.

(define (source-named name)
  "Return the loaded file that NAME is the name of, or the end of that."
  (match (filter (lambda (file)
                   (or (equal? file (false-if-exception (canonicalize-path name)))
                       (string-suffix? (string-append "/" name) file)))
                 (map listing-file (all-listings)))
    ((file) file)
    (() (fail "the game has no file ~s" name))
    (files (fail "~s could be ~a" name (string-join files " or ")))))

(define (body-line form)
  "Return the line on which the code of the top-level FORM starts, or #f if a tick runs
none."
  (define (after-options parts)
    (match (map syntax->datum parts)
      (((? keyword?) _ . _) (after-options (cddr parts)))
      (((? string?) _ . _) (after-options (cdr parts)))
      ((_ . _) (place-line (or (place-of (car parts)) (place-of form))))
      (() #f)))
  (syntax-case form ()
    ((word heading part ...)
     (match (syntax->datum #'(word heading))
       (((or 'define-system 'define-script 'define-repair) _)
        (after-options (match #'(part ...) ((_ . body) body) (() '()))))
       (((or 'define 'define* 'define-public) (_ . _)) (after-options #'(part ...)))
       (((or 'define-module 'use-modules 'define-component 'define-resource 'define-event
             'define-template 'define-record-type) _)
        #f)
       (_ (place-line (place-of form)))))
    (_ #f)))

(define (line-place name line)
  "Return the place of LINE, or if that is the heading of a definition, of its code."
  (let* ((place (make-place (source-named name) line 0))
         (lines (file-lines (place-file place)))
         (text (and (<= 1 line (vector-length lines)) (vector-ref lines (- line 1)))))
    (unless (and text (string-index text #\()
                 (not (string-prefix? ";" (string-trim text))))
      (fail "no expression starts on line ~a of ~a" line name))
    (match (and=> (find (lambda (form) (<= (place-line (place-of form)) line))
                        (reverse (filter place-of (read-source-file (place-file place)))))
                  body-line)
      (#f (fail "no tick runs line ~a of ~a" line name))
      (start (make-place (place-file place) (max start line) 0)))))

(define (print-breakpoints)
  (print-lines (match (line-breakpoints)
                 (() '("There are no breakpoints on lines."))
                 (all (numbered (map breakpoint->text all))))))

(define (break module arguments)
  (define (options->keywords options)
    (match options
      (() '())
      ((#:for who . rest) (cons* #:entity (entity-of who module) (options->keywords rest)))
      ((#:if form . rest) (cons* #:condition form (options->keywords rest)))
      (_ (fail "expected #:for ENTITY or #:if EXPRESSION, but got ~s" options))))
  (match arguments
    (() (print-breakpoints))
    (((? string? name) (? exact-integer? line) . options)
     (apply add-breakpoint! (line-place name line) module (options->keywords options))
     (print-breakpoints))
    (_ #f)))

(define (unbreak module arguments)
  (match arguments
    (() (for-each remove-breakpoint! (line-breakpoints)) (print-breakpoints))
    (((? exact-integer? number))
     (remove-breakpoint! (item-of (line-breakpoints) number "breakpoint"))
     (print-breakpoints))
    (((? string? name) (? exact-integer? line))
     (remove-breakpoint! (or (breakpoint-at (make-place (source-named name) line 0))
                             (fail "there is no breakpoint on that line")))
     (print-breakpoints))
    (_ #f)))

(define debugger-commands
  (map (match-lambda
         ((name usage summary procedure)
          (list name usage summary (in-module usage procedure))))
       `((debug ",debug [ENTITY]" "Show the held tick, or hold the next." ,debug)
         (next ",next [UNIT]" "Step by expression, over, out, row, system or tick."
               ,(mover 1))
         (back ",back [UNIT]" "Step back likewise." ,(mover -1))
         (frame ",frame N" "Choose a frame of the held tick." ,frame)
         (in ",in EXPRESSION" "Evaluate EXPRESSION in that frame." ,in)
         (inspect ",inspect EXPRESSION [N ...]"
                  "List the slots of a value, or of its Nth slot." ,inspect)
         (break ",break [\"FILE\" LINE]"
                "Set a breakpoint, with #:for ENTITY or #:if EXPRESSION." ,break)
         (unbreak ",unbreak [N|\"FILE\" LINE]" "Remove a breakpoint, or all." ,unbreak))))
