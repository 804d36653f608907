;;; The top-level forms of the loaded files, as each was last evaluated.  A save compares a
;;; file with these.

(define-module (reprise internal load forms)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal load outlines)
  #:use-module (reprise internal load project)
  #:use-module (srfi srfi-1)
  #:export (make-form
            form-syntax
            form-text
            form-module
            form-next-module
            form-outline
            form-sites
            form-defines
            form-refs
            form-values
            form-definitions set-form-definitions!
            form-owners set-form-owners!
            form-from-repl? set-form-from-repl!
            move-form!
            syntax-keyword
            syntax-text
            ref-module
            ref-name
            ref-variable
            note-values!
            make-listing
            listing-file
            listing-module
            listing-syntax
            listing-forms
            all-listings
            find-listing
            set-listing!
            note-repl-forms!
            listings-restorer))

(define-record-type <form>
  (%make-form syntax text module next-module outline sites defines refs values definitions
              owners from-repl?)
  form?
  (syntax form-syntax set-form-syntax!)
  (text %form-text)                     ;a promise
  (module form-module)                  ;the name of the module that it is evaluated in,
  (next-module form-next-module)        ;and of the one that it leaves for the next form
  (outline form-outline)
  (sites form-sites)                    ;of its watches
  (defines form-defines)                ;the parts of its outline that define variables
  (refs %form-refs)                     ;a promise
  (values form-values set-form-values!) ;what it left in those: (VARIABLE . VALUE) ...
  (definitions form-definitions set-form-definitions!) ;that it put in the registry
  (owners form-owners set-form-owners!) ;of the sites of its lambdas
  (from-repl? form-from-repl? set-form-from-repl!)) ;true if it stands in for a file's form

(define (make-form syntax summary)
  (match summary
    ((module next-module outline sites)
     (%make-form syntax (syntax-text syntax) module next-module outline sites
                 (outline-parts outline 'define 'macro)
                 (delay (outline-parts outline 'ref))
                 '() '() '() #f))))

(define (form-text form) (force (%form-text form)))
(define (form-refs form) (force (%form-refs form)))

(define (move-form! form syntax)
  "Note that FORM now stands where SYNTAX does.  Return a thunk that takes that back."
  (let ((old (form-syntax form)))
    (set-form-syntax! form syntax)
    (lambda () (set-form-syntax! form old))))

(define (syntax-keyword form)
  "Return the symbol that FORM, which is syntax, starts with, or #f."
  (syntax-case form ()
    ((word . _) (identifier? #'word) (syntax->datum #'word))
    (_ #f)))

(define (included-file syntax)
  "Return the file that the form SYNTAX takes its code from, or #f."
  (define (name)
    (match (syntax->datum syntax)
      ((_ (? string? name)) name)
      (_ #f)))
  (case (syntax-keyword syntax)
    ((include load)
     (and=> (name)
            (lambda (name) (file-beside (source->place (syntax-source syntax)) name))))
    ((include-from-path load-from-path) (and=> (name) %search-load-path))
    (else #f)))

(define (syntax-text syntax)
  "Return a promise of a string that changes with the form SYNTAX, or a file that it
includes, but not with its comments or its layout."
  (let ((signature (and=> (included-file syntax) file-signature)))
    (delay (object->string (cons (syntax->datum syntax) signature)))))

;;; Variables.

(define (ref-module ref) (resolve-module (second ref) #f))
(define ref-name third)

(define (ref-variable ref)
  "Return the variable that a definition of REF sets, or #f if there is none yet."
  (module-local-variable (ref-module ref) (ref-name ref)))

(define (note-values! form)
  "Note what the variables that FORM defines hold, now that it has been evaluated."
  (set-form-values! form
                    (filter-map (match-lambda
                                  ((_ (= ref-variable variable) _)
                                   (and variable
                                        (variable-bound? variable)
                                        (cons variable (variable-ref variable)))))
                                (form-defines form))))

;;; Files.

(define-record-type <listing>
  (make-listing file module syntax forms)
  listing?
  (file listing-file)
  (module listing-module)               ;the file's own
  (syntax listing-syntax)               ;the forms of its text, as they were read
  (forms listing-forms))                ;and what was last evaluated for each of those

(define (all-listings)
  (project-listings project))

(define (find-listing file)
  (find (lambda (listing) (equal? (listing-file listing) file)) (all-listings)))

(define (set-listing! file listing)
  "Make LISTING that of FILE, in its old place if it had one.  With #f, forget FILE."
  (let ((old (find-listing file))
        (all (project-listings project)))
    (set-project-listings!
     project
     (filter identity (if old
                          (map (lambda (other) (if (eq? other old) listing other)) all)
                          (append all (list listing)))))))

(define (listings-restorer)
  "Return a thunk that makes the listings those that there are now."
  (let ((old (project-listings project)))
    (lambda () (set-project-listings! project old))))

(define (note-repl-form! form)
  (define (same-variable? other)
    (any (match-lambda ((variable . _) (assq variable (form-values form))))
         (form-values other)))
  (define (replace-in! listing)
    (and=> (find same-variable? (reverse (listing-forms listing)))
           (lambda (old)
             (cond ((and (not (form-from-repl? old))
                         (string=? (form-text old) (form-text form)))
                    (note-values! old))
                   (else
                    (set-form-from-repl! form #t)
                    (set-form-definitions! form (form-definitions old))
                    (set-listing! (listing-file listing)
                                  (make-listing (listing-file listing)
                                                (listing-module listing)
                                                (listing-syntax listing)
                                                (map (lambda (other)
                                                       (if (eq? other old) form other))
                                                     (listing-forms listing))))))
             #t)))
  (any replace-in! (reverse (project-listings project))))

(define (note-repl-forms! forms)
  "Let FORMS, which were evaluated by themselves, stand in for the forms of files that
define the same variables, until those files are saved."
  (for-each note-repl-form! (filter (compose pair? form-values) forms)))
