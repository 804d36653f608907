;;; The commands ,describe and ,expand, and the entries of the manual.

(define-module (reprise internal repl describe)
  #:use-module (ice-9 documentation)
  #:use-module (ice-9 match)
  #:use-module (ice-9 pretty-print)
  #:use-module (ice-9 regex)
  #:use-module (ice-9 session)
  #:use-module (language scheme decompile-tree-il)
  #:use-module (language tree-il)
  #:use-module (reprise inspect)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base spelling)
  #:use-module ((reprise internal gameplay events) #:select (event-field-names))
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal repl locations)
  #:use-module (srfi srfi-1)
  #:export (manual-entry
            describe
            print-expansion))

;;; The manual.  `make' takes its entries from the Info file.  A packed game has none.

(define entries
  (delay (match (%search-load-path "reprise/internal/repl/manual.entries")
           (#f '())
           (file (call-with-input-file file read #:encoding "UTF-8")))))

(define (entry-named name)
  (assq-ref (force entries) name))

(define (manual-entry module name)
  "Return the manual's entry for what NAME is in MODULE, or #f if that is not the engine's."
  (match (name-home module name)
    (((= module-name ('reprise . _)) . own) (or (entry-named own) (entry-named name)))
    (_ #f)))

;;; Describing.

(define (say template . arguments)
  (apply simple-format #t template arguments)
  (newline))

(define (say-list words items)
  (unless (null? items)
    (say "~a ~a." words (string-join (map object->string items) ", "))))

(define (describe-definition definition)
  (define (names definitions) (map definition-name definitions))
  (case (definition-kind definition)
    ((component resource)
     (say-list "Its fields are" (component-fields definition))
     (say-list "It is read by" (names (component-readers definition)))
     (say-list "It is written by" (names (component-writers definition))))
    ((event) (say-list "Its fields are" (event-field-names definition)))
    ((system script repair)
     (say-list "It reads" (names (system-reads definition)))
     (say-list "It writes" (names (system-writes definition))))
    (else #t)))

(define (signature name procedure)
  "Return a call of PROCEDURE, by NAME, with the names of its parameters."
  (let ((arguments (or (procedure-arguments procedure) '())))
    (define (group keyword items) (if (null? items) '() (cons keyword items)))
    (define (of key) (or (assq-ref arguments key) '()))
    `(,name ,@(of 'required) ,@(group #:optional (of 'optional))
            ,@(group #:key (map (compose keyword->symbol car) (of 'keyword)))
            . ,(of 'rest))))

(define (describe-value name value home place entry)
  (define definition
    (match (definition-named name)
      ((? (lambda (found) (or (eq? found value) (and found (eq? value name)))) found) found)
      (_ (and (procedure? value) (false-if-exception (definition-kind value)) value))))
  (define kind
    (cond (definition (definition-kind definition))
          ((macro? value) 'macro)
          ((procedure? value) 'procedure)
          (else 'variable)))
  (say "`~a' is ~a ~a~a~a." name (if (memq kind '(action event image)) "an" "a") kind
       (match (and home (module-name home))
         ((or #f ('reprise 'internal . _)) "")
         (module (simple-format #f " of ~s" module)))
       (if place (string-append ", at " (place->string place)) ""))
  (cond (entry (say "~a" entry))
        (definition (and=> (definition-documentation definition)
                           (lambda (text) (say "~a" text))))
        ((eq? kind 'variable) (say "Its value is ~a." (value-summary value)))
        (else (when (eq? kind 'procedure)
                (say "~s" (signature name value)))
              (and=> (object-documentation value) (lambda (text) (say "~a" text)))))
  (when definition
    (describe-definition definition)))

(define (visible-names module)
  (append-map (lambda (module) (module-map (lambda (name _) name) module))
              (cons module (module-uses module))))

(define (describe module name)
  "Print what NAME is in MODULE; or if it is nothing there, in the game or in the manual."
  (let ((home (and=> (name-home module name) car))
        (place (name-place module name))
        (entry (manual-entry module name)))
    (call-on-game-thread
     (lambda ()
       (cond (home (describe-value name (module-ref module name) home place entry))
             ((definition-named name)
              => (lambda (found) (describe-value name found #f place #f)))
             ((entry-named name)
              => (lambda (entry)
                   (say "`~a' is the engine's, and is not imported here.~%~a" name entry)))
             (else (fail "nothing here is named `~a'~a" name
                         (suggestion name (visible-names module)))))))))

;;; Expanding.

(define (with-short-temporaries code)
  "Return CODE with t1, t2 and so on for the names that `generate-temporaries' has made."
  (define found '())
  (let rename ((code code))
    (cond ((pair? code) (let ((head (rename (car code)))) (cons head (rename (cdr code)))))
          ((and (symbol? code)
                (string-match "^t-[0-9a-f]+-[0-9a-f]+$" (symbol->string code)))
           (set! found (lset-adjoin eq? found code))
           (symbol-append 't (string->symbol (number->string (length (memq code found))))))
          (else code))))

(define (print-expansion module form)
  "Print FORM, which is syntax, with all the macros of MODULE expanded.  Nothing is
defined."
  (define (plainly tree)                ;without `@@', where the name alone means the same
    (match tree
      (($ <module-ref> source home name)
       (let ((here (module-variable module name)))
         (if (and here (eq? here (module-variable (resolve-module home #f) name)))
             (make-toplevel-ref source #f name)
             tree)))
      (_ tree)))
  (let ((tree (post-order plainly (expand-only form module import-module))))
    (pretty-print (with-short-temporaries (decompile-tree-il tree module '()))
                  #:width 92 #:max-expr-width 80)))
