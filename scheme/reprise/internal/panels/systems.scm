;;; The Systems panel: the systems in running order, with their switches, and the source of
;;; the chosen one.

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
  #:use-module (srfi srfi-1))

(define reading #x70c0ff)
(define writing #xff9a60)
(define watched #x90e090)

(define-cached (all-systems) (definitions 'system))
(define-cached (set-of system) (definition-set system))
(define-cached (reads system) (system-reads system))
(define-cached (writes system) (system-writes system))
(define-cached (lines-of system) (string-split (source-text system) #\newline))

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

(define (show-list selected component height)
  "Show the systems, and return the one that has been clicked, or #f."
  (define systems (all-systems))
  (define clicked #f)
  (define (show-cell row column)
    (let ((system (list-ref systems row)))
      (match column
        (0 (switch "" system))
        (1 (when (selectable (definition-name system) #:selected? (eq? system selected)
                             #:color (color-of system component))
             (set! clicked system))
           (anchor! system)
           (when (widget-hovered?)
             (and=> (definition-documentation system) tooltip)))
        (2 (let ((set (set-of system)))
             (label (if (enabled? set) set (string-append (symbol->string set) " (off)"))
                    #:color dim))))))
  (table 'systems '(("" 18) (System 190) (Set 112)) (length systems) show-cell
         #:height height)
  clicked)

(define character-width 8)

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
  (with-region ('source)
    (fold show-line (second (definition-place system)) (lines-of system))))

(define (show-editor system text last-error)
  "Show TEXT, which is to become the source of SYSTEM.  Return it as it is now, or #f
once it has been applied or given up."
  (let* ((applied? (and (button "Apply" #:selected? #t)
                        (attempt last-error (revise-definition! system text))))
         (cancelled? (begin (same-line) (button "Cancel"))))
    (when cancelled?
      (variable-set! last-error #f))
    (source-status system (all-systems) last-error)
    (and (not applied?) (not cancelled?)
         (or (text-box 'source text #:height -1) text))))

(define (show-viewer system last-error)
  "Show the source of SYSTEM.  Return its text if the user has asked to edit it, or #f."
  (let* ((text (source-text system))
         (edit? (if text (button "Edit") (begin (label (definition-name system)) #f))))
    (source-buttons system last-error)
    (source-status system (all-systems) last-error)
    (when (source-text system)
      (show-source system))
    (and edit? text)))

(define-panel systems ((chosen #f) (component #f) (typed (make-hash-table))
                       (last-error (make-error-box)))
  (define system (and=> (memq (definition-named chosen) (all-systems)) car))
  (show-sets)
  (same-line)
  (set! component (choose-component component))
  (unless system
    (source-status #f (all-systems) last-error))
  (and=> (show-list system (definition-named component)
                    (if system (receive (_ height) (room) (* 0.4 height)) 0))
         (lambda (clicked)
           (variable-set! last-error #f)
           (set! chosen (and (not (eq? clicked system)) (definition-name clicked)))))
  (when system
    (with-id (definition-name system)
      (hashq-set! typed system (match (hashq-ref typed system)
                                 (#f (show-viewer system last-error))
                                 (text (show-editor system text last-error)))))))
