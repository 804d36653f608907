;;; Events: what happened in a tick, for rules and for the next tick's systems.

(define-module (reprise internal events)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal components)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal syntax)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (define-event
            event-field-names
            event-ref
            emit!
            events-in
            event-visitor
            for-each-event))

(define-record-type <event-type>
  (make-event-type fields longest)
  event-type?
  (fields event-type-fields)
  (longest event-type-longest))

(define (ticks? object)
  (and (exact-integer? object) (>= object 0)))

(define (event-type fields longest)
  (unless (ticks? longest)
    (fail "#:longest takes a number of ticks, not ~s" longest))
  (make-event-type fields longest))

(define-syntax define-event
  (lambda (form)
    "(define-event name [doc] field ... [#:longest ticks])"
    #((patterns (name . fields)))
    (syntax-case form ()
      ((_ name item ...)
       (receive (leading items) (split-documentation #'(item ...))
         (receive (fields rest) (span identifier? items)
           (receive (trailing options rest) (split-options form rest '(#:longest))
             (unless (null? rest)
               (syntax-violation #f "expected the name of a field" form (car rest)))
             (check-distinct form fields)
             (definition-form form 'event #'name (or leading trailing)
               #`(event-type '#,fields #,(option-ref options #:longest 0))))))))))

(define (event-field-names type)
  (event-type-fields (handle-value 'event type)))

(define (check-field type name)
  (let ((fields (event-field-names type)))
    (unless (memq name fields)
      (fail-on-field (handle-name type) name fields))))

(define-record-type <event>
  (make-event type fields)
  event?
  (type event-handle)
  (fields event-fields))                ;an alist; a field that is left out is #f

(set-record-type-printer! <event>
  (lambda (event port)
    (simple-format port "#<~a ~s>" (handle-name (event-handle event))
                   (event-fields event))))

(define (event type arguments)
  (make-event type
              (keywords->fields type arguments
                                (lambda (name value) (check-field type name) value))))

(make-applicable! 'event event event-field-names)

(define (event-ref event type name)
  (check-field type name)
  (assq-ref (event-fields event) name))

(define* (emit! event #:key (duration 0))
  "Announce EVENT, such as (jump #:who e), which ends now and began DURATION ticks
ago.  Outside a tick, or in a repair, it belongs to the next tick."
  (match event
    (($ <event> type fields)
     (let ((longest (event-type-longest (handle-value 'event type))))
       (unless (and (ticks? duration) (<= duration longest))
         (fail "the duration of `~a' is from 0 to ~a ticks (its #:longest), not ~s"
               (handle-name type) longest duration)))
     (let ((content (cons duration (filter-map (lambda (name) (assq name fields))
                                               (event-field-names type)))))
       (if (editing?)
           (happen! (list 'emit (handle-name type) (%plain content)))
           (%ledger-append! %events (handle-name type) content))))
    ((? (lambda (object) (handle-of? 'event object)) type)
     (emit! (type) #:duration duration))
    (_ (fail "expected an event, such as (jump #:who e), but got ~s" event))))

(define (events-in ledger type)
  "Return the events of TYPE in LEDGER, in the order that they were emitted."
  (handle-value 'event type)
  (map (match-lambda ((_ _ . fields) (make-event type fields)))
       (%ledger-entries ledger (handle-name type))))

(define (event-visitor variable type body)
  "Return code for a procedure that binds VARIABLE and its fields to an event whose
type is in the variable TYPE, and evaluates the expression BODY."
  #`(lambda (event)
      (let ((#,variable event))
        #,(bind-fields variable #'event-ref #f #'event type body))))

(define-syntax for-each-event
  (lambda (form)
    "(for-each-event (variable event) body ...)"
    #((patterns (binding . body)))
    (syntax-case form ()
      ((_ (variable event) body body* ...)
       (identifier? #'variable)
       #`(let ((type event))
           (for-each #,(event-visitor #'variable #'type #'(let () body body* ... #t))
                     (events-in %past-events type)))))))
