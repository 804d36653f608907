;;; Events: what happened in a tick, for rules and for the next tick's systems.

(define-module (reprise internal gameplay events)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base generated-names)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:use-module (reprise internal replay input-queue)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world kept-events)
  #:use-module (reprise internal world xy)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (define-event
            event-field-names
            event-longest
            event?
            event-handle
            event-fields
            event-serial
            event-cause
            event-start
            event-end
            event-duration
            event-game-time
            event-ref
            bound-event-ref
            matched-event
            matched-event-ref
            first-serial
            event-content
            content->event
            with-game-time
            current-cause
            call-with-cause
            emit!
            emit-engine-event!
            any-past-events?
            past-event-names
            past-events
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
               (syntax-violation #f "expected the name of a field, before any option"
                                 form (car rest)))
             (check-distinct form fields)
             (definition-form form 'event #'name (or leading trailing)
               #`(event-type '#,fields #,(option-ref options #:longest 0)))))))
      (_ (syntax-violation #f "expected (define-event name field ...)" form)))))

(define (event-field-names type)
  (event-type-fields (handle-value 'event type)))

(define (event-longest type)
  (event-type-longest (handle-value 'event type)))

(define (check-field type name)
  (let ((fields (event-field-names type)))
    (unless (memq name fields)
      (fail-on-field (handle-name type) name fields))))

(define-record-type <event>
  (make-event type fields serial time duration cause)
  event?
  (type event-handle)
  (fields event-fields)                 ;an alist; a field that is left out is #f
  (serial event-serial)                 ;its place among all events; #f until it is emitted
  (time event-game-time)                ;of its end, for rules; #f if that is the tick
  (duration event-duration)
  (cause event-cause))                  ;the repairs that led to it

(define serial-bits 24)

(define (first-serial tick)
  (ash tick serial-bits))

(define-inlinable (emitted event)
  (unless (and (event? event) (event-serial event))
    (fail "expected an event that has happened, but got ~s" event))
  event)

(define (event-end event)
  "Return the tick in which EVENT ended."
  (ash (event-serial (emitted event)) (- serial-bits)))

(define (event-start event)
  "Return the tick in which EVENT began."
  (- (ash (event-serial (emitted event)) (- serial-bits)) (event-duration event)))

;; The world keeps an event as (DURATION CAUSE . FIELDS).  In a rule's memory, #(TIME) comes
;; before those if its game time is not its tick.
(define (event-content event)
  (let ((content (cons* (event-duration event) (event-cause event) (event-fields event))))
    (match (event-game-time event)
      (#f content)
      (time (cons (vector time) content)))))

(define (with-game-time)
  "Return a procedure that adds the game time to the content of an event of this tick."
  (let ((time (game-time)))
    (if (eqv? time (%world-tick #f))
        identity
        (lambda (content) (cons (vector time) content)))))

(define (content->event type serial content)
  (match content
    ((#(time) duration cause . fields) (make-event type fields serial time duration cause))
    ((duration cause . fields) (make-event type fields serial #f duration cause))))

(set-record-type-printer! <event>
  (lambda (event port)
    (simple-format port "#<~a ~s>" (handle-name (event-handle event))
                   (abridge (event-fields event)))))

(define-inlinable (entry-of key alist)
  "Do as `assq', without leaving Scheme."
  (let loop ((alist alist))
    (cond ((null? alist) #f)
          ((eq? (caar alist) key) (car alist))
          (else (loop (cdr alist))))))

(define (event-maker type)
  "Return the procedure that makes events of TYPE, as it is now, of keywords and values."
  (define keywords
    (map (lambda (name) (cons (symbol->keyword name) name)) (event-field-names type)))
  (define (field keyword value rest)
    (match (entry-of keyword keywords)
      ((_ . name) (acons name value rest))
      (#f (fields (list keyword value)))))
  (define (fields arguments)
    (keywords->fields type arguments (lambda (name value) (check-field type name) value)))
  (define (event fields) (make-event type fields #f #f 0 '()))
  (case-lambda
    ((a x) (event (field a x '())))
    ((a x b y) (event (field a x (field b y '()))))
    ((a x b y c z) (event (field a x (field b y (field c z '())))))
    (arguments (event (fields arguments)))))

(make-applicable! 'event
                  (lambda (type)
                    (taking-xy (handle-name type) (event-field-names type)
                               (event-maker type)))
                  event-field-names)

(define (event-xy event type)
  (let ((x (bound-event-ref event type 'x))
        (y (bound-event-ref event type 'y)))
    (and (real? x) (real? y) (fields->xy (handle-name type) x y))))

(define-helper (bound-event-ref event type name)
  (match (entry-of name (event-fields event))
    ((_ . spec) (if (or (number? spec) (symbol? spec)) spec (%resolve spec)))
    (#f (if (and (eq? name 'xy) (has-xy? (event-field-names type)))
            (event-xy event type)
            (begin (check-field type name) #f)))))

(define (event-ref event name)
  "Return the field of EVENT that the symbol NAME names."
  (bound-event-ref event (event-handle (emitted event)) name))

;; While a rule is being matched, its events are in the matcher's slots.

(define (matched-event slot type)
  (and=> (%slot-content slot)
         (lambda (content) (content->event type (%slot-serial slot) content))))

(define (false-field slot type name)
  (if (eq? name 'xy)
      (bound-event-ref (matched-event slot type) type name)
      (begin (check-field type name) #f)))

(define-helper (matched-event-ref slot type name)
  (or (%slot-field slot name) (false-field slot type name)))

;; What is emitted now was led to by the repairs in `%cause'.
(define (current-cause) (fluid-ref %cause))

(define (call-with-cause cause thunk)
  (with-fluid* %cause cause thunk))

(define* (emit! event #:key (duration 0))
  "Announce EVENT, such as (jump #:who e), which ends now and began DURATION ticks
ago.  Outside a tick, or in a repair, it belongs to the next tick."
  (match event
    (($ <event> type fields)
     (match (handle-value 'event type)
       (($ <event-type> names longest)
        (unless (and (ticks? duration) (<= duration longest))
          (fail "the duration of `~a' is from 0 to ~a ticks (its #:longest), not ~s"
                (handle-name type) longest duration))
        (if (editing?)
            (submit! (list 'emit (handle-name type)
                           (%plain (%event-content (handle-name type) duration fields
                                                   names))))
            (%emit! (handle-name type) duration fields names)))))
    ((? (lambda (object) (handle-of? 'event object)) type)
     (emit! (type) #:duration duration))
    (_ (fail "expected an event, such as (jump #:who e), but got ~s" event))))

(define (emit-engine-event! name . fields)
  "Have the engine's event NAME, if the game defines it, come from outside in the next
tick."
  (and=> (event-named name)
         (lambda (type)
           (queue-event! (list 'emit name (event-content (apply type fields)))))))

(define (event-named name)
  (and=> (lookup name 'event) definition-handle))

(define (any-past-events?)
  (not (and (%ledger-empty? %past-events) (%agenda-empty? %frozen-events))))

(define (past-event-names)
  "Return the names of the events that `for-each-event' would visit now, once each."
  (let ((seen (make-hash-table)))
    (filter (lambda (name) (and (not (hashq-ref seen name)) (hashq-set! seen name #t)))
            (append (thawed-event-names) (map car (%ledger-entries %past-events #f))))))

(define (past-events type)
  "Return the events of TYPE that `for-each-event' would visit now, the oldest first."
  (define last-tick (- (%world-tick #f) (if (memq (current-phase) '(tick rule)) 1 0)))
  (define events '())
  (define (add! tick content)
    (set! events (cons (content->event type (first-serial tick) content) events)))
  (handle-value 'event type)
  (for-each-kept-event add! (handle-name type))
  (for-each (match-lambda ((_ . content) (add! last-tick content)))
            (%ledger-entries %past-events (handle-name type)))
  (reverse! events))

(define-helper (for-each-past-event type visit)
  (handle-value 'event type)
  (when (%may-have-events? (handle-name type))
    (let ((outer (fluid-ref %cause)))
      (for-each (lambda (event)
                  (with-fluids ((%cause (match (event-cause event)
                                          (() outer)
                                          (cause cause))))
                    (visit event)))
                (past-events type)))))

(define (event-visitor variable type body)
  "Return code for a procedure that binds VARIABLE and its fields to an event whose
type is in the variable TYPE, and evaluates the expression BODY."
  (let ((event (annotated-identifier #'event variable)))
    #`(lambda (#,event)
        (let ((#,variable #,event))
          #,(bind-fields variable #'bound-event-ref #f event type body)))))

(define-syntax for-each-event
  (lambda (form)
    "(for-each-event (variable event) body ...)"
    #((patterns (binding . body)))
    (syntax-case form ()
      ((_ (variable event) body body* ...)
       (identifier? #'variable)
       #`(let ((type event))
           (for-each-past-event
            type #,(event-visitor #'variable #'type #'(let () body body* ... #t)))))
      (_ (syntax-violation #f "expected (for-each-event (variable event) body ...)"
                           form)))))
