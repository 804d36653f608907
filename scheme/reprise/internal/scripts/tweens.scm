;;; `tween!', whose steps are in engine/sim/tweens.c.

(define-module (reprise internal scripts tweens)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal scripts waits)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:use-module (srfi srfi-1)
  #:export (tween!))

(define eases                           ;in the order of their numbers
  (cons 'linear (append-map (lambda (curve)
                              (map (lambda (side) (symbol-append side curve))
                                   '(in- out- in-out-)))
                            (%curves))))

(define (ease-number ease)
  (or (list-index (lambda (other) (eq? other ease)) eases)
      (fail "there is no ease named ~s~a; there are `linear', and `in-', `out-' or \
`in-out-' before ~a" ease (if (symbol? ease) (suggestion ease eases) "")
            (string-join (map symbol->string (%curves)) ", "))))

(define (color-field? name)
  (or (eq? name 'tint) (string-suffix? "color" (symbol->string name))))

(define (check-part part)
  (unless (%part? part)
    (fail "`tween!' takes a part, such as (position #:x 100), not ~s" part))
  (let ((owner (%part-owner part)))
    (for-each (match-lambda
                ((name . _)
                 (unless (number-type? (field-type owner name))
                   (fail "`tween!' changes only numbers, but the field `~a' of `~a' is of \
type ~a" name (handle-name owner) (field-type owner name)))))
              (%part-fields part))))

(define (check-unplaced entity part)
  "Refuse PART if ENTITY is a child, whose parent would overwrite a field of it."
  (let ((placed (match (handle-name (%part-owner part))
                  ('position '(x y z))
                  ('sprite '(angle scale-x scale-y))
                  (_ '()))))
    (match (find (lambda (field) (memq (car field) placed)) (%part-fields part))
      ((and (name . _) (? (lambda (_) (parent-of entity))))
       (fail "entity ~a is a child, so the `~a' of its `~a' follows its parent; tween its \
`offset' instead, as in (offset #:~a ...)"
             entity name (handle-name (%part-owner part)) name))
      (_ #t))))

(define (make-tween entity part ticks ease)
  (define schema (schema-of (%part-owner part)))
  (%make-tween entity schema
               (map (match-lambda
                      ((name . value)
                       (list name (%field-ref entity schema name #f) value
                             (color-field? name))))
                    (%part-fields part))
               (present-time) ticks ease (real-time?)))

(define* (start stack entity part ticks #:key (ease 'linear))
  "(tween! entity part ticks [#:ease name]): take the fields of PART to its values."
  (check-part part)
  (check-ticks 'tween! ticks)
  (let ((ease (ease-number ease))
        (resource? (resource? (%part-owner part))))
    (cond ((or resource? (%alive? entity))
           (check-unplaced entity part)
           (let ((tween (make-tween (and (not resource?) entity) part ticks ease)))
             (if (zero? ticks)
                 (%step-tween! tween (all-schemas))
                 (suspend stack (list 'tween! tween)))))
          ;; It takes one step all the same, or a loop of it would never let the tick end.
          ((positive? ticks) (suspend stack (list 'wait (+ (present-time) (min ticks 1))))))
    *unspecified*))

(define (resume stack awaited)
  (when (%step-tween! (second awaited) (all-schemas))
    (suspend stack awaited)))

(define tween! (make-intrinsic 'tween! start resume))
