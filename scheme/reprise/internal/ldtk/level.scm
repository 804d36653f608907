;;; Using a level of an LDtk project as a level and as an image.

(define-module (reprise internal ldtk level)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal ldtk entries)
  #:use-module (reprise internal ldtk levels)
  #:use-module (reprise internal ldtk projects)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled reloading)
  #:export (files-of-project))

(add-map-format! 'ldtk #:read read-level #:entries level->entries
                 #:sheet (lambda (level name) (make-sheet name (level-strips level))))

(define (files-of-project file)
  "Return the files of all the levels and pictures of the project in FILE."
  (call-with-reading file-bytes (lambda () (call-with-project file project-files))))
