;;; The text that each definition was loaded from, and its draft: the text that a tool such
;;; as the inspector has put in its place, but not yet saved.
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
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load project)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (read-source-text
            text-file
            text-bytes
            text-forms
            text-outdated?
            adopt-definitions!
            source-texts-keeper
            source-text-of
            form-of?
            evaluated-text
            call-noting-texts
            saved-text
            draft-of
            set-draft!
            read-draft
            write-draft!
            recover-drafts!))

(define-record-type <source-text>
  (make-source-text file bytes nodes drafts draft-count)
  source-text?
  (file text-file)
  (bytes text-bytes set-text-bytes!)
  (nodes text-nodes set-text-nodes!)    ;a promise
  (drafts text-drafts set-text-drafts!) ;name → text
  (draft-count text-draft-count))       ;the project's, when it was read

(define source-texts (make-weak-key-hash-table)) ;by definition

(define (source-text-of definition)
  "Return the source-text that DEFINITION came from, or #f if it came from elsewhere."
  (hashq-ref source-texts definition))

(define (form-of? definition datum)
  "Return true if DATUM is a form that defines DEFINITION's name as its kind."
  (match datum
    ((word name . _) (and (eq? word (symbol-append 'define- (definition-kind definition)))
                          (eq? name (definition-name definition))))
    (_ #f)))

(define (find-form source-text definition)
  "Return the node of DEFINITION's form at the top level of SOURCE-TEXT, or #f."
  (find (lambda (node) (and (node-children node) (form-of? definition (node-datum node))))
        (force (text-nodes source-text))))

(define (saved-text source-text definition)
  (and=> (find-form source-text definition)
         (lambda (node) (node-text (text-bytes source-text) node))))

(define (draft-of definition)
  (and=> (source-text-of definition)
         (lambda (source-text)
           (assq-ref (text-drafts source-text) (definition-name definition)))))

(define (current? definition)
  (eq? definition (lookup (definition-name definition))))

(define (set-draft! source-text definition text)
  "Note that DEFINITION was made from TEXT, in place of its form in SOURCE-TEXT."
  (let* ((name (definition-name definition))
         (others (alist-delete name (text-drafts source-text) eq?)))
    (hashq-set! source-texts definition source-text)
    (set-text-drafts! source-text (if (equal? text (saved-text source-text definition))
                                      others
                                      (acons name text others)))
    (set-project-drafted!
     project (lset-adjoin eq? (filter current? (project-drafted project)) definition))
    (set-project-draft-count! project (+ (project-draft-count project) 1))))

(define (read-draft source-text definition text)
  "Return TEXT as syntax that stands where DEFINITION's form does in SOURCE-TEXT."
  (let ((port (open-input-string text))
        (place (node-place (find-form source-text definition))))
    (set-port-filename! port (place-file place))
    (set-port-line! port (- (place-line place) 1))
    (set-port-column! port (place-column place))
    (read-form port)))

;;; Loading.

(define (file-bytes file)
  (read-bytes file 256))

(define (promise-nodes bytes file)
  (delay (read-nodes bytes file 1)))

(define (read-source-text file)
  (let ((bytes (file-bytes file)))
    (make-source-text file bytes (promise-nodes bytes file) '()
                      (project-draft-count project))))

(define (drafted-in file)
  (filter (lambda (definition)
            (and (current? definition)
                 (draft-of definition)
                 (equal? file (text-file (source-text-of definition)))))
          (project-drafted project)))

(define (text-forms source-text)
  "Return the forms of SOURCE-TEXT's file, as syntax, with the drafts that still apply."
  (define (carry-over definition forms)
    (let ((name (definition-name definition))
          (draft (draft-of definition)))
      (cond ((equal? (saved-text source-text definition)
                     (saved-text (source-text-of definition) definition))
             (set-text-drafts! source-text
                               (acons name draft (text-drafts source-text)))
             (map (lambda (form)
                    (if (form-of? definition (syntax->datum form))
                        (read-draft source-text definition draft)
                        form))
                  forms))
            (else
             (warn-user "`~a' has changed in its file, which replaces this unsaved form:"
                        name)
             (tell-user (string-append draft "\n"))
             forms))))
  (let ((file (text-file source-text)))
    (fold carry-over (read-source (text-bytes source-text) (name-in-pack file))
          (drafted-in file))))

(define (text-outdated? source-text)
  "Return true if a draft has been made or saved since SOURCE-TEXT was read."
  (not (= (project-draft-count project) (text-draft-count source-text))))

(define (adopt-definitions! source-text names)
  "Note that loading SOURCE-TEXT has defined NAMES."
  (for-each (lambda (definition)
              (hashq-set! source-texts definition source-text)
              (when (draft-of definition)
                (set-project-drafted!
                 project (lset-adjoin eq? (project-drafted project) definition))))
            (filter-map lookup names)))

(define (source-texts-keeper names)
  "Return a thunk that gives the definitions of NAMES the source texts that they have now,
once they have been evaluated again."
  (let ((texts (map (lambda (name) (and=> (lookup name) source-text-of)) names)))
    (lambda ()
      (for-each (lambda (name source-text)
                  (when source-text
                    (adopt-definitions! source-text (list name))))
                names texts))))

;;; Forms that an editor has sent.  Those are the editor's to save, so they are no drafts.

(define evaluated-texts (make-weak-key-hash-table)) ;by definition

(define (evaluated-text definition)
  "Return the text from which an editor has made DEFINITION, or #f."
  (hashq-ref evaluated-texts definition))

(define (named-nodes nodes)
  "Return an alist from names to those of NODES, or of their `begin's, that may define
them."
  (append-map (lambda (node)
                (match (node-datum node)
                  (('begin . _) (named-nodes (or (node-children node) '())))
                  ((_ (? symbol? name) . _) (list (cons name node)))
                  (_ '())))
              nodes))

(define (call-noting-texts text thunk)
  "Call THUNK, which evaluates TEXT.  Give each definition that this makes its part of TEXT,
and the file of the one that it replaces."
  (define bytes (string->utf8 text))
  (define nodes
    (named-nodes (or (false-if-exception (read-nodes bytes "<editor>" 1 '(begin))) '())))
  (define (note! named old)
    (match named
      ((name . node)
       (let ((new (lookup name))
             (source-text (and old (source-text-of old))))
         (when (and new (not (eq? new old)) (form-of? new (node-datum node)))
           (hashq-set! evaluated-texts new (node-text bytes node))
           (when (and source-text (saved-text source-text new))
             (set-draft! source-text new (saved-text source-text new))))))))
  (let ((before (map (compose lookup car) nodes)))
    (unwind-protect (thunk)
      (for-each note! nodes before))))

;;; Saving.

(define (with-drafts source-text definitions)
  "Return the bytes of SOURCE-TEXT, with the drafts of DEFINITIONS in place of their forms."
  (splice (text-bytes source-text)
          (map (lambda (definition)
                 (replacing (find-form source-text definition) (draft-of definition)))
               definitions)))

(define (write-draft! definition)
  "Put the draft of DEFINITION in its file, unless that has changed since it was loaded."
  (let* ((source-text (source-text-of definition))
         (file (text-file source-text))
         (draft (draft-of definition))
         (old (text-bytes source-text))
         (new (with-drafts source-text (list definition))))
    (call-with-folder-lock
     (dirname file)
     (lambda ()
       (unless (equal? old (file-bytes file))
         (fail "~a has changed since it was loaded; save `~a' once it has loaded again"
               (basename file) (definition-name definition)))
       (replace-file! file new)))
    (set-text-bytes! source-text new)
    (set-text-nodes! source-text (promise-nodes new file))
    (set-draft! source-text definition draft)))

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
                        file (with-drafts (source-text-of (car definitions)) definitions))))
          (lambda (_ message) (warn-user "~a" message))))))
  (for-each recover!
            (delete-duplicates (map (compose text-file source-text-of)
                                    (project-drafted project)))))
