;;; Finding a game by what the user calls it, loading it, and saving its level.

(define-module (reprise internal game game)
  #:autoload (ice-9 ftw) (scandir)
  #:use-module (ice-9 match)
  #:use-module (ice-9 textual-ports)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal edit undo)
  #:use-module (reprise internal gameplay random)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal load compile)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal load source-text)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal world held)
  #:use-module (reprise internal world object-edits)
  #:use-module (srfi srfi-1)
  #:export (find-game
            game-name
            load-game
            loaded-game
            call-noting-definitions
            save-level!
            keep-unsaved-edits!))

(define (add-to-path! folder)
  (unless (member folder %load-path)
    (set! %load-path (append %load-path (list folder)))))

(define (examples)
  (define (game? name) (file-exists? (string-append examples-folder "/" name "/main.scm")))
  (or (scandir examples-folder game?) '()))

(define (find-game game)
  "Return the absolute name of GAME's main file."
  (match game
    (((? symbol?) ..1)
     (add-to-path! (getcwd))
     (or (module-source game)
         (fail "there is no module ~s here or on Guile's load path" game)))
    ((not (? string?))
     (fail "a game is a file, a folder or the name of a module, not ~s" game))
    ((? file-exists?)
     (let ((file (if (file-is-directory? game) (in-vicinity game "main.scm") game)))
       (unless (file-exists? file)
         (fail "the folder ~a has no main.scm" game))
       (canonicalize-path file)))
    ((? (lambda (text) (string-prefix? "(" text)))
     (find-game (or (false-if-exception (call-with-input-string game read))
                    (fail "~a is not the name of a module" game))))
    ((? (lambda (name) (member name (examples))))
     (find-game (in-vicinity examples-folder game)))
    (_ (fail "there is no file or folder ~a~a" game
             (match (examples)
               (() "")
               (names (string-append "; the examples are " (string-join names ", "))))))))

(define (game-name file)
  (match (basename file ".scm")
    ("main" (basename (dirname file)))
    (name name)))

(define (roots file)
  "Return the folders that the modules of the game in FILE are named from."
  (let ((folder (dirname file)))
    (match (file-module-name file)
      ((_ . deeper) (list (fold (lambda (_ folder) (dirname folder)) folder deeper) folder))
      (_ (list folder)))))

(define (loaded-game)
  (project-main-file project))

;; A game that names no module of its own is loaded in this one.
(define shared-module (resolve-module '(guile-user)))
(define game-imports '())               ;the interfaces that the game has added to it

(define (set-shared-imports! interfaces)
  (set-module-uses! shared-module interfaces)
  (hash-clear! (module-import-obarray shared-module))
  (module-modified shared-module))

(define (drop-game-imports!)
  (let ((old (module-uses shared-module)) (dropped game-imports))
    (on-rollback (lambda () (set-shared-imports! old) (set! game-imports dropped)))
    (set-shared-imports! (lset-difference eq? old dropped))
    (set! game-imports '())))

(define (written-tick-rate file)
  "Return the number that is written as the #:tick-rate of FILE's `define-game', or the
usual."
  (define (rate-in form)
    (match (syntax->datum form)
      (('define-game . (= (lambda (options) (memq #:tick-rate options))
                          (_ (? real? rate) . _)))
       (and (<= 1 rate 1000) rate))
      (_ #f)))
  (or (false-if-exception
       (and (string-contains (call-with-input-file file get-string-all) "#:tick-rate")
            (any rate-in (read-source-file file))))
      60))

(define (load-game game)
  "Load GAME in the place of any other, restart, and return its module.  GAME is a
file, a folder with a main.scm, or the name of a module or of an example."
  (let* ((file (find-game game))
         (others (lset-difference equal? (loaded-files) (project-own-files project)))
         (module #f))
    (define (load!)
      (unless (equal? file (loaded-game))
        (unload-files! (project-own-files project))
        (drop-game-imports!))
      (let ((before (module-uses shared-module)))
        (set! module (load-file file shared-module))
        (set! game-imports
              (append (lset-difference eq? (module-uses shared-module) before)
                      game-imports))))
    (check-not-forked "`load-game'")
    (set-project-folder! project (dirname file))
    (for-each add-to-path! (roots file))
    (call-expecting-tick-rate (written-tick-rate file)
                              (lambda ()
                                (call-taking-seed (lambda () (call-with-batch '() load!)))))
    (set-project-main-file! project file)
    (set-project-own-files! project (lset-difference equal? (loaded-files) others))
    (set-note! 'start #f)
    (reset-session!)
    (forget-edits!)
    (restart!)
    module))

(define (call-noting-definitions unit thunk)
  "Call THUNK, which runs UNIT, and react if that defined, loaded or removed anything."
  (let* ((before (edition))
         (result (unwind-protect (thunk)
                   (seal-edits!)
                   (forget-held!))))
    (when (or (unit-defines? unit) (not (eq? before (edition))))
      (code-changed!))
    result))

(define* (save-level! #:optional file)
  "Write the initial state of the current level to its file, or to FILE."
  (call-as-edit (lambda () (write-current-level! file))))

(define (write-current-level! file)
  (check-not-forked "`save-level!'")
  (let* ((level (current-level))
         (target (if file
                     (find-level-file file)
                     (or (level-file level)
                         (fail "the level has no file yet; give `save-level!' one")))))
    (call-with-folder-lock
     (dirname target)
     (lambda ()
       (when (and (equal? target (level-file level)) (reload-level! level))
         (fail "~a has changed on disk, and was not saved" target))
       (write-level! level target)))
    *unspecified*))

(define (keep-unsaved-edits!)
  (recover-levels! (game-folder))
  (recover-drafts!))
