;;; The facts (engine/world/facts.h) about the world's variables, the objects that it holds,
;;; and where its scripts wait.  They are taken after every move, so only the first few
;;; count.

(define-module (reprise internal explore object-facts)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal objects globals)
  #:use-module (reprise internal objects kinds)
  #:use-module (reprise internal scripts sleepers)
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
                        (((edge . value) facts) (add (%mix subject edge) value facts)))
                      (if (procedure? value)
                          (%value-fact subject (identify value) facts)
                          facts)
                      (object-slots value)))))
  (add subject value facts))

(define (identify procedure)
  (match (object-shape procedure)
    (('closure owner index _) (list owner index))
    (_ (procedure-name procedure))))

(define (add-script-facts facts)
  (let ((scripts (filter (compose %alive? car) (all-sleepers))))
    (fold (match-lambda* (((key label . _) facts)
                          (%value-fact (%mix 1 key) (list label) facts)))
          facts
          (append-map (compose all-frames sleeper-suspension cdr)
                      (list-head scripts (min most-held (length scripts)))))))

(define (add-object-facts facts)
  (let ((held (%held-objects)))
    (fold (lambda (global facts)
            (add-facts (%mix 0 (global-key global)) (variable-ref (global-variable global))
                       facts))
          (fold (lambda (object facts) (add-facts 0 object facts))
                (add-script-facts facts) (list-head held (min most-held (length held))))
          (world-globals))))
