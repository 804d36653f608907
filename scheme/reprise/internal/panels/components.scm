;;; The Components panel: editing the fields of a component or a resource, with their types
;;; and defaults.

(define-module (reprise internal panels components)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise inspect)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels source-editing)
  #:use-module (reprise internal panels unfolding)
  #:use-module (reprise source)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1))

(define types '(f64 f32 i32 bool entity symbol value grid))

(define-cached (owners) (definitions 'component 'resource))
(define-cached (fields-of owner) (component-fields owner))

(define (resource? owner)
  (eq? (definition-kind owner) 'resource))

(define (columns owner)
  (if (resource? owner)
      '(("Field" 76) ("Type" 64) ("Default" 56) ("" 20) ("Now" 96))
      '(("Field" 120) ("Type" 70) ("Default" 104) ("" 20))))

(define (show-current-value resource name type)
  (match (field-box 'now type (resource-ref resource name))
    ((value) (resource-set! resource name value))
    (#f #t)))

(define (rows-of owner roots)
  "Return a vector of a row (FIELD . NODE) for each field of OWNER, where NODE is #f but for
a resource's value; and of a row (#f . NODE) for each slot that is unfolded."
  (define (rows field)
    (match field
      ((name (? (lambda (type) (and (eq? type 'value) (resource? owner)))) _)
       (let ((node (root-node roots (cons (definition-name owner) name)
                              (resource-slot owner name))))
         (acons field node (map (lambda (inner) (cons #f inner)) (inner-nodes node)))))
      (_ (acons field #f '()))))
  (list->vector (append-map rows (fields-of owner))))

(define (show-row-cell owner row column last-error)
  (match (cons column row)
    ((4 _ . (? node? node)) (show-node-value node))
    ((0 #f . node) (show-node-name node))
    ((_ #f . _) #t)
    ((_ field . _) (show-cell owner field column last-error))))

(define (show-cell owner field column last-error)
  (match-let (((name type default) field))
    (define (revise! aspect value)
      (attempt last-error (revise-field! owner name aspect value)))
    (match (if (or (source-text owner) (= column 4)) column 'fixed)
      ('fixed (when (< column 3)
                (label (list-ref field column))))
      (0 (and=> (text-box 'name (symbol->string name))
                (lambda (text) (with-name text (lambda (new) (revise! 'name new))))))
      (1 (and=> (choice type types) (lambda (type) (revise! 'type type))))
      (2 (and=> (field-box 'default type default)
                (match-lambda ((value) (revise! 'default value)))))
      (3 (with-popup ('remove (button "×"))
           (when (selectable "Remove the field, and its values")
             (attempt last-error (remove-field! owner name)))))
      (4 (show-current-value owner name type)))))

(define (with-name text proceed)
  "Call PROCEED on the words of TEXT, joined as a symbol, unless there are none."
  (match (string-tokenize text)
    (() #f)
    (words (proceed (string->symbol (string-join words "-"))))))

(define-panel components ((chosen #f) (new-name "") (new-type 'f64)
                          (last-error (make-error-box)) (roots (make-roots)))
  (define owner (choose-definition chosen (owners) last-error))
  (define (show-new-field column)
    (match column
      (0 (set! new-name (or (text-box 'new-field new-name #:hint "new field" #:live? #t)
                            new-name)))
      (1 (set! new-type (or (choice new-type types) new-type)))
      (2 (when (and (button "Add")
                    (with-name new-name
                               (lambda (name)
                                 (attempt last-error (add-field! owner name new-type)))))
           (set! new-name "")))
      (_ #t)))
  (cond (owner
         (set! chosen (definition-name owner))
         (source-buttons owner last-error)
         (source-status owner (owners) last-error)
         (let* ((fields (fields-of owner))
                (rows (rows-of owner roots))
                (count (vector-length rows)))
           (define (row-id row)
             (match (and (< row count) (vector-ref rows row))
               (((name . _) . _) name)
               ((#f . node) (node-id node))
               (#f 0)))
           (table (definition-kind owner) (columns owner)
                  (if (source-text owner) (+ count 1) count)
                  (lambda (row column)
                    (cond ((= row count) (show-new-field column))
                          ;; A change just above may have taken fields away.
                          ((eq? fields (fields-of owner))
                           (show-row-cell owner (vector-ref rows row) column last-error))))
                  #:row-id row-id)))
        (else (label "The game has no components." #:color dim))))
