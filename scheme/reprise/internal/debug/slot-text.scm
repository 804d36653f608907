;;; The inside of a value as numbered lines, for ,inspect.

(define-module (reprise internal debug slot-text)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal debug slots)
  #:use-module (reprise internal debug summaries)
  #:use-module (srfi srfi-1)
  #:export (slot-lines))

(define most-listed 100)

(define (inner-slot number slot)
  (match (list-slots slot number 1)
    ((inner) inner)
    (() (fail "~a has no slot ~a" (value-summary (slot-value slot)) number))))

(define (slot->line slot number)
  (simple-format #f "[~a]~a ~a" number
                 (if (eqv? (slot-key slot) number)
                     ""
                     (string-append " " (value-summary (slot-key slot)) " ="))
                 (value-summary (slot-value slot))))

(define (slot-lines value path)
  "Return lines for the slots of what the slots numbered PATH lead to from VALUE."
  (let* ((slot (fold inner-slot (value-slot 'value value) path))
         (slots (list-slots slot 0 most-listed))
         (more (- (count-slots slot) most-listed)))
    (if (null? slots)
        (list (value-summary (slot-value slot)))
        (append (map slot->line slots (iota (length slots)))
                (if (> more 0) (list (simple-format #f "and ~a more" more)) '())))))
