;;; Modes: a stack of sets, such as the title, play and a pause menu, of which the top runs.
;;; (reprise modes) has `define-mode', and the component `in-mode'.
;;;
;;; The ledger `%modes' has the `stack', top first, as a list of (NAME TICK TIME ENTITY),
;;; and the top's time `scale'.  A change that has been asked for waits until the end of the
;;; tick, as a list of (NAME NEW?) in the switch #:next-modes.

(define-module (reprise internal gameplay modes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay kept-input)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world origins)
  #:use-module (srfi srfi-1)
  #:export (mode
            current-mode
            mode-on?
            mode-age
            mode-entity
            switch-mode!
            push-mode!
            pop-mode!
            mode-under?
            lost-modes
            enter-first-mode!
            change-modes!))

(define-record-type <mode>
  (make-mode scale enter leave start)
  mode?
  (scale mode-scale)                    ;or #f
  (enter mode-enter)                    ;these two are thunks
  (leave mode-leave)
  (start mode-start))                   ;starts its script, given the owner

(define (mode sets scale enter leave start)
  "Return the value of a mode's definition, which is a set."
  (on-commit (lambda ()
               (for-each (lambda (set)
                           (check-set set)
                           (when (or (memq set '(start update draw)) (mode-named set))
                             (fail "#:sets takes sets that `define-set' has made, not `~a'"
                                   set)))
                         sets)))
  (make-mode-set (make-mode (and=> scale checked-time-scale) enter leave start)
                 sets (->bool scale)))

(define (mode-named name)
  (and=> (lookup-value name 'set) set-mode))

(define-derived (all-modes)
  (filter mode-named (map definition-name (definitions 'set))))

(define (name-of mode)
  (let ((name (if (handle? mode) (handle-name mode) mode)))
    (cond ((mode-named name) name)
          ((symbol? name) (fail "there is no mode named `~a'~a" name
                                (suggestion name (all-modes))))
          (else (fail "expected a mode, but got ~s" mode)))))

;;; The stack.

(define (stored-stack)
  (or (%ledger-ref %modes 'stack) '()))

(define (still-defined entries)
  (filter (compose mode-named car) entries))

(define (lost-modes)
  "Return the names of the modes that this world is in, and that are no longer defined."
  (remove mode-named (map car (stored-stack))))

(define (present-modes)
  "Return the stack as a list of (NAME NEW?).  If it is empty, the first mode is to come."
  (match (cons (still-defined (stored-stack)) (all-modes))
    ((() first . _) `((,first #t)))
    ((((names . _) ...) . _) (map (lambda (name) (list name #f)) names))))

(define (next-modes)
  (match (still-defined (or (%ledger-ref %switches #:next-modes) '()))
    (() (present-modes))
    (modes modes)))

(define (current-mode)
  "Return the name of the mode that is running, which is the top of the stack."
  (match (present-modes)
    (((name _) . _) name)
    (() #f)))

(define (mode-on? mode)
  "Return true if MODE is running, or is under one that was pushed."
  (->bool (assq (name-of mode) (present-modes))))

(define* (mode-age #:optional (mode (current-mode)))
  "Return for how many ticks of its own time MODE has been on, or #f if it is not."
  (let ((name (name-of mode)))
    (match (assq name (stored-stack))
      ((_ tick time _)
       (if (mode-scale (mode-named name)) (- (%world-tick #f) tick) (- (game-time) time)))
      (#f (and (mode-on? name) 0)))))

(define* (mode-entity #:optional (mode (current-mode)))
  "Return an entity that ends with MODE, or #f if that has not been entered."
  (and=> (assq (name-of mode) (stored-stack)) fourth))

;;; Asking for a change.

(define (ask! modes)
  ((if (editing?) edit! perform!) (list 'switch #:next-modes modes))
  *unspecified*)

(define (switch-mode! mode)
  "At the end of the tick, leave every mode that is on, and enter MODE."
  (ask! `((,(name-of mode) #t))))

(define (push-mode! mode)
  "At the end of the tick, enter MODE over those that are on, unless it is on top already."
  (let ((name (name-of mode))
        (modes (next-modes)))
    (cond ((eq? name (caar modes)) *unspecified*)
          ((assq name modes)
           (fail "the mode `~a' is on already, under `~a'; go back to it with `pop-mode!'"
                 name (caar modes)))
          (else (ask! (cons (list name #t) modes))))))

(define (mode-under?)
  "Return true if `pop-mode!' has a mode to go back to."
  (> (length (next-modes)) 1))

(define (pop-mode!)
  "At the end of the tick, leave the top mode, and go on with the one under it."
  (match (next-modes)
    (() (fail "there is no mode to pop; define one with `define-mode'"))
    (((name _))
     (fail "no mode is under `~a' to go back to; leave it with `switch-mode!'" name))
    ((_ . rest) (ask! rest))))

;;; What follows from the stack.

(define (sets-of name)
  (cons name (set-members (lookup-value name 'set))))

(define (follow-stack!)
  "Hold back the sets that the modes have, but for those that are to run."
  (define names (map car (present-modes)))
  (define scale (and (pair? names) (mode-scale (mode-named (car names)))))
  ;; A set that a freeze stops is left on, so that its rules do not forget.
  (define (on-when-covered? set)
    (or (drawing-set? set) (and (eqv? scale 0) (not (real-time-set? set)))))
  (let* ((on (match names
               (() '())
               ((top . under)
                (append (sets-of top)
                        (filter on-when-covered? (append-map sets-of under))))))
         (held (lset-difference eq? (append-map sets-of (all-modes)) on)))
    (hold-back-sets! (sort (delete-duplicates held eq?)
                           (lambda (a b) (string<? (symbol->string a) (symbol->string b)))))
    (%ledger-put! %modes 'scale scale)))

(add-hook! world-updated-hook follow-stack!)

;;; Entities.

(define (in-mode)
  (definition-handle (require-definition 'in-mode 'component)))

(define (entities-of name)
  "Return the entities that end with the mode NAME; or for #f, those that do not say which."
  (if (lookup 'in-mode 'component)
      (let ((component (in-mode)))
        (filter (lambda (entity) (eq? name (field-ref entity component 'name)))
                (entities component)))
      '()))

(define (claim-entities! name)
  (for-each (lambda (entity) (field-set! entity (in-mode) 'name name)) (entities-of #f)))

(define (with-entity-alive entry)
  "Return ENTRY of the stack with a new entity if it has none, as after a change of level."
  (match entry
    ((name tick time (not (? %alive?)))
     (list name tick time (spawn! ((in-mode) #:name name))))
    (_ entry)))

;;; Changing.

(define (call-as-mode name thunk)
  (with-activity (definition-activity (lookup name))
    (call-in-time (mode-scale (mode-named name)) thunk)))

(define (run! name code-of failed?)
  (when (and (mode-named name) (not (failed? (lookup name))))
    (call-as-mode name (code-of (mode-named name)))))

(define (replace-stack! old next new-level? failed?)
  (define (kept name) (and (member (list name #f) next) (assq name old)))
  (define (entry name) (or (kept name) (list name (%world-tick #f) (game-time) #f)))
  (define (store! stack) (%ledger-put! %modes 'stack (and (pair? stack) stack)))
  (define (leave! name)
    (let ((ending (if new-level? '() (entities-of name))))
      (run! name mode-leave failed?)
      (with-activity (and=> (lookup name) definition-activity) ;for ,who
        (for-each despawn! (filter alive? ending)))))
  (define (enter! name)
    (run! name mode-enter failed?)
    (claim-entities! name)
    (call-as-mode name (lambda () ((mode-start (mode-named name)) (mode-entity name)))))
  (define names (map car next))
  (when (and (pair? old) (not new-level?))
    (claim-entities! (caar old)))
  (store! (map entry names))
  (forget-kept-input!)                  ;the new mode is not to see what called for it
  (follow-stack!)
  (for-each leave! (remove kept (map car old)))
  (store! (map-in-order with-entity-alive (stored-stack)))
  (when (and new-level? (pair? names))
    (claim-entities! (last names)))
  (for-each enter! (remove kept (reverse names))))

(define (change-modes! new-level? failed?)
  "Make the change of modes that has been asked for, and return true if there was one.
NEW-LEVEL? says that a level has just been entered.  The code of a mode whose definition is
FAILED? is skipped."
  (define old (stored-stack))
  (define (settled? next)
    (and (equal? next (map (lambda (entry) (list (car entry) #f)) old))
         (every (compose %alive? fourth) old)))
  (and (or (pair? old) (pair? (all-modes)))
       (let ((next (next-modes)))
         (%ledger-put! %switches #:next-modes #f)
         (and (not (settled? next))
              (begin (replace-stack! old next new-level? failed?) #t)))))

(define (enter-first-mode! failed?)
  (when (and (pair? (all-modes)) (null? (stored-stack)))
    (change-modes! #f failed?)))
