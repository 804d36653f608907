;;; Copying into a pack what the game needs of the engine and of this machine: the program,
;;; Guile's modules and ours, shared libraries, fonts, and their licences.

(define-module (reprise internal pack runtime)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal load cache-keys)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal pack fonts)
  #:use-module (reprise internal pack licences)
  #:use-module (reprise internal pack tree)
  #:use-module (srfi srfi-1)
  #:export (pack-runtime!))

;;; Modules.  A compiled one goes without its source: Guile would compare their dates, which
;;; copying a folder changes.

(define (loaded-modules)
  (let walk ((module (resolve-module '() #f)))
    (append-map (lambda (child) (cons (module-name child) (walk child)))
                (hash-map->list (lambda (_ child) child) (module-submodules module)))))

(define (of-use? file)
  "Return #f for the folders of Guile's own commands, and of its other languages."
  (not (member (basename file) '("scripts" "elisp" "ecmascript"))))

(define (pack-modules! folder)
  "Fill FOLDER with modules, and return the files of those that are neither Guile's nor the
engine's."
  (define (put! file name) (put-copy! file (in-vicinity folder name)))
  (define (put-module! name)
    (match (compiled-file name)
      (#f (put! (module-source name) (string-append (module-path name) ".scm")))
      (file (put! file (string-append (module-path name) ".go")))))
  (resolve-interface '(json))           ;which the engine loads only when it needs to
  (let ((loaded (filter compiled-file (loaded-modules))))
    (for-each (lambda (file) (put! file (name-from guile-compiled-folder file)))
              (files-under guile-compiled-folder of-use?))
    (put! (%search-load-path manifest-name) manifest-name)
    (for-each put-module! (lset-union equal? (engine-modules) loaded))
    (remove (lambda (file) (inside? guile-compiled-folder file))
            (map compiled-file (remove (lambda (name) (eq? (car name) 'reprise)) loaded)))))

;;; Libraries.

;; These are never packed: the C library must match the player's loader, and OpenGL the
;; player's graphics driver.
(define host-libraries
  '("libc." "libm." "libdl." "libpthread." "librt." "libresolv." "ld-linux"
    "libGL." "libGLX." "libGLdispatch." "libOpenGL." "libEGL."))

;; The pack always uses its own copies of these, which the game was made with.  Any other
;; library might be shared with a driver that is newer than our copy, so it is packed as a
;; spare, used only on a machine that has none.
(define own-libraries
  '("libguile" "libgc." "libSDL" "libGLEW" "libopenal" "libsndfile" "libstb"
    "libgdk_pixbuf"))

(define (among? prefixes name)
  (any (lambda (prefix) (string-prefix? prefix name)) prefixes))

(define (linked-libraries file)
  "Return an alist from the names of the libraries that FILE is linked with to their files."
  (filter-map (lambda (line)
                (and=> (string-contains line " => /")
                       (lambda (arrow)
                         (cons (string-trim (string-take line arrow))
                               (substring line (+ arrow 4) (string-rindex line #\space))))))
              (lines-from "ldd" file)))

(define (started-libraries program)
  "Return such an alist of the libraries that are loaded as PROGRAM starts.  It also has
those that another opens for itself, as sdl2-compat does SDL 3."
  (filter-map (lambda (line)
                (and=> (string-contains line "calling init: /")
                       (lambda (start)
                         (let ((file (string-drop line (string-index line #\/ start))))
                           (cons (basename file) file)))))
              (lines-from "env" "LD_DEBUG=files" program "--version")))

(define (libraries-of program)
  "Return such an alist of all the libraries that PROGRAM needs."
  (match (linked-libraries program)
    (() (fail "cannot tell which libraries ~a needs: packing takes `ldd'" program))
    (linked
     (let ((opened (filter (match-lambda
                             ((name . _)
                              (and (among? own-libraries name) (not (assoc name linked)))))
                           (started-libraries program))))
       (delete-duplicates (append linked opened
                                  (append-map (compose linked-libraries cdr) opened))
                          (lambda (a b) (string=? (car a) (car b))))))))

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

;; These are compiled into the program.
(define built-in '("/usr/include/imgui/imgui.h" "/usr/include/cglm/cglm.h"))

(define (pack-runtime! pack)
  "Make the folders `engine' and `licenses' in PACK, which has its game."
  (let ((engine (in-vicinity pack "engine"))
        (program (readlink "/proc/self/exe")))
    (put-copy! program (in-vicinity engine "reprise") #o755)
    (pack-licences! (append (pack-libraries! program engine)
                            (pack-modules! (in-vicinity engine "modules"))
                            (pack-fonts! pack)
                            built-in)
                    (in-vicinity pack "licenses"))))
