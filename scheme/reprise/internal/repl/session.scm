;;; The read-eval-print loop of one client, which has a thread of its own; and the table of
;;; comma commands.

(define-module (reprise internal repl session)
  #:use-module (ice-9 match)
  #:use-module (ice-9 rdelim)
  #:use-module (ice-9 receive)
  #:use-module (ice-9 threads)
  #:use-module (reprise internal base config)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load loader)
  #:autoload (reprise internal repl controls) (comma-commands)
  #:autoload (reprise internal repl describe) (describe print-expansion)
  #:autoload (reprise internal repl editor) (editor-status)
  #:use-module (reprise internal repl evaluate)
  #:autoload (reprise internal repl geiser) (geiser-eval geiser-load-file read-with-text)
  #:use-module (reprise internal tick controls)
  #:use-module (srfi srfi-1)
  #:export (run-repl
            start-terminal-session!))

(define-record-type <session>
  (make-session module fault)
  session?
  (module session-module set-session-module!)
  (fault session-fault set-session-fault!)) ;the last one

;;; Values.

;; The values that have been printed, which all sessions share.
(define-record-type <history>
  (make-history module mutex count)
  history?
  (module history-module)               ;which binds $1, $2 and so on
  (mutex history-mutex)
  (count history-count set-history-count!))

(define history (make-history (make-module) (make-mutex) 0))

(define (remember! value)
  "Bind VALUE to the next of $1, $2 and so on, and return that name."
  (with-mutex (history-mutex history)
    (let* ((number (+ (history-count history) 1))
           (name (symbol-append '$ (string->symbol (number->string number)))))
      (set-history-count! history number)
      (module-define! (history-module history) name value)
      name)))

(define (note-fault! session outcome)
  (let ((fault (outcome-fault outcome)))
    (when fault
      (when (fault-quit? fault)
        (raise-fault fault))
      (set-session-fault! session fault))))

(define (show session thunk)
  "Call THUNK for a list of values, and print what came of it."
  (let* ((outcome (call-for-outcome thunk))
         (output (outcome-output outcome)))
    (display output)
    (unless (or (string-null? output) (string-suffix? "\n" output))
      (newline))
    (note-fault! session outcome)
    (and=> (outcome-fault outcome) (compose display fault->string))
    (for-each (lambda (value)
                (unless (unspecified? value)
                  (simple-format #t "~a = ~a~%" (remember! value) (value->string value))))
              (outcome-values outcome))))

(define (evaluate-in session form)
  (let ((module (session-module session)))
    (unless (memq (history-module history) (module-uses module))
      (module-use! module (history-module history)))
    (match (evaluate form module)
      ((module . results)
       (set-session-module! session module)
       results))))

;;; Commands.

(define (read-all text)
  (call-with-input-string text
    (lambda (port) (unfold eof-object? identity (lambda (_) (read port)) (read port)))))

(define (read-rest-of-line)
  (match (read-line)
    ((? eof-object?) '())
    (line (read-all line))))

(define (module-named arguments)
  (let ((name (match arguments (((? list? name)) name) (_ arguments))))
    (unless (and (pair? name) (every symbol? name))
      (fail "expected the name of a module, such as (reprise draw)"))
    (import-module name)
    (let ((module (resolve-module name #:ensure #f)))
      (unless (and module (module-public-interface module))
        (fail "there is no module ~s" name))
      module)))

(define (with-line procedure)
  "Make a command of PROCEDURE, which takes the session and the data on the rest of
the line, and returns a list of values."
  (lambda (session)
    (let ((arguments (read-rest-of-line)))
      (show session (lambda () (procedure session arguments))))))

(define (enter-module session arguments)
  (if (null? arguments)
      (simple-format #t "~s~%" (module-name (session-module session)))
      (set-session-module! session (module-named arguments)))
  '())

(define (use-module session arguments)
  (for-each (lambda (module)
              ;; Geiser's own module needs only to be loaded.
              (unless (equal? (module-name module) '(geiser emacs))
                (evaluate-in session
                             (datum->syntax #f `(use-modules ,(module-name module))))))
            (if (every list? arguments)
                (map (lambda (name) (module-named (list name))) arguments)
                (list (module-named arguments))))
  '())

(define (load-command session arguments)
  (match arguments
    (((? string? file)) (load-for-repl file (session-module session)) '())
    (_ (fail "expected the name of a file, in quotes"))))

(define (describe-command session arguments)
  (match arguments
    (((? symbol? name)) (describe (session-module session) name) '())
    (_ (fail "expected ,describe NAME"))))

(define (expand-command session)
  "The form starts on the command's line, and may go on after it."
  (while (memv (peek-char) '(#\space #\tab #\return))
    (read-char))
  (let ((form (if (eqv? (peek-char) #\newline) the-eof-object (read-syntax))))
    (show session (lambda ()
                    (when (eof-object? form)
                      (fail "expected ,expand FORM"))
                    (print-expansion (session-module session) form)
                    '()))))

(define (backtrace session arguments)
  (display (match (or (session-fault session) (current-fault))
             (#f "There has been no error.\n")
             (fault (fault->string fault))))
  '())

(define (help session arguments)
  (for-each (match-lambda
              ((names usage #f _) #t)
              ((names usage summary _)
               (simple-format #t " ~a ~a~%"
                              (string-pad-right usage (max 26 (string-length usage)))
                              summary)))
            (commands))
  '())

(define (geiser-eval-command session)
  (define module (read))
  (receive (form text) (read-with-text (current-input-port))
    (let ((arguments (read)))
      (read-line)
      (note-fault! session
                   (geiser-eval module form text arguments (session-module session))))))

(define (geiser-load-command session)
  (match (read-rest-of-line)
    ((file) (note-fault! session (geiser-load-file file (session-module session))))))

(define (editor-command session)
  (editor-status (session-module session) (read-rest-of-line) read-all))

;; Each has its names, its usage, a summary or #f to leave it out of ,help, and a procedure
;; of the session.
(define (commands)
  `(((help h) ",help" "List these commands." ,(with-line help))
    ((module m) ",m [MODULE]" "Go to MODULE, or say which this is."
     ,(with-line enter-module))
    ((use import) ",use MODULE" "Use MODULE here." ,(with-line use-module))
    ((load l) ",load \"FILE\"" "Load FILE, whole or not at all." ,(with-line load-command))
    ((backtrace bt) ",bt" "Show the last error again." ,(with-line backtrace))
    ((describe d) ",describe NAME" "Say what NAME is, and show its documentation."
     ,(with-line describe-command))
    ((expand exp) ",expand FORM" "Show FORM with its macros expanded." ,expand-command)
    ,@(map (match-lambda
             ((name usage summary procedure)
              (list (list name) usage summary
                    (with-line (lambda (session arguments)
                                 (procedure (session-module session) arguments))))))
           comma-commands)
    ((quit q) ",q" "Leave; on the game's terminal, end the game." ,(lambda _ (exit)))
    ((editor-status) #f #f ,editor-command)
    ((geiser-eval) #f #f ,geiser-eval-command)
    ((geiser-load-file) #f #f ,geiser-load-command)
    ((geiser-no-values) #f #f ,(const #t))
    ((geiser-newline) #f #f ,(lambda _ (newline)))))

(define (run-command session)
  (let ((name (read)))
    (match (find (match-lambda ((names . _) (memq name names))) (commands))
      ((_ _ _ command) (command session))
      (#f (read-line)
          (simple-format #t "There is no command ,~a; try ,help.~%" name)))))

;;; The loop.

(define (discard-input)
  (when (and (char-ready?) (not (eof-object? (peek-char))))
    (read-char)
    (discard-input)))

(define (prompt session)
  (simple-format #t "scheme@~s> " (module-name (session-module session)))
  (force-output))

(define (read-eval-print session)
  "Read and answer once.  Return #f if the client has no more to say."
  (match (skip-blanks (current-input-port))
    ((? eof-object?) #f)
    (#\, (read-char) (run-command session) #t)
    (_ (let ((form (read-syntax)))
         (unless (eof-object? form)
           (show session (lambda () (evaluate-in session form))))
         #t))))

(define* (run-repl input output module #:key (admit? (const #t)))
  "Serve a REPL on the ports INPUT and OUTPUT, starting in MODULE, if the thunk
ADMIT? agrees after the first prompt.  Return true if the client asked to quit, and
#f if it just went away."
  (define session (make-session module #f))
  (define (loop)
    (match (call-catching (lambda () (read-eval-print session)) identity)
      (#t (prompt session) (loop))
      (#f #f)
      ((? fault-quit?) #t)
      (fault
       (and (not (eq? (exception-kind (fault-exception fault)) 'system-error))
            (begin
              ;; What follows a form that cannot be read is the rest of it.
              (discard-input)
              (simple-format #t "~a~%" (fault-message fault))
              (prompt session)
              (loop))))))
  (set-port-filename! input "<repl>")
  (for-each (lambda (port)
              (set-port-encoding! port "UTF-8")
              (set-port-conversion-strategy! port 'substitute))
            (list input output))
  (parameterize ((current-input-port input)
                 (current-output-port output))
    (catch 'system-error
      (lambda ()
        (simple-format #t "Reprise ~a, on GNU Guile ~a.  Enter `,help' for help.~%"
                       reprise-version (version))
        (prompt session)
        (and (admit?) (loop)))
      (const #f))))

(define (start-terminal-session! module quit)
  "Serve a REPL on the standard input and output.  If the user quits it, call QUIT."
  (start-thread
   (lambda ()
     ;; A port belongs to one thread, so these are not the game's.
     (when (false-if-exception (run-repl (dup->inport 0) (dup->outport 1) module))
       (quit)))))
