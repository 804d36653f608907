;;; Changes: edits as values, for undo and redo.  Applying one returns its inverse.  A plain
;;; change is to the present alone; a persisted one is to the level and the replay point
;;; too; and a custom one, such as that of a definition's text, is a procedure.

(define-module (reprise internal edit changes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal level families)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal timeline state)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world origins)
  #:use-module (srfi srfi-1)
  #:export (plain-change
            persisted-change
            level-change
            custom-change
            outlasts-jumps?
            change-operations
            apply-change!
            join-changes
            reverse-differences
            in-level?
            perform-all!
            perform-at-point!
            call-all-or-none))

(define-record-type <change>
  (make-change stamp templates operations level differences point point-operations)
  change?
  (stamp change-stamp)                  ;the `state-stamp' of its operations
  (templates change-templates)          ;their values then
  (operations change-operations)        ;on the present
  (level change-level)                  ;the rest is #f or empty unless it persists
  (differences change-differences)
  (point change-point)
  (point-operations change-point-operations))

(define-record-type <custom-change>
  (custom-change thunk)                 ;which returns the inverse, or #f if it has none
  custom-change?
  (thunk custom-change-thunk))

(define (outlasts-jumps? change)
  (or (custom-change? change) (->bool (change-level change))))

(define (state-stamp)
  "Return something that is `equal?' until a jump, a new level or a new definition."
  (list (timeline-jumps timeline) (%ledger-ref %level 'visit) (edition)))

(define (plain-change operations)
  (make-change #f (template-values) operations #f '() #f '()))

(define (persisted-change operations level differences point-operations)
  (make-change (state-stamp) #f operations level differences
               (replay-point) point-operations))

(define (level-change level differences)
  "Return the change that makes DIFFERENCES in LEVEL, the present and the replay point."
  (make-change #f #f '() level differences #f '()))

(define* (perform-all! operations on-failure #:optional (on-success (const #t)))
  "Perform those of OPERATIONS that can be, and return the operations that undo them.  Call
ON-FAILURE on the reason for each that cannot, and ON-SUCCESS on each of the others."
  (define claims                        ;for references to entities that come later
    (append-map (match-lambda
                  (('enlist name specs)
                   (map (lambda (member) (list 'claim (car member)))
                        (entry-members name specs)))
                  (_ '()))
                operations))
  (fold (lambda (operation inverse)
          (let* ((done? #t)
                 (fail! (lambda (reason) (set! done? #f) (on-failure reason)))
                 (undoing (call-describing
                           operation (lambda () (perform-if-possible! operation fail!)))))
            (when done?
              (on-success operation))
            (append undoing inverse)))
        '() (append claims operations)))

(define (perform-at-point! level operations)
  "Perform OPERATIONS at the replay point, if it is in LEVEL, and return their inverse."
  (if (replay-point)
      (call-in-world (snapshot-world (replay-point))
                     (lambda ()
                       (update-world!)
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

(define (patch-for-operations! level differences)
  "Patch LEVEL with DIFFERENCES, and return a promise of operations that do the same to a
world.  An entity that comes back is referred to again."
  (let ((before (and (any (match-lambda ((_ old new) (and new (not old)))) differences)
                     (level-written level))))
    (patch-level! level differences)
    (let ((after (and before (level-written level))))
      (delay (append-map difference->operations
                         (if before
                             (entries-differences (update-entries before)
                                                  (update-entries after))
                             differences))))))

(define (apply-change! change on-operation)
  "Make CHANGE, and return the one that takes it back, or #f.  Call ON-OPERATION on what is
done to the present, for the journal."
  (define (warn reason)
    (warn-user "that edit can no longer be made in full: ~a" reason))
  (match change
    (($ <custom-change> thunk) (thunk))
    (($ <change> _ templates operations #f)
     (plain-change (perform-all! (following templates operations) warn on-operation)))
    (($ <change> then _ operations level differences point point-operations)
     (let* ((differences (map (lambda (difference) (rebase level difference)) differences))
            (up-to-date? (equal? then (state-stamp)))
            ;; After a jump, the values that the edit overwrote mean nothing.
            (recomputed (patch-for-operations! level differences)))
       (drop-future!)
       (persisted-change (if (in-level? level)
                             (perform-all! (if up-to-date? operations (force recomputed))
                                           (const #t) on-operation)
                             '())
                         level
                         (reverse-differences differences)
                         (perform-at-point! level
                                            (if (and up-to-date? (eq? point (replay-point)))
                                                point-operations
                                                (force recomputed))))))))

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

(define (join-changes first second)
  "Return one change that makes FIRST and then SECOND, or #f if no one change can."
  (match (list first second)
    ((($ <change> _ templates these #f) ($ <change> _ templates those #f))
     (make-change #f templates (and-then these those) #f '() #f '()))
    ((($ <change> stamp _ these level ((key now _)) point these-at-point)
      ($ <change> _ _ those _ ((key _ before)) _ those-at-point))
     (and (equal? stamp (change-stamp second))
          (eq? level (change-level second))
          (eq? point (change-point second))
          (make-change stamp #f (and-then these those) level `((,key ,now ,before))
                       point (and-then these-at-point those-at-point))))
    (_ #f)))

(define (call-all-or-none thunk keep! take-back!)
  "Return the values of THUNK, once KEEP! has been called too.  If either does not return,
call TAKE-BACK!, on whether the world will be put back for it, as it cannot be in a query."
  (let ((before (and (not (%query-open?)) (%copy-world #f)))
        (kept? #f))
    (unwind-protect (call-with-values thunk
                      (lambda results
                        (keep!)
                        (set! kept? #t)
                        (apply values results)))
      (unless kept?
        (take-back! (->bool before))
        (and=> before %swap-world!))
      (and=> before %release-world!))))
