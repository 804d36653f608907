;;; The Entities panel: a filter, a live table of the entities that pass it, and the
;;; inspector.

(define-module (reprise internal panels entities)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise inspect)
  #:use-module (reprise internal base record-types)
  #:use-module ((reprise internal edit selection) #:select (selected? select-by-click!))
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels connections)
  #:use-module (reprise internal panels fields)
  #:use-module (reprise internal panels filters)
  #:use-module (reprise internal panels history)
  #:use-module (reprise internal panels inspector)
  #:use-module (reprise internal panels unfolding)
  #:use-module (reprise tools)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1))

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

;;; The table.

(define-record-type <columns>
  (make-columns id fields headings)
  columns?
  (id columns-id)                       ;of the table
  (fields columns-fields)               ;a vector of (COMPONENT FIELD TYPE)
  (headings columns-headings))

(define most-columns 62)

(define heading-of
  (match-lambda
    ((component field type)
     (list (if (eq? field (caar (component-fields component)))
               (symbol-append (definition-name component) '#{.}# field)
               field)
           (if (eq? type 'bool) 54 72)))))

(define (columns-for components)
  (let* ((all (append-map fields-of components))
         (fields (take all (min most-columns (length all)))))
    (make-columns (object->string (map definition-name components)) (list->vector fields)
                  (cons '(entity 100) (map heading-of fields)))))

(define (all-found filter)
  (filter-slice filter 0 (filter-count filter)))

(define (select-row! filter entity)
  "Select ENTITY.  With Ctrl add it or take it out, and with Shift take the rows up to it."
  (define (end? other) (or (eqv? other entity) (eqv? other (selected-entity))))
  (if (modifier-down? 'shift)
      (select-entities! (append (selected-entities)
                                (find-tail end?
                                           (reverse (find-tail end? (all-found filter))))))
      (select-by-click! entity (modifier-down? 'control))))

(define (show-table filter columns)
  (define shown #())
  (define first 0)
  (define (fetch! start count)
    (set! first start)
    (set! shown (list->vector (filter-slice filter start count))))
  (define (entity-in row)
    (and (< (- row first) (vector-length shown)) (vector-ref shown (- row first))))
  (define color #f)                     ;of the row, whose first cell is always seen
  (define (show-cell row column)
    (let ((entity (entity-in row)))
      (cond ((not (alive? entity)) #t)
            ((= column 0)
             (set! color (entity-color entity))
             (when (selectable (entity-label entity) #:color color
                               #:selected? (selected? entity))
               (select-row! filter entity))
             (offer-entity-history entity))
            (else (match (vector-ref (columns-fields columns) (- column 1))
                    ((component field type)
                     (when (has? entity component)
                       (with-id column
                         (show-field entity component field type color)))))))))
  (table (columns-id columns) (columns-headings columns) (filter-count filter) show-cell
         #:before fetch! #:row-id entity-in))

(define (show-found filter columns)
  (define (complain text) (label text #:color transient #:wrap? #t))
  (cond ((filter-error filter) => complain)
        ((and (pair? (filter-words filter)) (zero? (filter-count filter)))
         (complain (simple-format #f "There is no component `~a'."
                                  (car (filter-words filter))))
         (when (filter-settled? filter)
           (complain "Nor is it a template, or in the name of anything that is left.")))
        (else (show-table filter columns))))

;;; The panel.

(define (show-spawner filter)
  (define (options) (cons "(this query)" (map definition-name (definitions 'template))))
  (match (choice "Spawn" options)
    (#f #t)
    ((? symbol? template) (selected-entity (spawn! template)))
    (_ (selected-entity (apply spawn! (reverse (filter-with filter)))))))

(define (show-count filter)
  (label (cond ((filter-error filter) "")
               ((filter-settled? filter)
                (string-append (number->string (filter-count filter)) " found"))
               (else "looking…"))
         #:color dim)
  (tooltip "What is orange is not in the level, so edits of it cannot persist."))

(define-panel entities ((query (first-query)) (connected? #f) (parsed #f) (parsed-for #f)
                        (columns #f) (systems '()) (roots #f) (roots-for #f))
  (set! query (or (text-box 'query query #:live? #t
                            #:hint "position (not frozen) (> position.x 9) coin")
                  query))
  (unless (equal? parsed-for (cons query (definitions-edition)))
    (set! parsed-for (cons query (definitions-edition)))
    (set! parsed (parse-filter query))
    (set! columns (columns-for (filter-shown parsed)))
    (set! systems (connected-systems (filter-shown parsed))))
  (update-filter! parsed)
  (when connected?
    (show-connections parsed systems))
  (show-spawner parsed)
  (same-line)
  (when (button "All")
    (select-entities! (all-found parsed)))
  (tooltip "Select all that is found")
  (same-line)
  (when (checkbox "Connections" connected?)
    (set! connected? (not connected?)))
  (same-line)
  (show-count parsed)
  (let ((selected (and (alive? (selected-entity)) (selected-entity))))
    (with-region ('table #:height (if selected (receive (_ down) (room) (* down 0.45)) 0))
      (show-found parsed columns))
    (when selected
      (unless (eqv? roots-for selected)
        (set! roots-for selected)
        (set! roots (make-roots)))
      (show-entity selected roots)))
  (show-history))
