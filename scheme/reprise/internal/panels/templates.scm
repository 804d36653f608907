;;; The Templates panel: editing the values that a template gives its instances, which
;;; follow the change.

(define-module (reprise internal panels templates)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise inspect)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels source-editing)
  #:use-module (reprise source)
  #:use-module (reprise tools)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1))

(define-cached (all-templates) (definitions 'template))

(define-cached (rows-of template)
  ;; For each component, a row (COMPONENT), and then (COMPONENT FIELD TYPE VALUE) ...
  (define (rows component)
    (cons (list component)
          (map (match-lambda
                 ((field type _)
                  (list component field type (template-ref template component field))))
               (component-fields component))))
  (define (given? component) (template-has? template component))
  (list->vector (append-map rows (filter given? (reverse (definitions 'component))))))

(define (force! template component field)
  (editing
   (for-each (lambda (entity)
               (when (has? entity component)
                 (field-set! entity component field
                             (template-ref template component field))))
             (template-instances template))))

(define (show-cell template row column last-error)
  (match (cons column row)
    ((0 component) (label (definition-name component) #:color accent))
    ((0 _ field . _) (label "") (same-line) (label field))
    ((1 component field type value)
     (match (field-box field type value)
       ((new) (attempt last-error (revise-template! template component field new)))
       (#f #t)))
    ((2 component field (not (or 'entity 'grid)) _)
     (when (button "Force")
       (attempt last-error (force! template component field)))
     (tooltip "Give this value to every instance, even those that have their own"))
    (_ #t)))

(define (show-placing template last-error)
  (let ((placing? (eq? template (template-being-placed))))
    (when (button (if placing? "Stop placing" "Place") #:selected? placing?)
      (attempt last-error (place-with-pointer! (and (not placing?) template) #:repeat? #t)))
    (tooltip "Each click in the game or a view spawns one, until Escape")))

(define-panel templates ((chosen #f) (last-error (make-error-box)))
  (match (choose-definition chosen (all-templates) last-error)
    (#f (label "The game has no templates." #:color dim))
    (template
     (when (and (template-being-placed) chosen
                (not (eq? chosen (definition-name template))))
       (attempt last-error (place-with-pointer! template #:repeat? #t)))
     (set! chosen (definition-name template))
     (same-line)
     (show-placing template last-error)
     (source-buttons template last-error)
     (source-status template (all-templates) last-error)
     (let ((rows (rows-of template)))
       (table chosen '(("Field" 130) ("Value" 140) ("" 50)) (vector-length rows)
              (lambda (row column)
                (show-cell template (vector-ref rows row) column last-error)))))))
