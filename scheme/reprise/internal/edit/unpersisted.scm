;;; Edits that were made with Persist off, and so are not in the level: listing them, and
;;; putting them there after all.

(define-module (reprise internal edit unpersisted)
  #:use-module (ice-9 control)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal edit changes)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal edit log)
  #:use-module (reprise internal edit undo)
  #:use-module (reprise internal level entries)
  #:use-module (reprise internal level families)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal level store)
  #:use-module (reprise internal world names)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (unpersisted-edits
            leave-edits-in-level!
            persist-edits!))

(define (edits->differences level edits name-for)
  "Return the differences that EDITS would have made to LEVEL, the entities that they
spawned, and those of play that they changed, which no level can have.  NAME-FOR gives a
name to what is spawned from a list of specs."
  (define changed (make-hash-table))    ;key → a list of its specs, or of #f
  (define keys '())
  (define spawned (make-hash-table))    ;entity → name
  (define outsiders '())
  (define (specs-of key)
    (car (or (hash-ref changed key) (list (level-ref level key)))))
  (define (name-of entity)
    (or (hashv-ref spawned entity)
        (level-name entity)
        (and (child-name entity)        ;one that came with what was spawned
             (let* ((parent (parent-of entity))
                    (name (and parent (name-of parent)))
                    (path (and name (subname name (child-name entity)))))
               (and path (member-specs path specs-of) path)))))
  (define (apply! operation)
    (let/ec give-up
      (define (by-name entity)
        (match (if (pair? entity) (second entity) (name-of entity))
          (#f (when (%alive? entity)
                (set! outsiders (lset-adjoin eqv? outsiders entity)))
              (give-up #f))
          (name (list 'named name))))
      (let* ((named (map-references by-name operation))
             (operation (or (false-if-exception (as-stored named)) (give-up #f)))
             (key (entry-key operation)))
        (unless (hash-ref changed key)
          (set! keys (cons key keys)))
        (hash-set! changed key (list (apply-to-specs operation (specs-of key)))))))
  (define (difference key)
    (define (fitted specs) (and specs (fit-entries (list (cons key specs)))))
    (and (not (equal? (fitted (level-ref level key)) (fitted (specs-of key))))
         (list key (level-ref level key) (specs-of key))))
  (for-each (match-lambda
              (('spawn ids specs)
               (for-each (lambda (id)
                           (hashv-set! spawned id (name-for specs))
                           (apply! (list 'enlist (hashv-ref spawned id) specs)))
                         ids))
              (((or 'switch 'time-scale 'claim 'contents) . _) #t)
              (operation (apply! operation)))
            (append-map edit-operations edits))
  (values (filter-map difference (reverse keys))
          (sort (hash-map->list (lambda (id _) id) spawned) <)
          (reverse outsiders)))

(define (unpersisted-edits)
  "Return the names of what has been edited in the present, and not in the level; and as a
second value, the entities that have been edited and are of no level."
  (define labels (make-hash-table))
  (define (stand-in specs)
    (let ((name (gensym)))
      (hashq-set! labels name (simple-format #f "a new ~a" (specs-stem specs)))
      name))
  (receive (differences _ outsiders)
      (edits->differences (current-level) (logged-edits) stand-in)
    (values (map (match-lambda
                   ((or (('resource name) . _) (name . _))
                    (or (hashq-ref labels name) (symbol->string name))))
                 differences)
            outsiders)))

(define (edits->new-differences level edits)
  (edits->differences level edits (lambda (specs) (new-entity-name! level specs))))

(define (leave-edits-in-level!)
  "Give the level, and nothing else, the edits that it lacks, as the process ends."
  (receive (differences . _) (edits->new-differences (current-level) (logged-edits))
    (patch-level! (current-level) differences)))

(define (persist-edits!)
  "Give the level those edits of the present that it lacks, as one edit for `undo!'."
  (define level (current-level))
  (define edits (logged-edits))
  (define (toggle-all!)
    (for-each toggle-edit! edits)
    (custom-change toggle-all!))
  (receive (differences spawned _) (edits->new-differences level edits)
    (editing
     (for-each (lambda (entity) (edit! (list 'despawn entity))) (filter %alive? spawned))
     (let* ((done '())
            (note! (lambda (operation) (set! done (cons operation done))))
            (inverse (apply-change! (level-change level differences) note!)))
       (remember! inverse (reverse done))
       (remember! (toggle-all!) '())))))
