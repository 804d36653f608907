;;; The text of ,who.

(define-module (reprise internal debug who)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal debug changes)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal objects differences)
  #:use-module (reprise internal world components)
  #:export (changes->lines
            print-who))

(define most-shown 5)

(define (change->line change describe)
  (simple-format #f "~a ~a: ~a, by ~a~a"
                 (if (eq? (change-by change) 'edit) "after tick" "tick") (change-tick change)
                 (describe change) (change-title change)
                 (match (change-place change)
                   (#f "")
                   (place (string-append " at " (place->string place))))))

(define (from-and-to change)
  (define (text value) (if (eq? value absent) "nothing" (show-value value)))
  (string-append (text (change-raw-old change)) " → " (text (change-raw-new change))))

(define* (changes->lines read #:optional gained lost)
  "Return a line for each of the latest changes to what READ gives.  GAINED and LOST are words
for its becoming true and false."
  (match (latest-changes read most-shown)
    (() '("It has not changed on this timeline."))
    (changes
     (map (lambda (change)
            (change->line change
                          (if gained
                              (lambda (change) (if (change-new change) gained lost))
                              from-and-to)))
          changes))))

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

(define (print-who arguments entity-of variable-of)
  "Print the answer to ,who with ARGUMENTS.  ENTITY-OF gives the entity that a form stands for,
and VARIABLE-OF the top-level variable of a name, or #f."
  (define (no-entity? name)             ;such as the name of a tag, or $1
    (and (not (string-prefix? "$" (symbol->string name)))
         (and=> (variable-of name) (compose not handle? variable-ref))))
  (for-each
   (lambda (line) (simple-format #t "~a~%" line))
   (match arguments
     (((= owner-and-field ((? resource? owner) (? symbol? field))))
      (changes->lines (field-reader #f owner field)))
     (((? symbol? (? no-entity? (= variable-of variable))))
      (changes->lines (lambda () (variable-ref variable))))
     ((who) (changes->lines (field-reader (entity-of who) #f #f) "spawned" "despawned"))
     ((who (= owner-and-field ((? component? owner) #f)))
      (changes->lines (field-reader (entity-of who) owner #f) "attached" "detached"))
     ((who (= owner-and-field ((? component? owner) field)))
      (changes->lines (field-reader (entity-of who) owner field)))
     (_ (fail "expected ,who ENTITY COMPONENT.FIELD, ,who ENTITY COMPONENT, ,who ENTITY, \
,who RESOURCE.FIELD or ,who VARIABLE")))))
