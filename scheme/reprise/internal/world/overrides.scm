;;; Overrides: what an entity has of its own, and not from its templates.  They are specs
;;; whose values do not matter: a part for the fields that were given at spawning or by an
;;; edit, and a `not' for a component that was taken away.

(define-module (reprise internal world overrides)
  #:use-module (ice-9 match)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (add-override
            overrides-less
            specs->origin))

(define (add-override spec overrides)
  (define (about? name)
    (lambda (other) (eq? name (if (part-spec? other) (car other) (cadr other)))))
  (match spec
    (('not (? symbol? name)) (cons spec (remove (about? name) overrides)))
    ((name . fields)
     (let ((old (find (about? name) overrides)))
       (acons name
              (merge-fields (if (and old (part-spec? old)) (cdr old) '())
                            (map (lambda (field) (cons (car field) #t)) fields))
              (delq old overrides))))))

(define (yield-to template overrides)
  "Return OVERRIDES less what TEMPLATE, coming after them, overrides in turn."
  (let ((parts (template-parts template)))
    (filter-map (match-lambda
                  ((and spec ('not (? symbol? name))) (and (not (assq name parts)) spec))
                  ((name . fields)
                   (let ((given (or (assq-ref parts name) '())))
                     (cons name
                           (remove (lambda (field) (assq (car field) given)) fields)))))
                overrides)))

(define (overrides-less specs overrides)
  "Return OVERRIDES without those that the parts among SPECS account for."
  (let ((parts (flatten-specs (filter part-spec? specs))))
    (filter-map (lambda (override)
                  (match (and (part-spec? override) (assq (car override) parts))
                    (#f override)
                    ((name . given)
                     (match (remove (lambda (field) (assq (car field) given))
                                    (cdr override))
                       (() #f)
                       (fields (cons name fields))))))
                overrides)))

(define (specs->origin name specs)
  "Return the origin (see origins.scm) of an entity that is spawned from SPECS."
  (match (filter symbol? specs)
    (() (and name (list name '() '())))
    (templates
     (list name templates
           (fold (lambda (spec overrides)
                   (if (symbol? spec)
                       (yield-to spec overrides)
                       (add-override spec overrides)))
                 '() (remove child-spec? specs))))))
