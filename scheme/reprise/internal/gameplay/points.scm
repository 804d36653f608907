;;; Points in the plane, which are complex numbers.  Where one is wanted, an entity will do.

(define-module (reprise internal gameplay points)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal world components)
  #:export (position-of
            finite-point?
            ->point))

(define-helper (position-of entity)
  "Return where ENTITY is.  Like `p.x', it works until the query that despawned it ends."
  (let ((position (schema-named 'position)))
    (make-rectangular (%field-ref entity position 'x #t)
                      (%field-ref entity position 'y #t))))

(define-helper (finite-point? point)
  (and (finite? (real-part point)) (finite? (imag-part point))))

(define-helper (->point object)
  "Return OBJECT, a point or an entity, as an inexact point."
  (cond ((exact-integer? object) (position-of object))
        ((number? object) (exact->inexact object))
        (else (fail "expected an entity, or a point such as 30.0+40.0i, but got ~s"
                    object))))
