;;; Making, changing and removing entities from systems, as multiples of what C takes to
;;; move one.  Each round goes on from the last, as play would.

(use-modules (ice-9 format) (reprise) (srfi srfi-4) (support timing) (system foreign)
             (system foreign-library))

(define-component position (x f64) (y f64))
(define-component velocity (x f64) (y f64))
(define-component frozen)
(define-template ball position (velocity #:x 3.0 #:y 4.0))
(define-resource job (name symbol) (count i32))

(define unit
  (let* ((count 100000)
         (fall (foreign-library-function (cadr (command-line)) "fall"
                                         #:arg-types (list long '* '* '* '*)))
         (columns (map (lambda (_) (bytevector->pointer (make-f64vector count 1.0)))
                       (iota 4))))
    (/ (car (medians 1 300 (lambda () (apply fall count columns)))) count)))

(define-system work ((j job))
  (case j.name
    ((spawn) (do ((i 0 (+ i 1))) ((= i j.count))
               (spawn! (position #:x i #:y 2.0) (velocity #:x 3.0 #:y 4.0))))
    ((spawn-ball) (do ((i 0 (+ i 1))) ((= i j.count))
                    (spawn! ball (position #:x i #:y 2.0))))
    ((spawn-many)
     (spawn-many! j.count (position #:x 1.0 #:y 2.0) (velocity #:x 3.0 #:y 4.0)))
    ((toggle) (for-each-entity ((p position)) (attach! p frozen))
              (for-each-entity ((p position)) (detach! p frozen)))
    ((despawn) (for-each-entity ((p position)) (despawn! p)))))

(require-native work)

(define (measure count)
  (define (cost name)
    (resource-set! job 'name name)
    (/ (nanoseconds step!) count))
  (define (round _)
    (map-in-order (lambda (name)
                    (let ((time (cost name)))
                      (when (memq name '(spawn-many spawn-ball))
                        (cost 'despawn))
                      time))
                  '(spawn toggle despawn spawn-many spawn-ball)))
  (resource-set! job 'count count)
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
         '(230 210 52 100 230)
         (map-in-order round (iota 21))))

(measure 10000)
(measure 100000)
