;;; The Systems panel: the systems in running order, with their switches, and the source of
;;; those that are open.

(define-module (reprise internal panels systems)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise inspect)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels source-editing)
  #:use-module (reprise source)
  #:use-module (reprise ui)
  #:use-module (reprise watches)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-26))

(define reading #x70c0ff)
(define writing #xff9a60)
(define watched #x90e090)

(define-cached (all-systems) (definitions 'system))
(define-cached (set-of system) (definition-set system))
(define-cached (reads system) (system-reads system))
(define-cached (writes system) (system-writes system))
(define-cached (lines-of system) (string-split (source-text system) #\newline))

(define-cached (searched-text system)
  (simple-format #f "~a ~a ~a" (definition-name system) (set-of system)
                 (or (source-text system) (definition-documentation system) "")))

(define (search text)
  "Return the systems that have each word of TEXT in their names, sets or source."
  (filter (lambda (system)
            (every (lambda (word) (string-contains-ci (searched-text system) word))
                   (string-tokenize text)))
          (all-systems)))

(define (switch text name)
  (let ((on? (enabled? name)))
    (when (checkbox text on?)
      (if on? (disable! name) (enable! name)))))

(define (show-sets)
  (with-popup ('sets (button "Sets ▾"))
    (for-each (lambda (name) (switch name name))
              (append '(start update draw) (map definition-name (definitions 'set))))))

(define (choose-component name)
  "Show a choice of the component to colour by, which is now NAME, and return its name."
  (define (options)
    (cons "nothing" (map definition-name (definitions 'component 'resource))))
  (let ((chosen (choice (or name "Colour by") options)))
    (when name
      (same-line)
      (label "reads" #:color reading)
      (same-line)
      (label "writes" #:color writing))
    (if (string? chosen) #f (or chosen name))))

(define (color-of system component)
  (cond ((not component) #f)
        ((memq component (writes system)) writing)
        ((memq component (reads system)) reading)
        (else dim)))

(define (show-list systems opened component height)
  "Show SYSTEMS, and return the one that has been clicked, or #f."
  (define clicked #f)
  (define top 0)                        ;the first row in sight
  (define (side-of key)
    (match (if (eq? key 'first-system) -1 (list-index (cut eq? key <>) systems))
      (#f #f)
      (row (if (<= row top) 'top 'bottom))))
  (define (show-cell row column)
    (let ((system (list-ref systems row)))
      (match column
        (0 (switch "" system))
        (1 (when (selectable (definition-name system) #:selected? (memq system opened)
                             #:color (color-of system component))
             (set! clicked system))
           (anchor! system)
           (when (widget-hovered?)
             (and=> (definition-documentation system) tooltip)))
        (2 (let ((set (set-of system)))
             (label (if (enabled? set) set (string-append (symbol->string set) " (off)"))
                    #:color dim))))))
  (table 'systems '(("" 18) (System 190) (Set 112)) (length systems) show-cell
         #:height height #:before (lambda (first _) (set! top first)))
  (anchor-beyond! side-of)
  clicked)

(define character-width 8)
(define line-height 17)

(define (show-source system)
  "Show the lines of SYSTEM, with the values of their watches: below, if beside is too far."
  (define own
    (filter (lambda (watch) (eq? (watch-definition watch) (definition-name system)))
            (watches)))
  (define columns (receive (width _) (room) (/ width character-width)))
  (define (show-line line number)
    (label line)
    (match (filter-map watch-text
                       (filter (lambda (watch) (= (watch-line watch) number)) own))
      (() #t)
      (texts (let ((text (string-append "→ " (string-join texts ", "))))
               (when (< (+ (string-length line) (string-length text)) columns)
                 (same-line))
               (label text #:color watched))))
    (+ number 1))
  (fold show-line (second (definition-place system)) (lines-of system)))

(define (show-editor system text last-error alone?)
  "Show TEXT, which is to become the source of SYSTEM.  Return it as it is now, or #f
once it has been applied or given up.  If it is ALONE?, it takes all the room."
  (define height (if alone? -1 (* line-height (+ 2 (string-count text #\newline)))))
  (let* ((applied? (and (begin (same-line) (button "Apply" #:selected? #t))
                        (attempt last-error (revise-definition! system text))))
         (cancelled? (begin (same-line) (button "Cancel"))))
    (when cancelled?
      (variable-set! last-error #f))
    (source-status system (list system) last-error)
    (and (not applied?) (not cancelled?)
         (or (text-box 'source text #:height height) text))))

(define (show-viewer system last-error)
  "Show the source of SYSTEM.  Return its text if the user has asked to edit it, or #f."
  (let* ((text (source-text system))
         (edit? (and text (begin (same-line) (button "Edit")))))
    (source-buttons system last-error)
    (source-status system (list system) last-error)
    (when (source-text system)
      (show-source system))
    (and edit? text)))

(define (show-opened system typed errors alone?)
  "Show SYSTEM below the list, and return true if the user has closed it.  The tables TYPED
and ERRORS have the text and the error box of each system."
  (define last-error
    (or (hashq-ref errors system) (hashq-set! errors system (make-error-box))))
  (with-id (definition-name system)
    (separator)
    (let ((closed? (button "Close")))
      (same-line)
      (label (symbol->string (definition-name system)) #:color accent)
      (hashq-set! typed system (match (hashq-ref typed system)
                                 (#f (show-viewer system last-error))
                                 (text (show-editor system text last-error alone?))))
      closed?)))

(define (systems-in chosen)
  "Return the systems that CHOSEN names.  That is a string; or in an old layout, a symbol."
  (filter-map (lambda (word)
                (and=> (memq (definition-named (string->symbol word)) (all-systems)) car))
              (if chosen (string-tokenize (object->string chosen display)) '())))

(define-panel systems ((chosen #f) (component #f) (sought "") (found '()) (found-for #f)
                       (typed (make-hash-table)) (errors (make-hash-table)))
  (define opened (systems-in chosen))
  (define (toggle! system)
    (hashq-remove! errors system)
    (set! chosen (string-join (map (compose symbol->string definition-name)
                                   (if (memq system opened)
                                       (delq system opened)
                                       (cons system opened))))))
  (set! sought (or (text-box 'search sought #:hint "search names and source" #:live? #t)
                   sought))
  (unless (equal? found-for (cons sought (definitions-edition)))
    (set! found-for (cons sought (definitions-edition)))
    (set! found (search sought)))
  (show-sets)
  (same-line)
  (set! component (choose-component component))
  (source-status #f (lset-difference eq? (all-systems) opened) (make-error-box))
  (and=> (show-list found opened (definition-named component)
                    (if (null? opened) 0 (receive (_ height) (room) (* 0.35 height))))
         toggle!)
  (unless (null? opened)
    (with-region ('opened)
      (for-each (lambda (system)
                  (when (show-opened system typed errors (null? (cdr opened)))
                    (toggle! system)))
                opened))))
