;;; The levels that are open: each one's file, and its edits that are not saved.
;;; Neither is ever lost to the other.

(define-module (reprise internal level store)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal level format)
  #:use-module (reprise internal load file-kinds)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (open-level
            open-levels
            unopened-files
            level-in-project
            file-of-level
            map-editor
            map-file?
            map-reader
            refuse-map
            level-file
            level-entries
            level-written
            level-saved
            level-unsaved?
            level-ref
            patch-level!
            new-entity-name!
            sync-level!
            sync-hook
            write-level!
            recover-levels!))

(define-record-type <level>
  (make-level file text saved table count written numbers copies)
  level?
  (file level-file)                     ;#f for a game without one
  (text level-text set-level-text!)     ;the file's bytes, when last read or written
  (saved level-saved set-level-saved!)  ;the entries in them
  (table level-table)                   ;with the edits since: key → (RANK . SPECS)
  (count level-count set-level-count!)  ;of the ranks given out
  (written %level-written %set-level-written!) ;the table as a list, or #f
  (numbers level-numbers)               ;stem of a name → the last number given to it
  (copies level-copies set-level-copies!)) ;an alist from other files to their bytes

(define (level-written level)
  "Return the entries of LEVEL as they were written, by its file or by edits."
  (unless (%level-written level)
    (%set-level-written! level
                         (map (match-lambda ((key _ . specs) (cons key specs)))
                              (sort! (hash-map->list cons (level-table level))
                                     (lambda (a b) (< (cadr a) (cadr b)))))))
  (%level-written level))

;; Entries follow the definitions, and lose references to what was deleted, only when they
;; are used.  So a definition or an entity that is gone for a while costs them nothing.
(define (level-entries level)
  (update-entries (level-written level)))

(define (level-ref level key)
  "Return the specs of LEVEL's entry KEY as they were written, or #f."
  (and=> (hash-ref (level-table level) key) cdr))

(define (level-set! level key specs)
  (let ((table (level-table level)))
    (%set-level-written! level #f)
    (match (cons specs (hash-ref table key))
      ((#f . _) (hash-remove! table key))
      ((_ rank . _) (hash-set! table key (cons rank specs)))
      (_ (set-level-count! level (+ (level-count level) 1))
         (hash-set! table key (cons (level-count level) specs))))))

(define (set-level-written! level entries)
  (hash-clear! (level-table level))
  (for-each (match-lambda ((key . specs) (level-set! level key specs))) entries)
  (%set-level-written! level entries))

(define (patch-level! level differences)
  "Give LEVEL the later side of each of DIFFERENCES.  New entries go at the end."
  (for-each (match-lambda ((key _ specs) (level-set! level key specs))) differences))

(define (new-entity-name! level specs)
  "Return a name for an entity of SPECS, such as coin-1, that is new to LEVEL and the
world."
  (let* ((stem (specs-stem specs))
         (number (+ (hashq-ref (level-numbers level) stem 0) 1))
         (name (symbol-append stem '- (string->symbol (number->string number)))))
    (hashq-set! (level-numbers level) stem number)
    (if (or (level-ref level name) (%ledger-ref %names name))
        (new-entity-name! level specs)
        name)))

(define (open-levels)
  (project-levels project))

(define (unopened-files)
  "Return the files that could not be opened as levels.  The game may be waiting for one."
  (project-unopened-levels project))

;; One level of an LDtk project is named as in "world.ldtk#Cave".
(define (level-in-project name)
  "Return the part of the level's NAME that follows its file's, or #f."
  (let ((mark (string-rindex name #\#)))
    (and mark
         (string-suffix-ci? ".ldtk" (string-take name mark))
         (not (string-index name (char-set #\. #\/) mark))
         (string-drop name (+ mark 1)))))

(define (file-of-level name)
  (if (level-in-project name) (string-take name (string-rindex name #\#)) name))

(define (map-editor name)
  "Return `tiled' or `ldtk' if that editor makes the level NAME, or else #f.  Those are also
the names of the modules that read them, and of their components."
  (define (ends? suffix) (string-suffix-ci? suffix (file-of-level name)))
  (cond ((any ends? '(".tmx" ".tmj" ".json")) 'tiled)
        ((ends? ".ldtk") 'ldtk)
        (else #f)))

(define (map-file? file)
  (and file (map-editor file) #t))

(define (editor-title file)
  (if (eq? (map-editor file) 'tiled) "Tiled" "LDtk"))

(define (refuse-map file)
  (fail "~a is a map from ~a, for which the game must import (reprise ~a)" file
        (editor-title file) (map-editor file)))

;; A map is in many files, and is never written, so its entries stand for its text.
;; Importing an editor's module sets the procedure that reads them.
(define map-reader (make-variable refuse-map))

(define most-megabytes 16)

(define (read-text file)
  (if (map-file? file)
      ((variable-ref map-reader) file)
      (read-bytes file most-megabytes)))

(define (parse-text text file)
  (if (map-file? file) text (parse-level text file)))

(define (read-level file)
  (let* ((text (if file (read-text file) empty-level-text))
         (entries (parse-text text file))
         (level (make-level file text entries (make-hash-table) 0 #f (make-hash-table)
                            '())))
    (set-level-written! level entries)
    level))

(define (open-level file)
  "Return the level in FILE, an absolute name or #f, reading it if it is not open."
  (or (find (lambda (level) (equal? (level-file level) file)) (open-levels))
      (begin
        (set-project-unopened-levels! project (lset-adjoin equal? (unopened-files) file))
        (let ((level (call-naming-kind 'level file (lambda () (read-level file)))))
          (set-project-unopened-levels! project (delete file (unopened-files)))
          (set-project-levels! project (cons level (open-levels)))
          level))))

(define (whole entries)
  "Return ENTRIES as a file should have them, with all that is no longer defined."
  (drop-dead-references (fit-entries entries #:keep? #t)))

(define (text-with level entries)
  (rewrite-level (if (map-file? (level-file level)) empty-level-text (level-text level))
                 (level-file level) entries))

(define (whole-text level)
  (text-with level (whole (level-written level))))

(define (unsaved level)
  (if (eq? (level-saved level) (level-written level))
      '()
      (entries-differences (whole (level-saved level)) (whole (level-written level)))))

(define (level-unsaved? level)
  (pair? (unsaved level)))

(define (recover! level folder)
  "Write all of LEVEL to a new file, beside its own or else in FOLDER, and return the name."
  (let ((own (or (level-file level) (in-vicinity folder "level.scm"))))
    (create-recovery-file! own (whole-text level))))

;; Run on a level and the differences that its file has just made to it.  edit/edits.scm is
;; the one listener.
(define sync-hook (make-hook 2))

(define (sync-level! level)
  "Take in what has changed in LEVEL's file, keeping its unsaved edits.  Where both
changed an entry the file wins, and the level as it was goes to a recovery file.
Return the name of that, or #f."
  (define file (level-file level))
  (define text (and file (file-exists? (file-of-level file)) (read-text file)))
  (and text
       (not (equal? text (level-text level)))
       (let* ((before (level-entries level))
              (theirs (parse-text text file))
              (changed (entries->table
                        (entries-differences (whole (level-saved level)) (whole theirs)))))
         (define (changed? entry) (hash-ref changed (car entry)))
         (define (conflict? ours)
           (match (changed? ours)
             (#f #f)
             ((_ specs) (not (equal? specs (third ours))))))
         (define (as-written key) (list key #f (level-ref level key)))
         (let* ((conflicts (filter conflict? (unsaved level)))
                (recovery (and (pair? conflicts) (recover! level #f)))
                (kept (map (compose as-written car)
                           (remove changed? (append theirs (level-written level))))))
           (set-level-text! level text)
           (set-level-saved! level theirs)
           (set-level-written! level theirs)
           (patch-level! level kept)
           (run-hook sync-hook level (entries-differences before (level-entries level)))
           (when recovery
             (warn-user "~a changed on disk where it had unsaved edits (~a); the level \
with those edits is in ~a" file (map car conflicts) recovery))
           recovery))))

(define (clear-for-copy! level file text)
  "See that writing LEVEL as TEXT to FILE, which is not its own, destroys nothing but an
earlier copy of it."
  (check-replaceable file "a level" (compose level-text? read-text))
  (when (and (file-exists? file) (positive? (stat:size (stat file))))
    (let ((old (read-text file)))
      (cond ((member old (list text (assoc-ref (level-copies level) file))) #t)
            ((false-if-exception (parse-text old file))
             (warn-user "the level that was there is now in ~a"
                        (set-aside! file "replaced")))
            (else (warn-user "the level that could not be read is now in ~a"
                             (set-aside! file "unread")))))))

(define (write-level! level file)
  "Write LEVEL to FILE, an absolute name.  Its own must have been synced."
  (when (map-file? file)
    (fail "only ~a writes maps such as ~a; to keep the level as it is now, give \
`save-level!' a file that ends in .scm" (editor-title file) file))
  (let* ((entries (fit-entries (level-written level)))
         (text (text-with level (drop-dead-references entries)))
         (known (entries->table (level-saved level))))
    (when (> (bytevector-length text) (ash most-megabytes 20))
      (fail "~a was not saved: it would be larger than ~a MB, and could not be read again"
            file most-megabytes))
    (check-writable
     (remove (match-lambda ((key . specs) (equal? specs (hash-ref known key)))) entries))
    (cond ((equal? file (level-file level))
           (unless (equal? entries (fit-entries (level-written level) #:keep? #t))
             (warn-user "saving ~a drops what is no longer defined; the level with that \
is in ~a" file (recover! level #f)))
           (replace-file! file text)
           (set-level-text! level text)
           (set-level-saved! level entries)
           (set-level-written! level entries))
          (else (clear-for-copy! level file text)
                (replace-file! file text)
                (set-level-copies!
                 level (acons file text (alist-delete file (level-copies level))))))))

;; A former name that is still in use would be taken for today's field.
(add-hook! renaming-hook
           (lambda (component renamings)
             (for-each (lambda (level)
                         (let ((old (level-written level)))
                           (on-rollback (lambda () (set-level-written! level old)))
                           (set-level-written!
                            level (copy-renamed-fields old component renamings))))
                       (open-levels))))

(define (recover-levels! folder)
  "Put each level that has unsaved edits in a recovery file, and say so.  FOLDER is
for a level that has no file, or #f to let that go."
  (for-each (lambda (level)
              (unless (or (not (level-unsaved? level))
                          (not (or folder (level-file level)))
                          (member (whole-text level) (map cdr (level-copies level))))
                (catch 'reprise-error
                  (lambda ()
                    (warn-user "the level has unsaved edits; they are in ~a"
                               (recover! level folder)))
                  (lambda (_ message)
                    (warn-user "~a; here is the level with its unsaved edits:" message)
                    (tell-user (utf8->string (whole-text level)))))))
            (open-levels)))
