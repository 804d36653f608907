;;; A whole world as plain data, and back.  The user's objects are in references.

(define-module (reprise internal world contents)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal objects graph)
  #:use-module (reprise internal objects patches)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (world-contents
            table-rows
            fill-world!))

;; Recordings hold these names.
(define ledgers
  `((queued-input . ,%queued-input) (keys-down . ,%keys-down)
    (keys-pressed . ,%keys-pressed) (mouse . ,%mouse)
    (switches . ,%switches) (events . ,%events)
    (past-events . ,%past-events) (asked-repairs . ,%asked-repairs)
    (waiting-repairs . ,%waiting-repairs) (level . ,%level) (names . ,%names)
    (overlaps . ,%overlaps) (violations . ,%violations) (keys-released . ,%keys-released)
    (passing-input . ,%passing-input) (pads . ,%pads) (input-settings . ,%input-settings)
    (channels . ,%channels) (sound-settings . ,%sound-settings)
    (systems-run . ,%systems-run) (kept-ticks . ,%kept-ticks) (time . ,%time)
    (modes . ,%modes) (stack-maps . ,%stack-maps)))

(define agendas
  `((kept-events . ,%kept-events) (scripts . ,%scripts) (tweens . ,%tweens)
    (frozen-events . ,%frozen-events) (clock-history . ,%clock-history)))

(define memories '((rule-memory . #f) (real-time-rule-memory . #t)))

(define ranges (list %edit-range %play-range))

(define (world-contents)
  "Return the world, which has no open query, as an alist.  Each of its tables is a list
of its entities, their origins, and for each component its name, whether it is a
resource, and for each field its name, type, former name and cells."
  `((tick . ,(%world-tick #f))
    (clock . ,(%clock))
    (generator . ,(%generator))
    (generations . ,(map %generations ranges))
    (free-slots . ,(%free-slots))
    (ledgers . ,(map (match-lambda
                       ((name . ledger) (cons name (%ledger-entries ledger #f))))
                     ledgers))
    ,@(map (match-lambda ((name . memory) (cons name (%memory-items memory)))) memories)
    ,@(map (match-lambda ((name . agenda) (cons name (%agenda-items agenda)))) agendas)
    (sleepers . ,(%sleepers))
    (notes . ,(map (lambda (name) (cons name (note name)))
                   '(level start templates settings drawing system-math? series)))
    (tables . ,(map (match-lambda
                      ((entities . components)
                       (cons* entities
                              (map (lambda (entity) (and entity (%origin entity))) entities)
                              components)))
                    (%tables)))))

(define (table-rows table)
  "Return a list of the entity, the origin and the parts for each row of TABLE.  A
resource has #f for an entity."
  (match table
    ((entities origins . components)
     (apply map list entities origins
            (map (match-lambda
                   ((name _ (fields _ _ . columns) ...)
                    (apply map (lambda (_ . cells) (cons name (map cons fields cells)))
                           entities columns)))
                 components)))))

;;; Filling.  Contents of the wrong shape raise an error here, and not later in play.

(define part?
  (match-lambda (((? symbol?) ((? symbol?) . _) ...) #t) (_ #f)))

(define spec?
  (match-lambda
    ((#:child (or #f (? symbol?)) . (or #f ((? spec?) ...))) #t)
    (other (or (symbol? other) (part? other)))))

(define (check-note name value)
  (match (cons name value)
    ((or ('level . (or #f (? string?)))
         ((or 'settings 'drawing) . (or #f (((? symbol?) . _) ...)))
         ('system-math? . (? boolean?))
         ('series . (or #f (((? symbol?) (? exact-integer?)
                             (((? symbol?) (? symbol?) (? exact-integer?)) ..1) _ ...)
                            ...)))
         ('start . (or #f ((? string?) . _)))
         ('templates . (or #f (((? symbol?) (? spec?) ...) ...))))
     value)))

(define (check-origin origin)
  (match origin
    ((or #f ((or #f (? symbol?)) ((? symbol?) ...) ((or (? part?) ('not (? symbol?))) ...)))
     origin)))

(define (fill-tables! tables)
  (define known (make-hash-table))
  (define schema-for
    (match-lambda
      (((? symbol? name) (? boolean? resource?) ((? symbol? fields) types formers . _) ...)
       (or (hash-ref known (cons name resource?))
           (hash-set! known (cons name resource?)
                      (%make-schema name resource? (map list fields types formers) #f))))))
  (define (fill-row! entity origin schemas parts)
    (match (map (lambda (schema part) (cons schema (cdr part))) schemas parts)
      ((? (const entity) recipe) (%spawn-as! (list entity) recipe origin))
      (((schema . fields))
       (%migrate! #f schema)
       (for-each (match-lambda ((field . spec) (set-from-spec! #f schema field spec)))
                 fields))))
  (for-each (lambda (table)
              (let ((schemas (map schema-for (cddr table))))
                (for-each (match-lambda
                            ((entity origin . parts)
                             (fill-row! entity (check-origin origin) schemas parts)))
                          (table-rows table))))
            tables))

(define (fill! contents)
  (define (content name) (assq-ref contents name))
  (define (add-items! add! places)
    (for-each (match-lambda
                ((name . place)
                 (for-each (lambda (item) (apply add! place item))
                           (or (content name) '()))))
              places))
  (and=> (content 'clock) (lambda (clock) (apply %set-clock! clock)))
  (%set-generator! (content 'generator))
  (for-each (lambda (range generations)
              (fold (lambda (generation slot)
                      (%mark-slot! (%entity-at range slot generation) #f)
                      (+ slot 1))
                    0 generations))
            ranges (content 'generations))
  (let ((generations (list->vector (last (content 'generations)))))
    (for-each (lambda (slot)
                (let ((generation (vector-ref generations slot)))
                  (%mark-slot! (%entity-at %play-range slot generation) #t)))
              (content 'free-slots)))
  (for-each (match-lambda
              ((name (keys . values) ...)
               (let ((ledger (assq-ref ledgers name)))
                 (for-each (lambda (key value) (%ledger-append! ledger key value))
                           keys values))))
            (content 'ledgers))
  (add-items! %memory-add! memories)
  (add-items! %agenda-put! agendas)
  (for-each (lambda (sleeper) (apply %put-sleeper! sleeper)) (or (content 'sleepers) '()))
  (for-each (match-lambda ((name . value) (set-note! name (check-note name value))))
            (content 'notes))
  (fill-tables! (content 'tables)))

(define* (fill-world! world contents #:optional graph)
  "Fill WORLD, a new one at their tick, with CONTENTS, whose objects are in GRAPH.  Its
schemas are the ones that they were made with."
  (call-in-world world
                 (lambda ()
                   (follow-patches!)
                   (when graph
                     (for-each %set-referent! (references-in contents)
                               (graph->objects graph)))
                   (fill! contents))))
