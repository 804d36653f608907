;;; The frames of a held tick as the user sees them: their variables, and evaluating in
;;; them.

(define-module (reprise internal debug frames)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base generated-names)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal debug instrumentation)
  #:use-module (reprise internal debug tracing)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal load forms)
  #:use-module ((reprise internal load passes) #:select (eval))
  #:use-module (reprise internal tracking closures)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (frame-place
            running-title
            frame-locals
            local-name
            local-value
            local-owner
            capture-frames
            captured-title
            captured-place
            captured-locals
            place-module
            expression-maker))

(define (frame-place frame)
  (expression-place (frame-expression frame)))

(define (script-title frame)
  (and=> (lookup (procedure-name (frame-procedure frame)) 'script)
         (compose activity-title definition-activity)))

(define (running-title row frame)
  "Return words for what is running in FRAME of ROW: the innermost script, or else the
row's."
  (cond ((not frame) (row-title row))
        ((script-title frame))
        (else (running-title row (frame-caller frame)))))

(define-record-type <local>
  (make-local name value owner)
  local?
  (name local-name)
  (value local-value)
  (owner local-owner))                  ;the component, resource or event that it is, or #f

(define (frame-locals frame)
  "Return the user's variables in FRAME, the outermost first."
  (define (owner-of name outer)
    (match (find (lambda (entry) (or (eq? (car entry) name)
                                     (eq? (name-annotation (car entry)) name)))
                 outer)
      (((? name-annotation) . owner) owner)
      (_ #f)))
  (let loop ((variables (frame-variables frame)) (locals '()))
    (match variables
      (() locals)
      (((name . value) . outer)
       (loop outer
             (if (or (generated-name? name) (memq name (map local-name locals)))
                 locals
                 (cons (make-local name (if (captured? value) (captured-value value) value)
                                   (owner-of name outer))
                       locals)))))))

;; A frame as it was at one moment.
(define-record-type <captured>
  (make-captured title place locals)
  captured-frame?
  (title captured-title)
  (place captured-place)
  (locals captured-locals))

(define most-frames 20)

(define (capture-frames row)
  "Return the innermost frames of ROW as they are now, the innermost first."
  (let loop ((frame (row-frame row)) (left most-frames))
    (if (and frame (> left 0))
        (cons (make-captured (cond ((script-title frame))
                                   ((not (frame-caller frame)) (row-title row))
                                   ((procedure-name (frame-procedure frame))
                                    => (lambda (name) (simple-format #f "`~a'" name)))
                                   (else "a lambda"))
                             (frame-place frame) (frame-locals frame))
              (loop (frame-caller frame) (- left 1)))
        '())))

;;; Evaluating.

(define (place-module place otherwise)
  "Return the module that the code at PLACE is in, if that is a file's; or else OTHERWISE."
  (match (and=> (find-listing (place-file place)) listing-forms)
    ((_ ... last) (resolve-module (form-module last) #f))
    (_ otherwise)))

(define (local-field local field)
  (let ((value (local-value local))
        (owner (local-owner local)))
    (cond ((or (not owner) (event? owner)) (event-ref value field))
          ((resource? owner) (resource-ref owner field))
          (else (field-ref value owner field)))))

(define (expression-maker form module)
  "Return a procedure that evaluates the datum FORM in MODULE, with a list of locals."
  (define symbols
    (let collect ((form form) (found '()))
      (match form
        ((head . tail) (collect tail (collect head found)))
        ((? symbol?) (lset-adjoin eq? found form))
        (_ found))))
  (define compiled '())                 ;by the names that are bound
  (define (reader symbol locals)
    (define (named text)
      (find (lambda (local) (eq? (local-name local) (string->symbol text)))
            locals))
    (match (cons (named (symbol->string symbol)) (string-split (symbol->string symbol) #\.))
      (((? identity local) . _) (cons symbol (const (local-value local))))
      ((_ (= named (? identity local)) field)
       (cons symbol (lambda () (local-field local (string->symbol field)))))
      (_ #f)))
  (define (compile names)
    (let* ((thunks (map (lambda (_) (gensym)) names))
           (procedure (eval `(lambda ,thunks
                               (let-syntax ,(map (lambda (name thunk)
                                                   `(,name (identifier-syntax (,thunk))))
                                                 names thunks)
                                 ,form))
                            module)))
      (set! compiled (acons names procedure compiled))
      procedure))
  (lambda (locals)
    (let* ((readers (filter-map (lambda (symbol) (reader symbol locals)) symbols))
           (names (map car readers)))
      (apply (or (assoc-ref compiled names) (compile names)) (map cdr readers)))))
