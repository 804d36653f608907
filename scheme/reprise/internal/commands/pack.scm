;;; `reprise pack': a game as a folder and an archive that need nothing installed.

(define-module (reprise internal commands pack)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base processes)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal commands shutdown)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal pack game)
  #:use-module (reprise internal pack launcher)
  #:use-module (reprise internal pack runtime)
  #:use-module (reprise internal pack tree)
  #:export (main))

(define usage "\
Usage: reprise pack GAME [FILE]... [OPTION]...
Make a folder and an archive from which GAME runs on other Linux machines, with
no Guile and no compiler.  The FILEs, which may be folders, go in too.
")

(define options
  (list (value-option "output" "FOLDER"
                      "make FOLDER and FOLDER.tar.gz, not NAME-linux-MACHINE")
        (flag "no-archive" "make only the folder")))

(define (fill! pack file extras)
  ;; The script has the game's name, unless a folder does.
  (let ((script (in-vicinity pack (match (game-name file)
                                    ((or "game" "engine" "compiled" "licenses") "play")
                                    (name name)))))
    (match (pack-game! file extras (in-vicinity pack "game"))
      ((main . path) (put-text! (launcher main path) script #o755)))
    (pack-runtime! pack)
    (run-tool! "load the packed game; if it lacks a file, name that after the game"
               script "--compile")
    ;; A cache is private, and this is for everyone.
    (run-tool! "make the pack readable" "chmod" "-R" "go=u,go-w" pack)
    (basename script)))

(define (make-staging-folder parent)
  (explaining (string-append "write in " parent)
              (lambda () (mkdtemp (in-vicinity parent ".reprise-XXXXXX")))))

(define (archive-of-pack? archive name)
  (eqv? 0 (run-process (list "tar" "--list" "--no-wildcards" "--file" archive
                             "--" (in-vicinity name "engine/reprise"))
                       #:seconds 60)))

(define* (pack game extras #:key output no-archive)
  (let* ((file (find-game game))
         (target (absolute-name (if output
                                    (string-trim-right output #\/)
                                    (simple-format #f "~a-linux-~a" (game-name file)
                                                   (utsname:machine (uname))))))
         (archive (string-append target ".tar.gz")))
    (define (move! from to)
      (explaining (string-append "write " to) (lambda () (rename-file from to))))
    (when (and (file-exists? target) (not (pack? target)))
      (fail "~a is in the way, and is no earlier pack; move it, or use --output" target))
    (unless (or no-archive (pack? target))
      (check-replaceable archive "an earlier pack"
                         (lambda (archive) (archive-of-pack? archive (basename target)))))
    (load-game file)
    ;; Nothing takes the place of an earlier pack until it is whole.
    (let* ((staging (make-staging-folder (dirname target)))
           (folder (in-vicinity staging (basename target))))
      (unwind-protect
          (let ((script (fill! folder file (map absolute-name extras))))
            (unless no-archive
              (run-tool! "make the archive" "tar" "--create" "--gzip" "--owner=0"
                         "--group=0" "--file" (in-vicinity staging ".archive")
                         "--directory" staging "--" (basename target))
              (move! (in-vicinity staging ".archive") archive)
              (simple-format #t "Made ~a.~%" archive))
            (when (file-exists? target)
              (move! target (in-vicinity staging ".earlier")))
            (move! folder target)
            (simple-format #t "Play it with ~a/~a~%" target script))
        (remove-tree! staging)))))

(define (main arguments)
  (match (parse-arguments arguments usage options)
    (((game . extras) . keywords)
     (apply exit (or (call-until-exit (lambda () (apply pack game extras keywords))) '())))
    (_ (usage-error "`pack' takes a game"))))
