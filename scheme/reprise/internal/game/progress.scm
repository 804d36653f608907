;;; A player's progress: resources that outlast a run, in the user's data folder.
;;;
;;; The file is outside the world.  So writing it is an effect, and what a tick reads from
;;; it goes through the journal, for a replay to be given the same.

(define-module (reprise internal game progress)
  #:autoload (ice-9 ftw) (scandir)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base datum-printer)
  #:use-module (reprise internal base datum-reader)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal game progress-folder)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal load project)
  #:use-module (reprise internal objects written)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (keep-progress-of!
            player-file
            check-slot
            save-progress!
            load-progress!))

;;; The format.  Its contents are a list of parts: (RESOURCE (FIELD . VALUE) ...).

;; Progress is of format 2 if it has a value with a comma: see objects/written.scm.
(define latest-version 2)
(define most-megabytes 16)

(define (parts->bytes parts)
  (define commas? (any (lambda (part) (any (compose %written? cdr) (cdr part))) parts))
  (define (field->text field)
    (let ((datum (if commas? (stored->datum (cdr field)) (cdr field))))
      (check-readable datum (simple-format #f "the field `~a'" (car field)))
      (simple-format #f "\n ~a ~a"
                     (datum->text (symbol->keyword (car field))) (datum->text datum))))
  (define (part->text part)
    (simple-format #f "(~a~a)\n" (datum->text (car part))
                   (string-concatenate (map field->text (cdr part)))))
  (%plain parts)                        ;as loading will
  (string->utf8 (apply string-append
                       (simple-format #f "(reprise-progress ~a)\n" (if commas? 2 1))
                       (map part->text parts))))

(define (node->part node version)
  (define (refuse)
    (fail-at (node-place node) "expected (RESOURCE #:field value ...), not ~s"
             (node-datum node)))
  (match (node-datum node)
    (((? symbol? name) . fields)
     (cons name (let loop ((fields fields))
                  (match fields
                    (() '())
                    (((? keyword? keyword) value . rest)
                     (acons (keyword->symbol keyword)
                            (if (= version 1) value (datum->stored value))
                            (loop rest)))
                    (_ (refuse))))))
    (_ (refuse))))

(define (bytes->parts bytes file)
  (define (refuse . message) (apply fail-at (make-place file 1 0) message))
  (let ((nodes (read-nodes bytes file 0)))
    (match (map node-datum nodes)
      ((('reprise-progress (? exact-integer? (? positive? number))) . _)
       (when (> number latest-version)
         (refuse "this progress is of format ~a, from a newer version of the game" number))
       (%plain (map (lambda (node) (node->part node number)) (cdr nodes))))
      (_ (refuse "progress starts with (reprise-progress 1)")))))

;;; Slots.

;; Slots are in memory until `keep-progress-of!', so that tests neither read nor spoil a
;; player's.
(define memory (make-hash-table))

(define (keep-progress-of! file)
  "Keep progress on disk from now on, for the game whose main file is FILE."
  (set-project-progress-owner! project file))

(define (owner)
  (project-progress-owner project))

(define (slot-file folder slot)
  (in-vicinity folder (simple-format #f "~a.scm" slot)))

(define (read-parts file on-damage)
  "Return the parts in FILE, or #f if there is no such file, or else the value of ON-DAMAGE
on a message."
  (and (file-exists? file)
       (catch 'reprise-error
         (lambda ()
           (call-untimed
            (lambda () (bytes->parts (read-bytes file most-megabytes) file))))
         (lambda (_ message) (on-damage message)))))

(define (known-parts parts)
  (filter (lambda (part) (lookup (car part) 'resource)) parts))

(define (familiar? folder)
  "Return true if a slot in FOLDER has a resource of this game's, or there is none to tell."
  (match (scandir folder (lambda (name) (string-suffix? ".scm" name)))
    (#f #f)
    (() #t)
    (names (any (lambda (name)
                  (pair? (known-parts (or (read-parts (in-vicinity folder name) (const #f))
                                          '()))))
                names))))

(define (own-folder find)
  (find (game-name (owner)) (owner) (game-title (current-options)) familiar?))

(define* (player-file name #:key write?)
  "Return the file NAME beside the player's progress; or #f if that is kept in memory, or
there is no folder for it yet and it is not to WRITE?."
  (and=> (and (owner) (own-folder (if write? claim-progress-folder! find-progress-folder)))
         (lambda (folder) (in-vicinity folder name))))

(define (read-slot slot on-damage)
  (define (file-in folder)
    (and folder (file-exists? (slot-file folder slot)) (slot-file folder slot)))
  (cond ((not (owner)) (hashq-ref memory slot))
        ((file-in (own-folder find-progress-folder))
         => (lambda (file) (read-parts file on-damage)))
        ((file-in (unclaimed-progress-folder (game-name (owner))))
         => (lambda (file)
              (match (read-parts file on-damage)
                ((and (? pair?) (= known-parts ())) #f) ;another game's
                (parts parts))))
        (else #f)))

;; By slot, the digest of what this process last read there or wrote.
(define last-seen (make-hash-table))

(define (digest parts)
  (%datum-hash parts))

(define (write-file! file slot bytes)
  (define (keep! reason description)
    (warn-user "the progress that ~a is now in ~a" description (set-aside! file reason)))
  (match (read-parts file (const 'damaged))
    (#f #t)
    ('damaged (keep! "unread" "could not be loaded"))
    ((= digest found)
     (unless (= found (hashq-ref last-seen slot found))
       (keep! "other" "another process has saved"))))
  (replace-file! file bytes))

(define (write-slot! slot parts)
  (if (owner)
      (let ((bytes (parts->bytes parts)))
        (when (> (bytevector-length bytes) (ash most-megabytes 20))
          (fail "cannot write the slot `~a': it would be larger than ~a MB"
                slot most-megabytes))
        (let ((file (slot-file (own-folder claim-progress-folder!) slot)))
          (call-with-folder-lock (dirname file) (lambda () (write-file! file slot bytes))))
        (hashq-set! last-seen slot (digest parts)))
      (hashq-set! memory slot parts)))

;;; Play that goes on from a replay has the progress of whoever made the recording.  It
;;; saves to a slot only if that holds what the world last loaded from it or saved there.

(define (note-slot! slot parts)
  (unless (read-only?)
    (set-note! (list 'progress slot) (digest parts))))

(define (save-after-replay! slot parts expected)
  (let ((found (and (owner) (read-slot slot (const #f))))
        (spare (symbol-append slot '.after-replay)))
    (cond ((or (not found) (eqv? (digest found) expected)) (write-slot! slot parts))
          (else (unless (hashq-ref last-seen spare)
                  (warn-user "this play goes on from a replay, so it leaves the progress \
in `~a' alone, and saves in ~a.scm beside it" slot spare))
                (write-slot! spare parts)))))

;;; Once the maker has taken time back, the world may have less progress than the slot.

(define (save-after-rewind! slot parts expected)
  (when (and (owner) (hashq-ref last-seen slot))
    (let ((file (slot-file (own-folder claim-progress-folder!) slot))
          (found (read-slot slot (const #f))))
      (when (and found (file-exists? file)
                 (not (memv (digest found) (list expected (digest parts)))))
        (warn-user "time went back; the progress that was saved later is now in ~a"
                   (copy-aside! file "rewound")))))
  (write-slot! slot parts))

(define slot-letters (char-set-union char-set:letter+digit (char-set #\- #\_)))

(define (check-slot slot)
  (unless (and (symbol? slot)
               (<= 1 (string-length (symbol->string slot)) 50)
               (string-every slot-letters (symbol->string slot)))
    (fail "a slot is a symbol of up to 50 letters, digits and hyphens, not ~s"
          slot)))

;;; Resources.

(define (lasting-fields resource)
  "An entity means nothing in another run."
  (remove (lambda (field) (eq? (field-type resource field) 'entity))
          (field-names resource)))

(define (save-progress! slot . resources)
  "Make the player's SLOT, a symbol, hold RESOURCES as they are now."
  (define (part-of resource)
    (resource-schema resource)          ;which checks that it is one
    (cons (handle-name resource)
          (map (lambda (field) (cons field (stored resource field)))
               (lasting-fields resource))))
  (define (stored resource field)
    (let ((value (resource-ref resource field)))
      (if (eq? (field-type resource field) 'value)
          (value->stored value (simple-format #f "~a.~a" (handle-name resource) field))
          value)))
  (check-slot slot)
  (let* ((parts (map part-of resources))
         (expected (note (list 'progress slot)))
         (save! (cond ((note 'replayed?)
                       (lambda () (save-after-replay! slot parts expected)))
                      ((note 'rewound?)
                       (lambda () (save-after-rewind! slot parts expected)))
                      (else (lambda () (write-slot! slot parts))))))
    (note-slot! slot parts)
    (unless (replaying?)
      (effect! (lambda () (call-untimed save!))))
    *unspecified*))

(define (restore-part! part)
  "Give a resource the values of PART, which may be from another version of the game."
  (let* ((resource (owner-named (car part)))
         (schema (resource-schema resource))
         (saved (cdr (update-part part))))
    (define (value-of field)
      (match (assq field saved)
        (#f (%spec->value (%default schema field)))
        ((_ . value)
         (with-exception-handler
             (lambda (error)
               (unless (forked?)
                 (warn-user "in the progress, ~a; it has its default"
                            (reprise-error-text error)))
               (%spec->value (%default schema field)))
           (lambda () (%coerce schema field (%spec->value value)))
           #:unwind? #t #:unwind-for-type 'reprise-error))))
    (for-each (lambda (field) (resource-set! resource field (value-of field)))
              (lasting-fields resource))))

(define (load-slot slot)
  (define (warn message)
    (unless (forked?)
      (warn-user "~a; the progress is not loaded" message))
    #f)
  (let ((parts (read-slot slot warn)))
    (unless (forked?)
      (hashq-set! last-seen slot (digest parts)))
    parts))

(define (load-progress! slot)
  "Give resources the values that the player's SLOT holds.  Return #f if it holds nothing."
  (check-slot slot)
  (match (ask-outside (list 'progress slot)
                      ;; A recording that did not ask must play alike for everyone.
                      (lambda (_) (and (not (and (replaying?) (under-play?)))
                                       (load-slot slot))))
    (#f #f)
    (parts (let ((restore! (lambda () (for-each restore-part! (known-parts parts)))))
             (if (editing?) (editing (restore!)) (restore!))
             (note-slot! slot parts)
             #t))))
