;;; Edits: changes made between ticks.  They can be undone, and they can persist,
;;; going to the level and the replay point as well as the present.

(define-module (reprise internal edits)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal effects)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal notes)
  #:use-module (reprise internal operations)
  #:use-module (reprise internal origins)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal registry)
  #:use-module (reprise internal snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (edit!
            edit-spawn!
            call-as-edit
            editing
            make-frame-edits!
            persist-mode
            persistable?
            persisting
            undo!
            redo!
            forget-edits!
            reload-level!))

(define (call-as-edit thunk)
  "Call THUNK now, or in a tick, as if from outside once that has succeeded.  A replay
already has what came of it, and does not call it again."
  (cond ((not (eq? (current-phase) 'tick)) (thunk))
        ((replaying?) *unspecified*)
        (else (let ((activity (current-activity)))
                (effect! (lambda () (with-activity activity (thunk))))))))

;;; Changes: what `undo!' and `redo!' do.

(define-record-type <change>
  (make-change era templates operations level differences point point-operations)
  change?
  (era change-era)                      ;in which its operations were worked out
  (templates change-templates)          ;their values then
  (operations change-operations)        ;on the present
  (level change-level)                  ;the rest is #f or empty unless it persists
  (differences change-differences)
  (point change-point)
  (point-operations change-point-operations))

(define jumps 0)

(define (era)
  (list jumps (%ledger-ref %level 'visit) (edition)))

(define (plain-change operations)
  (make-change #f (template-values) operations #f '() #f '()))

(define (lasting-change operations level differences point-operations)
  (make-change (era) #f operations level differences (replay-point) point-operations))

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

(define (following templates operations)
  "Return OPERATIONS, and then one to bring what they touch up to date from TEMPLATES."
  (if (equal? templates (template-values))
      operations
      `(,@operations
        (follow ,(filter-map (match-lambda (((or 'revive 'attach) id . _) id) (_ #f))
                             operations)
                ,templates))))

(define (rebase level difference)
  "Return DIFFERENCE as it applies to LEVEL now, when its file may have changed since."
  (match difference
    ((key old new)
     (let ((now (level-ref level key)))
       (list key now (if (or (equal? now old) (not old) (not new))
                         new
                         (fold apply-to-specs now (difference->operations difference))))))))

(define (make! change)
  "Make CHANGE, and return the one that takes it back."
  (define (warn reason)
    (warn-user "that edit can no longer be made in full: ~a" reason))
  (match change
    (($ <change> _ templates operations #f)
     (let* ((operations (following templates operations))
            (inverse (perform-all! operations warn)))
       (for-each journal! operations)
       (plain-change inverse)))
    (($ <change> then _ operations level differences point point-operations)
     (let* ((differences (map (lambda (difference) (rebase level difference)) differences))
            ;; After a jump, the values that the edit overwrote mean nothing.
            (afresh (append-map difference->operations differences))
            (same-era? (equal? then (era))))
       (drop-future!)
       (patch-level! level differences)
       (lasting-change (if (in-level? level)
                           (perform-all! (if same-era? operations afresh) (const #t))
                           '())
                       level
                       (reverse-differences differences)
                       (perform-at-point! level
                                          (if (and same-era? (eq? point (replay-point)))
                                              point-operations
                                              afresh)))))))

(define (reverse-differences differences)
  (map (match-lambda ((key old new) (list key new old))) differences))

(define (places-set operation)
  "Return what OPERATION overwrites, or #f if it does more than that."
  (match operation
    (('attach entity ((names (fields . _) ...) ...)) (list entity names fields))
    (('resource (name (fields . _) ...)) (list name fields))
    (('origin entity _) (list entity))
    (_ #f)))

(define (and-then first second)
  "Return operations that do what FIRST and then SECOND do."
  (if (list= (lambda (a b) (and (places-set a) (equal? (places-set a) (places-set b))))
             first second)
      second
      (append first second)))

(define (join first second)
  "Return one change that makes FIRST and then SECOND, or #f if no one change can."
  (match (list first second)
    ((($ <change> _ templates these #f) ($ <change> _ templates those #f))
     (make-change #f templates (and-then these those) #f '() #f '()))
    ((($ <change> era _ these level ((key now _)) point these-at-point)
      ($ <change> _ _ those _ ((key _ before)) _ those-at-point))
     (and (equal? era (change-era second))
          (eq? level (change-level second))
          (eq? point (change-point second))
          (make-change era #f (and-then these those) level `((,key ,now ,before))
                       point (and-then these-at-point those-at-point))))
    (_ #f)))

;;; Steps.  One is a list of changes, in the order that they are to be made.

(define (add-to-step change step)
  (match (and (pair? step) (join change (car step)))
    (#f (cons change step))
    (both (cons both (cdr step)))))

(define undos '())
(define redos '())
(define undo-count 0)                   ;at least their number
(define undos-kept 1000)

(define open? #f)                       ;whether the last step can be continued

(define (remember-step! step continue?)
  (set! redos '())
  (if (and continue? open?)
      (set! undos (cons (fold-right add-to-step (car undos) step) (cdr undos)))
      (begin (set! undos (cons step undos))
             (set! undo-count (+ undo-count 1))))
  (set! open? #t)
  (when (> undo-count (* 2 undos-kept))
    (set! undos (take undos (min undos-kept (length undos))))
    (set! undo-count undos-kept)))

(define-syntax-rule (move-step! what from to)
  (call-as-edit
   (lambda ()
     (check-not-forked what)
     (match from
       (() #f)
       ((step . rest)
        (set! open? #f)
        (set! to (cons (reverse (map-in-order make! step)) to))
        (set! from rest)
        #t)))))

(define (undo!)
  "Take back the last edit, or `editing' or `persisting' form.  Return #f if there is none."
  (move-step! "`undo!'" undos redos))

(define (redo!)
  "Make again the edit that `undo!' last took back.  Return #f if there is none."
  (move-step! "`redo!'" redos undos))

(define (forget-edits!)
  (set! open? #f)
  (set! undos '())
  (set! redos '()))

;; After a jump in time, only what persisted is there to undo.
(add-hook! jump-hook
           (lambda ()
             (define (lasting steps)
               (remove null? (map (lambda (step) (filter change-level step)) steps)))
             (set! jumps (+ jumps 1))
             (set! open? #f)
             (set! undos (lasting undos))
             (set! redos (lasting redos))))

;;; Making several edits one step.

(define-record-type <group>
  (make-group step operations)
  group?
  (step group-step set-group-step!)
  (operations group-operations set-group-operations!)) ;for the journal, the latest first

(define %group (make-fluid #f))         ;of the `editing' form under way

(define (remember! change . operations)
  "Note that CHANGE takes back an edit, and that the journal is to have OPERATIONS."
  (match (fluid-ref %group)
    (#f (for-each journal! operations)
        (remember-step! (list change) #f))
    (group (set-group-step! group (add-to-step change (group-step group)))
           (set-group-operations! group
                                  (append-reverse operations (group-operations group))))))

(define (call-with-group continue? thunk)
  (let ((group (make-group '() '()))
        (before (and (not (%query-open?)) (%copy-world #f)))
        (kept? #f))
    (define (keep! . results)
      (for-each journal! (reverse (group-operations group)))
      (match (group-step group)
        (() (set! open? (and open? continue?)))
        (step (remember-step! step continue?)))
      (set! kept? #t)
      (apply values results))
    (define (take-back! change)
      (cond ((change-level change) (make! change))
            ((not before) (perform-all! (change-operations change) (const #t)))))
    (unwind-protect
        (call-with-values
            (lambda () (with-fluids ((%group group)) (call-inside "`editing'" thunk)))
          keep!)
      (unless kept?
        (for-each take-back! (group-step group))
        (and=> before %swap-world!))
      (and=> before %release-world!))))

;; Thunks for the edits that drawing has asked for, the latest first.
(define frame-edits '())

(define (after-frame! thunk)
  (let ((activity (current-activity))
        (persist? (persist-mode)))
    (unless (forked?)
      (set! frame-edits
            (cons (lambda ()
                    (with-activity activity
                      (parameterize ((persist-mode persist?))
                        (thunk))))
                  frame-edits)))))

(define (make-frame-edits! on-fault)
  "Make the edits that drawing has asked for.  Call ON-FAULT on the fault of any that fail."
  (let ((edits (reverse frame-edits)))
    (set! frame-edits '())
    (for-each (lambda (edit) (call-guarded (time-limit) edit on-fault)) edits)))

(define (call-editing continue? thunk)
  (define (again) (call-editing continue? thunk))
  (match (current-phase)
    ('tick (call-as-edit again))
    ('draw (after-frame! again))
    ('rule (fail "~a" (fluid-ref %refusal)))
    ('edit (if (or (forked?) (fluid-ref %group) (current-draft))
               (thunk)
               (call-with-group continue? thunk)))))

(define-syntax editing
  (syntax-rules ()
    "Make the edits in BODY, all or none, as one step for `undo!'; or with #:continue?, as
more of the step before.  In a tick or a frame, BODY waits until that has ended."
    ((_ #:continue? flag body body* ...) (call-editing flag (lambda () body body* ...)))
    ((_ body body* ...) (editing #:continue? #f body body* ...))))

;;; Persisting.

(define-record-type <draft>
  (make-draft level changed numbers operations inverse)
  draft?
  (level draft-level)
  (changed draft-changed)               ;key → a list of its specs, or of #f
  (numbers draft-numbers)               ;stem of a name → the last number tried
  (operations draft-operations set-draft-operations!) ;by name, the latest first
  (inverse draft-inverse set-draft-inverse!))

(define (draft-ref draft key)
  (match (hash-ref (draft-changed draft) key)
    ((specs) specs)
    (#f (level-ref (draft-level draft) key))))

(define (draft-differences draft)
  "Return how DRAFT differs from its level, in the order that it came to."
  (define seen (make-hash-table))
  (filter-map (lambda (operation)
                (let ((key (entry-key operation)))
                  (and (not (hash-ref seen key))
                       (hash-set! seen key #t)
                       (list key
                             (level-ref (draft-level draft) key)
                             (draft-ref draft key)))))
              (reverse (draft-operations draft))))

(define %draft (make-fluid #f))         ;of the `persisting' form under way

(define (current-draft)
  (and (not (forked?)) (fluid-ref %draft)))

(define (persistable? entity)
  "Return true if ENTITY is alive, and is one of the current level's."
  (and (%alive? entity)
       (match (current-draft)
         (#f (level-ref (current-level) (entity-name entity)))
         (draft (draft-ref draft (entity-name entity))))
       #t))

(define (call-persisting thunk)
  (cond ((eq? (current-phase) 'tick) (call-as-edit (lambda () (call-persisting thunk))))
        ((not (editing?)) (fail "~a" (fluid-ref %refusal)))
        ((or (forked?) (current-draft)) (thunk))
        (else (call-with-draft thunk))))

(define (call-with-draft thunk)
  (let* ((level (current-level))
         (draft (make-draft level (make-hash-table) (make-hash-table) '() '()))
         (before (and (not (%query-open?)) (%copy-world #f)))
         (kept? #f))
    (define (keep! . results)
      (unless (null? (draft-operations draft))
        (let ((differences (filter (match-lambda ((_ old new) (or old new)))
                                   (draft-differences draft)))
              (operations (reverse (draft-operations draft))))
          (drop-future!)
          (patch-level! level differences)
          (remember! (lasting-change (draft-inverse draft) level
                                     (reverse-differences differences)
                                     (perform-at-point! level operations)))))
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
  "Make the edits in BODY in the level and the replay point too: all of them, or none.
In a tick, BODY waits until that has succeeded."
  (call-persisting (lambda () body body* ...)))

(define (by-name entity)
  (unless (persistable? entity)
    (fail "entity ~a is not in the level, so an edit of it or that refers to it cannot \
persist" entity))
  (list 'named (entity-name entity)))

(define (persist! draft operation)
  (when (eq? (car operation) 'switch)
    (fail "a level has no switches; give the set #:enabled? instead"))
  (let* ((named (map-references by-name operation))
         (key (entry-key named)))
    (set-draft-inverse! draft
                        (append (perform-with-inverse! operation) (draft-inverse draft)))
    (hash-set! (draft-changed draft) key
               (list (apply-to-specs named (draft-ref draft key))))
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
        (else (remember! (plain-change (perform-with-inverse! operation)) operation)))
  *unspecified*)

(define (new-name specs)
  (let* ((draft (current-draft))
         (stem (match specs (((or (? symbol? name) (name . _)) . _) name) (() 'entity)))
         (number (+ (hashq-ref (draft-numbers draft) stem 0) 1))
         (name (symbol-append stem '- (string->symbol (number->string number)))))
    (hashq-set! (draft-numbers draft) stem number)
    (if (or (draft-ref draft name) (%ledger-ref %names name))
        (new-name specs)
        name)))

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

(add-hook! sync-hook
           (lambda (level differences)
             (perform-at-point! level (append-map difference->operations differences))))

(define (reload-level! level)
  "Take in what has changed in LEVEL's file, in the present too.  Return what
`sync-level!' does."
  (let* ((old (level-entries level))
         (recovery (sync-level! level))
         (differences (entries-differences old (level-entries level))))
    (when (and (pair? differences) (in-level? level))
      (drop-future!)
      (perform-all! (append-map difference->operations differences) (const #t)))
    recovery))
