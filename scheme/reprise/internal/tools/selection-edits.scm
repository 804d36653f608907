;;; Deleting and duplicating all that is selected, each as one edit.

(define-module (reprise internal tools selection-edits)
  #:use-module (reprise)
  #:use-module (reprise internal draw projections)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal tools duplicating)
  #:use-module (reprise internal tools gizmo)
  #:export (delete-selection!
            duplicate-selection!))

(define (delete-selection!)
  "Despawn the selected entities, as one edit."
  (editing (for-each despawn! (selected-entities))))

(define (shift! entity)
  "Move ENTITY off its original, so that both can be seen."
  (let ((x (projection-ref entity 'x))
        (y (projection-ref entity 'y))
        (way (or (snap-step) 8)))
    (when (and x y (projection-writable? entity 'x))
      (projection-set! entity #:x (+ x way) #:y (+ y way)))))

(define (duplicate-selection!)
  "Put copies of the selected entities beside them, as one edit, and select those."
  (editing
   (let ((copies (duplicate-entities! (selected-entities))))
     (for-each shift! copies)
     (select-entities! copies))))
