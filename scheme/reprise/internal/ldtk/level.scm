;;; Using a level of an LDtk project as a level and as an image.

(define-module (reprise internal ldtk level)
  #:use-module (ice-9 match)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal ldtk entries)
  #:use-module (reprise internal ldtk levels)
  #:use-module (reprise internal ldtk projects)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal tiled files)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled reloading)
  #:export (files-of-project))

(add-map-format! 'ldtk #:read read-level #:entries level->entries
                 #:sheet (lambda (level name) (make-sheet name (level-strips level))))

(define (find-again name entries)
  "Return today's name for the level NAME, which had ENTRIES.  Its iid stays the same."
  (define (find iid project)
    (match (listing-with-iid project iid)
      (#f (fail-here "it no longer has that level"))
      (listing (listing-name listing))))
  (match (and (eq? (map-editor name) 'ldtk)
              (assq-ref (assq-ref (filter pair? (assq-ref entries 'level)) 'ldtk) 'iid))
    (#f name)
    (iid (call-with-reading file-bytes
                            (lambda ()
                              (call-with-project (file-of-level name)
                                                 (lambda (project) (find iid project))))))))

(variable-set! level-finder find-again)

(define (files-of-project file)
  "Return the files of all the levels and pictures of the project in FILE."
  (call-with-reading file-bytes (lambda () (call-with-project file project-files))))
