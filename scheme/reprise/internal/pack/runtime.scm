;;; What a packed game needs of the engine and of this machine: the program, Guile's modules
;;; and ours, libraries, the usual font, and their licences.

(define-module (reprise internal pack runtime)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal loader)
  #:use-module (reprise internal pack tree)
  #:use-module (reprise internal pedigrees)
  #:use-module (srfi srfi-1)
  #:export (pack-runtime!))

;;; Modules.  A compiled one goes without its source: Guile would compare their dates, which
;;; copying a folder changes.

(define (loaded-modules)
  (let walk ((module (resolve-module '() #f)))
    (append-map (lambda (child) (cons (module-name child) (walk child)))
                (hash-map->list (lambda (_ child) child) (module-submodules module)))))

(define (pack-modules! folder)
  "Fill FOLDER with modules, and return the files that are not the engine's."
  (define (put! file name) (put-copy! file (in-vicinity folder name)))
  (define (guile's? file) (inside? guile-compiled-folder file))
  (resolve-interface '(json))           ;which the engine loads only when it needs to
  (for-each (lambda (file) (put! file (name-from guile-compiled-folder file)))
            (files-under guile-compiled-folder
                         (lambda (file)
                           (not (member (basename file) '("scripts" "elisp" "ecmascript"))))))
  (put! (%search-load-path manifest-name) manifest-name)
  (for-each (lambda (name)
              (put! (module-source name) (string-append (module-path name) ".scm")))
            (remove compiled-file (engine-modules)))
  (let ((names (filter compiled-file (lset-union equal? (engine-modules) (loaded-modules)))))
    (for-each (lambda (name) (put! (compiled-file name) (string-append (module-path name) ".go")))
              names)
    (remove guile's? (map compiled-file (remove (lambda (name) (eq? (car name) 'reprise)) names)))))

;;; Libraries.

;; The C library goes with the machine's loader, and OpenGL's with its graphics driver.
(define host-libraries
  '("libc." "libm." "libdl." "libpthread." "librt." "libresolv." "ld-linux"
    "libGL." "libGLX." "libGLdispatch." "libOpenGL." "libEGL."))

;; The game was made with these.  Any other might be shared with a driver that is newer than
;; our copy, so it is a spare, for a machine that has none.
(define own-libraries
  '("libguile" "libgc." "libSDL2" "libGLEW" "libopenal" "libsndfile" "libstb"))

(define (among? prefixes name)
  (any (lambda (prefix) (string-prefix? prefix name)) prefixes))

(define (libraries-of program)
  "Return an alist from the names of the libraries that PROGRAM needs to their files."
  (match (filter-map (lambda (line)
                       (let ((arrow (string-contains line " => /")))
                         (and arrow
                              (cons (string-trim (string-take line arrow))
                                    (substring line (+ arrow 4) (string-rindex line #\space))))))
                     (lines-from "ldd" program))
    (() (fail "cannot tell which libraries ~a needs: packing takes the program `ldd'" program))
    (libraries libraries)))

(define (pack-libraries! program folder)
  "Copy the libraries of PROGRAM into FOLDER, and return their files."
  (filter-map (match-lambda
                ((name . file)
                 (and (not (among? host-libraries name))
                      (let ((place (if (among? own-libraries name)
                                       "lib"
                                       (in-vicinity "spare" name))))
                        (put-copy! file (string-join (list folder place name) "/"))
                        file))))
              (libraries-of program)))

;;; Licences, as Debian's packages state them.

;; These are compiled into the program.
(define built-in '("/usr/include/imgui/imgui.h" "/usr/include/cglm/cglm.h"))

(define (packages-of files)
  "Return an alist from those of FILES that belong to a package to its name.  A package may
know its file by way of a link, as /lib for /usr/lib."
  (filter-map (lambda (line)
                (let* ((colon (string-contains line ": /"))
                       (file (and colon (string-drop line (+ colon 2)))))
                  (and file (file-exists? file) (not (string-prefix? "diversion" line))
                       (cons (canonicalize-path file)
                             (string-take line (string-index line (char-set #\: #\,)))))))
              (apply lines-from "dpkg-query" "--search"
                     (map (lambda (file) (in-vicinity "*" (basename file))) files))))

(define (pack-licences! used folder)
  (let* ((files (map canonicalize-path (filter file-exists? used)))
         (owners (packages-of files))
         (packages (delete-duplicates (filter-map (lambda (file) (assoc-ref owners file)) files))))
    (define (licence-of package)
      (let ((file (string-append "/usr/share/doc/" package "/copyright")))
        (and (file-exists? file) file)))
    (for-each (lambda (package)
                (put-copy! (licence-of package) (in-vicinity folder (string-append package ".txt"))))
              (filter licence-of packages))
    (when (pair? packages)
      (for-each (lambda (file) (put-copy! file (string-append folder "/common/" (basename file))))
                (files-under "/usr/share/common-licenses"))
      (put-text! (string-join
                  `("This game carries parts of these packages, unchanged.  The terms of each are"
                    "in the file of its name; what those call /usr/share/common-licenses is in the"
                    "folder `common'.  After each package come the name and version of its source."
                    ""
                    ,@(apply lines-from "dpkg-query" "--show"
                             "--showformat=${Package}: ${source:Package} ${source:Version}\n"
                             packages))
                  "\n" 'suffix)
                 (in-vicinity folder "README")))
    (match (remove (lambda (file) (and=> (assoc-ref owners file) licence-of)) files)
      (() #t)
      (unknown (warn-user "no licence was found for these; add theirs to the folder `licenses':~a"
                          (string-join (map basename unknown) " " 'prefix))))))

(define (pack-runtime! pack)
  "Make the folders `engine' and `licenses' in PACK."
  (let ((engine (in-vicinity pack "engine"))
        (program (readlink "/proc/self/exe"))
        (font (%usual-font)))
    (put-copy! program (in-vicinity engine "reprise") #o755)
    (when font
      (put-copy! font (in-vicinity engine "font")))
    (pack-licences! (append (pack-libraries! program engine)
                            (pack-modules! (in-vicinity engine "modules"))
                            (if font (list font) '())
                            built-in)
                    (in-vicinity pack "licenses"))))
