;;; Deleting and duplicating the selection.

(use-modules (reprise) (reprise inspect) (reprise parents) (reprise scripts)
             (reprise sprites)
             (reprise tiles) (reprise tools) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "duplicating")

(define-component cargo (items value) (escort entity) (weight f64 1))
(define-component shiny)
(define-template tank position sprite cargo shiny
  (child #:name 'turret (offset #:x 4)) (child #:name 'flag (offset #:y -4)))
(define level
  (write-file "level.scm" '(reprise-level 1)
              '(entity one tank (position #:x 10) (cargo #:escort (named two)))
              '(entity two tank (position #:x 50) (cargo #:escort (named three)))
              '(entity three tank)))
(restart! level)
(define-values (one two three) (apply values (map named '(one two three))))
(define (x-of entity) (field-ref entity position 'x))
(define (copies-of . entities)
  (select-entities! entities)
  (duplicate-selection!)
  (selected-entities))

(field-set! one cargo 'items (list (vector 1 2)))
(detach! one shiny)
(field-set! (find-child one 'turret) offset 'x 6)
(despawn! (find-child one 'flag))
(spawn! (offset #:parent one #:x -3))
(define population (count-entities))
(define copies (copies-of one two (find-child two 'turret)))
(define copy (first copies))

(test-equal "copies are selected, a little way off" '(18.0 58.0) (map x-of copies))
(test-equal "they have the same components" (entity-components one)
            (entity-components copy))
(test-equal "and the same children, changed, lost or gained" '(15.0 24.0)
  (sort (map x-of (children-of copy)) <))
(test-equal "they refer to each other, and to the same outsiders"
            (list (second copies) three)
            (map (lambda (entity) (field-ref entity cargo 'escort)) copies))
(test-equal "an object is copied, not shared" '((#(1 2)) #f)
  (list (field-ref copy cargo 'items)
        (eq? (car (field-ref copy cargo 'items)) (car (field-ref one cargo 'items)))))
(undo!)
(test-equal "it is all one edit" population (count-entities))
(redo!)
(define-template tank position sprite (cargo #:weight 9) shiny
  (child #:name 'turret (offset #:x 4)) (child #:name 'flag (offset #:y -4)))
(test-equal "a copy follows its template" 9.0 (field-ref copy cargo 'weight))

(delete-selection!)
(test-equal "deleting takes them all" (list population '())
  (list (count-entities) (selected-entities)))
(undo!)
(test-equal "and one undo brings them back, selected" copies (selected-entities))
(selected-entity three)
(test-equal "selecting one lets go of the rest" (list three) (selected-entities))

(restart!)
(parameterize ((persist-mode #t)) (copies-of (named 'two)))
(save-level!)
(test-match "a copy that persists has only what differs"
  "tank-1 tank \\(cargo #:escort \\(named three\\)\\) \\(position #:x 58 #:y 8\\)\\)"
  (read-file level))
(test-equal "a map's tiles are copied" 4
  (tile-ref (car (copies-of (spawn! position (tilemap #:grid '((0 0 3 4)))))) 1 0))

(define-script idle () (wait 100))
(define-system begin-idling () #:set start (start-script! (idle)))
(restart!)
(step!)
(test-refused "a script is refused" "idle [0-9]+ is a script"
  (apply copies-of (named 'one) (entities running-script)))
(test-refused "a selection is a list" "a list of entities" (select-entities! one))

(test-end)
