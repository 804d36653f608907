;;; Loading the user's files: they are compiled by the thread that asks, and
;;; installed by the game's, whole or not at all.  A file that has been tried before goes
;;; by a plan (plan.scm), which may evaluate only a part of it, and parts of other files.

(define-module (reprise internal load loader)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base moves)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load cache-keys)
  #:use-module (reprise internal load comparison)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load forms)
  #:use-module (reprise internal load install)
  #:use-module (reprise internal load plan)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal load refilling)
  #:use-module (reprise internal load source-text)
  #:use-module (reprise internal load succession)
  #:use-module (reprise internal load variables)
  #:use-module (reprise internal load watch-sites)
  #:use-module (reprise internal objects patches)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-26)
  #:export (module-source
            import-module
            load-file
            failed-files
            reload-files
            source-signatures
            unload-files!)
  #:re-export (loaded-files))

;; The last try at loading a file.
(define-record-type <source>
  (make-source file signature module state)
  source?
  (file source-file)
  (signature source-signature)
  (module source-module)                ;that it starts in
  (state source-state set-source-state!)) ;`failed', `loaded' or `unloaded'

(define (find-source file)
  (find (lambda (source) (equal? (source-file source) file)) (project-sources project)))

(define (sources-in . states)
  (filter (lambda (source) (memq (source-state source) states)) (project-sources project)))

(define (set-states! files state)
  (for-each (lambda (file) (set-source-state! (find-source file) state)) files))

(define (note-tries! files modules)
  "Note that FILES are about to be loaded, in MODULES.  They count as failed until they
are."
  (set-project-sources!
   project
   (append (map (lambda (file module)
                  (make-source file (file-signature file) module 'failed))
                files modules)
           (remove (lambda (source) (member (source-file source) files))
                   (project-sources project)))))

(define (source-signatures)
  "Return an alist from the files to reload if they change, to their signatures."
  (map (lambda (source) (cons (source-file source) (source-signature source)))
       (sources-in 'failed 'loaded)))

(define (module-source name)
  "Return the absolute name of the file of the module NAME, or #f."
  (and=> (search-path %load-path (string-append (module-path name) ".scm"))
         canonicalize-path))

;; Files whose compilation this thread is in the middle of.
(define under-way (make-parameter '()))

(define (up-to-date? file)
  (and (member file (loaded-files))
       (equal? (file-signature file) (source-signature (find-source file)))))

(define (plain-library? name file)
  "Return true if the module NAME, in FILE, is a library that is all Scheme.  Its source is
then loaded as the game's is, so that the changes that it makes are tracked."
  (not (or (part-of-build? name)
           (memq (car name) '(reprise json)) ;the engine uses that too; it keeps no state
           (let ((text (utf8->string (read-bytes file 16))))
             (any (cut string-contains text <>)
                  '("(system foreign" "load-extension" "dynamic-link" "(library "
                    "(define-library "))))))

(define (import-module name)
  "See that the module NAME is loaded, if it exists.  Guile would load it on this
thread, under a lock that the game's thread needs, and would keep its code in a
cache that knows nothing of the engine's macros."
  (let* ((file (module-source name))
         (module (resolve-module name #f #:ensure #f))
         (exists? (and module (module-public-interface module))))
    (cond ((or (not file) (member file (under-way)) (up-to-date? file)) #t)
          ((eq? (car name) 'geiser) #t) ;which has no use for the world
          ((and (compiled-file name) (not (find-source file))
                (or exists? (not (plain-library? name file))))
           (unless exists?
             (call-on-game-thread
              (lambda () (call-defining-for-good (lambda () (resolve-interface name)))))))
          ;; Compiling a file makes its module exist, whether or not it then loads.
          ((member file (loaded-files)) (reload-files (list file)))
          ((or (not exists?) (find-source file))
           (load-file file (resolve-module '(guile-user)))))))

;;; A file that is new to this process.  Only its code can follow from its text alone.

(define (load-new-file file module)
  (define source-text #f)
  (define digests #f)
  (define (key-for heading body)
    (note-loaded! (current-module) #f)
    (set! digests (file-digests (name-in-pack file) (text-bytes source-text)
                                heading body (current-module)))
    (and=> digests digests-key))
  (define (install! listing unit)
    (call-with-batch '()
      (lambda ()
        (on-rollback (unit-restorer unit))
        (let ((module (parameterize ((saving? #f)) (install-file! listing unit))))
          (adopt-definitions! source-text (names-in file))
          module))))
  (note-tries! (list file) (list module))
  (set! source-text (read-source-text file))
  (let* ((syntax (text-forms source-text))
         (unit (parameterize ((under-way (cons file (under-way)))
                              (saving? #f))
                 (compile-forms syntax module #:import import-module #:warn? #t
                                #:undoable? #t #:key-for key-for)))
         (listing (make-listing file (own-module syntax module) syntax (unit-forms unit)))
         (module (call-on-game-thread (lambda () (install! listing unit)))))
    (set-states! (list file) 'loaded)
    (note-loaded! module digests)
    module))

;;; Files that have been tried before.

(define (read-texts files)
  "Return an alist from the source texts of FILES to their forms.  It also has the loaded
files that they import, if those have changed."
  (define (changed-imports syntax)
    (filter (lambda (file)
              (and (member file (loaded-files))
                   (not (up-to-date? file))
                   (not (member file (under-way)))))
            (delete-duplicates (filter-map module-source (append-map imports syntax)))))
  (note-tries! files (map (compose source-module find-source) files))
  (match (map-in-order (lambda (file)
                         (let ((source-text (read-source-text file)))
                           (cons source-text (text-forms source-text))))
                       files)
    (() '())
    (texts (append texts (read-texts (changed-imports (append-map cdr texts)))))))

(define (saved? part)
  "Return true unless the user has asked for all of PART to be evaluated."
  (not (and=> (part-change part) change-whole?)))

(define (compile-part part plan)
  (define (lost-variable key)
    (and (not (imported-variable (ref-module key) (ref-name key))) (ref-variable key)))
  (let ((items (filter item-tree (part-items part))))
    (parameterize ((saving? (saved? part)))
      (compile-expanded (map item-form items) (map item-tree items) (part-module part)
                        (filter-map lost-variable (plan-gone plan))))))

(define (kept-forms part)
  (map item-form (remove item-tree (part-items part))))

(define (part-listing part)
  (make-listing (part-file part) (part-module part)
                (if (part-change part)
                    (map item-syntax (part-items part))
                    (listing-syntax (find-listing (part-file part))))
                (map item-form (part-items part))))

(define (follow-text! part)
  "Note where the forms of PART's file have moved to, and drop the watches of the others."
  (and=> (find-listing (part-file part))
         (lambda (old)
           (when (part-change part)
             (on-rollback (note-moves! (name-in-pack (part-file part))
                                       (text-moves (listing-syntax old)
                                                   (map item-syntax (part-items part))))))
           (for-each (lambda (item)
                       (on-rollback (move-form! (item-form item) (item-syntax item))))
                     (part-items part))
           (forget-sites! (append-map form-sites (without (kept-forms part)
                                                          (listing-forms old)))))))

(define (without unwanted items)
  (remove (in? unwanted) items))

(define (install-plan! plan units source-text-for undo)
  "Install PLAN, whose parts have UNITS.  SOURCE-TEXT-FOR gives that of a file, if it has
been read again.  UNDO takes back what compiling did."
  (define parts (plan-parts plan))
  (define (install! part unit)
    (let* ((file (part-file part))
           (keep-texts! (source-texts-keeper (names-in file))))
      (on-rollback (unit-restorer unit))
      (parameterize ((saving? (saved? part)))
        (install-file! (part-listing part) unit
                       (in? (if (saved? part) (plan-refills plan) '()))))
      (match (source-text-for file)
        (#f keep-texts!)
        (source-text (lambda () (adopt-definitions! source-text (names-in file)))))))
  (define (install-all!)
    (define (forms) (append-map listing-forms (all-listings)))
    (let* ((old (forms))
           (adopters (map-in-order install! parts units)))
      (follow-edited-forms! old (forms))
      adopters))
  (for-each
   (lambda (adopt!) (adopt!))
   (call-with-batch (without (append-map form-names (append-map kept-forms parts))
                             (append-map (compose names-in part-file) parts))
     (lambda ()
       (on-rollback undo)
       (on-rollback (watches-restorer))
       (for-each follow-text! parts)
       (for-each (compose on-rollback remove-variable!) (plan-gone plan))
       (for-each (compose on-rollback revive-variable!)
                 (append-map defined-keys (append-map unit-forms units)))
       (on-commit follow-patches!)
       (if (every saved? parts) (call-as-save install-all!) (install-all!))))))

(define* (load-again files #:key whole? (outdated '()))
  "Load FILES together: all of them if WHOLE?, or else what has changed.  The OUTDATED forms
count as changed too.  Return the plan that was followed."
  (define texts (read-texts files))
  (define paths (map (compose text-file car) texts))
  (define changes
    (map (lambda (file text)
           (make-change file (cdr text) (source-module (find-source file))
                        (and whole? (member file files) #t)))
         paths texts))
  (define restorers '())                ;by module
  (define undos '())
  (define (restorer)
    (let ((thunks (append (map (lambda (entry) ((cdr entry))) restorers) undos)))
      (lambda () (for-each (lambda (undo) (undo)) thunks))))
  (define (expand part syntax module)
    (let ((own (part-module part)))
      (unless (assq own restorers)
        (note-loaded! own #f)
        (set! restorers (acons own (bindings-restorer own) restorers)))
      (parameterize ((saving? (saved? part)))
        (expand-form syntax module (if (part-change part) import-module (const #t))))))
  (define (prepare)
    ;; The plan must know of every file, even one that is imported for the first time.
    (for-each (cut import-for <> import-module) (filter heading? (append-map cdr texts)))
    (let* ((listings (all-listings))
           (plan (make-plan changes outdated expand
                            (lambda (undo) (set! undos (cons undo undos))))))
      (list listings plan (map-in-order (cut compile-part <> plan) (plan-parts plan)))))
  (define (source-text-for file)
    (find (lambda (text) (equal? (text-file text) file)) (map car texts)))
  (match (call-catching (lambda ()
                          (parameterize ((under-way (append paths (under-way))))
                            (prepare)))
                        (lambda (fault) ((restorer)) (raise-fault fault)))
    ((listings plan units)
     (cond ((call-on-game-thread
             (lambda ()
               (and (eq? listings (all-listings))
                    (not (any (compose text-outdated? car) texts))
                    (install-plan! plan units source-text-for (restorer)))))
            (set-states! paths 'loaded)
            ;; A macro cannot use the new version of a helper until that is installed.
            (when (and (null? outdated) (pair? (plan-late-macros plan)))
              (load-again '() #:outdated (plan-late-macros plan)))
            plan)
           (else ((restorer))
                 (load-again paths #:whole? whole? #:outdated outdated))))))

(define (load-file name module)
  "Load all of the file NAME, starting in MODULE, and return the module that it ends in."
  (call-with-source-file name (const #t)) ;which says why, if it cannot be read
  (let ((file (canonicalize-path name)))
    (cond ((find-source file)
           (note-tries! (list file) (list module))
           (load-again (list file) #:whole? #t)
           (match (listing-forms (find-listing file))
             (() module)
             (forms (resolve-module (form-next-module (last forms)) #f))))
          (else (load-new-file file module)))))

(define (failed-files)
  (filter file-exists? (map source-file (sources-in 'failed))))

(define (reload-files files)
  "Load what has changed in FILES, which have been tried before, and what was computed from
that.  Return false if nothing has, but for comments and layout."
  (define failed (failed-files))
  (define (load-with-newcomers fault)
    "A file that is imported for the first time is loaded by itself, and so cannot take a
definition over from FILES.  But now it has been tried."
    (match (lset-difference equal? (failed-files) failed files)
      (() (raise-fault fault))
      (newcomers (load-again (append newcomers files)))))
  (let ((before (edition)))
    (or (plan-changes? (call-catching (lambda () (load-again files)) load-with-newcomers))
        (not (eqv? before (edition))))))

(define (unload-files! unwanted)
  "Remove the definitions that the files UNWANTED made."
  (call-with-batch (append-map names-in unwanted)
    (lambda ()
      (for-each (lambda (source)
                  (let ((state (source-state source)))
                    (on-rollback (lambda () (set-source-state! source state)))))
                (map find-source unwanted))
      (for-each forget-file! unwanted)
      (set-states! unwanted 'unloaded))))
