;;; Finding the files of the loaded game, and copying them into its pack: the folder that
;;; `reprise pack' makes.  They keep their relative positions, so the names by which they
;;; refer to each other still work.

(define-module (reprise internal pack game)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal load cache-keys)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal pack tree)
  #:autoload (reprise internal ldtk level) (files-of-project)
  #:autoload (reprise internal tiled level) (files-of-map)
  #:use-module (srfi srfi-1)
  #:export (pack?
            pack-game!))

(define (pack? folder)
  (every (lambda (name) (file-exists? (in-vicinity folder name)))
         '("engine/reprise" "engine/modules" "game")))

(define (folder-files folder)
  "Return the files under FOLDER, but for its tests, and what editors and commands leave."
  (files-under folder
               (lambda (file)
                 (let ((name (basename file)))
                   (not (or (string-prefix? "." name)
                            (string-prefix? "#" name)
                            (string-suffix? "~" name)
                            (string-suffix? ".tar.gz" name)
                            (string-contains name ".recovered")
                            (member (name-from folder file) '("tests" "explored"))
                            (pack? file)))))))

(define (modules-of-game)
  (let ((stock (map module-source (remove compiled-file (engine-modules)))))
    (lset-difference equal? (loaded-files) stock)))

(define (path-entry file)
  "Return the folder of Guile's load path in which the module FILE was found, or #f."
  (define (has? name)
    (lambda (folder) (search-path (list folder) (module-path name) '(".scm"))))
  (and=> (file-module-name file)
         (lambda (name) (and=> (find (has? name) %load-path) canonicalize-path))))

(define (resolved-name file)
  (in-vicinity (canonicalize-path (dirname file)) (basename file)))

(define (data-files)
  "Return the files that the game has named in a definition or has read."
  (define to-pack
    (match-lambda
      (((? absolute-file-name? name) . _)
       (warn-user "~a is not packed, and a player may not have it; give the game a copy"
                  name)
       #f)
      ((_ . (? file-exists? file)) file)
      ((_ . file) (fail "the game names the file ~a, which does not exist" file))))
  (map resolved-name
       (append (filter-map to-pack (named-files))
               (filter file-exists?
                       (append (map car (asset-signatures))
                               (map file-of-level
                                    (filter-map level-file (open-levels))))))))

(define (with-map-dependencies files)
  "Return FILES, and those that the maps among them need, wherever those are."
  (define (map? file)
    (and (map-file? file)
         (or (not (string-suffix-ci? ".json" file))
             (member file (map level-file (open-levels))))))
  (define (files-of file)
    (if (eq? (map-editor file) 'ldtk) (files-of-project file) (files-of-map file)))
  (define (needs file)
    (catch 'reprise-error
      (lambda () (map resolved-name (filter file-exists? (files-of file))))
      (lambda (_ message)
        (warn-user "~a; what that map needs is not packed" message)
        '())))
  (append files (append-map needs (filter map? (delete-duplicates files)))))

(define (pack-game! main extras folder)
  "Copy into FOLDER the game whose MAIN file is loaded, and the files and folders EXTRAS.
Return the names from there of MAIN and of the folders of its load path."
  (let* ((modules (modules-of-game))
         (path (delete-duplicates (filter-map path-entry modules)))
         (folders (if (string=? (basename main) "main.scm")
                      (cons (dirname main) extras)
                      extras))
         (files (with-map-dependencies
                 (append modules (data-files) (append-map folder-files folders))))
         ;; The game is known by the name of its folder, so that goes too.
         (top (common-folder `(,(dirname (dirname main)) ,@path ,@(map dirname files)))))
    (for-each (lambda (file) (put-copy! file (in-vicinity folder (name-from top file))))
              files)
    (map (lambda (file) (name-from top file)) (cons main path))))
