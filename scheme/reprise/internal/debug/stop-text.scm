;;; A stop in words, for the terminal, the REPL and Emacs.

(define-module (reprise internal debug stop-text)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base source-lines)
  #:use-module (reprise internal debug breakpoints)
  #:use-module (reprise internal debug frames)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug on-screen)
  #:use-module (reprise internal debug stops)
  #:use-module (reprise internal debug value-text)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-26)
  #:export (local-entries
            stop-heading
            breakpoint->text
            frame->text
            stop->text
            evaluate-in-stop
            call-with-stop-values))

(define (local-entries local)
  "Return a list of (NAME VALUE TEXT) for LOCAL, and for each field if it is of a term."
  (define* (entry name value #:optional type) (list name value (value->text value type)))
  (define name (symbol->string (local-name local)))
  (define value (local-value local))
  (define (dotted field) (simple-format #f "~a.~a" name field))
  (define (fields owner read)
    (map (lambda (field) (entry (dotted field) (read field) (field-type owner field)))
         (field-names owner)))
  (match (local-owner local)
    ((? event?)
     (map (lambda (field)
            (let ((value (event-ref value field)))
              (entry (dotted field) value (event-field-type field value))))
          (event-field-names (event-handle value))))
    ((? resource? owner) (fields owner (lambda (field) (resource-ref owner field))))
    ((? (lambda (owner) (and owner value)) owner)
     (if (and (has? value owner) (pair? (field-names owner)))
         (fields owner (lambda (field) (field-ref value owner field)))
         (list (list name value (entity->string value)))))
    (_ (if (and (procedure? value)
                (or (eq? (procedure-name value) (local-name local))
                    (lookup (procedure-name value) 'script)))
           '()                          ;a loop, or a local procedure
           (list (entry name value))))))

(define (label-in stop entity)
  "The half-made world may have despawned ENTITY, or the tick's first may not yet have it."
  (if (%alive? entity)
      (entity->string entity)
      (call-in-stop stop (cut entity->string entity))))

(define (stop-heading stop)
  (simple-format #f "Tick ~a ~a in ~a~a." (stop-tick stop)
                 (match (stop-cause stop)
                   ('error "failed")
                   ('breakpoint "is held at a breakpoint")
                   ('step "is held"))
                 (stop-runner stop)
                 (match (stop-entity stop)
                   (#f "")
                   (entity (string-append ", for " (label-in stop entity))))))

(variable-set! held-heading (lambda () (and=> (current-stop) stop-heading)))

(define (breakpoint->text breakpoint)
  (string-append (place->string (breakpoint-place breakpoint))
                 (match (breakpoint-entity breakpoint)
                   (#f "")
                   (entity (string-append ", for " (entity->string entity))))
                 (match (breakpoint-condition breakpoint)
                   (#f "")
                   (form (simple-format #f ", if ~s" form)))))

(define (source-excerpt place)
  (match (source-line place)
    (#f "")
    (line (let ((indent (or (string-skip line char-set:whitespace) 0)))
            (simple-format #f "    ~a~%    ~a^~%" (string-drop line indent)
                           (make-string (max 0 (- (place-column place) indent))
                                        #\space))))))

(define (frame->text stop frame)
  (define (entry->line entry)
    (match entry ((name _ text) (simple-format #f "    ~a = ~a~%" name text))))
  (let ((place (captured-place frame)))
    (string-append
     (simple-format #f "~a: ~a, at ~a:~a~%"
                    (list-index (lambda (other) (eq? other frame)) (stop-frames stop))
                    (captured-title frame) (place->string place) (place-column place))
     (source-excerpt place)
     (call-in-stop stop (lambda ()
                          (string-concatenate
                           (map entry->line
                                (append-map local-entries (captured-locals frame)))))))))

(define* (stop->text stop #:optional (most 1) #:key error?)
  "Return the heading of STOP, with ERROR? that of its tick, and its MOST innermost frames."
  (let ((frames (stop-frames stop)))
    (string-append
     (stop-heading stop) "\n"
     (match (cons (stop-cause stop) (and=> (stop-fault stop) fault-message))
       (('breakpoint . (? string? text)) (string-append "Its condition failed: " text "\n"))
       (('error . (? string? text)) (if error? (string-append text "\n") ""))
       (_ ""))
     (string-concatenate (map (lambda (frame) (frame->text stop frame))
                              (take frames (min most (length frames))))))))

(add-hook! stop-hook
           (lambda (stop)
             (tell-user (stop->text stop (if (eq? (stop-cause stop) 'error) 5 1)))))

(define (call-with-stop-values stop form module proceed)
  "Call PROCEED, in the half-made world, on the values of the datum FORM in the frame of
STOP that the user has chosen, and in its module or else MODULE.  What it changes is thrown
away."
  (let* ((frame (stop-frame stop))
         (evaluate (expression-maker form (if frame
                                              (place-module (captured-place frame) module)
                                              module)))
         (locals (if frame (captured-locals frame) '())))
    (call-in-stop stop
                  (lambda () (call-with-values (lambda () (evaluate locals)) proceed)))))

(define (evaluate-in-stop stop form module)
  "Return the text of each value of FORM, as `call-with-stop-values' gives them."
  (call-with-stop-values stop form module
                         (lambda results (map value->text (remove unspecified? results)))))
