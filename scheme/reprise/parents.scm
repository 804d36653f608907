;;; Parents and children: entities that move, are drawn and are despawned with another.

(define-module (reprise parents)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world specs)
  #:use-module (reprise internal world templates)
  #:use-module (reprise sprites)
  #:use-module (srfi srfi-1)
  #:export (offset
            child
            set-parent!
            find-child)
  #:re-export (parent-of
               children-of))

(define-component offset
  "Where a child is from its PARENT, and how it is turned, scaled and flipped.  Children are
drawn in rising ORDER, and below 0 behind their parent."
  (parent entity #:despawn-with? #t)
  (name symbol)
  (x f64)
  (y f64)
  (z f64)
  (angle f32)
  (scale-x f32 1)
  (scale-y f32 1)
  (flip-x? bool)
  (flip-y? bool)
  (order i32))

(define (child . arguments)
  "Return a child for a template or `spawn!', made of ARGUMENTS: parts, templates and
children, and perhaps #:name and a symbol."
  (let loop ((arguments arguments) (name #f) (specs '()))
    (match arguments
      (() (let ((specs (reverse specs)))
            (when (given-parent (flatten-specs specs))
              (fail "a `child' has its parent already; leave out #:parent"))
            (cons* #:child name specs)))
      ((#:name (? symbol? name) . rest) (loop rest name specs))
      ((#:name . _) (fail "#:name of `child' takes a symbol"))
      ((object . rest) (loop rest name (cons (object->spec object) specs))))))

(define (set-parent! entity parent)
  "Make ENTITY a child of PARENT, or of nothing if that is #f, and leave it where it is."
  (if parent
      (attach! entity
               (apply offset #:parent parent
                      (append-map (match-lambda
                                    ((field . value) (list (symbol->keyword field) value)))
                                  (offset-for entity parent))))
      (detach! entity offset)))

(define (find-child entity wanted)
  "Return the nearest descendant of ENTITY that has the name WANTED, or was spawned from
the template WANTED; or #f."
  (define name
    (cond ((symbol? wanted) wanted)
          ((handle-of? 'template wanted) (handle-name wanted))
          (else (fail "expected the name of a child or a template, but got ~s" wanted))))
  (define (named? child)
    (and (symbol? wanted) (eq? (child-name child) name)))
  (define (instance? child)
    (match (%origin child)
      ((_ templates _) (includes-template? templates name))
      (#f #f)))
  (let search ((generation (children-of entity)))
    (and (pair? generation)
         (or (find named? generation)
             (find instance? generation)
             (search (delv entity (append-map children-of generation)))))))
