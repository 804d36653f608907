;;; The facts (engine/world/facts.h) about the world's variables and the objects that it
;;; holds.  They are taken after every move, so only the first few parts of each count.

(define-module (reprise internal explore object-facts)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal objects globals)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal tracking variables)
  #:use-module (srfi srfi-1)
  #:export (add-object-facts))

(define parts-of-each 64)
(define most-held 32)
(define longest-vector 4096)

(define (add-facts subject value facts)
  (define left parts-of-each)
  (define (add subject value facts)
    (set! left (- left 1))
    (cond ((negative? left) facts)
          ((or (scalar? value) (string? value)) (%value-fact subject value facts))
          ;; The order of a list would make every shuffle a new world.
          ((list? value)
           (fold (lambda (item facts) (add (%mix subject 1) item facts))
                 (%value-fact subject (length value) facts)
                 (list-head value (min left (length value)))))
          ((and (vector? value) (> (vector-length value) longest-vector)) facts)
          (else (fold (match-lambda*
                        (((step . value) facts) (add (%mix subject step) value facts)))
                      (if (procedure? value)
                          (%value-fact subject (identify value) facts)
                          facts)
                      (object-slots value)))))
  (add subject value facts))

(define (identify procedure)
  (match (object-shape procedure)
    (('closure owner index _) (list owner index))
    (_ (procedure-name procedure))))

(define (add-object-facts facts)
  (let ((held (%held-objects)))
    (fold (lambda (global facts)
            (add-facts (%mix 0 (global-key global)) (variable-ref (global-variable global))
                       facts))
          (fold (lambda (object facts) (add-facts 0 object facts))
                facts (list-head held (min most-held (length held))))
          (world-globals))))
