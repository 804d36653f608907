;;; Where the engine keeps things for its user, and where a packed game has them instead.

(define-module (reprise internal base folders)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:export (examples-folder
            pack-folder
            name-in-pack
            user-folder
            cache-folder
            make-folder!))

(define examples-folder (or (getenv "REPRISE_EXAMPLES") %examples-folder))

;; The folder of the packed game that this process is, or #f.  Its launcher says.
(define pack-folder (getenv "REPRISE_PACK"))

(define (name-in-pack file)
  "Return the name that compiled code has for FILE, an absolute name.  A pack may be moved,
and runs in its own folder, so its files are named from there."
  (if (and pack-folder (string-prefix? (string-append pack-folder "/") file))
      (string-drop file (+ (string-length pack-folder) 1))
      file))

(define (user-folder kind)
  "Return our folder for the user's `cache', `data' or `state', which need not exist."
  (define (base variable usual)
    (match (getenv variable)
      ((? string? (? absolute-file-name? folder)) folder)
      (_ (in-vicinity (or (getenv "HOME") "/") usual))))
  (in-vicinity (match kind
                 ('cache (base "XDG_CACHE_HOME" ".cache"))
                 ('data (base "XDG_DATA_HOME" ".local/share"))
                 ('state (base "XDG_STATE_HOME" ".local/state")))
               "reprise"))

(define (cache-folder name)
  "Return the folder for compiled things of the kind NAME, which need not exist."
  (in-vicinity (if pack-folder (in-vicinity pack-folder "compiled") (user-folder 'cache))
               name))

(define* (make-folder! folder #:optional (mode #o777))
  "See that FOLDER exists, and return it.  Another process may be making it too."
  (unless (file-exists? folder)
    (make-folder! (dirname folder) mode)
    (explaining (string-append "make the folder " folder)
                (lambda ()
                  (catch 'system-error
                    (lambda () (mkdir folder mode))
                    (lambda error
                      (unless (= (system-error-errno error) EEXIST)
                        (apply throw error)))))))
  folder)
