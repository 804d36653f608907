;;; The entities that tools and panels are working on.  They are no part of the world.

(define-module (reprise internal edit selection)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal timeline answers)
  #:use-module (srfi srfi-1)
  #:export (selected-entity
            selected-entities
            select-entities!
            selected?
            select-by-click!))

(define-setting selected-entity #f
  (lambda (entity)
    (when entity
      (%alive? entity)) ;which refuses what is no entity
    entity))

;; A list of all that were last selected together, and a table of the same.  It counts only
;; for as long as `selected-entity' is the first of them.
(define group (make-variable #f))

(define (current-group)
  (match (variable-ref group)
    ((and ((first . _) . _) current)
     (cond ((eqv? first (selected-entity)) current)
           (else (variable-set! group #f) #f)))
    (_ #f)))

(define (selected-entities)
  "Return those of the selected entities that are alive, `selected-entity' first."
  (observing selected-entities
    (filter %alive? (match (current-group)
                      ((all . _) all)
                      (#f (list (selected-entity)))))))

(define (selected? entity)
  (match (current-group)
    ((_ . table) (hashv-ref table entity))
    (#f (and entity (eqv? entity (selected-entity))))))

(define (select-entities! entities)
  "Select ENTITIES, a list, and no others.  The first becomes `selected-entity'."
  (define table (make-hash-table))
  (define (new? entity)
    (and (%alive? entity) (not (hashv-ref table entity)) (hashv-set! table entity #t)))
  (unless (list? entities)
    (fail "expected a list of entities, but got ~s" entities))
  (let ((all (filter new? entities)))
    (selected-entity (and (pair? all) (car all)))
    (variable-set! group (cons all table))))

(define (select-by-click! entity extend?)
  "Select ENTITY, which may be #f; or if EXTEND?, add it to the selection or take it out."
  (select-entities! (cond ((not extend?) (list entity))
                          ((selected? entity) (delv entity (selected-entities)))
                          (else (cons entity (selected-entities))))))
