;;; The Entities panel: a query, a live table of the entities that match it, and the fields
;;; of the selected one.

(define-module (reprise internal panels entities)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise inspect)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels scripts)
  #:use-module (reprise internal panels unfolding)
  #:use-module (reprise tools)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9))

(define transient #xffb35c)             ;for entities whose edits cannot persist

;;; Queries.

(define-record-type <filter>
  (make-filter id with without columns headings message)
  filter?
  (id filter-id)                        ;of its table
  (with filter-with)
  (without filter-without)
  (columns filter-columns)              ;a vector of (component field type)
  (headings filter-headings)
  (message filter-error))               ;why the query is wrong, or #f

(define most-columns 62)

(define (columns-of component)
  (map (match-lambda ((field type _) (list component field type)))
       (component-fields component)))

(define heading-of
  (match-lambda
    ((component field type)
     (list (if (eq? field (caar (component-fields component)))
               (symbol-append (definition-name component) '#{.}# field)
               field)
           (if (eq? type 'bool) 54 72)))))

(define (query->filter with without)
  (let* ((all (append-map columns-of with))
         (columns (take all (min most-columns (length all)))))
    (make-filter (object->string (map definition-name with)) with without
                 (list->vector columns) (cons '(entity 100) (map heading-of columns)) #f)))

(define (parse-filter text)
  (define (component name)
    (let ((found (definition-named name)))
      (if (and found (eq? (definition-kind found) 'component))
          found
          (throw 'bad-query (simple-format #f "There is no component `~a'." name)))))
  (define (read-all port)
    (unfold eof-object? identity (lambda (_) (read port)) (read port)))
  (define terms (false-if-exception (call-with-input-string text read-all)))
  (catch 'bad-query
    (lambda ()
      (let loop ((terms terms) (with '()) (without '()))
        (match terms
          (() (query->filter (reverse with) without))
          ((('not (? symbol? name)) . rest)
           (loop rest with (cons (component name) without)))
          (((or (? symbol? name) ((? symbol?) (? symbol? name))) . rest)
           (loop rest (lset-adjoin eq? with (component name)) without))
          (_ (throw 'bad-query "A query is components, and (not component).")))))
    (lambda (_ message) (make-filter "" '() '() #() '() message))))

(define (first-query)
  "Return \"position\" if anything has one, or else the name of the commonest component."
  (define (count component) (count-entities #:with (list component)))
  (define components (filter (compose pair? component-fields) (definitions 'component)))
  (define (used-position? component)
    (and (eq? (definition-name component) 'position) (> (count component) 0)))
  (match (or (find used-position? components)
             (reduce (lambda (next best) (if (> (count next) (count best)) next best))
                     #f components))
    (#f "")
    (component (symbol->string (definition-name component)))))

;;; Cells.

(define (show-id-tooltip entity)
  (when (widget-hovered?)
    (tooltip (simple-format #f "At the REPL, this is ~a" entity))))

(define (entity-color entity)
  (and (not (persistable? entity)) transient))

(define (show-field entity component field type color)
  (if (eq? type 'grid)
      (label "tiles" #:color dim)
      (match (value-box field (field-ref entity component field)
                        #:checkbox? (eq? type 'bool)
                        #:color color)
        ((value) (field-set! entity component field value))
        (#f #t))))

(define (show-table filter count)
  (define columns (filter-columns filter))
  (define shown #())
  (define first 0)
  (define (fetch! start count)
    (set! first start)
    (set! shown (list->vector
                 (list-entities start count #:with (filter-with filter)
                                #:without (filter-without filter)))))
  (define (entity-in row)
    (and (< (- row first) (vector-length shown)) (vector-ref shown (- row first))))
  (define color #f)                     ;of the row, whose first cell is always seen
  (define (show-cell row column)
    (let ((entity (entity-in row)))
      (cond ((not (alive? entity)) #t)
            ((= column 0)
             (set! color (entity-color entity))
             (when (selectable (entity-label entity) #:color color
                               #:selected? (eqv? entity (selected-entity)))
               (selected-entity entity))
             (show-id-tooltip entity))
            (else (match (vector-ref columns (- column 1))
                    ((component field type)
                     (with-id column
                       (show-field entity component field type color))))))))
  (table (filter-id filter) (filter-headings filter) count show-cell
         #:before fetch! #:row-id entity-in))

;;; The selected entity.

(define (show-commands entity)
  (define (choose text components change!)
    (same-line)
    (and=> (choice text (lambda () (map definition-name (components))))
           (lambda (name) (change! entity (definition-named name)))))
  (define (own) (entity-components entity))
  (choose "Attach" (lambda () (lset-difference eq? (definitions 'component) (own))) attach!)
  (choose "Detach" own detach!)
  (same-line)
  (when (button "Despawn")
    (despawn! entity)))

(define (rows-of entity component roots)
  "Return a row (COMPONENT FIELD TYPE) for each field.  For a value, and for each of its
slots that is unfolded, TYPE is a node."
  (define unfold-field
    (match-lambda
      ((_ field 'value)
       (let ((node (root-node roots (cons (definition-name component) field)
                              (field-slot entity component field))))
         (map (lambda (node) (list component field node)) (cons node (inner-nodes node)))))
      (row (list row))))
  (match (columns-of component)
    (() (list (list component #f #f)))
    (rows (append-map unfold-field rows))))

(define (show-fields entity color roots)
  (define rows
    (list->vector (append-map (lambda (component) (rows-of entity component roots))
                              (entity-components entity))))
  (define (row-id row)
    (match (vector-ref rows row)
      ((_ _ (? node? node)) (node-id node))
      ((component . _) (definition-name component))))
  (table 'fields '((component 84) (field 96) (value 150)) (vector-length rows)
         (lambda (row column)
           (match (cons column (vector-ref rows row))
             ((0 component . _)
              (unless (and (> row 0) (eq? component (car (vector-ref rows (- row 1)))))
                (label (definition-name component))))
             ((_ _ #f _) #t)
             ((1 _ _ (? node? node)) (show-node-name node))
             ((2 _ _ (? node? node)) (show-node-value node #:color color))
             ((1 _ field _) (label field #:color dim))
             ((2 component field type)
              (with-id entity
                (show-field entity component field type color)))))
         #:row-id row-id))

(define most-listed 200)

(define (show-relatives entity)
  "Show a row from which ENTITY's parent or one of its children can be selected."
  (define parent (parent-of entity))
  (define children (children-of entity))
  (define (options)
    (map (lambda (child _) (cons (entity-label child) child)) children (iota most-listed)))
  (when (and parent (button (simple-format #f "Parent: ~a" (entity-label parent))))
    (selected-entity parent))
  (unless (null? children)
    (when parent
      (same-line))
    (and=> (choice (simple-format #f "Children: ~a" (length children))
                   (lambda () (map car (options))))
           (lambda (label) (selected-entity (assoc-ref (options) label))))))

(define (show-entity entity roots)
  (let ((color (entity-color entity)))
    (label (entity-label entity) #:color color)
    (show-id-tooltip entity)
    (show-commands entity)
    (show-relatives entity)
    (show-scripts entity)
    (show-fields entity color roots)))

;;; Connections, to the systems that query the filter's components.

(define (connected-systems filter)
  (remove (lambda (system)
            (receive (with _) (system-query system)
              (null? (lset-intersection eq? with (filter-with filter)))))
          (definitions 'system)))

(define (curve from to)
  "Return a procedure from 0 to 1 that gives the points of a curve between two boxes."
  (match (list from to)
    (((from-x from-y from-width from-height) (to-x to-y _ to-height))
     (let ((x (+ from-x from-width)) (y (+ from-y (/ from-height 2))))
       (lambda (t)
         (list (+ x (* t (- to-x x)))
               (+ y (* t t (- 3 t t) (- (+ to-y (/ to-height 2)) y)))))))))

(define (draw-connection point-at system)
  (define matches
    (receive (with without) (system-query system)
      (count-entities #:with with #:without without)))
  (define (draw-bubble lead)
    (match (point-at (/ (modulo (+ (current-tick) lead) 120) 120.0))
      ((x y) (draw-circle x y (+ 2 (* 1.4 (log matches))) #x6fd3ff #:alpha 0.8))))
  (draw-lines (map point-at (iota 13 0 1/12)) #x6fd3ff #:alpha 0.6)
  (unless (zero? matches)
    (for-each draw-bubble '(0 60))))

(define (show-connections key systems)
  "Join the last widget, which KEY is to mark, to those of SYSTEMS that can be seen."
  (anchor! key)
  (with-overlay
    (for-each (lambda (system)
                (let ((from (anchor-box key)) (to (anchor-box system)))
                  (when (and from to)
                    (draw-connection (curve from to) system))))
              systems)))

;;; The panel.

(define (show-spawner filter)
  (define (options) (cons "(this query)" (map definition-name (definitions 'template))))
  (match (choice "Spawn" options)
    (#f #t)
    ((? symbol? template) (selected-entity (spawn! template)))
    (_ (selected-entity (apply spawn! (filter-with filter))))))

(define-panel entities ((query (first-query)) (connected? #f) (parsed #f) (parsed-for #f)
                        (systems '()) (roots #f) (roots-for #f))
  (set! query (or (text-box 'query query #:hint "position velocity (not frozen)" #:live? #t)
                  query))
  (unless (equal? parsed-for (cons query (definitions-edition)))
    (set! parsed-for (cons query (definitions-edition)))
    (set! parsed (parse-filter query))
    (set! systems (connected-systems parsed)))
  (let ((count (count-entities #:with (filter-with parsed)
                               #:without (filter-without parsed)))
        (selected (and (alive? (selected-entity)) (selected-entity))))
    (when connected?
      (show-connections parsed systems))
    (show-spawner parsed)
    (same-line)
    (when (checkbox "Connections" connected?)
      (set! connected? (not connected?)))
    (same-line)
    (label (if (filter-error parsed) "" (string-append (number->string count) " found"))
           #:color dim)
    (tooltip "What is orange is not in the level, so edits of it cannot persist.")
    (with-region ('table #:height (if selected (receive (_ down) (room) (* down 0.45)) 0))
      (if (filter-error parsed)
          (label (filter-error parsed) #:color transient #:wrap? #t)
          (show-table parsed count)))
    (when selected
      (unless (eqv? roots-for selected)
        (set! roots-for selected)
        (set! roots (make-roots)))
      (show-entity selected roots))))
