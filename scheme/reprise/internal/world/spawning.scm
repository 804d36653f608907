;;; Spawning an entity from specs, with its children and theirs.

(define-module (reprise internal world spawning)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal world names)
  #:use-module (reprise internal world offsets)
  #:use-module (reprise internal world overrides)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (spawn-in-play!
            spawn-as!
            spawn-child!))

(define-record-type <plan>
  (make-plan parts recipe origin children)
  plan?
  (parts plan-parts)
  (recipe plan-recipe)
  (origin plan-origin)
  (children plan-children))             ;an alist from their names to their plans

(define (plan name specs)
  (let ((parts (spawned-parts specs)))
    (make-plan parts (recipe parts) (specs->origin name specs) (children-plans specs))))

;; From lists of templates.  A game spawns the same few over and over.
(define-derived (known-children)
  (make-hash-table))

(define (children-plans specs)
  (define (plans)
    (map (match-lambda ((name . specs) (cons name (plan #f specs))))
         (flatten-children specs)))
  (cond ((not (offset-schema)) '())
        ((any child-spec? specs) (plans))
        (else (let ((templates (filter symbol? specs)))
                (or (hash-ref (known-children) templates)
                    (hash-set! (known-children) templates (plans)))))))

(define (child-recipe plan parent)
  (if (offset-part (plan-parts plan))   ;an edit may have taken it away
      (cons `(,(offset-schema) (parent . ,parent)) (plan-recipe plan))
      (plan-recipe plan)))

(define (add-children! parent plan add!)
  "Give PARENT the children of PLAN, or on an error despawn it.  ADD! takes PARENT, and the
name and the plan of a child."
  (unless (null? (plan-children plan))
    (let ((done? #f))
      (unwind-protect (begin
                        (for-each (match-lambda ((name . plan) (add! parent name plan)))
                                  (plan-children plan))
                        (set! done? #t))
        (unless done?
          (%despawn! parent #t))))))

(define (add-in-play! parent name plan)
  (add-children! (%spawn-recipe! (child-recipe plan parent) (plan-origin plan))
                 plan add-in-play!))

(define (spawn-in-play! count specs)
  "Spawn COUNT entities of SPECS with the next ids of play, and return a list of them."
  (let ((plan (plan #f specs)))
    (check-parent (plan-parts plan))
    (map-in-order (lambda (_)
                    (let ((entity (%spawn-recipe! (plan-recipe plan) (plan-origin plan))))
                      (add-children! entity plan add-in-play!)
                      (place-family! entity)
                      entity))
                  (iota count))))

(define (add-claimed! parent name plan)
  (let ((child (claim-child! parent name)))
    (unless (%alive? child)             ;as it may be, with another parent
      (%spawn-as! (list child) (child-recipe plan parent) (plan-origin plan))
      (add-children! child plan add-claimed!)
      (when (given-parent (plan-parts plan))
        (place-family! child)))))

(define (spawn-as! ids name specs)
  "Spawn an entity of SPECS for each of IDS.  NAME is its name in the level, or #f."
  (let ((plan (plan name specs)))
    (%spawn-as! ids (plan-recipe plan) (plan-origin plan))
    (when (offset-schema)
      (for-each (lambda (entity)
                  (add-children! entity plan add-claimed!)
                  (place-family! entity))
                ids))))

(define (spawn-child! parent name specs)
  "Give PARENT the child NAME that `flatten-children' has with SPECS, but do not
place it."
  (unless (%alive? parent)
    (fail "the parent of `~a' is not alive" name))
  (add-claimed! parent name (plan #f specs)))
