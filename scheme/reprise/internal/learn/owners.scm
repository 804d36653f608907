;;; Which components, resources and events are worth learning about.  A module, by its name,
;;; is an owner too, whose fields are its variables.

(define-module (reprise internal learn owners)
  #:use-module (ice-9 match)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal world components)
  #:export (kind-of
            games-own?
            own-names
            watched?
            fields-of
            type-of
            numeric?))

(define (kind-of name)
  (and=> (lookup name) definition-kind))

(define (home name)
  (module-name (definition-module (lookup name))))

(define (made-for-a-rule? name)
  "Stock rules name what they define after themselves."
  (let* ((text (symbol->string name))
         (hyphen (string-rindex text #\-)))
    (and hyphen
         (member (string-drop text hyphen) '("-anchor" "-undone"))
         (lookup (string->symbol (string-take text hyphen)) 'rule))))

(define (games-own? name)
  (and (lookup name)
       (match (home name) (('reprise . _) #f) (_ #t))
       (not (made-for-a-rule? name))))

(define (own-names . kinds)
  (filter games-own? (map definition-name (apply definitions kinds))))

;; The engine's fields that tell of play.
(define stock-fields
  '((position x y z) (velocity x y) (body ground ceiling wall)
    (sprite animation frame angle scale-x scale-y)))

(define* (watched? owner #:optional field)
  (or (games-own? owner)
      (match (assq owner stock-fields)
        ((_ . fields) (or (not field) (memq field fields)))
        (#f #f))))

(define (fields-of owner)
  (match (kind-of owner)
    ('event (event-field-names (definition-handle (lookup owner))))
    ((or 'component 'resource) (field-names (definition-handle (lookup owner))))
    (_ '())))

(define (type-of owner field)
  "Return the type of FIELD, which for an event's or a variable is `value'; or #f if the
game has no such field."
  (cond ((list? owner) (and (and=> (resolve-module owner #f #:ensure #f)
                                   (lambda (module) (module-local-variable module field)))
                            'value))
        ((not (memq field (fields-of owner))) #f)
        ((eq? (kind-of owner) 'event) 'value)
        (else (field-type (definition-handle (lookup owner)) field))))

(define (numeric? owner field)
  (number-type? (type-of owner field)))
