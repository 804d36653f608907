;;; Edits: changes made between ticks.  They can be undone, and they can persist,
;;; going to the level and the replay point as well as the present.

(define-module (reprise internal edit edits)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal edit changes)
  #:use-module (reprise internal edit history)
  #:use-module (reprise internal edit undo)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal level families)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world names)
  #:use-module (reprise internal world object-edits)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:export (catch-up-with-level!
            edit!
            edit-spawn!
            editing
            make-frame-edits!
            persist-mode
            persistable?
            persisting
            reload-level!))

;;; Persisting.

;; The edits of a `persisting' form, which reach the level when that has ended.
(define-record-type <staged>
  (make-staged level changed operations inverse)
  staged?
  (level staged-level)
  (changed staged-changed)              ;key → a list of its specs, or of #f
  (operations staged-operations set-staged-operations!) ;by name, the latest first
  (inverse staged-inverse set-staged-inverse!))

(define (staged-ref staged key)
  (match (hash-ref (staged-changed staged) key)
    ((specs) specs)
    (#f (level-ref (staged-level staged) key))))

(define (staged-differences staged)
  "Return how STAGED differs from its level, in the order that it came to."
  (define seen (make-hash-table))
  (filter-map (lambda (operation)
                (let ((key (entry-key operation)))
                  (and (not (hash-ref seen key))
                       (hash-set! seen key #t)
                       (list key
                             (level-ref (staged-level staged) key)
                             (staged-ref staged key)))))
              (reverse (staged-operations staged))))

(define %staged (make-fluid #f))        ;of the `persisting' form under way

(define (current-staged)
  (and (not (forked?)) (fluid-ref %staged)))

(define (persistable? entity)
  "Return true if ENTITY is alive, and is one of the current level's."
  (define (specs-of key)
    (match (current-staged)
      (#f (level-ref (current-level) key))
      (staged (staged-ref staged key))))
  (and (%alive? entity)
       (observing persistable?
         (->bool (member-specs (level-name entity) specs-of)))))

(define (call-persisting thunk)
  (cond ((eq? (current-phase) 'tick) (call-as-edit (lambda () (call-persisting thunk))))
        ((not (editing?)) (fail "~a" (fluid-ref %read-only-reason)))
        ((or (forked?) (current-staged)) (thunk))
        (else (call-with-staging thunk))))

(define (call-with-staging thunk)
  (define level (current-level))
  (define staged (make-staged level (make-hash-table) '() '()))
  (define (keep!)
    (unless (null? (staged-operations staged))
      (let ((differences (filter (match-lambda ((_ old new) (or old new)))
                                 (staged-differences staged)))
            (operations (reverse (staged-operations staged))))
        (patch-level! level differences)
        (remember! (persisted-change (staged-inverse staged) level
                                     (reverse-differences differences)
                                     (perform-at-point! level (map as-stored operations)))
                   operations))))
  (define (take-back! restored?)
    (unless restored?
      (perform-all! (staged-inverse staged) (const #t))))
  (call-all-or-none (lambda ()
                      (with-fluids ((%staged staged)) (call-inside "`persisting'" thunk)))
                    keep! take-back!))

(define-syntax-rule (persisting body body* ...)
  "Make the edits in BODY in the level and the replay point too: all of them, or none.
In a tick, BODY waits until that has succeeded."
  (call-persisting (lambda () body body* ...)))

(define (by-name entity)
  (unless (persistable? entity)
    (fail "entity ~a is not in the level, so an edit of it or that refers to it cannot \
persist" entity))
  (list 'named (level-name entity)))

(define (perform-edit! operation)
  (call-describing operation (lambda () (perform-with-inverse! operation))))

(define (persist! staged operation)
  (case (car operation)
    ((switch) (fail "a level has no switches; give the set #:enabled? instead"))
    ((time-scale) (fail "a level has no time scale; set it in a `start' system instead")))
  (let* ((named (map-references by-name operation))
         (key (entry-key named))
         (specs (apply-to-specs (as-stored named) (staged-ref staged key))))
    (match named                        ;play may have parted what the level joins
      (('attach (_ name) (? given-parent))
       (check-ancestry name (lambda (other)
                              (if (eq? other key) specs (staged-ref staged other)))))
      (_ #t))
    (set-staged-inverse! staged (append (perform-edit! operation) (staged-inverse staged)))
    (hash-set! (staged-changed staged) key (list specs))
    (set-staged-operations! staged (cons named (staged-operations staged)))))

(define-setting persist-mode #f ->bool)

(define (would-persist? operation)
  (and (persist-mode)
       (not (memq (car operation) '(switch time-scale)))
       (every persistable? (operation-references operation))))

;;; Editing.

(define (edit! operation)
  "Perform OPERATION as an edit."
  (cond ((forked?) (perform! operation))
        ((current-staged) => (lambda (staged) (persist! staged operation)))
        ((would-persist? operation) (persisting (edit! operation)))
        (else (remember! (plain-change (perform-edit! operation)) (list operation))))
  *unspecified*)

(add-hook! object-edit-hook
           (lambda (operation inverse)
             (remember! (plain-change (list inverse)) (list operation))))

(define (edit-spawn! count specs)
  "Spawn COUNT entities of SPECS as one edit, and return them."
  (define (enlist! _)
    (let ((name (new-entity-name! (current-level) specs)))
      (edit! (list 'enlist name specs))
      (named name)))
  (if (and (not (forked?)) (or (current-staged) (would-persist? (list 'spawn '() specs))))
      (persisting (map-in-order enlist! (iota count)))
      (let* ((first (max (%slot-count %edit-range) (recorded-edit-slots)))
             (id (lambda (index) (%entity-at %edit-range (+ first index) 0)))
             (ids (begin (id count) (list-tabulate count id)))) ;refuse too many at once
        (edit! (list 'spawn ids specs))
        ids)))

;;; Several edits as one, from any phase.

(define (after-frame! thunk)
  (let ((activity (current-activity))
        (persist? (persist-mode)))
    (unless (forked?)
      (set-history-deferred! history (cons (lambda ()
                                             (with-activity activity
                                               (parameterize ((persist-mode persist?))
                                                 (thunk))))
                                           (history-deferred history))))))

(define (make-frame-edits! on-fault)
  "Make the edits that drawing has asked for.  Call ON-FAULT on the fault of any that fail."
  (let ((edits (reverse (history-deferred history))))
    (set-history-deferred! history '())
    (for-each (lambda (edit) (call-limited (time-limit) edit on-fault)) edits)))

(define (call-editing continue? thunk)
  (define (again) (call-editing continue? thunk))
  (match (current-phase)
    ('tick (call-as-edit again))
    ('draw (after-frame! again))
    ('rule (fail "~a" (fluid-ref %read-only-reason)))
    ('edit (if (or (forked?) (grouping?) (current-staged))
               (thunk)
               (call-with-group continue? thunk)))))

(define-syntax editing
  (lambda (form)
    "Make the edits in BODY, all or none, as one edit for `undo!'; or with #:continue?, as
more of the edit before.  In a tick or a frame, BODY waits until that has ended."
    (syntax-case form ()
      ((_ item ...)
       (receive (_ options body) (split-options form #'(item ...) '(#:continue?))
         #`(call-editing #,(option-ref options #:continue? #'#f) (lambda () #,@body)))))))

;;; Changes to a level's file.

(add-hook! sync-hook
           (lambda (level differences)
             (perform-at-point! level (append-map difference->operations differences))))

(define (played? name part field)
  "Return true if the FIELD of the entity NAME, or with #f of a resource, is a number or the
like that is no longer as in PART.  A position counts as a whole."
  (define entity (and name (%ledger-ref %names name)))
  (define schema (schema-named (car part)))
  (define (moved? field)
    (let ((then (part-value part field)))
      (and (or (number? then) (boolean? then) (symbol? then))
           (not (eqv? then (%field-ref entity schema field #f))))))
  (and (or (not name) (and (%alive? entity) (%has? entity schema)))
       (any moved? (if (eq? (car part) 'position) '(x y) (list field)))))

(define (catch-up-with-level! entries)
  "Make the changes that this world's level has had since it had ENTRIES, except to what
play has changed.  A replay makes them itself, so they are not in the journal."
  (perform-all! (append-map (lambda (difference)
                              (difference->operations difference played?))
                            (entries-differences (update-entries entries)
                                                 (level-entries (current-level))))
                (const #t)))

(define (reload-level! level)
  "Take in what has changed in LEVEL's file, in the present too.  Return what
`sync-level!' does."
  (let* ((old (level-entries level))
         (recovery (sync-level! level))
         (differences (entries-differences old (level-entries level))))
    (when (and (pair? differences) (in-level? level))
      (perform-all! (append-map difference->operations differences) (const #t) journal!))
    recovery))
