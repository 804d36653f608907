;;; Loading the user's files: each is compiled by the thread that asks, and
;;; installed by the game's, whole or not at all.

(define-module (reprise internal loader)
  #:use-module (ice-9 match)
  #:use-module (reprise internal mailbox)
  #:use-module (reprise internal registry)
  #:use-module (reprise internal source)
  #:use-module (srfi srfi-1)
  #:export (module-source
            import-module
            load-file
            loaded-files
            unload-files!
            load-hook))

;; The files that are loaded, each with the names that it defined.
(define files '())

(define (loaded-files)
  (map car files))

(define (names-in file)
  (or (assoc-ref files file) '()))

(define (set-files! new)
  (let ((old files))
    (on-rollback (lambda () (set! files old)))
    (set! files new)))

;; Run on the name of each file that has been installed.
(define load-hook (make-hook 1))

(define (module-path name)
  (string-join (map symbol->string name) "/"))

(define (module-source name)
  "Return the absolute name of the file of the module NAME, or #f."
  (and=> (search-path %load-path (string-append (module-path name) ".scm"))
         canonicalize-path))

;; Files whose compilation this thread is in the middle of.
(define under-way (make-parameter '()))

(define (import-module name)
  "See that the module NAME is loaded, if it exists.  Guile would load it on this
thread, under a lock that the game's thread needs, and would keep its code in a
cache that knows nothing of the engine's macros."
  (let ((file (module-source name))
        (module (resolve-module name #f #:ensure #f)))
    (cond ((or (not file) (member file (under-way)) (assoc file files)) #t)
          ((eq? (car name) 'geiser) #t) ;which has no use for the world
          ((search-path %load-compiled-path (string-append (module-path name) ".go"))
           (unless (and module (module-public-interface module))
             (call-on-game-thread (lambda () (resolve-interface name)))))
          ((or (not (and module (module-public-interface module)))
               (member file attempted))
           (load-file file (resolve-module '(guile-user)))))))

;; Compiling a file makes its module exist, whether or not it then loads.
(define attempted '())

(define (install-file! file unit)
  (let ((former (names-in file))
        (result #f))
    (call-with-batch former
      (lambda ()
        (on-rollback (unit-undo unit))
        (let ((names (call-replacing former (lambda () (set! result (run-unit unit))))))
          (set-files! (acons file names (alist-delete file files))))))
    (run-hook load-hook file)
    (car result)))

(define (load-file name module)
  "Load the file NAME, starting in MODULE, and return the module that it ends in."
  (let* ((forms (read-source-file name))
         (file (canonicalize-path name)))
    (set! attempted (lset-adjoin equal? attempted file))
    (let ((unit (parameterize ((under-way (cons file (under-way))))
                  (compile-forms forms module
                                 #:import import-module #:warn? #t #:undoable? #t))))
      (call-on-game-thread (lambda () (install-file! file unit))))))

(define (unload-files! unwanted)
  "Remove the definitions that the files UNWANTED made."
  (call-with-batch (append-map names-in unwanted)
    (lambda ()
      (set-files! (remove (match-lambda ((file . _) (member file unwanted))) files)))))
