;;; Loading the user's files: they are compiled by the thread that asks, and
;;; installed by the game's, whole or not at all.

(define-module (reprise internal load loader)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load cache-keys)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal load source-text)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (module-source
            import-module
            load-file
            failed-files
            reload-files
            source-signatures
            loaded-files
            unload-files!))

(define (loaded-files)
  (map car (project-loaded project)))

(define (names-in file)
  (or (assoc-ref (project-loaded project) file) '()))

(define (change-loaded! change)
  (let ((old (project-loaded project)))
    (on-rollback (lambda () (set-project-loaded! project old)))
    (set-project-loaded! project (change old))))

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
  (for-each (lambda (source)
              (let ((old (source-state source)))
                (on-rollback (lambda () (set-source-state! source old)))
                (set-source-state! source state)))
            (map find-source files)))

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
  (and (assoc file (project-loaded project))
       (equal? (file-signature file) (source-signature (find-source file)))))

(define (import-module name)
  "See that the module NAME is loaded, if it exists.  Guile would load it on this
thread, under a lock that the game's thread needs, and would keep its code in a
cache that knows nothing of the engine's macros."
  (let* ((file (module-source name))
         (module (resolve-module name #f #:ensure #f))
         (exists? (and module (module-public-interface module))))
    (cond ((or (not file) (member file (under-way)) (up-to-date? file)) #t)
          ((eq? (car name) 'geiser) #t) ;which has no use for the world
          ((compiled-file name)
           (unless exists?
             (call-on-game-thread (lambda () (resolve-interface name)))))
          ;; Compiling a file makes its module exist, whether or not it then loads.
          ((or (not exists?) (find-source file))
           (load-file file (resolve-module '(guile-user)))))))

(define (run-limited unit)
  (call-untimed
   (lambda ()
     (call-limited (* 4 (time-limit)) (lambda () (car (run-unit unit))) raise-fault))))

(define (install-units! source-texts units)
  "Install the UNITS of SOURCE-TEXTS together, and return the last one's module."
  (define paths (map text-file source-texts))
  (define module #f)
  (define (install! source-text unit)
    (let* ((file (text-file source-text))
           (names (call-replacing (names-in file)
                                  (lambda () (set! module (run-limited unit))))))
      (adopt-definitions! source-text names)
      (change-loaded! (lambda (loaded)
                        (if (assoc file loaded)
                            (map (lambda (entry)
                                   (if (equal? (car entry) file) (cons file names) entry))
                                 loaded)
                            (append loaded (list (cons file names))))))))
  (call-with-batch (append-map names-in paths)
    (lambda ()
      (for-each (lambda (unit) (on-rollback (unit-restorer unit))) units)
      (for-each install! source-texts units)
      (set-states! paths 'loaded)))
  module)

(define (load-files paths modules)
  (define units '())
  ;; Only a file that is new to this process can follow from its text alone.
  (define new? (not (any find-source paths)))
  (define digests #f)
  (define (key-for source-text)
    (lambda (heading body)
      (note-loaded! (current-module) #f)
      (set! digests (and new?
                         (file-digests (name-in-pack (text-file source-text))
                                       (text-bytes source-text)
                                       heading body (current-module))))
      (and=> digests digests-key)))
  (define (compile-file! file module)
    (let* ((source-text (read-source-text file))
           (unit (compile-forms (text-forms source-text) module
                                #:import import-module #:warn? #t #:undoable? #t
                                #:key-for (key-for source-text))))
      (set! units (cons unit units))
      source-text))
  (define (compile-all!)
    (parameterize ((under-way (append paths (under-way))))
      (map-in-order compile-file! paths modules)))
  (define (abandon!)
    (for-each (lambda (unit) ((unit-restorer unit))) units))
  (note-tries! paths modules)
  (let ((source-texts (call-catching compile-all!
                                     (lambda (fault) (abandon!) (raise-fault fault)))))
    (match (call-on-game-thread
            (lambda ()
              (if (any text-outdated? source-texts)
                  'outdated
                  (install-units! source-texts (reverse units)))))
      ('outdated (abandon!) (load-files paths modules))
      (module (note-loaded! module digests)
              module))))

(define (load-file name module)
  "Load the file NAME, starting in MODULE, and return the module that it ends in."
  (call-with-source-file name (const #t)) ;which says why, if it cannot be read
  (load-files (list (canonicalize-path name)) (list module)))

(define (failed-files)
  (filter file-exists? (map source-file (sources-in 'failed))))

(define (reload-files wanted)
  "Load the files WANTED, which have been tried before, together."
  (let* ((loaded (lset-intersection equal? (loaded-files) wanted))
         (paths (append loaded (lset-difference equal? wanted loaded))))
    (load-files paths (map (compose source-module find-source) paths))))

(define (unload-files! unwanted)
  "Remove the definitions that the files UNWANTED made."
  (define (wanted entries)
    (remove (match-lambda ((file . _) (member file unwanted))) entries))
  (call-with-batch (append-map names-in unwanted)
    (lambda ()
      (change-loaded! wanted)
      (set-states! unwanted 'unloaded))))
