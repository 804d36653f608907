;;; Making, changing and removing entities in a tick, as multiples of what C takes to
;;; move one.

(use-modules (ice-9 format) (reprise) (srfi srfi-4) (support timing) (system foreign)
             (system foreign-library))

(define-component position (x f64) (y f64))
(define-component velocity (x f64) (y f64))
(define-component frozen)
(define-template ball position (velocity #:x 3.0 #:y 4.0))

(define unit
  (let* ((count 100000)
         (fall (foreign-library-function (cadr (command-line)) "fall"
                                         #:arg-types (list long '* '* '* '*)))
         (columns (map (lambda (_) (bytevector->pointer (make-f64vector count 1.0)))
                       (iota 4))))
    (/ (car (medians 1 300 (lambda () (apply fall count columns)))) count)))

;; Each is given the number of entities, and those of the tick before.
(define (spawn count _)
  (do ((i 0 (+ i 1))) ((= i count))
    (spawn! (position #:x 1.0 #:y 2.0) (velocity #:x 3.0 #:y 4.0))))
(define (spawn-ball count _)
  (do ((i 0 (+ i 1))) ((= i count))
    (spawn! ball (position #:x 1.0 #:y 2.0))))
(define (spawn-many count _)
  (spawn-many! count (position #:x 1.0 #:y 2.0) (velocity #:x 3.0 #:y 4.0)))
(define (toggle _ all)
  (for-each (lambda (entity) (attach! entity frozen)) all)
  (for-each (lambda (entity) (detach! entity frozen)) all))
(define (despawn _ all)
  (for-each despawn! all))

(define job #f)
(define-system work () (job))

(define (cost count procedure)
  (let ((all (entities position)))
    (set! job (lambda () (procedure count all)))
    (/ (nanoseconds step!) count)))

(define (measure count)
  (define (round _)
    (restart!)
    (map-in-order (lambda (procedure) (cost count procedure))
                  (list spawn toggle despawn spawn-many spawn-ball)))
  (heading
   (format #f "Changes to ~:d entities in one tick, for each; C moves one in ~,2f ns"
           count unit))
  (apply for-each
         (lambda (label target . times)
           (row label "~7,1f ns ~7,0f x   target ~a x" (median times)
                (/ (median times) unit)
                target))
         '("spawn! of two parts" "attach! and detach!" "despawn!" "spawn-many!"
           "spawn! of a template and a part")
         '(500 300 100 100 500)
         (map-in-order round (iota 7))))

(measure 10000)
(measure 100000)
