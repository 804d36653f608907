;;; A level's entries (see format.scm): changing, comparing and merging them.

(define-module (reprise internal level entries)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal level families)
  #:use-module (reprise internal objects written)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world names)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world overrides)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (fit-entries
            drop-dead-references
            update-entries
            copy-renamed-fields
            entries->table
            entries-differences
            patch-entries
            entry-key
            as-stored
            apply-to-specs
            part-value
            difference->operations))

(define (reread spec)
  "Return SPEC as a file would give it today.  A bare name may have been a component's, and
be a template's now, or the reverse."
  (match spec
    (((? symbol? name)) (if (lookup name 'template) name spec))
    ((? symbol? name) (if (lookup name 'component) (list name) spec))
    (_ spec)))

(define (fit-part part keep?)
  "Return PART with its fields renamed, and its values as they hold them.  What is not
defined or does not fit stays as it is if KEEP?, and is otherwise left out."
  (define owner (owner-named (car part)))
  (define (fit-field field)
    (match (cons (current-field-name owner (car field)) (cdr field))
      ((#f . _) #f)
      ((and reference ((= (lambda (name) (field-type owner name)) 'entity) 'named _))
       reference)
      ((name . value)
       (false-if-exception (cons name (%coerce (schema-of owner) name value))))))
  (if owner
      (cons (car part)
            (merge-fields '() (filter-map (lambda (field)
                                            (or (fit-field field) (and keep? field)))
                                          (cdr part))))
      (and keep? part)))

(define* (fit-entries entries #:key keep?)
  "Return ENTRIES in the terms of today's definitions, and unless KEEP?, with nothing that
is not defined or does not fit."
  (define (fit spec)
    (cond ((part-spec? spec) (fit-part spec keep?))
          ((or keep? (pair? (update-specs (list spec)))) spec)
          (else #f)))
  (filter-map (match-lambda
                ((key . specs)
                 (let ((specs (map-specs (compose fit reread) specs)))
                   (and (or (symbol? key) (pair? specs)) (cons key specs)))))
              entries))

(define (drop-dead-references entries)
  "Return ENTRIES with #f for each reference to an entity that is not among them, and
without the descendants of such."
  (define kept (without-orphans entries))
  (define present (entries->table kept))
  (define (living reference)
    (match reference
      (('named name)
       (and (member-specs name (lambda (key) (hash-ref present key))) reference))
      (_ reference)))
  (map (match-lambda ((key . specs) (cons key (map-spec-references living specs)))) kept))

(define (update-entries entries)
  "Return ENTRIES as a world is made from them today."
  (drop-dead-references (fit-entries entries)))

(define (copy-renamed-fields entries component renamings)
  "Return ENTRIES with the values of COMPONENT's fields under their new names too.
RENAMINGS is an alist from old names to new."
  (define (copy field)
    (and=> (assq-ref renamings (car field)) (lambda (new) (cons new (cdr field)))))
  (define (rename spec)
    (if ((part-of? component) spec)
        (cons component (merge-fields (cdr spec) (filter-map copy (cdr spec))))
        spec))
  (map (match-lambda ((key . specs) (cons key (map-specs rename specs)))) entries))

;;; Differences.  One is a list of a key, and its specs before and after, either of
;;; which is #f where there is no such entry.

(define (entries->table entries)
  (let ((table (make-hash-table)))
    (for-each (match-lambda ((key . specs) (hash-set! table key specs))) entries)
    table))

(define (entries-differences old new)
  (let ((before (entries->table old))
        (after (entries->table new)))
    (append (filter-map (match-lambda
                          ((key . specs)
                           (and (not (hash-ref after key)) (list key specs #f))))
                        old)
            (filter-map (match-lambda
                          ((key . specs)
                           (let ((former (hash-ref before key)))
                             (and (not (equal? former specs)) (list key former specs)))))
                        new))))

(define (patch-entries entries differences)
  "Return ENTRIES with the later side of each of DIFFERENCES.  New ones go at the end."
  (let ((changed (entries->table differences))
        (present (entries->table entries)))
    (append (filter-map (lambda (entry)
                          (match (hash-ref changed (car entry))
                            (#f entry)
                            ((_ specs) (and specs (cons (car entry) specs)))))
                        entries)
            (filter-map (match-lambda
                          ((key _ specs)
                           (and specs (not (hash-ref present key)) (cons key specs))))
                        differences))))

;;; Operations on entries.

(define (part-of? name)
  (lambda (spec) (and (part-spec? spec) (eq? (car spec) name))))

(define (add-part part specs)
  "Return SPECS with PART, merged into their last such part if nothing after that
would override it."
  (define name (car part))
  (define (mentions? spec)
    (if (symbol? spec)
        (assq name (template-parts spec))
        (or (equal? spec (list 'not name)) ((part-of? name) spec))))
  (match (find mentions? (reverse specs))
    ((? identity (? (part-of? name) old))
     (map (lambda (spec)
            (if (eq? spec old) (cons name (merge-fields (cdr old) (cdr part))) spec))
          specs))
    (_ (append specs (list part)))))

(define (remove-component name specs inherited)
  (let ((specs (remove (part-of? name) specs)))
    (if (assq name (spawned-parts (append inherited specs)))
        (append specs (list (list 'not name)))
        specs)))

(define (add-runs runs specs inherited)
  (let* ((fields (or (assq-ref (flatten-specs (append inherited specs)) 'tilemap) '()))
         (grid (append (or (assq-ref fields 'grid) '()) runs)))
    (add-part `(tilemap (grid . ,(%coerce (schema-named 'tilemap) 'grid grid))) specs)))

(define (operation-path operation)
  (match operation
    ((or ('enlist name _) (_ ('named name) . _)) (name->path name))
    (('resource (name . _)) `((resource ,name)))))

(define (entry-key operation)
  "Return the key of the entry that OPERATION, which refers to entities by name, is on."
  (car (operation-path operation)))

(define (as-stored operation)
  "Return OPERATION with its values as a level holds them."
  (define (in-spec spec)
    (if (part-spec? spec)
        (cons (car spec)
              (map (match-lambda
                     ((field . (? %reference? value))
                      (cons field (value->stored value (simple-format #f "~a.~a" (car spec)
                                                                      field))))
                     (field field))
                   (cdr spec)))
        spec))
  (match operation
    (((and kind (or 'enlist 'attach)) who specs) (list kind who (map-specs in-spec specs)))
    (('resource part) (list 'resource (in-spec part)))
    (_ operation)))

(define (apply-to-own operation specs inherited)
  "Return SPECS, which follow those that are INHERITED, as OPERATION changes them."
  (match operation
    (('enlist _ specs) specs)
    (('despawn _) #f)
    (('origin . _) specs)
    (('attach _ parts) (and specs (fold add-part specs parts)))
    (('detach _ components)
     (and specs
          (fold (lambda (name specs) (remove-component name specs inherited))
                specs components)))
    (('tiles _ runs) (and specs (add-runs runs specs inherited)))
    (('resource part) (add-part part (or specs '())))))

(define (change-child name specs inherited change)
  "Return SPECS, which follow those that are INHERITED, with what they say of the child NAME
changed.  CHANGE takes that and what the child inherits, and returns #f to remove it."
  (define (child-in specs)
    (assq-ref (flatten-children (append inherited specs)) name))
  (define named (drop (name-children (append inherited specs)) (length inherited)))
  (define (about? spec)
    (if (symbol? spec)
        (assq name (map cdr (template-children spec)))
        (and (child-spec? spec) (eq? (second spec) name))))
  (define (removed)                     ;the others keep their names
    (let ((rest (remove (lambda (spec) (and (child-spec? spec) (about? spec))) named)))
      (if (child-in rest) (append rest `((#:child ,name . #f))) rest)))
  (match (list-index about? (reverse named))
    ((and (? identity back) (= (lambda (back) (take-right specs (+ back 1)))
                               ((#:child written . (? list? own)) . later)))
     (match (change own (drop-right (child-in specs) (length own)))
       (#f (removed))
       (new `(,@(drop-right specs (+ back 1)) (#:child ,written ,@new) ,@later))))
    (_ (match (change (and (child-in specs) '()) (or (child-in specs) '()))
         (#f (removed))
         (() specs)
         (new (append specs `((#:child ,name ,@new))))))))

(define (apply-to-specs operation specs)
  "Return an entry's SPECS, or #f for no entry, as OPERATION changes them."
  (let descend ((path (cdr (operation-path operation))) (specs specs) (inherited '()))
    (match path
      (() (apply-to-own operation specs inherited))
      ((child . rest)
       (and specs
            (change-child child specs inherited
                          (lambda (own inherited) (descend rest own inherited))))))))

(define (part-value part field)
  (match (assq field (cdr part))
    (#f (%default (schema-named (car part)) field))
    ((_ . value) value)))

(define (tiles-operations name old new)
  "Return the operations that change the grid of NAME from that of the parts OLD to NEW's."
  (match (map (lambda (parts) (assq 'tilemap parts)) (list old new))
    (((? pair? before) (? pair? after))
     (match (%changed-tiles (part-value before 'grid) (part-value after 'grid))
       (() '())
       (runs `((tiles (named ,name) ,runs)))))
    (_ '())))

(define* (difference->operations difference #:optional (spared? (const #f)))
  "Return the operations that make DIFFERENCE in a world where play has gone on.  They touch
only the fields and the tiles that differ, and no field that is SPARED?.  That is given an
entity's name or #f for a resource, the part as it was, and the field."
  (define (changed-fields who old new)
    (cons (car new)
          (filter-map (lambda (field)
                        (and (not (and (eq? (car new) 'tilemap) (eq? field 'grid)))
                             (not (equal? (part-value old field) (part-value new field)))
                             (not (spared? who old field))
                             (cons field (part-value new field))))
                      (field-names (owner-named (car new))))))
  (define (changed-parts who old new)
    (filter-map (lambda (part)
                  (match (and=> (assq (car part) old)
                                (lambda (old) (changed-fields who old part)))
                    (#f part)
                    ((_) #f)
                    (changed changed)))
                new))
  (define (children-of name specs)
    (if (offset-schema)
        (map (match-lambda ((child . specs) (cons (subname name child) specs)))
             (flatten-children specs))
        '()))
  (define for-entity
    (match-lambda
      ((name #f new) `((enlist ,name ,new)))
      ((name _ #f) `((despawn (named ,name))))
      ((name before after)
       (let ((old (member-parts name before))
             (new (member-parts name after)))
         `((detach (named ,name) ,(lset-difference eq? (map car old) (map car new)))
           (attach (named ,name) ,(changed-parts name old new))
           ,@(tiles-operations name old new)
           (origin (named ,name) ,(specs->origin (and (symbol? name) name) after))
           ,@(append-map for-entity (entries-differences (children-of name before)
                                                         (children-of name after))))))))
  (match (cons (car difference)
               (map (lambda (specs) (and=> specs update-specs)) (cdr difference)))
    ((('resource (not (? owner-named))) . _) '())
    ((('resource name) old new)
     `((resource ,(changed-fields #f (if (pair? old) (car old) (list name))
                                  (if (pair? new) (car new) (list name))))))
    (difference (for-entity difference))))
