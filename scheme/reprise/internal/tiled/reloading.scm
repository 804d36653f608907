;;; Using a map from an editor, Tiled or LDtk, as a level and as an image, and reloading it
;;; when its files change.  The store of levels watches the map's own file; the others that
;;; it needs are watched as assets are.

(define-module (reprise internal tiled reloading)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw images)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tiled files)
  #:use-module (srfi srfi-1)
  #:export (add-map-format!
            current-map
            map-files))

(define-record-type <map-format>
  (make-map-format read entries sheet)
  map-format?
  (read format-read)
  (entries format-entries)
  (sheet format-sheet))

(define formats (make-hash-table))      ;by editor

(define* (add-map-format! editor #:key read entries sheet)
  "Say how to use the maps of EDITOR, as `map-editor' names it.  READ makes one from its
name and a procedure that gives a file's bytes.  ENTRIES gives its entries, and SHEET its
sheet under a name."
  (hashq-set! formats editor (make-map-format read entries sheet)))

(define (format-of file)
  (or (hashq-ref formats (map-editor file)) (refuse-map file)))

;; Caches of the process, by a map's file.  NEEDS has the files that the last try at reading
;; it needed.  MAPS has the last map that was read, with the bytes of each of its files.
(define needs (make-hash-table))
(define maps (make-hash-table))

(define (map-files file)
  "Return the files that were read for the map in FILE, which do not include its pictures."
  (hash-ref needs file '()))

(define (watch! file)
  (asset-value (asset (list 'watched file) (lambda () (note-file! file)))))

(define (current-map file)
  "Return the map in FILE, which is read again if any of its files has changed."
  (define contents '())
  (define (read-file needed)
    (hash-set! needs file (lset-adjoin equal? (map-files file) needed))
    (watch! needed)
    (let ((bytes (file-bytes needed)))
      (set! contents (acons needed bytes contents))
      bytes))
  (define unchanged?
    (match-lambda
      ((needed . bytes) (equal? (false-if-exception (read-file needed)) bytes))))
  (match (hash-ref maps file)
    ((map . (? (lambda (known) (every unchanged? known)))) map)
    (_ (set! contents '())
       (hash-remove! needs file)
       (let ((map ((format-read (format-of file)) file read-file)))
         (hash-set! maps file (cons map contents))
         map))))

(define (last-good-map file)
  "Return the map in FILE, or while that is broken the one that was there."
  (match (hash-ref maps file)
    (#f (current-map file))
    ((last . _) (catch 'reprise-error (lambda () (current-map file)) (const last)))))

(define (map-sheet name)
  "Return the asset of the image NAME, if that is a map's, or else #f."
  (define text (symbol->string name))
  (and (map-file? text)
       (let ((file (if (absolute-file-name? text)
                       text
                       (in-vicinity (or (game-folder) (getcwd)) text))))
         (asset (list 'map file)
                (lambda () ((format-sheet (format-of file)) (last-good-map file) name))
                free-sheet))))

(set-image-finder! map-sheet)

;; What a class or a property means depends on the definitions.
(define-derived (entries-by-map)
  (make-weak-key-hash-table))

(define (read-map-entries file)
  "Return the entries of the map in FILE: the very same, unless something has changed."
  (unless (lookup (map-editor file) 'component)
    (refuse-map file))
  (let ((map (current-map file)))
    (or (hashq-ref (entries-by-map) map)
        (hashq-set! (entries-by-map) map ((format-entries (format-of file)) map)))))

(variable-set! map-reader read-map-entries)

(define (reload-affected-levels! changed)
  (define (affected? file)
    (any (lambda (needed) (member needed changed)) (delete file (map-files file))))
  (define (reload! level)
    (let ((before (level-entries level)))
      (catch 'reprise-error
        (lambda () (reload-level! level))
        (lambda (_ message) (warn-user "~a; the level stays as it was" message)))
      (not (equal? before (level-entries level)))))
  (unless (null? (append (filter reload!
                                 (filter (compose affected? level-file) (open-levels)))
                         (filter affected? (unopened-files))))
    (code-changed!)))

(add-hook! asset-hook reload-affected-levels!)
