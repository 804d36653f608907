;;; Operations: changes to the world from outside, as plain data, which recordings hold.
;;;
;;;   (spawn (ID ...) SPECS)      (attach ENTITY PARTS)     (input NAME VALUE)
;;;   (enlist NAME SPECS)         (detach ENTITY NAMES)     (emit NAME EVENT)
;;;   (revive ID ORIGIN PARTS)    (resource PART)           (repair REQUEST ASKER)
;;;   (despawn ENTITY ...)        (switch NAME STATE)       (generator STATE)
;;;   (origin ENTITY ORIGIN)      (follow IDS TEMPLATES)    (tiles ENTITY RUNS)
;;;   (answer QUESTION VALUE)     (note NAME VALUE)         (claim NAME)
;;;   (input-setting KEY VALUE)   (sound-setting KEY VALUE) (channel KEY PLAYS)
;;;   (contents STATES)           as in object-edits.scm
;;;
;;; `enlist' spawns an entity of the level, and `claim' only gives its name an id.  An
;;; ENTITY, also in a field, is an id or (named NAME), which means the same in every world
;;; of that level.  An ASKER is a list of the rule, the cause and the subject.  The user's
;;; objects are in references (engine/guile/values.h).
;;;
;;; A new kind needs a clause in `perform!'.  If it is like input, pass it to `submit!'
;;; (replay/journal.scm), and list it in `of-play?' there.  If it is an edit, pass it to
;;; `edit!' (edit/edits.scm), and give it an `inverse', or `undo!' will do nothing for it.
;;; For an edit to persist, `entry-key' and `apply-to-specs' (level/entries.scm) must know
;;; it.

(define-module (reprise internal world operations)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world held)
  #:use-module (reprise internal world object-edits)
  #:use-module (reprise internal world origins)
  #:use-module (reprise internal world recorded-objects)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (map-references
            map-part-references
            operation-references
            part-of
            entity-parts
            claim-name!
            switch-hook
            perform!
            inverse
            call-describing
            perform-with-inverse!
            perform-if-possible!))

;;; References to entities.

(define (map-part-references procedure part)
  "Return PART, or any other spec, with PROCEDURE applied to its references to entities."
  (match part
    ((not (? part-spec?)) part)
    ((name . fields)
     (let ((owner (owner-named name)))
       (cons name (map (match-lambda
                         ((and field (key . value))
                          (if (and value owner (eq? (field-type owner key) 'entity))
                              (cons key (procedure value))
                              field)))
                       fields))))))

(define (map-references procedure operation)
  "Return OPERATION with PROCEDURE applied to each reference to an existing entity."
  (define (in parts)
    (map (lambda (part) (map-part-references procedure part)) parts))
  (match operation
    (((and kind (or 'spawn 'enlist)) who specs) (list kind who (in specs)))
    (('despawn . entities) (cons 'despawn (map procedure entities)))
    (('attach entity parts) (list 'attach (procedure entity) (in parts)))
    (((and kind (or 'detach 'origin 'tiles)) entity what)
     (list kind (procedure entity) what))
    (('resource part) (cons 'resource (in (list part))))
    (_ operation)))

(define (operation-references operation)
  (let ((found '()))
    (map-references (lambda (entity) (set! found (cons entity found)) entity) operation)
    found))

(define (resolve reference)
  (match reference
    (('named name) (%ledger-ref %names name))
    (entity entity)))

(define (claim-name! name)
  "Return the id that the level's entity NAME has or will have in this world.  It follows
from the name, so it is the same in the present, the replay point and the initial state,
and in other processes, however the level has been edited."
  (or (%ledger-ref %names name)
      (let try ((salt 0))
        (let ((entity (%level-entity (cons name salt) (or (%ledger-ref %level 'visit) 0))))
          (cond ((%ledger-ref %names entity) (try (+ salt 1))) ;one pair in a billion
                (else (%ledger-put! %names name entity)
                      (%ledger-put! %names entity name)
                      entity))))))

;;; Performing.

;; Run when something has been switched on or off.  rules/definition.scm is the one
;; listener.
(define switch-hook (make-hook))

(define (perform! operation)
  "Carry out OPERATION, or raise an error and change nothing."
  (define (spawn! ids name specs)
    (%spawn-as! ids (recipe (flatten-specs specs)) (specs->origin name specs)))
  (match (map-references resolve operation)
    (('spawn ids specs) (spawn! ids #f specs))
    (('enlist name specs) (spawn! (list (claim-name! name)) name specs))
    (('revive id origin parts) (%spawn-as! (list id) (recipe parts) origin))
    (('despawn . entities) (for-each (lambda (entity) (%despawn! entity #t)) entities))
    (('attach entity parts)
     (%attach! entity (recipe parts))
     (override! entity parts))
    (('detach entity names)
     (%detach! entity (map schema-named names))
     (override! entity (map (lambda (name) (list 'not name)) names)))
    (('tiles entity runs)
     (%place-tiles! entity (schema-named 'tilemap) runs)
     (override! entity '((tilemap (grid)))))
    (('origin entity origin) (%set-origin! entity origin))
    (('follow ids templates) (follow-templates! templates (const (filter %alive? ids))))
    (('resource (name . fields))
     (for-each (match-lambda
                 ((field . spec) (set-from-spec! #f (schema-named name) field spec)))
               fields))
    (('switch name state)
     (%ledger-put! %switches name state)
     (run-hook switch-hook))
    (('input name value) (%ledger-append! %queued-input name value))
    (('input-setting key value) (%ledger-put! %input-settings key value))
    (('sound-setting key value) (%ledger-put! %sound-settings key value))
    (('channel key plays) (%ledger-put! %channels key plays))
    (('emit name event) (%ledger-append! %events name event))
    (('repair request asker) (%ledger-append! %asked-repairs request asker))
    (('answer question value) (%ledger-put! %answers question (list value)))
    (('note (and name (or 'settings 'drawing)) (and value (((? symbol?) . _) ...)))
     (set-note! name value))
    (('contents states)
     (with-writer engine-writer
       (for-each (lambda (state) (apply fill-object! state)) (%referent states)))
     (forget-held!))
    (('claim name) (claim-name! name))
    (('generator state) (%set-generator! state))))

(define* (part-of entity name #:optional (fields (field-names (owner-named name))))
  (cons name (map (lambda (field)
                    (field-spec (owner-named name) field
                                (%field-ref entity (schema-named name) field #f)))
                  fields)))

(define (entity-parts entity)
  "Return a part, with every field, for each of ENTITY's components."
  (map (lambda (name) (part-of entity name)) (filter owner-named (%components entity))))

(define (run-under entity run)
  "Return the tiles of ENTITY that RUN would cover, as a run."
  (match run
    ((column row . tiles)
     (cons* column row
            (map (lambda (column) (%tile-ref entity (schema-named 'tilemap) column row))
                 (iota (length tiles) column))))))

(define (inverse operation)
  "Return the operations that would take back OPERATION, were it performed now."
  (define (has? entity)
    (lambda (name) (%has? entity (schema-named name))))
  (define (with-origin entity . operations)
    (if (%alive? entity)
        `(,@operations (origin ,entity ,(%origin entity)))
        '()))
  (match (map-references resolve operation)
    (('spawn ids _) `((despawn ,@ids)))
    (('enlist name _) `((despawn (named ,name))))
    (('revive id _ _) `((despawn ,id)))
    (('despawn . entities)
     (map (lambda (entity) `(revive ,entity ,(%origin entity) ,(entity-parts entity)))
          (filter %alive? entities)))
    (('attach entity parts)
     (call-with-values (lambda () (partition (compose (has? entity) car) parts))
       (lambda (had new)
         (apply with-origin entity
                `(attach ,entity ,(map (match-lambda
                                         ((name . fields)
                                          (part-of entity name (map car fields))))
                                       had))
                (if (null? new) '() `((detach ,entity ,(map car new))))))))
    (('detach entity names)
     (with-origin entity
                  `(attach ,entity ,(map (lambda (name) (part-of entity name))
                                         (filter (has? entity) names)))))
    (('tiles entity runs)
     (with-origin entity
                  `(tiles ,entity ,(map (lambda (run) (run-under entity run)) runs))))
    (('origin entity _) (with-origin entity))
    (('resource (name . fields)) `((resource ,(part-of #f name (map car fields)))))
    (('switch name _) `((switch ,name ,(%ledger-ref %switches name))))
    (('contents states)
     `((contents ,(%shared (map present-state (%referent states))))))
    (_ '())))

(define (call-describing operation thunk)
  "Call THUNK, which performs OPERATION between ticks, so that the journal can be given it."
  (seal-edits!)
  (let* ((objects? (describe-objects! operation))
         (result (thunk)))
    (when objects?
      (note-stored! (match operation
                      (('spawn ids _) ids)
                      (('enlist name _) (list (%ledger-ref %names name)))
                      (((or 'attach 'revive) entity . _) (list (resolve entity)))
                      (_ '()))))
    result))

(define (perform-with-inverse! operation)
  "Carry out OPERATION, and return the operations that take it back."
  (let ((operations (inverse operation)))
    (perform! operation)
    operations))

(define (update operation)
  "Return OPERATION, which may be from long ago, in today's names."
  (match operation
    (((and kind (or 'spawn 'enlist 'attach)) who specs)
     (list kind who (update-specs specs)))
    (('revive id origin parts) (list 'revive id origin (update-specs parts)))
    (('detach entity names) (list 'detach entity (filter owner-named names)))
    (('resource part) (list 'resource (or (update-part part) part)))
    (_ operation)))

(define (perform-if-possible! operation on-failure)
  "Carry out OPERATION, which was made for another time, and return the operations
that take it back.  If it cannot be done, call ON-FAILURE on the reason."
  (call-catching
   (lambda ()
     (match operation
       (('despawn entity)
        (unless (%alive? (resolve entity))
          (fail "entity ~a is not alive" entity)))
       (_ #t))
     (perform-with-inverse! (update operation)))
   (lambda (fault)
     (let ((error (fault-exception fault)))
       (on-failure (if (reprise-error? error)
                       (reprise-error-text error)
                       (fault-message fault)))
       '()))))
