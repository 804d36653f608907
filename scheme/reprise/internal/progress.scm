;;; A player's progress: resources that outlast a run, in the user's data folder.
;;;
;;; The file is outside the world.  So writing it is an effect, and what a tick reads from
;;; it goes through the journal, for a replay to be given the same.

(define-module (reprise internal progress)
  #:use-module (ice-9 match)
  #:use-module (reprise internal components)
  #:use-module (reprise internal core)
  #:use-module (reprise internal edits)
  #:use-module (reprise internal effects)
  #:use-module (reprise internal entities)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal files)
  #:use-module (reprise internal folders)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal hindsight)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal level text)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal places)
  #:use-module (reprise internal registry)
  #:use-module (reprise internal specs)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (keep-progress-of!
            save-progress!
            load-progress!))

;;; The format.  Its contents are a list of parts: (RESOURCE (FIELD . VALUE) ...).

(define version 1)
(define most-megabytes 16)

(define (parts->bytes parts)
  (define (field->text field)
    (simple-format #f "\n ~s ~s" (symbol->keyword (car field)) (cdr field)))
  (define (part->text part)
    (simple-format #f "(~s~a)\n" (car part)
                   (string-concatenate (map field->text (cdr part)))))
  (string->utf8 (apply string-append (simple-format #f "(reprise-progress ~a)\n" version)
                       (map part->text parts))))

(define (node->part node)
  (define (refuse)
    (fail-at (node-place node) "expected (RESOURCE #:field value ...), not ~s"
             (node-datum node)))
  (match (node-datum node)
    (((? symbol? name) . fields)
     (cons name (let loop ((fields fields))
                  (match fields
                    (() '())
                    (((? keyword? keyword) value . rest)
                     (acons (keyword->symbol keyword) value (loop rest)))
                    (_ (refuse))))))
    (_ (refuse))))

(define (bytes->parts bytes file)
  (define (refuse . message) (apply fail-at (make-place file 1 0) message))
  (let ((nodes (read-nodes bytes file 0)))
    (match (map node-datum nodes)
      ((('reprise-progress (? exact-integer? (? positive? number))) . _)
       (when (> number version)
         (refuse "this progress is of format ~a, from a newer version of the game" number))
       (%plain (map node->part (cdr nodes))))
      (_ (refuse "progress starts with (reprise-progress ~a)" version)))))

;;; Slots.

;; Without a folder they are in memory, so that tests neither read nor spoil a player's.
(define folder #f)
(define memory (make-hash-table))

(define (keep-progress-of! game)
  "Keep progress on disk from now on, under the name GAME."
  (set! folder (in-vicinity (in-vicinity (user-folder 'data) "progress") game)))

(define (slot-file slot)
  (in-vicinity folder (simple-format #f "~a.scm" slot)))

(define (read-parts file on-damage)
  "Return the parts in FILE, or #f if there is no such file, or else the value of ON-DAMAGE
on a message."
  (and (file-exists? file)
       (catch 'reprise-error
         (lambda ()
           (call-unhurried
            (lambda () (bytes->parts (read-bytes file most-megabytes) file))))
         (lambda (_ message) (on-damage message)))))

(define (read-slot slot)
  (if folder
      (read-parts (slot-file slot)
                  (lambda (message)
                    (unless (forked?)
                      (warn-user "~a; the progress is not loaded" message))
                    #f))
      (hashq-ref memory slot)))

(define (write-slot! slot parts)
  (define (set-aside! file)
    (let ((other (string-append file ".unread")))
      (explaining (string-append "rename " file) (lambda () (rename-file file other)))
      (warn-user "the progress that could not be loaded is now in ~a" other)))
  (if folder
      (let ((file (slot-file slot))
            (bytes (parts->bytes parts)))
        (when (> (bytevector-length bytes) (ash most-megabytes 20))
          (fail "cannot write ~a: it would be larger than ~a MB" file most-megabytes))
        (make-folder! folder #o700)
        (read-parts file (lambda (_) (set-aside! file)))
        (replace-file! file bytes))
      (hashq-set! memory slot parts)))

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
          (map (lambda (field) (cons field (resource-ref resource field)))
               (lasting-fields resource))))
  (check-slot slot)
  (let ((parts (map part-of resources)))
    (unless (replaying?)
      (effect! (lambda () (call-unhurried (lambda () (write-slot! slot parts))))))
    *unspecified*))

(define (restore-part! part)
  "Give a resource the values of PART, which may be from another version of the game."
  (let* ((resource (owner-named (car part)))
         (schema (resource-schema resource))
         (saved (cdr (update-part part))))
    (define (value-of field)
      (match (assq field saved)
        (#f (%default schema field))
        ((_ . value)
         (with-exception-handler
             (lambda (error)
               (unless (forked?)
                 (warn-user "in the progress, ~a; it has its default"
                            (reprise-error-text error)))
               (%default schema field))
           (lambda () (%coerce schema field value))
           #:unwind? #t #:unwind-for-type 'reprise-error))))
    (for-each (lambda (field) (resource-set! resource field (value-of field)))
              (lasting-fields resource))))

(define (load-progress! slot)
  "Give resources the values that the player's SLOT holds.  Return #f if it holds nothing."
  (check-slot slot)
  (match (ask-outside (list 'progress slot)
                      ;; A recording that did not ask must play alike for everyone.
                      (lambda (_) (and (not (and (replaying?) (under-play?)))
                                       (read-slot slot))))
    (#f #f)
    (parts (let ((restore! (lambda ()
                             (for-each restore-part!
                                       (filter (lambda (part) (lookup (car part) 'resource))
                                               parts)))))
             (if (editing?) (editing (restore!)) (restore!))
             #t))))
