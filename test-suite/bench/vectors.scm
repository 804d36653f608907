;;; Systems written with vectors, beside the same written for x and y.  The times are the
;;; process's CPU time, on all cores together.

(use-modules (ice-9 match) (reprise) (reprise internal compiler tiers) (reprise vectors)
             (srfi srfi-1) (support timing))

(define-component position (x f64) (y f64))
(define-component velocity (x f64) (y f64))
(define-resource hero (who entity) (x f64 320) (y f64 180))

(define population 20000)

(define-system populate () #:set start
  (resource-set! hero 'who (spawn! (position #:x 320 #:y 180)))
  (do ((i 0 (+ i 1))) ((= i population))
    (spawn! (position #:xy (vec (random 640.0) (random 360.0)))
            (velocity #:xy (make-polar 40 i)))))

(define aim-with-vectors
  '(set! v.xy (* 40 (normalize (- h.xy p.xy)))))

(define aim-with-x-and-y
  '(let* ((dx (- h.x p.x)) (dy (- h.y p.y)) (length (sqrt (+ (* dx dx) (* dy dy)))))
     (set! v.x (if (zero? length) 0.0 (* 40 (/ dx length))))
     (set! v.y (if (zero? length) 0.0 (* 40 (/ dy length))))))

(define cases
  `(("moving"
     (set! p.xy (+ p.xy (* dt v.xy)))
     (begin (set! p.x (+ p.x (* dt v.x))) (set! p.y (+ p.y (* dt v.y)))))
    ("chasing an entity"
     (with-entity h.who ((h position)) ,aim-with-vectors)
     (with-entity h.who ((h position)) ,aim-with-x-and-y))
    ("chasing a resource" ,aim-with-vectors ,aim-with-x-and-y)))

(define (time-of body ticks)
  (lambda ()
    (eval `(define-system subject ((p position) (v velocity) (h hero)) ,body)
          (current-module))
    (restart!)
    (if (eq? (highest-tier) 'native) (require-native 'subject) (system-tier 'subject))
    (step!)
    (let ((start (get-internal-run-time)))
      (step! ticks)
      (/ (* (- (get-internal-run-time) start) (/ 1e9 internal-time-units-per-second))
         ticks population))))

(for-each
 (lambda (tier ticks)
   (heading (format #f "Vectors in ~a code, for each of ~a entities" tier population))
   (parameterize ((highest-tier tier) (time-limit 60))
     (for-each (match-lambda
                 ((name vectors plain)
                  (match (take-turns 5 (time-of vectors ticks) (time-of plain ticks))
                    ((ours other)
                     (row name "~7,2f ns~a" ours (beside "x and y" ours other 1 "ns"))))))
               cases)))
 '(native bytecode) '(300 3))
