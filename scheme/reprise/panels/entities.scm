;;; The entity filter: a query, a live table of what matches it, and the selected entity.

(define-module (reprise panels entities)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise inspect)
  #:use-module (reprise tools)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9))

(define dim #x9a98b0)
(define fleeting #xffb35c)              ;for what cannot persist

;;; Queries.

(define-record-type <filter>
  (make-filter with without columns complaint)
  filter?
  (with filter-with)
  (without filter-without)
  (columns filter-columns)              ;a vector of (component field type)
  (complaint filter-complaint))

(define most-columns 62)

(define (parse-filter text)
  (define (component name)
    (let ((found (definition-named name)))
      (if (and found (eq? (definition-kind found) 'component))
          found
          (throw 'complaint (simple-format #f "There is no component `~a'." name)))))
  (define (columns-of component)
    (map (match-lambda ((field type _) (list component field type))) (component-fields component)))
  (define terms
    (false-if-exception (call-with-input-string (string-append "(" text "\n)") read)))
  (catch 'complaint
    (lambda ()
      (let loop ((terms terms) (with '()) (without '()))
        (match terms
          (() (let ((columns (append-map columns-of (reverse with))))
                (make-filter with without
                             (list->vector (take columns (min most-columns (length columns)))) #f)))
          ((('not (? symbol? name)) . rest) (loop rest with (cons (component name) without)))
          (((or (? symbol? name) ((? symbol?) (? symbol? name))) . rest)
           (loop rest (lset-adjoin eq? with (component name)) without))
          (_ (throw 'complaint "A query is components, and (not component).")))))
    (lambda (_ complaint) (make-filter '() '() #() complaint))))

;;; Cells.

(define (entity-label entity)
  (match (cons (entity-name entity) (entity-templates entity))
    (((? symbol? name) . _) name)
    ((#f template . _)
     (string-append (symbol->string (definition-name template)) " " (number->string entity)))
    (_ entity)))

(define (entity-color entity)
  (and (not (persistable? entity)) fleeting))

(define (show-field entity component field type color)
  (if (eq? type 'grid)
      (label "tiles" #:color dim)
      (match (value-box field (field-ref entity component field) #:tick? (eq? type 'bool)
                        #:color color)
        ((value) (field-set! entity component field value))
        (#f #t))))

(define (show-table filter count)
  (define columns (filter-columns filter))
  (define shown #())
  (define first 0)
  (define (fetch! start count)
    (set! first start)
    (set! shown (list->vector (list-entities (filter-with filter) (filter-without filter) start count))))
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
               (selected-entity entity)))
            (else (match (vector-ref columns (- column 1))
                    ((component field type)
                     (with-id column
                       (show-field entity component field type color))))))))
  (define heading
    (match-lambda
      ((component field type)
       (let ((text (symbol->string field)))
         (list (if (eq? field (caar (component-fields component)))
                   (string-append (symbol->string (definition-name component)) "." text)
                   text)
               (if (eq? type 'bool) 54 78))))))
  (table (map definition-name (filter-with filter))
         (cons '("entity" 92) (map heading (vector->list columns)))
         count show-cell #:before fetch! #:row-id entity-in))

;;; The selected entity.

(define (show-entity entity)
  (define components (entity-components entity))
  (define color (entity-color entity))
  (label (entity-label entity) #:color color)
  (same-line)
  (and=> (choice "Attach" (lambda ()
                            (map definition-name
                                 (lset-difference eq? (definitions 'component) components))))
         (lambda (name) (attach! entity (definition-named name))))
  (same-line)
  (and=> (choice "Detach" (lambda () (map definition-name components)))
         (lambda (name) (detach! entity (definition-named name))))
  (same-line)
  (when (button "Despawn")
    (despawn! entity))
  (let ((fields (list->vector
                 (append-map (lambda (component)
                               (match (component-fields component)
                                 (() (list (list component #f #f)))
                                 (fields (map (match-lambda ((field type _) (list component field type)))
                                              fields))))
                             (entity-components entity)))))
    (table 'fields '(("component" 96) ("field" 96) ("value" 130)) (vector-length fields)
           (lambda (row column)
             (match (cons column (vector-ref fields row))
               ((0 component . _)
                (unless (and (> row 0) (eq? component (car (vector-ref fields (- row 1)))))
                  (label (definition-name component))))
               ((_ _ #f _) #t)
               ((1 _ field _) (label field #:color dim))
               ((2 component field type)
                (with-id entity
                  (with-id (definition-name component)
                    (show-field entity component field type color)))))))))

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

(define (draw-connection from system)
  (and=> (anchor-box system)
         (lambda (to)
           (let ((point-at (curve from to))
                 (matches (call-with-values (lambda () (system-query system)) count-entities))
                 (phase (/ (modulo (current-tick) 120) 120.0)))
             (draw-lines (map point-at (iota 13 0 1/12)) #x6fd3ff #:alpha 0.6)
             (unless (zero? matches)
               (for-each (lambda (t)
                           (match (point-at (if (> t 1) (- t 1) t))
                             ((x y) (draw-circle x y (+ 2 (* 1.4 (log matches))) #x6fd3ff #:alpha 0.8))))
                         (list phase (+ phase 0.5))))))))

;;; The panel.

(define-panel entities ((query (if (definition-named 'position) "position" ""))
                        (connected? #f) (parsed #f) (parsed-for #f) (systems '()))
  (set! query (or (text-box 'query query #:hint "position velocity (not frozen)" #:live? #t) query))
  (unless (equal? parsed-for (cons query (definitions-edition)))
    (set! parsed-for (cons query (definitions-edition)))
    (set! parsed (parse-filter query))
    (set! systems (connected-systems parsed)))
  (let ((count (count-entities (filter-with parsed) (filter-without parsed)))
        (selected (and (alive? (selected-entity)) (selected-entity))))
    (when connected?
      (let ((key parsed) (systems systems))
        (anchor! key)
        (with-overlay
          (and=> (anchor-box key)
                 (lambda (from) (for-each (lambda (system) (draw-connection from system)) systems))))))
    (and=> (choice "Spawn" (lambda () (cons "(this query)" (map definition-name (definitions 'template)))))
           (lambda (what)
             (selected-entity (if (symbol? what) (spawn! what) (apply spawn! (filter-with parsed))))))
    (same-line)
    (when (checkbox "Connections" connected?)
      (set! connected? (not connected?)))
    (same-line)
    (label (if (filter-complaint parsed) "" (simple-format #f "~a found" count)) #:color dim)
    (tooltip "What is orange is not in the level, so edits of it cannot persist.")
    (with-region ('table #:height (if selected (receive (_ height) (room) (* height 0.45)) 0))
      (if (filter-complaint parsed)
          (label (filter-complaint parsed) #:color fleeting #:wrap? #t)
          (show-table parsed count)))
    (when selected
      (show-entity selected))))
