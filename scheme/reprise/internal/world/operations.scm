;;; Operations: changes to the world from outside, as plain data, which recordings hold.
;;;
;;;   (spawn (ID ...) SPECS)      (attach ENTITY PARTS)     (input NAME VALUE)
;;;   (enlist NAME SPECS)         (detach ENTITY NAMES)     (emit NAME EVENT)
;;;   (revive ID ORIGIN PARTS)    (resource PART)           (repair REQUEST ASKER)
;;;   (despawn ENTITY ...)        (switch NAME STATE)       (generator STATE)
;;;   (origin ENTITY ORIGIN)      (follow IDS TEMPLATES)    (tiles ENTITY RUNS)
;;;   (answer QUESTION VALUE)     (note NAME VALUE)         (claim NAME)
;;;   (input-setting KEY VALUE)   (sound-setting KEY VALUE) (channel KEY PLAYS)
;;;   (time-scale SCALE)          (contents STATES), as in object-edits.scm
;;;   (script ENTITY REQUEST)     as in scripts/sleepers.scm
;;;
;;; `enlist' spawns an entity under a name that the level file has for it.  `claim' reserves
;;; an id for such a name, so that others can refer to it before it is spawned.  An ENTITY,
;;; also in a field, is an id or (named NAME), which means the same in every world of that
;;; level; see names.scm.  An ASKER is a list of the rule, the cause and the subject.  The
;;; user's objects are in references (engine/guile/values.h).
;;;
;;; A new kind needs a clause in `perform!', and these:
;;;
;;;   If it names an entity   `map-references'.
;;;   If it has specs         `update' and `as-stored'; or if objects, `call-describing'.
;;;   If it is like input     A call of `submit!', and `of-play?' (replay/journal.scm).
;;;   If it is an edit        A call of `edit!' (edit/edits.scm), and `inverse', for undo.
;;;     that can persist      `apply-to-own' (level/entries.scm); and `operation-path',
;;;                           unless its entity comes first.
;;;     that cannot           A case beside `time-scale', twice in edit/edits.scm and once
;;;                           in edit/unpersisted.scm.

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
  #:use-module (reprise internal world names)
  #:use-module (reprise internal world object-edits)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world origins)
  #:use-module (reprise internal world recorded-objects)
  #:use-module (reprise internal world spawning)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (map-references
            map-spec-references
            operation-references
            part-of
            entity-parts
            switch-hook
            checked-time-scale
            perform!
            inverse
            call-describing
            perform-with-inverse!
            perform-if-possible!))

;;; References to entities.

(define (map-part-references procedure part)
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

(define (map-spec-references procedure specs)
  "Return SPECS with PROCEDURE applied to their references to entities."
  (map-specs (lambda (spec) (map-part-references procedure spec)) specs))

(define (map-references procedure operation)
  "Return OPERATION with PROCEDURE applied to each reference to an existing entity."
  (define (in specs)
    (map-spec-references procedure specs))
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

;;; Performing.

;; Run when something has been switched on or off.  rules/definition.scm is the one
;; listener.
(define switch-hook (make-hook))

(define (checked-time-scale scale)
  "Return SCALE, exact if it is whole."
  (unless (and (real? scale) (<= 0 scale 1000))
    (fail "the time scale is a number from 0 to 1000, not ~s" scale))
  (if (integer? scale) (inexact->exact scale) scale))

(define (perform! operation)
  "Carry out OPERATION, or raise an error and change nothing."
  (match (map-references resolve operation)
    (('spawn ids specs) (spawn-as! ids #f specs))
    (('enlist (and path (or (parent name) (parent ... name))) specs)
     (spawn-child! (%ledger-ref %names parent) name specs)
     (place-family! (%ledger-ref %names path)))
    (('enlist name specs) (spawn-as! (list (claim-name! name)) name specs))
    (('revive id origin parts)
     (%spawn-as! (list id) (recipe parts) origin)
     (place-family! id)
     (set-note! 'revived? #t))
    (('despawn . entities) (for-each (lambda (entity) (%despawn! entity #t)) entities))
    (('attach entity parts)
     (%attach! entity (recipe parts))
     (override! entity parts)
     (place-family! entity))
    (('detach entity names)
     (%detach! entity (map schema-named names))
     (override! entity (map (lambda (name) (list 'not name)) names))
     (place-family! entity))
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
    (('time-scale (= checked-time-scale scale))
     (%ledger-put! %time 'scale (and (not (= scale 1)) scale)))
    (('input name value) (%ledger-append! %queued-input name value))
    (('input-setting key value) (%ledger-put! %input-settings key value))
    (('sound-setting key value) (%ledger-put! %sound-settings key value))
    (('channel key plays) (%ledger-put! %channels key plays))
    (('emit name event) (%ledger-append! %events name event))
    (('repair request asker) (%ledger-append! %asked-repairs request asker))
    (('script entity request) (%agenda-put! %scripts 0 0 0 entity request #f #f))
    (('answer question value) (%ledger-put! %answers question (list value)))
    (('note (and name (or 'settings 'drawing)) (and value (((? symbol?) . _) ...)))
     (set-note! name value))
    (('note 'system-math? (? boolean? value)) (set-note! 'system-math? value))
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

(define (with-dependents entities)
  "Return all that despawning ENTITIES would despawn, each after one that it goes with."
  (define seen (make-hash-table))
  (define (new? entity)
    (and (%alive? entity) (not (hashv-ref seen entity)) (hashv-set! seen entity #t)))
  (concatenate
   (unfold null? identity
           (lambda (owners)
             (filter new? (append-map (lambda (owner) (%dependents owner #f)) owners)))
           (filter new? entities))))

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
  (define (putting-back entity parts)
    (if (and (given-parent parts) (not (parent-of entity)))
        `((attach ,entity ,(pose-parts entity)))
        '()))
  (match (map-references resolve operation)
    (('spawn ids _) `((despawn ,@ids)))
    (('enlist name _) `((despawn (named ,name))))
    (('revive id _ _) `((despawn ,id)))
    (('despawn . entities)
     (map (lambda (entity) `(revive ,entity ,(%origin entity) ,(entity-parts entity)))
          (with-dependents entities)))
    (('attach entity parts)
     (call-with-values (lambda () (partition (compose (has? entity) car) parts))
       (lambda (had new)
         (apply with-origin entity
                `(attach ,entity ,(map (match-lambda
                                         ((name . fields)
                                          (part-of entity name (map car fields))))
                                       had))
                `(,@(if (null? new) '() `((detach ,entity ,(map car new))))
                  ,@(putting-back entity parts))))))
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
    (('time-scale _) `((time-scale ,(or (%ledger-ref %time 'scale) 1))))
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
