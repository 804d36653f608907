;;; The project: the files of the game that is loaded, and the engine's copies of them.
;;;
;;; The thread that looks for saved files reads this too, so its lists are replaced and
;;; never changed.

(define-module (reprise internal load project)
  #:use-module (reprise internal base record-types)
  #:export (project
            project-main-file set-project-main-file!
            set-project-folder!
            project-own-files set-project-own-files!
            project-progress-owner set-project-progress-owner!
            project-sources set-project-sources!
            project-loaded set-project-loaded!
            project-listings set-project-listings!
            project-reload-fault set-project-reload-fault!
            project-drafted set-project-drafted!
            project-draft-count set-project-draft-count!
            project-levels set-project-levels!
            project-unopened-levels set-project-unopened-levels!
            project-asset-signatures set-project-asset-signatures!
            project-asset-names set-project-asset-names!
            game-folder))

(define-record-type <project>
  (make-project main-file folder own-files progress-owner sources loaded reload-fault
                drafted draft-count levels unopened-levels asset-signatures asset-names
                listings)
  project?
  ;; The first two are #f until a game is loaded.  Its own files are the sources that came
  ;; with the main one.
  (main-file project-main-file set-project-main-file!)
  (folder project-folder set-project-folder!)
  (own-files project-own-files set-project-own-files!)
  ;; The main file of the game whose player's progress is kept on disk, or #f for none.
  (progress-owner project-progress-owner set-project-progress-owner!)

  ;; Each source file that has been tried; and an alist from those that are loaded to the
  ;; names that they defined, in which a file comes after those that it uses.
  (sources project-sources set-project-sources!)
  (loaded project-loaded set-project-loaded!)
  ;; The fault of the last save, if that could not be loaded.
  (reload-fault project-reload-fault set-project-reload-fault!)
  ;; The definitions that a tool's unsaved drafts have made, and how often any draft has
  ;; changed: see load/source-text.scm.
  (drafted project-drafted set-project-drafted!)
  (draft-count project-draft-count set-project-draft-count!)

  ;; The levels that are open, and the files that could not be opened as levels.
  (levels project-levels set-project-levels!)
  (unopened-levels project-unopened-levels set-project-unopened-levels!)

  ;; Alists from the files that assets were read from to their signatures then, and from the
  ;; names that definitions have given to files to their absolute names.
  (asset-signatures project-asset-signatures set-project-asset-signatures!)
  (asset-names project-asset-names set-project-asset-names!)

  ;; The top-level forms of each loaded file: see load/forms.scm.
  (listings project-listings set-project-listings!))

(define project (make-project #f #f '() #f '() '() #f '() 0 '() '() '() '() '()))

(define (game-folder)
  "Return the folder of the game's main file, or #f."
  (project-folder project))
