;;; Changes in words, as ,who lists them; and going to one.

(define-module (reprise internal debug who)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug changes)
  #:use-module (reprise internal debug navigation)
  #:use-module (reprise internal debug stops)
  #:use-module (reprise internal debug value-text)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal objects differences)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world components)
  #:export (unchanged-text
            change-author-text
            described-changes
            expression-changes
            go-to-change!
            answer-who))

(define most-shown 5)

(define (change-author-text change)
  (string-append "by " (change-title change)
                 (match (change-place change)
                   (#f "")
                   (place (string-append " at " (place->string place))))))

(define (change->line change describe)
  (simple-format #f "~a ~a: ~a, ~a"
                 (if (eq? (change-by change) 'edit) "after tick" "tick")
                 (change-tick change)
                 (describe change) (change-author-text change)))

(define most-differences 2)

(define (from-and-to change)
  (define (text value) (if (eq? value absent) "nothing" (value->text value)))
  (define differences '())
  (when (change-inside? change)
    ((make-differ (lambda (line) (set! differences (cons line differences))))
     (delay "it") (old-value change) (new-value change)))
  (if (<= 1 (length differences) most-differences)
      (string-join (reverse differences) "; ")
      (string-append (text (old-value change)) " → " (text (new-value change)))))

(define* (described-changes read #:optional gained lost)
  "Return an alist from the latest changes to what READ gives, to lines of text.  GAINED and
LOST are words for its becoming true and false."
  (define (describe change)
    (if gained (if (change-new change) gained lost) (from-and-to change)))
  (map (lambda (change) (cons change (change->line change describe)))
       (latest-changes read most-shown)))

(define (expression-changes thunk)
  "Do likewise for the user's THUNK.  It has no value in the ticks in which it fails, but
must have one now."
  (define (read) (with-phase 'rule (thunk)))
  (read)
  (described-changes (lambda () (call-catching read (const absent)))))

(define (unchanged-text)
  (let ((now (%world-tick #f)))
    (if (< now (timeline-end))
        (simple-format #f "It has not changed up to tick ~a; the timeline goes on to ~a."
                       now (timeline-end))
        "It has not changed on this timeline.")))

(define (go-to-change! change)
  "Hold the tick of CHANGE at the code that made it, and return the stop; or if the game's
code did not, go to its tick and return #f."
  (match (change-position change)
    (#f (go-to-tick! (change-tick change)) #f)
    (position (debug-tick! #:tick (change-tick change) #:position position))))

(define (owner-and-field name)
  "Return a list of the owner and the field, or #f, that NAME has, as in velocity.y."
  (define (owner text)
    (match (lookup (string->symbol text))
      ((and (not #f) (= definition-handle (and handle (or (? component?) (? resource?)))))
       handle)
      (_ #f)))
  (match (and (symbol? name) (string-split (symbol->string name) #\.))
    (((= owner (and (not #f) handle))) (list handle #f))
    (((= owner (and (not #f) handle)) field) (list handle (string->symbol field)))
    (_ #f)))

(define (answer-who arguments entity-of variable-of)
  "Return the answer to ,who with ARGUMENTS, as `described-changes' does.  ENTITY-OF gives
the entity that a form stands for, and VARIABLE-OF the top-level variable of a name, or #f."
  (define (no-entity? name)             ;such as the name of a tag, or $1
    (and (not (string-prefix? "$" (symbol->string name)))
         (and=> (variable-of name) (compose not handle? variable-ref))))
  (match arguments
    (((= owner-and-field ((? resource? owner) (? symbol? field))))
     (described-changes (field-reader #f owner field)))
    (((? symbol? (? no-entity? (= variable-of variable))))
     (described-changes (lambda () (variable-ref variable))))
    (((= entity-of entity))
     (match (described-changes (field-reader entity #f #f) "spawned" "despawned")
       (() (if (%alive? entity)
               '()
               (fail "there has been no entity ~a so far; for any other value, use ,changes"
                     entity)))
       (changes changes)))
    ((who (= owner-and-field ((? component? owner) #f)))
     (described-changes (field-reader (entity-of who) owner #f) "attached" "detached"))
    ((who (= owner-and-field ((? component? owner) field)))
     (described-changes (field-reader (entity-of who) owner field)))
    (_ (fail "expected ,who ENTITY COMPONENT.FIELD, ,who ENTITY COMPONENT, ,who ENTITY, \
,who RESOURCE.FIELD or ,who VARIABLE; for any other value, use ,changes"))))
