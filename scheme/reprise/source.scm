;;; Changing definitions from tools.  A change is made to the definition's text, which
;;; is evaluated at once and written to its file on request.

(define-module (reprise source)
  #:use-module (ice-9 match)
  #:use-module (ice-9 popen)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base threads)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal edit changes)
  #:use-module (reprise internal edit rewriting)
  #:use-module (reprise internal edit undo)
  #:use-module (reprise internal load source-text)
  #:use-module (reprise internal repl evaluate)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world operations)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (definition-source
            revise-definition!
            revise-template!
            revise-field!
            add-field!
            remove-field!
            definition-unsaved?
            save-definition!
            revert-definition!
            open-in-editor))

(define (stock? definition)
  (match (module-name (definition-module definition))
    (('reprise . _) #t)
    (_ #f)))

(define (definition-source handle)
  "Return the text of the definition HANDLE and #f; or #f, and why it has none."
  (define definition (current-definition handle))
  (define source-text (source-text-of definition))
  (define (none reason)
    (values #f (simple-format #f "`~a' ~a" (handle-name handle) reason)))
  (cond ((stock? definition) (none "belongs to the engine"))
        ((evaluated-text definition) => (lambda (text) (values text #f)))
        ((not source-text) (none "was evaluated by itself, as at the REPL; save its file"))
        ((or (draft-of definition) (saved-text source-text definition))
         => (lambda (text) (values text #f)))
        (else (none "is made by a macro or inside another form; change it in the source"))))

(define-syntax-rule (about handle body ...)
  "Evaluate BODY, whose errors concern the definition HANDLE."
  (with-activity (definition-activity (current-definition handle)) body ...))

(define (source-of handle . kinds)
  "Return the text of HANDLE, which must be of one of KINDS if any is given."
  (unless (or (null? kinds) (memq (handle-kind (check-handle handle)) kinds))
    (fail "expected a ~a, but got ~s" (car kinds) handle))
  (call-with-values (lambda () (definition-source handle))
    (lambda (text reason)
      (cond ((not text) (about handle (fail "~a" reason)))
            ((source-text-of (current-definition handle)) text)
            (else (about handle (fail "`~a' is in no file yet; save it in your editor"
                                      (handle-name handle))))))))

(define (file-text handle)
  (let ((definition (current-definition handle)))
    (saved-text (source-text-of definition) definition)))

;;; Revising.

(define (sole-form definition text)
  "Return TEXT without the blanks around it.  It must be a form for DEFINITION."
  (let* ((bytes (string->utf8 (string-trim-both text)))
         (nodes (read-nodes bytes "the text" 1)))
    (match nodes
      (((and node (= node-start 0) (= node-children (_ . _))))
       (=> next)
       (if (and (form-of? definition (node-datum node))
                (= (node-end node) (bytevector-length bytes)))
           (node-text bytes node)
           (next)))
      (_ (fail "expected the one form (define-~a ~a ...), with any comments inside it"
               (definition-kind definition) (definition-name definition))))))

(define (install-text! handle text)
  "Evaluate TEXT in place of the source of the definition HANDLE."
  (check-not-forked "changing a definition")
  (let* ((definition (current-definition handle))
         (source-text (source-text-of definition)))
    (call-catching
     (lambda ()
       (read-draft source-text definition text) ;whose errors have the file's lines
       (let ((text (about handle (sole-form definition text))))
         (evaluate (read-draft source-text definition text) (definition-module definition))
         (set-draft! source-text (current-definition handle) text)))
     (lambda (fault)
       (raise-exception (reprise-error-at #f #f (fault-message fault)))))))

(define (field-restorers handle text)
  "Return the operations that would fill again those fields of HANDLE that TEXT lacks."
  (define (restorers part)
    (append-map inverse
                (if (resource? handle)
                    `((resource ,part))
                    (map (lambda (entity) `(attach ,entity (,part)))
                         (%matches (list (schema-of handle)) '())))))
  (match (and (or (component? handle) (resource? handle))
              (false-if-exception
               (lset-difference eq? (field-names handle) (map car (written-fields text)))))
    ((or #f ()) '())
    (fields (restorers (cons (handle-name handle) (map list fields))))))

(define (revision handle revise! take-back!)
  "Call REVISE!, which changes the source of HANDLE, and return the change that undoes that
with TAKE-BACK!.  It does nothing once the source has changed by other means."
  (revise!)
  (let ((text (source-of handle)))
    (custom-change
     (lambda ()
       (call-catching (lambda ()
                        (unless (equal? text (source-of handle))
                          (fail "`~a' has changed since" (handle-name handle)))
                        (revision handle take-back! revise!))
                      (lambda (fault)
                        (warn-user "that change can no longer be made: ~a"
                                   (fault-message fault))
                        #f))))))

(define (revise-definition! handle text)
  "Evaluate TEXT in place of the source of the definition HANDLE."
  (unless (string? text)
    (fail "expected the text of a definition, but got ~s" text))
  (check-not-forked "changing a definition")
  (let ((former (source-of handle))
        (restorers '()))
    (define (revise!)
      (set! restorers (field-restorers handle text))
      (install-text! handle text))
    (define (take-back!)
      (install-text! handle former)
      (perform-all! restorers (const #t) journal!))
    (remember! (revision handle revise! take-back!) '())))

(define (rewritten handle kinds rewrite . arguments)
  (let ((text (apply source-of handle kinds)))
    (about handle (apply rewrite text arguments))))

(define (rewrite! handle . how)
  (revise-definition! handle (apply rewritten handle how)))

(define (revise-template! template component field value)
  "Make the source of TEMPLATE give VALUE to FIELD, a symbol, of COMPONENT."
  (rewrite! template '(template) with-template-value template component field value))

(define (revise-fields! owner rewrite . arguments)
  (apply rewrite! owner '(component resource) rewrite arguments))

(define (rename-field! owner field new)
  ;; The world knows the field by its last name, and files by the one that was saved.
  (let* ((former (assq-ref (written-fields (source-of owner 'component 'resource)) field))
         (saved (written-fields (file-text owner))))
    (define (rename! . names)
      (install-text! owner
                     (apply rewritten owner '(component resource) with-field-name names)))
    (rename! field new field)
    (unless (assq field saved)
      (rename! new new (if (eq? former new) (assq-ref saved new) former)))))

(define (revise-field! owner field aspect value)
  "Make VALUE the ASPECT of OWNER's FIELD: its `name', `type' or `default'."
  (match aspect
    ('name (unless (eq? field value)
             (remember! (revision owner
                                  (lambda () (rename-field! owner field value))
                                  (lambda () (rename-field! owner value field)))
                        '())))
    ('type (revise-fields! owner with-field-type field value))
    ('default (revise-fields! owner with-field-default owner field value))
    (_ (fail "expected `name', `type' or `default', but got ~s" aspect))))

(define (add-field! owner field type)
  "Add FIELD, of TYPE, to the source of OWNER, a component or a resource."
  (revise-fields! owner with-new-field field type))

(define (remove-field! owner field)
  "Remove FIELD from the source of OWNER, a component or a resource."
  (revise-fields! owner without-field field))

;;; Files.

(define (definition-unsaved? handle)
  "Return true if the definition HANDLE has been revised since it was saved."
  (->bool (draft-of (current-definition handle))))

(define (save-definition! handle)
  "Write what has been revised in the definition HANDLE to its file."
  (check-not-forked "saving a definition")
  (source-of handle)
  (when (definition-unsaved? handle)
    (about handle (write-draft! (current-definition handle)))))

(define (revert-definition! handle)
  "Evaluate the definition HANDLE as it was last loaded or saved."
  (when (definition-unsaved? handle)
    (revise-definition! handle (file-text handle))))

(define (editor-command)
  (or (find pair? (map (lambda (name) (string-tokenize (or (getenv name) "")))
                       '("VISUAL" "EDITOR")))
      '("emacsclient" "--no-wait")))

(define (open-in-editor handle)
  "Start the user's editor on the definition HANDLE, and do not wait for it."
  (let* ((place (definition-place (current-definition handle)))
         (file (and place (%search-load-path (place-file place))))
         (command (editor-command))
         (program (car command)))
    (unless file
      (about handle (fail "this was evaluated by itself, and is in no file")))
    (unless (search-path (parse-path (getenv "PATH")) program)
      (about handle (fail "there is no program `~a'; name your editor in VISUAL" program)))
    (let ((pipe (apply open-pipe* OPEN_WRITE
                       `(,@command ,(simple-format #f "+~a" (place-line place)) ,file))))
      (start-thread (lambda () (close-pipe pipe)))
      *unspecified*)))
