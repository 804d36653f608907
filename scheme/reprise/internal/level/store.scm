;;; The levels that are open: each one's file, and its edits that are not saved.
;;; Neither is ever lost to the other.

(define-module (reprise internal level store)
  #:use-module (ice-9 match)
  #:use-module (reprise internal components)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal files)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal level format)
  #:use-module (reprise internal registry)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (open-level
            open-levels
            unopened-files
            map-file?
            level-file
            level-entries
            level-ref
            patch-level!
            sync-level!
            sync-hook
            write-level!
            recover-levels!))

(define-record-type <level>
  (make-level file text saved written table copied)
  level?
  (file level-file)                     ;#f for a game without one
  (text level-text set-level-text!)     ;the file's bytes, when last read or written
  (saved level-saved set-level-saved!)  ;the entries in them
  (written level-written %set-level-written!) ;the same, with the edits since
  (table level-table set-level-table!)  ;of those, by key
  (copied level-copied set-level-copied!)) ;the bytes last written to another file

;; Entries are kept as they were written, and follow the definitions only when
;; they are used.  So a definition that is gone for a while costs them nothing.
(define (level-entries level)
  (update-entries (level-written level)))

(define (set-level-written! level entries)
  (%set-level-written! level entries)
  (set-level-table! level (entries->table entries)))

(define (level-ref level key)
  "Return the specs of LEVEL's entry KEY as they were written, or #f."
  (hash-ref (level-table level) key))

(define (patch-level! level differences)
  (set-level-written! level (patch-entries (level-written level) differences)))

(define levels '())

(define (open-levels)
  levels)

;; Files that could not be opened as levels.  The game may be waiting for one.
(define unopened '())
(define (unopened-files) unopened)

(define (map-file? file)
  (and file
       (any (lambda (suffix) (string-suffix-ci? suffix file)) '(".tmx" ".tmj" ".json"))))

;; A Tiled map is in many files, and is never written, so its entries stand for its text.
;; Its reader uses levels in turn, and is loaded only for games that have a map.
(define most-megabytes 16)

(define (read-text file)
  (if (map-file? file)
      ((module-ref (resolve-interface '(reprise internal tiled level)) 'read-map-entries)
       file)
      (read-bytes file most-megabytes)))

(define (parse-text text file)
  (if (map-file? file) text (parse-level text file)))

(define (open-level file)
  "Return the level in FILE, an absolute name or #f, reading it if it is not open."
  (or (find (lambda (level) (equal? (level-file level) file)) levels)
      (let* ((text (begin (set! unopened (lset-adjoin equal? unopened file))
                          (if file (read-text file) empty-level-text)))
             (entries (parse-text text file))
             (level (make-level file text entries entries (entries->table entries) #f)))
        (set! unopened (delete file unopened))
        (set! levels (cons level levels))
        level)))

(define (current-text level)
  (rewrite-level (if (map-file? (level-file level)) empty-level-text (level-text level))
                 (level-file level) (level-entries level)))

(define (unsaved level)
  (entries-differences (update-entries (level-saved level)) (level-entries level)))

(define* (recover! level folder #:optional (text (current-text level)))
  "Write LEVEL's TEXT to a new file, beside its own or else in FOLDER, and return
the name."
  (let* ((own (or (level-file level) (in-vicinity folder "level.scm")))
         (stem (in-vicinity (dirname own) (basename own ".scm")))
         (file (let loop ((number 1))
                 (let ((file (simple-format #f "~a.recovered~a.scm" stem
                                            (if (= number 1) "" (- number)))))
                   (if (file-exists? file) (loop (+ number 1)) file)))))
    (replace-file! file text)
    file))

;; Run on a level and the differences that its file has just made to it.
(define sync-hook (make-hook 2))

(define (sync-level! level)
  "Take in what has changed in LEVEL's file, keeping its unsaved edits.  Where both
changed an entry the file wins, and the level as it was goes to a recovery file.
Return the name of that, or #f."
  (define file (level-file level))
  (define text (and file (file-exists? file) (read-text file)))
  (and text
       (not (equal? text (level-text level)))
       (let* ((before (level-entries level))
              (theirs (parse-text text file))
              (changed (entries->table
                        (entries-differences (update-entries (level-saved level)) theirs))))
         (define (conflict? ours)
           (match (hash-ref changed (car ours))
             (#f #f)
             ((_ specs) (not (equal? specs (third ours))))))
         (call-with-values (lambda () (partition conflict? (unsaved level)))
           (lambda (conflicts kept)
             (let ((recovery (and (pair? conflicts) (recover! level #f))))
               (set-level-text! level text)
               (set-level-saved! level theirs)
               (set-level-written! level (patch-entries theirs kept))
               (run-hook sync-hook level (entries-differences before (level-entries level)))
               (when recovery
                 (warn-user "~a changed on disk where it had unsaved edits (~a); the level \
with those edits is in ~a" file (map car conflicts) recovery))
               recovery))))))

(define (write-level! level file)
  "Write LEVEL to FILE, an absolute name.  Its own must have been synced."
  (when (map-file? file)
    (fail "only Tiled writes maps such as ~a; to keep the level as it is now, give \
`save-level!' a file that ends in .scm" file))
  (let ((text (current-text level))
        (entries (level-entries level)))
    (when (> (bytevector-length text) (ash most-megabytes 20))
      (fail "~a was not saved: it would be larger than ~a MB, and could not be read again"
            file most-megabytes))
    (cond ((equal? file (level-file level))
           (when (< (entries-size entries) (entries-size (level-written level)))
             (warn-user "saving ~a drops what is no longer defined; the file as it was \
is in ~a" file (recover! level #f (level-text level))))
           (replace-file! file text)
           (set-level-text! level text)
           (set-level-saved! level entries)
           (set-level-written! level entries))
          ((and (file-exists? file) (not (level-text? (read-text file))))
           (fail "~a is not a level, and was left alone" file))
          (else (replace-file! file text)
                (set-level-copied! level text)))))

;; A former name that is still in use would be taken for today's field.
(add-hook! renaming-hook
           (lambda (component renamings)
             (for-each (lambda (level)
                         (let ((old (level-written level)))
                           (on-rollback (lambda () (set-level-written! level old)))
                           (set-level-written!
                            level (copy-renamed-fields old component renamings))))
                       levels)))

(define (recover-levels! folder)
  "Put each level that has unsaved edits in a recovery file, and say so.  FOLDER is
for a level that has no file, or #f to let that go."
  (for-each (lambda (level)
              (unless (or (null? (unsaved level))
                          (not (or folder (level-file level)))
                          (equal? (current-text level) (level-copied level)))
                (catch 'reprise-error
                  (lambda ()
                    (warn-user "the level has unsaved edits; they are in ~a"
                               (recover! level folder)))
                  (lambda (_ message)
                    (warn-user "~a; here is the level with its unsaved edits:" message)
                    (display (utf8->string (current-text level)) (current-error-port))))))
            levels))
