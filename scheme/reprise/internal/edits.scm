;;; Edits: changes made between ticks.  They can be undone, and they can persist,
;;; going to the level and the replay point as well as the present.

(define-module (reprise internal edits)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal notes)
  #:use-module (reprise internal operations)
  #:use-module (reprise internal origins)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (edit!
            edit-spawn!
            persist-mode
            persistable?
            persisting
            undo!
            redo!
            forget-edits!
            reload-level!))

;;; Changes: what `undo!' and `redo!' do.

(define-record-type <change>
  (make-change operations level differences point point-operations)
  change?
  (operations change-operations)        ;on the present
  (level change-level)                  ;the rest is #f or empty unless it persists
  (differences change-differences)
  (point change-point)
  (point-operations change-point-operations))

(define (plain-change operations)
  (make-change operations #f '() #f '()))

(define (perform-all! operations on-failure)
  "Perform those of OPERATIONS that can be, and return the operations that undo them."
  (for-each (match-lambda (('enlist name _) (claim-name! name)) (_ #t)) ;for references
            operations)
  (fold (lambda (operation inverse)
          (append (perform-if-possible! operation on-failure) inverse))
        '() operations))

(define (perform-at-point! level operations)
  "Perform OPERATIONS at the replay point, if it is in LEVEL, and return their inverse."
  (if (replay-point)
      (call-in-world (snapshot-world (replay-point))
                     (lambda ()
                       (catch-up!)
                       (if (in-level? level) (perform-all! operations (const #t)) '())))
      '()))

(define (in-level? level)
  (equal? (note 'level) (portable-file (level-file level))))

(define (make! change)
  "Make CHANGE, and return the one that takes it back."
  (define (warn reason)
    (warn-user "that edit can no longer be made in full: ~a" reason))
  (match change
    (($ <change> operations #f)
     (let ((inverse (perform-all! operations warn)))
       (for-each journal! operations)
       (plain-change inverse)))
    (($ <change> operations level differences point point-operations)
     (drop-future!)
     (set-level-entries! level (patch-entries (level-entries level) differences))
     (make-change (if (in-level? level) (perform-all! operations (const #t)) '())
                  level
                  (reverse-differences differences)
                  (replay-point)
                  (perform-at-point! level
                                     (if (eq? point (replay-point))
                                         point-operations
                                         (append-map difference->operations differences)))))))

(define (reverse-differences differences)
  (map (match-lambda ((key old new) (list key new old))) differences))

(define undos '())
(define redos '())
(define undo-count 0)                   ;at least their number
(define undos-kept 1000)

(define (remember! change)
  (set! redos '())
  (set! undos (cons change undos))
  (set! undo-count (+ undo-count 1))
  (when (> undo-count (* 2 undos-kept))
    (set! undos (take undos (min undos-kept (length undos))))
    (set! undo-count undos-kept)))

(define-syntax-rule (move-change! what from to)
  (begin
    (check-not-forked what)
    (match from
      (() #f)
      ((change . rest)
       (set! to (cons (make! change) to))
       (set! from rest)
       #t))))

(define (undo!)
  "Take back the last edit, or `persisting' form.  Return #f if there is none."
  (move-change! "`undo!'" undos redos))

(define (redo!)
  "Make again the edit that `undo!' last took back.  Return #f if there is none."
  (move-change! "`redo!'" redos undos))

(define (forget-edits!)
  (set! undos '())
  (set! redos '()))

;; After a jump in time, only what persisted is there to undo.
(add-hook! jump-hook
           (lambda ()
             (set! undos (filter change-level undos))
             (set! redos (filter change-level redos))))

;;; Persisting.

(define-record-type <draft>
  (make-draft entries operations inverse)
  draft?
  (entries draft-entries set-draft-entries!)
  (operations draft-operations set-draft-operations!) ;by name, the latest first
  (inverse draft-inverse set-draft-inverse!))

(define %draft (make-fluid #f))         ;of the `persisting' form under way

(define (current-draft)
  (and (not (forked?)) (fluid-ref %draft)))

(define (persistable? entity)
  "Return true if ENTITY is alive, and is one of the current level's."
  (and (%alive? entity)
       (assq (entity-name entity)
             (or (and=> (current-draft) draft-entries) (level-entries (current-level))))
       #t))

(define (call-persisting thunk)
  (cond ((not (editing?)) (check-between-ticks "`persisting'"))
        ((or (forked?) (current-draft)) (thunk))
        (else (call-with-draft thunk))))

(define (call-with-draft thunk)
  (let* ((level (current-level))
         (draft (make-draft (level-entries level) '() '()))
         (before (and (not (%query-open?)) (%copy-world #f)))
         (kept? #f))
    (define (keep! . results)
      (let ((differences (entries-differences (level-entries level) (draft-entries draft))))
        (unless (null? (draft-operations draft))
          (drop-future!)
          (set-level-entries! level (draft-entries draft))
          (remember! (make-change (draft-inverse draft) level
                                  (reverse-differences differences)
                                  (replay-point)
                                  (perform-at-point! level
                                                     (reverse (draft-operations draft)))))))
      (set! kept? #t)
      (apply values results))
    (unwind-protect
        (call-with-values
            (lambda () (with-fluids ((%draft draft)) (call-inside "`persisting'" thunk)))
          keep!)
      (cond (kept? #t)
            (before (%swap-world! before))
            (else (perform-all! (draft-inverse draft) (const #t))))
      (and=> before %release-world!))))

(define-syntax-rule (persisting body body* ...)
  "Make the edits in BODY in the level and the replay point too: all of them, or none."
  (call-persisting (lambda () body body* ...)))

(define (by-name entity)
  (unless (persistable? entity)
    (fail "entity ~a is not in the level, so an edit of it or that refers to it cannot \
persist" entity))
  (list 'named (entity-name entity)))

(define (persist! draft operation)
  (when (eq? (car operation) 'switch)
    (fail "a level has no switches; give the set #:enabled? instead"))
  (let ((named (map-references by-name operation)))
    (set-draft-inverse! draft (append (perform-with-inverse! operation) (draft-inverse draft)))
    (set-draft-entries! draft (apply-to-entries named (draft-entries draft)))
    (set-draft-operations! draft (cons named (draft-operations draft)))))

(define persist-mode (make-parameter #f ->bool))

(define (would-persist? operation)
  (and (persist-mode)
       (not (eq? (car operation) 'switch))
       (every persistable? (operation-references operation))))

;;; Editing.

(define (edit! operation)
  "Perform OPERATION as an edit."
  (cond ((forked?) (perform! operation))
        ((current-draft) => (lambda (draft) (persist! draft operation)))
        ((would-persist? operation) (persisting (edit! operation)))
        (else (let ((inverse (perform-with-inverse! operation)))
                (journal! operation)
                (remember! (plain-change inverse)))))
  *unspecified*)

(define (new-name specs)
  (let ((stem (match specs (((or (? symbol? name) (name . _)) . _) name) (() 'entity)))
        (taken (make-hash-table)))
    (for-each (lambda (entry) (hashq-set! taken (car entry) #t))
              (append (draft-entries (current-draft)) (%ledger-entries %names #f)))
    (let loop ((number 1))
      (let ((name (symbol-append stem '- (string->symbol (number->string number)))))
        (if (hashq-ref taken name) (loop (+ number 1)) name)))))

(define (edit-spawn! count specs)
  "Spawn COUNT entities of SPECS as one edit, and return them."
  (define (enlist! _)
    (let ((name (new-name specs)))
      (edit! (list 'enlist name specs))
      (named name)))
  (if (and (not (forked?)) (or (current-draft) (would-persist? (list 'spawn '() specs))))
      (persisting (map-in-order enlist! (iota count)))
      (let* ((first (max (%slot-count %edit-range) (recorded-edit-slots)))
             (id (lambda (index) (%entity-at %edit-range (+ first index) 0)))
             (ids (begin (id count) (list-tabulate count id)))) ;refuse too many at once
        (edit! (list 'spawn ids specs))
        ids)))

;;; Changes to a level's file.

(define (reload-level! level)
  "Take in what has changed in LEVEL's file, also in the present and the replay point.
Return what `sync-level!' does."
  (let* ((old (level-entries level))
         (recovery (sync-level! level))
         (differences (entries-differences old (level-entries level)))
         (operations (append-map difference->operations differences)))
    (unless (null? operations)
      (when (in-level? level)
        (drop-future!)
        (perform-all! operations (const #t)))
      (perform-at-point! level operations))
    recovery))
