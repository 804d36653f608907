;;; Widgets and helpers for the panels that edit the source of definitions: Components,
;;; Systems and Templates.

(define-module (reprise internal panels source-editing)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise inspect)
  #:use-module ((reprise internal definitions registry) #:select (code-hook))
  #:use-module (reprise internal panels colors)
  #:use-module (reprise source)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1)
  #:export (define-cached
            source-text
            make-error-box
            attempt
            choose-definition
            source-buttons
            source-status
            field-box))

;; Evaluating a helper changes no definition, but may change what a system reads and writes.
(define evaluations 0)
(add-hook! code-hook (lambda () (set! evaluations (+ evaluations 1))))

(define (cached compute)
  (let ((table (make-hash-table)) (edition #f))
    (lambda arguments
      (unless (eqv? edition (+ (definitions-edition) evaluations))
        (hash-clear! table)
        (set! edition (+ (definitions-edition) evaluations)))
      (let ((key (and (pair? arguments) (car arguments))))
        (car (or (hashq-ref table key)
                 (hashq-set! table key (list (apply compute arguments)))))))))

(define-syntax-rule (define-cached (name . parameters) body ...)
  "Define a procedure of at most one argument, cached until any code changes."
  (define name (cached (lambda parameters body ...))))

(define-cached (source-text definition)
  (receive (text reason) (definition-source definition)
    text))

;;; An error box holds the message of the last change that was tried, if that failed.

(define (make-error-box)
  (make-variable #f))

(define-syntax-rule (attempt last-error body ...)
  "Evaluate BODY and return true; or keep its error in LAST-ERROR, and return #f."
  (catch 'reprise-error
    (lambda () body ... (variable-set! last-error #f) #t)
    (lambda (_ message) (variable-set! last-error message) #f)))

(define (choose-definition name candidates last-error)
  "Show a choice among the definitions CANDIDATES.  Return the one that the user has just
chosen, or else the one with NAME, or the game's first; or #f if there are none."
  (let ((current (match (memq (definition-named name) candidates)
                   ((definition . _) definition)
                   (#f (or (find source-text candidates)
                           (and (pair? candidates) (car candidates)))))))
    (and current
         (match (choice (definition-name current)
                        (lambda () (map definition-name candidates)))
           (#f (and=> (definition-documentation current) tooltip)
               current)
           (chosen (variable-set! last-error #f)
                   (definition-named chosen))))))

(define (source-buttons definition last-error)
  "Show, after the last widget, the buttons that concern DEFINITION's file."
  (define (command text procedure hint selected?)
    (same-line)
    (when (button text #:selected? selected?)
      (attempt last-error (procedure definition)))
    (tooltip hint))
  (command "Open" open-in-editor "Open the source in your editor" #f)
  (when (definition-unsaved? definition)
    (command "Save" save-definition! "Write the change to its file" #t)
    (command "Revert" revert-definition! "Go back to what the file has" #f)))

(define-cached (source-location definition)
  (receive (text reason) (definition-source definition)
    (or reason
        (match (definition-place definition)
          ((file line) (simple-format #f "~a:~a" (basename file) line))
          (#f "Not yet saved in your editor")))))

(define (source-status definition candidates last-error)
  "Show LAST-ERROR; or which of CANDIDATES are unsaved; or where DEFINITION comes from."
  (match (or (variable-ref last-error) (filter definition-unsaved? candidates))
    ((? string? message) (label message #:color alert #:wrap? #t))
    (() (when definition
          (label (source-location definition) #:color dim #:wrap? #t)))
    (unsaved
     (let ((names (map (compose symbol->string definition-name) unsaved)))
       (label (string-append "Unsaved: " (string-join names ", "))
              #:color accent #:wrap? #t)))))

(define (field-box id type value)
  "Like `value-box', for a VALUE of TYPE that is to be written in the source."
  (cond ((memq type '(entity grid)) (label type #:color dim) #f)
        (else (value-box id value #:checkbox? (eq? type 'bool)))))
