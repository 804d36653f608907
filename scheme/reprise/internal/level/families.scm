;;; Parents and children among a level's entries.  An entry stands for an entity and for
;;; the children that its specs give, and any of those may name a parent.

(define-module (reprise internal level families)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal world names)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (entry-members
            member-specs
            member-parts
            check-ancestry
            without-orphans))

(define (entry-members name specs)
  "Return an alist from NAME and the names of its descendants by SPECS to their specs."
  (acons name specs
         (if (offset-schema)
             (append-map (match-lambda
                           ((child . specs) (entry-members (subname name child) specs)))
                         (flatten-children specs))
             '())))

(define (member-specs name specs-of)
  "Return the specs of the entity NAME, or #f if there is none.  SPECS-OF gives those of an
entry."
  (match (name->path name)
    ((root . children)
     (fold (lambda (child specs) (and specs (assq-ref (flatten-children specs) child)))
           (specs-of root) children))
    (_ #f)))

(define (member-parts name specs)
  "Return the parts of the entity NAME, whose specs are SPECS."
  (spawned-parts (match name
                   ((or (parent _) (parent ... _))
                    (cons `(offset (parent named ,parent)) specs))
                   (_ specs))))

(define (parent-name name specs)
  (match (given-parent (member-parts name specs))
    (('named parent) parent)
    (_ #f)))

(define* (check-ancestry name specs-of #:optional (cleared (make-hash-table)))
  "Raise an error if the ancestors of NAME go round in a cycle.  CLEARED is a table of the
names that have been checked."
  (let climb ((name name) (below '()))
    (match (and name (hash-ref cleared name 'new))
      ('new (hash-set! cleared name 'climbed)
            (climb (and=> (member-specs name specs-of)
                          (lambda (specs) (parent-name name specs)))
                   (cons name below)))
      ('climbed
       (fail "offset.parent would make a cycle in the level: ~a; take one of these parents \
away" (string-join (map object->string (member name (reverse (cons name below)))) " -> ")))
      (_ (for-each (lambda (name) (hash-set! cleared name #t)) below)))))

(define (without-orphans entries)
  "Return ENTRIES without those that have an ancestor who is not among them."
  (define table (make-hash-table))
  (define whole (make-hash-table))      ;name → whether it and its ancestors are there
  (define (whole? name)
    (let climb ((name name) (below '()))
      (define (conclude answer)
        (for-each (lambda (name) (hash-set! whole name answer)) below)
        answer)
      (match (if name (hash-ref whole name 'unknown) #t)
        ('unknown
         (hash-set! whole name #t)      ;for a cycle, which is refused elsewhere
         (match (member-specs name (lambda (key) (hashq-ref table key)))
           (#f (hash-set! whole name #f) (conclude #f))
           (specs (climb (parent-name name specs) (cons name below)))))
        (answer (conclude answer)))))
  (cond ((offset-schema)
         (for-each (match-lambda ((key . specs) (hashq-set! table key specs))) entries)
         (filter (match-lambda ((key . _) (or (pair? key) (whole? key)))) entries))
        (else entries)))
