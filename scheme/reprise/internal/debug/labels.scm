;;; The words for an entity, which all tools use, and the way back from those to it.
;;;
;;; An entity is an integer, so in a value with no type a small one cannot be told from a
;;; number.  A large one can: no number is likely to be the id of a level's entity, or of a
;;; living one in a slot that has been used before.

(define-module (reprise internal debug labels)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal debug roles)
  #:use-module (reprise internal world names)
  #:use-module (reprise internal world offsets)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (entity->string
            origin->string
            labelled
            surely-entity?
            event-field-type
            mention
            mention-entities))

(define generation-unit (ash 1 32))

(define (short-number entity)
  (receive (generation slot) (floor/ entity generation-unit)
    (if (zero? generation)
        (number->string slot)
        (string-append (number->string slot) ":" (number->string generation)))))

(define (entity->string entity)
  "Return the name of ENTITY in the level, or its path there.  For any other, return its
first template or its script, its slot and, if that has been used before, its generation."
  (define (numbered name)
    (string-append (symbol->string name) " " (short-number entity)))
  (match (if (%alive? entity)
             (list (%origin entity) (level-name entity) (child-name entity))
             (list #f (level-name entity) #f))
    ((or (((? symbol? name) . _) . _) (_ (? symbol? name) _)) (symbol->string name))
    ((_ (? pair? path) _) (string-join (map symbol->string path) "/"))
    ((or (_ _ (? symbol? name)) ((#f (name . _) _) . _)) (numbered name))
    (_ (match (and (%alive? entity) (entity-role entity))
         (#f (numbered 'entity))
         (('script name) (numbered name))
         (('mode name) (string-append "mode " (numbered name)))))))

(define (origin->string entity origin)
  "Do as `entity->string' for ENTITY of another world, in which it has ORIGIN."
  (match origin
    (((? symbol? name) . _) (symbol->string name))
    ((#f (name . _) _) (simple-format #f "~a ~a" name (short-number entity)))
    (_ (string-append "entity " (short-number entity)))))

(define (labelled text)
  "Return the living entity whose label is the string TEXT, or ends in it; or #f."
  (define (number text)
    (match (and (string-every char-set:digit text) (string->number text))
      ((? (lambda (number) (and number (< 0 number (ash 1 60)))) number) number)
      (_ #f)))
  (define (by-number word)
    (match (map number (string-split word #\:))
      (((? integer? entity)) entity)
      (((? integer? slot) (? integer? generation))
       (and (< generation (ash 1 28)) (< slot generation-unit)
            (+ slot (* generation generation-unit))))
      (_ #f)))
  (define (by-name word)
    (match (map string->symbol (string-split word #\/))
      ((name) (%ledger-ref %names name))
      (path (or (%ledger-ref %names path) (%ledger-ref %names (string->symbol word))))))
  (unless (string? text)
    (fail "expected the label of an entity, as a string, but got ~s" text))
  (match (reverse (string-tokenize text))
    (() #f)
    ((word . _) (let ((entity (or (by-number word) (by-name word))))
                  (and (%alive? entity) entity)))))

;;; Entities inside other values.

(define (surely-entity? value)
  (and (exact-integer? value) (< 10000 value (ash 1 60)) (%game-thread?)
       (->bool (or (level-name value) (and (>= value generation-unit) (%alive? value))))))

(define (event-field-type field value)
  "An event's fields have no types.  Return `entity' if FIELD, which has VALUE, is `who'."
  (and (eq? field 'who) (exact-integer? value) (< 0 value (ash 1 60)) 'entity))

(define-record-type <mention>
  (make-mention text)
  mention?
  (text mention-text))

(set-record-type-printer! <mention>
  (lambda (mention port) (simple-format port "#<~a>" (mention-text mention))))

(define (mention entity)
  "Return what is printed for ENTITY among data: (named hero), as in a level, or else
something like #<grunt 9:6>."
  (match (level-name entity)
    (#f (make-mention (entity->string entity)))
    (name (list 'named name))))

(define* (mention-entities datum #:optional (entity? surely-entity?) (mention mention))
  "Return DATUM, which is not circular, with the `mention' of each entity in its place."
  (let copy ((datum datum))
    (cond ((pair? datum) (cons (copy (car datum)) (copy (cdr datum))))
          ((vector? datum) (list->vector (map copy (vector->list datum))))
          ((entity? datum) (mention datum))
          (else datum))))
