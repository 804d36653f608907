;;; Keys to the cache of compiled files: digests of all that a file's code depends on, so
;;; that the cache is never stale.
;;;
;;; That is the file's name and text, Guile, the engine, and every module that its imports
;;; lead to.  `syntax-rules' can look at nothing else.  A file is impure if it has other
;;; code that runs as it is compiled, which might read anything, or uses a macro of an
;;; impure file.  Such a file has no key, and is compiled every time.  The engine's own
;;; macros read nothing, so its files are never impure.

(define-module (reprise internal load cache-keys)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base clocks)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal load cache)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (manifest-name
            engine-modules
            module-path
            compiled-file
            guile-compiled-folder
            file-digests
            digests-key
            note-loaded!
            part-of-build?))

(define (digest-texts texts)
  (%digest (string->utf8 (string-join texts "\n"))))

(define (digest-file file)
  (%digest (read-bytes file 256)))

;;; Modules that Guile loads.

(define (module-path name)
  (string-join (map symbol->string name) "/"))

(define (compiled-file name)
  "Return the file that Guile has the module NAME compiled in, or #f."
  (search-path %load-compiled-path (string-append (module-path name) ".go")))

(define guile-compiled-folder
  (dirname (dirname (compiled-file '(ice-9 boot-9)))))

(define manifest-name "reprise/internal/manifest.txt")

;; What `make' wrote of this build: a line for each source, with its checksum and its name.
;; While a build is under way there is none, and so no module is known to be the engine's.
(define manifest
  (match (%search-load-path manifest-name)
    (#f "")
    (file (utf8->string (read-bytes file 1)))))

(define build (digest-texts (list (version) %host-type manifest)))

(define manifest-paths                  ;as `module-path' gives them
  (filter-map (lambda (line)
                (and=> (string-index line #\/)
                       (lambda (slash) (substring (string-drop-right line 4) (+ slash 1)))))
              (string-split manifest #\newline)))

(define (engine-modules)
  "Return the names of all the engine's modules."
  (map (lambda (path) (map string->symbol (string-split path #\/))) manifest-paths))

(define in-manifest
  (let ((table (make-hash-table)))
    (for-each (lambda (path) (hash-set! table path #t)) manifest-paths)
    table))

(define (part-of-build? name)
  (match (cons name (compiled-file name))
    ((('guile) . _) #t)
    ((_ . #f) #f)
    ((('reprise . _) . _) (hash-ref in-manifest (module-path name)))
    ((_ . file) (string-prefix? (in-vicinity guile-compiled-folder "") file))))

(define started
  (- (now) (/ (get-internal-real-time) internal-time-units-per-second)))

(define (library-digest name)
  "Return a digest of the compiled module NAME, or #f if that may not be what Guile has
loaded."
  (define (time-of file)
    (let ((status (stat file)))
      (+ (stat:mtime status) (* 1e-9 (stat:mtimensec status)))))
  (let ((compiled (compiled-file name))
        (source (%search-load-path (module-path name))))
    (and compiled
         (<= (if source (time-of source) 0) (time-of compiled) started)
         (digest-file compiled))))

(define foreign-digests (make-hash-table)) ;by name

(define (foreign-digest name)
  "Return `build' if the module NAME is part of that, or else a digest of it, or #f."
  (or (hash-ref foreign-digests name)
      (hash-set! foreign-digests name
                 (if (part-of-build? name) 'build (library-digest name)))))

;;; Modules that we load.

(define-record-type <digests>
  (make-digests text key)
  digests?
  (text digests-text)                   ;a digest of the file
  (key digests-key))                    ;a digest of everything, or #f if it is impure

;; Each module has the digest of its text, and its `compiler-view' when it was just loaded.
(define loaded (make-weak-key-hash-table))
(define impure-macros (make-hash-table))

(define (values-of module)
  (filter-map (match-lambda ((name . variable)
                             (and (variable-bound? variable)
                                  (cons name (variable-ref variable)))))
              (module-map cons module)))

(define (macros-of module)
  (filter macro? (map cdr (values-of module))))

(define (compiler-view module)
  "Return what compiling can see of MODULE, as a list to compare with `eqv?'."
  (define (size module) (hash-count (const #t) (module-obarray module)))
  `(,(size module) ,(size (or (module-public-interface module) module))
    ,@(macros-of module) ,@(module-uses module)))

(define (note-loaded! module digests)
  "Note that a file with DIGESTS has been loaded into MODULE.  With #f, note that what is
in MODULE no longer follows from one text."
  (hashq-set! loaded module
              (and digests (cons (digests-text digests) (compiler-view module))))
  (when (and digests (not (digests-key digests)))
    (for-each (lambda (macro) (hashq-set! impure-macros macro #t)) (macros-of module))))

(define (module-digest module name)
  (match (hashq-ref loaded module 'foreign)
    ('foreign (foreign-digest name))
    ((text . then)                      ;a REPL may have changed it since
     (and (list= eqv? then (compiler-view module)) text))
    (#f #f)))

(define (import-digests module)
  "Return a list of strings that identify every module that MODULE's imports lead to, or #f
if one of them has no digest."
  (define seen (make-hash-table))
  (define (selection interface)
    (if (eq? (module-kind interface) 'custom-interface)
        (sort (module-map (lambda (name _) (symbol->string name)) interface) string<?)
        '()))
  (define (visit interface texts)
    (let* ((name (module-name interface))
           (used (resolve-module name #f #:ensure #f)))
      (and texts
           (match (or (hash-ref seen name) (module-digest used name))
             (#f #f)
             ((or 'build 'seen)
              (append (selection interface) (cons (module-path name) texts)))
             (digest (hash-set! seen name 'seen)
                     (fold visit (append (selection interface) (cons digest texts))
                           (if used (module-uses used) '())))))))
  (fold visit '() (module-uses module)))

;;; Impure files.

(define impure-words
  '(define-syntax let-syntax letrec-syntax define-syntax-parameter syntax-parameterize
    define-macro defmacro defmacro-public eval-when include include-ci include-from-path
    current-filename add-to-load-path @ @@ define-module use-modules import library
    define-library))

(define impure-options '(#:autoload #:renamer))

(define (mentions? datum words)
  (let search ((datum datum))
    (match datum
      (('define-syntax _ ('syntax-rules . rules)) (search rules))
      ((head . tail) (or (search head) (search tail)))
      (#(items ...) (search items))
      (_ (memq datum words)))))

(define (impure-imports module)
  "Return the names that MODULE has for the macros of impure files."
  (define impure-name
    (match-lambda ((name . value) (and (hashq-ref impure-macros value) name))))
  (if (zero? (hash-count (const #t) impure-macros))
      '()
      (sort (filter-map impure-name (append-map values-of (module-uses module)))
            (lambda (a b) (string<? (symbol->string a) (symbol->string b))))))

(define (file-digests name bytes heading body module)
  "Return the digests of the file NAME, which holds BYTES: the forms HEADING, which have
made MODULE and its imports, and the forms BODY.  Return #f unless MODULE is still empty."
  (define text (digest-texts (list name (%digest bytes))))
  (define words (impure-imports module))
  (define (key-from imports)
    (digest-texts `(,build ,text ,(module-path (module-name module))
                    ,@imports "" ,@(map symbol->string words))))
  (define (impure? key)
    (and (not (cached? key))            ;which an impure file never is
         (not (hash-ref in-manifest (module-path (module-name module))))
         (or (mentions? (syntax->datum heading) impure-options)
             (mentions? (syntax->datum body) (append words impure-words)))))
  (and (null? (values-of module))
       (let ((key (and=> (import-digests module) key-from)))
         (make-digests text (and key (not (impure? key)) key)))))
