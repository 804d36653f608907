;;; `xy': the fields x and y of a component, a resource or an event, as one vector.
;;;
;;; It is not stored.  Whatever takes the name turns it into x and y at once, so templates,
;;; edits and recordings know only those.

(define-module (reprise internal world xy)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:export (has-xy?
            fields->xy
            xy->fields
            taking-xy))

(define (has-xy? names)
  "Return true if `xy' stands for x and y where the fields have NAMES."
  (and (memq 'x names) (memq 'y names) (not (memq 'xy names))))

(define (fields->xy owner x y)
  "Return the vector of X and Y, which are fields of what is named OWNER."
  (unless (and (real? x) (real? y))
    (fail "`xy' of `~a' needs real numbers in x and y, which are ~s and ~s" owner x y))
  (make-rectangular (exact->inexact x) (exact->inexact y)))

(define (xy->fields owner vector)
  "Return the x and the y of VECTOR, for the fields of what is named OWNER."
  (unless (number? vector)
    (fail "`xy' of `~a' takes a vector, such as (vec 3 4), not ~s" owner vector))
  (values (real-part vector) (imag-part vector)))

(define (taking-xy owner names make)
  "Return MAKE, a procedure of the keywords and values of OWNER's fields, as one that takes
#:xy too if their NAMES allow."
  (define spread
    (match-lambda
      ((#:xy vector . rest)
       (call-with-values (lambda () (xy->fields owner vector))
         (lambda (x y) (cons* #:x x #:y y (spread rest)))))
      ((keyword value . rest) (cons* keyword value (spread rest)))
      ((#:xy) (fail "#:xy of `~a' has no value" owner))
      (rest rest)))
  (if (has-xy? names)
      (case-lambda                      ;most calls need no list of their arguments
        ((a x) (if (eq? a #:xy)
                   (call-with-values (lambda () (xy->fields owner x))
                     (lambda (x y) (make #:x x #:y y)))
                   (make a x)))
        ((a x b y) (if (or (eq? a #:xy) (eq? b #:xy))
                       (apply make (spread (list a x b y)))
                       (make a x b y)))
        ((a x b y c z) (if (or (eq? a #:xy) (eq? b #:xy) (eq? c #:xy))
                           (apply make (spread (list a x b y c z)))
                           (make a x b y c z)))
        (arguments (apply make (spread arguments))))
      make))
