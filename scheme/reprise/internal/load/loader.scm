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
  #:use-module (reprise internal load source-text)
  #:use-module (srfi srfi-1)
  #:export (module-source
            import-module
            load-file
            failed-files
            reload-files
            source-signatures
            loaded-files
            unload-files!))

;; The files that are loaded, each with the names that it defined.  A file comes
;; after those that it uses.
(define files '())

(define (loaded-files)
  (map car files))

(define (names-in file)
  (or (assoc-ref files file) '()))

(define (set-files! new)
  (let ((old files))
    (on-rollback (lambda () (set! files old)))
    (set! files new)))

;; Every file that has been tried, with its signature then, and the module that it
;; starts in; and those whose last try failed.
(define tried '())
(define failed '())

(define (source-signatures)
  (map (match-lambda ((file signature _) (cons file signature))) tried))

(define (module-source name)
  "Return the absolute name of the file of the module NAME, or #f."
  (and=> (search-path %load-path (string-append (module-path name) ".scm"))
         canonicalize-path))

;; Files whose compilation this thread is in the middle of.
(define under-way (make-parameter '()))

(define (up-to-date? file)
  (and (assoc file files)
       (equal? (file-signature file) (assoc-ref (source-signatures) file))))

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
          ((or (not exists?) (member file ever-tried))
           (load-file file (resolve-module '(guile-user)))))))

(define ever-tried '())

(define (run-guarded unit)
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
                                  (lambda () (set! module (run-guarded unit))))))
      (adopt-definitions! source-text names)
      (set-files! (if (assoc file files)
                      (map (lambda (entry)
                             (if (equal? (car entry) file) (cons file names) entry))
                           files)
                      (append files (list (cons file names)))))))
  (call-with-batch (append-map names-in paths)
    (lambda ()
      (for-each (lambda (unit) (on-rollback (unit-restorer unit))) units)
      (for-each install! source-texts units)))
  (set! failed (lset-difference equal? failed paths))
  module)

(define (load-files paths modules)
  (define units '())
  ;; Only a file that is new to this process can follow from its text alone.
  (define new? (not (any (lambda (file) (member file ever-tried)) paths)))
  (define pedigree #f)
  (define (key-for source-text)
    (lambda (heading body)
      (note-pedigree! (current-module) #f)
      (set! pedigree (and new?
                          (trace-pedigree (name-in-pack (text-file source-text))
                                          (text-bytes source-text)
                                          heading body (current-module))))
      (and=> pedigree pedigree-key)))
  (define (compile-file! file module)
    (let* ((source-text (read-source-text file))
           (unit (compile-forms (text-forms source-text) module
                                #:import import-module #:warn? #t #:undoable? #t
                                #:key-for (key-for source-text))))
      (set! units (cons unit units))
      source-text))
  (define (abandon!)
    (for-each (lambda (unit) ((unit-restorer unit))) units))
  (set! tried (append (map (lambda (file module) (list file (file-signature file) module))
                           paths modules)
                      (remove (lambda (entry) (member (car entry) paths)) tried)))
  (set! ever-tried (lset-union equal? ever-tried paths))
  (set! failed (append (lset-difference equal? paths failed) failed))
  (let ((source-texts (call-catching (lambda ()
                                       (parameterize ((under-way (append paths (under-way))))
                                         (map-in-order compile-file! paths modules)))
                                     (lambda (fault) (abandon!) (raise-fault fault)))))
    (match (call-on-game-thread
            (lambda ()
              (if (any text-outdated? source-texts)
                  'outdated
                  (install-units! source-texts (reverse units)))))
      ('outdated (abandon!) (load-files paths modules))
      (module (note-pedigree! module pedigree)
              module))))

(define (load-file name module)
  "Load the file NAME, starting in MODULE, and return the module that it ends in."
  (call-with-source-file name (const #t)) ;which says why, if it cannot be read
  (load-files (list (canonicalize-path name)) (list module)))

(define (failed-files)
  (filter file-exists? failed))

(define (reload-files wanted)
  "Load the files WANTED, which have been tried before, together."
  (let* ((loaded (lset-intersection equal? (loaded-files) wanted))
         (paths (append loaded (lset-difference equal? wanted loaded))))
    (load-files paths (map (lambda (file) (third (assoc file tried))) paths))))

(define (unload-files! unwanted)
  "Remove the definitions that the files UNWANTED made."
  (define (wanted entries)
    (remove (match-lambda ((file . _) (member file unwanted))) entries))
  (call-with-batch (append-map names-in unwanted)
    (lambda () (set-files! (wanted files))))
  (set! tried (wanted tried)))
