;;; A whole world as plain data, and back.

(define-module (reprise internal contents)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal notes)
  #:use-module (reprise internal phase)
  #:use-module (srfi srfi-1)
  #:export (world-contents
            fill-world!))

;; Recordings hold these names.
(define ledgers
  `((queued-input . ,%queued-input) (keys-down . ,%keys-down) (keys-pressed . ,%keys-pressed)
    (mouse . ,%mouse) (switches . ,%switches) (events . ,%events)
    (past-events . ,%past-events) (asked-repairs . ,%asked-repairs)
    (waiting-repairs . ,%waiting-repairs) (level . ,%level) (names . ,%names)
    (violations . ,%violations)))

(define ranges (list %level-range %edit-range %play-range))

(define (world-contents)
  "Return the world, which has no open query, as an alist.  Each of its tables is a list
of its entities, their origins, and for each component its name, whether it is a
resource, and for each field its name, type, former name and cells."
  `((tick . ,(%world-tick #f))
    (generator . ,(%generator))
    (generations . ,(map %generations ranges))
    (free-slots . ,(%free-slots))
    (ledgers . ,(map (match-lambda ((name . ledger) (cons name (%ledger-entries ledger #f))))
                     ledgers))
    (notes . ,(map (lambda (name) (cons name (note name))) '(level templates)))
    (tables . ,(map (match-lambda
                      ((entities . components)
                       (cons* entities
                              (map (lambda (entity) (and entity (%origin entity))) entities)
                              components)))
                    (%tables)))))

(define (fill-tables! tables)
  (define schemas (make-hash-table))
  (define (schema-for component)
    (match component
      ((name resource? (fields types formers . _) ...)
       (let ((key (cons name resource?)))
         (or (hash-ref schemas key)
             (hash-set! schemas key
                        (%make-schema name resource? (map list fields types formers) #f)))))))
  (define (rows component count)
    "Return COMPONENT's part for each of COUNT rows."
    (match component
      ((_ _ (fields _ _ . columns) ...)
       (let ((schema (schema-for component)))
         (apply map (lambda (_ . cells) (cons schema (map cons fields cells)))
                (iota count) columns)))))
  (for-each
   (match-lambda
     (((#f) _ resource)
      (match (rows resource 1)
        (((schema . fields))
         (%conform! #f schema)
         (for-each (match-lambda ((field . value) (%field-set! #f schema field #f value)))
                   fields))))
     ((entities origins . components)
      (apply for-each (lambda (entity origin . parts) (%spawn-as! (list entity) parts origin))
             entities origins
             (map (lambda (component) (rows component (length entities))) components))))
   tables))

(define (fill! contents)
  (define (content name) (assq-ref contents name))
  (%set-generator! (content 'generator))
  (for-each (lambda (range generations)
              (fold (lambda (generation slot)
                      (%mark-slot! (%entity-at range slot generation) #f)
                      (+ slot 1))
                    0 generations))
            ranges (content 'generations))
  (let ((generations (list->vector (last (content 'generations)))))
    (for-each (lambda (slot)
                (%mark-slot! (%entity-at %play-range slot (vector-ref generations slot)) #t))
              (content 'free-slots)))
  (for-each (match-lambda
              ((name (keys . values) ...)
               (for-each (lambda (key value) (%ledger-append! (assq-ref ledgers name) key value))
                         keys values)))
            (content 'ledgers))
  (for-each (match-lambda ((name . value) (set-note! name value))) (content 'notes))
  (fill-tables! (content 'tables)))

(define (fill-world! world contents)
  "Fill WORLD, a new one at their tick, with CONTENTS.  Its schemas are the ones that
they were made with."
  (call-in-world world (lambda () (fill! contents))))
