;;; Manuscripts: the text that each definition was loaded from, and the draft that a
;;; tool has put in its place but not yet saved.
;;;
;;; When a file is loaded again, a draft goes on standing in for its form as long as
;;; that has not changed in the file.  So saving one thing never loses another.

(define-module (reprise internal load source-text)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load compile)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (read-manuscript
            manuscript-file
            manuscript-bytes
            manuscript-forms
            manuscript-outdated?
            adopt-definitions!
            manuscript-of
            form-of?
            saved-text
            draft-of
            set-draft!
            read-draft
            write-draft!
            recover-drafts!))

(define-record-type <manuscript>
  (make-manuscript file bytes nodes drafts revision)
  manuscript?
  (file manuscript-file)
  (bytes manuscript-bytes set-manuscript-bytes!)
  (nodes manuscript-nodes set-manuscript-nodes!)    ;a promise
  (drafts manuscript-drafts set-manuscript-drafts!) ;name → text
  (revision manuscript-revision))                   ;`revisions' when it was read

(define manuscripts (make-weak-key-hash-table)) ;by definition
(define drafted '())                    ;the definitions that drafts have made
(define revisions 0)

(define (manuscript-of definition)
  "Return the manuscript that DEFINITION came from, or #f if it came from elsewhere."
  (hashq-ref manuscripts definition))

(define (form-of? definition datum)
  "Return true if DATUM is a form that defines DEFINITION's name as its kind."
  (match datum
    ((word name . _) (and (eq? word (symbol-append 'define- (definition-kind definition)))
                          (eq? name (definition-name definition))))
    (_ #f)))

(define (find-form manuscript definition)
  "Return the node of DEFINITION's form at the top level of MANUSCRIPT, or #f."
  (find (lambda (node) (and (node-children node) (form-of? definition (node-datum node))))
        (force (manuscript-nodes manuscript))))

(define (saved-text manuscript definition)
  (and=> (find-form manuscript definition)
         (lambda (node) (node-text (manuscript-bytes manuscript) node))))

(define (draft-of definition)
  (and=> (manuscript-of definition)
         (lambda (manuscript)
           (assq-ref (manuscript-drafts manuscript) (definition-name definition)))))

(define (current? definition)
  (eq? definition (lookup (definition-name definition))))

(define (set-draft! manuscript definition text)
  "Note that DEFINITION was made from TEXT, in place of its form in MANUSCRIPT."
  (let* ((name (definition-name definition))
         (others (alist-delete name (manuscript-drafts manuscript) eq?)))
    (hashq-set! manuscripts definition manuscript)
    (set-manuscript-drafts! manuscript (if (equal? text (saved-text manuscript definition))
                                           others
                                           (acons name text others)))
    (set! drafted (lset-adjoin eq? (filter current? drafted) definition))
    (set! revisions (+ revisions 1))))

(define (read-draft manuscript definition text)
  "Return TEXT as syntax that stands where DEFINITION's form does in MANUSCRIPT."
  (let ((port (open-input-string text))
        (place (node-place (find-form manuscript definition))))
    (set-port-filename! port (place-file place))
    (set-port-line! port (- (place-line place) 1))
    (set-port-column! port (place-column place))
    (read-form port)))

;;; Loading.

(define (file-bytes file)
  (read-bytes file 256))

(define (promise-nodes bytes file)
  (delay (read-nodes bytes file 1)))

(define (read-manuscript file)
  (let ((bytes (file-bytes file)))
    (make-manuscript file bytes (promise-nodes bytes file) '() revisions)))

(define (drafted-in file)
  (filter (lambda (definition)
            (and (current? definition)
                 (draft-of definition)
                 (equal? file (manuscript-file (manuscript-of definition)))))
          drafted))

(define (manuscript-forms manuscript)
  "Return the forms of MANUSCRIPT's file, as syntax, with the drafts that still apply."
  (define (carry-over definition forms)
    (let ((name (definition-name definition))
          (draft (draft-of definition)))
      (cond ((equal? (saved-text manuscript definition)
                     (saved-text (manuscript-of definition) definition))
             (set-manuscript-drafts! manuscript
                                     (acons name draft (manuscript-drafts manuscript)))
             (map (lambda (form)
                    (if (form-of? definition (syntax->datum form))
                        (read-draft manuscript definition draft)
                        form))
                  forms))
            (else
             (warn-user "`~a' has changed in its file, which replaces this unsaved form:"
                        name)
             (tell-user (string-append draft "\n"))
             forms))))
  (let ((file (manuscript-file manuscript)))
    (fold carry-over (read-source (manuscript-bytes manuscript) (name-in-pack file))
          (drafted-in file))))

(define (manuscript-outdated? manuscript)
  "Return true if a draft has been made or saved since MANUSCRIPT was read."
  (not (= revisions (manuscript-revision manuscript))))

(define (adopt-definitions! manuscript names)
  "Note that loading MANUSCRIPT has defined NAMES."
  (for-each (lambda (definition)
              (hashq-set! manuscripts definition manuscript)
              (when (draft-of definition)
                (set! drafted (cons definition drafted))))
            (filter-map lookup names)))

;;; Saving.

(define (with-drafts manuscript definitions)
  "Return the bytes of MANUSCRIPT, with the drafts of DEFINITIONS in place of their forms."
  (splice (manuscript-bytes manuscript)
          (map (lambda (definition)
                 (replacing (find-form manuscript definition) (draft-of definition)))
               definitions)))

(define (write-draft! definition)
  "Put the draft of DEFINITION in its file, unless that has changed since it was loaded."
  (let* ((manuscript (manuscript-of definition))
         (file (manuscript-file manuscript))
         (draft (draft-of definition))
         (old (manuscript-bytes manuscript))
         (new (with-drafts manuscript (list definition))))
    (call-with-folder-lock
     (dirname file)
     (lambda ()
       (unless (equal? old (file-bytes file))
         (fail "~a has changed since it was loaded; save `~a' once it has loaded again"
               (basename file) (definition-name definition)))
       (replace-file! file new)))
    (set-manuscript-bytes! manuscript new)
    (set-manuscript-nodes! manuscript (promise-nodes new file))
    (set-draft! manuscript definition draft)))

(define (recover-drafts!)
  "Put the drafts, which are about to be lost, on the terminal and in recovery files."
  (define (print-draft definition)
    (warn-user "~a: `~a' has a change that was not saved:"
               (place->string (definition-place definition)) (definition-name definition))
    (tell-user (string-append (draft-of definition) "\n")))
  (define (recover! file)
    (let ((definitions (delete-duplicates (reverse (drafted-in file)) eq?)))
      (unless (null? definitions)
        (for-each print-draft definitions)
        (catch 'reprise-error
          (lambda ()
            (warn-user "the source with those changes is in ~a"
                       (create-recovery-file!
                        file (with-drafts (manuscript-of (car definitions)) definitions))))
          (lambda (_ message) (warn-user "~a" message))))))
  (for-each recover!
            (delete-duplicates (map (compose manuscript-file manuscript-of) drafted))))
