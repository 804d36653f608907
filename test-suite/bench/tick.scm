;;; A whole tick of one system over 100,000 entities, beside the same loop in C.

(use-modules (reprise) (reprise internal compiler tiers) (srfi srfi-4) (support timing)
             (system foreign) (system foreign-library))

(define count 100000)

(define-component position (x f64) (y f64))
(define-component velocity (x f64) (y f64))
(define gravity 900.0)

(define-system fall ((p position) (v velocity))
  (set! v.y (+ v.y (* gravity dt)))
  (set! p.x (+ p.x (* v.x dt)))
  (set! p.y (+ p.y (* v.y dt)))
  (when (> p.y 360.0)
    (set! p.y 360.0)
    (set! v.y (* -0.9 v.y))))

(do ((i 0 (+ i 1))) ((= i count))
  (spawn! (position #:x (random 640.0) #:y (random 360.0)) (velocity #:x (random 100.0))))

(define in-c
  (let ((fall (foreign-library-function (cadr (command-line)) "fall"
                                        #:arg-types (list long '* '* '* '*)))
        (columns (map (lambda (component field)
                        (bytevector->pointer
                         (list->f64vector (map (lambda (e) (field-ref e component field))
                                               (entities position)))))
                      (list position position velocity velocity)
                      '(x y x y))))
    (lambda () (apply fall count columns))))

(define (compare tier label target rounds runs)
  (parameterize ((highest-tier tier))
    (unless (eq? (system-tier fall) (if (eq? tier 'native) 'native 'bytecode))
      (error (explain fall)))
    (let* ((before (allocated))
           (times (medians rounds runs in-c step!))
           (bytes (/ (- (allocated) before) (* rounds runs count))))
      (row label "~7,2f ns ~7,2f ns ~7,1f x ~7@a ~8,3f" (/ (cadr times) count)
           (/ (car times) count) (/ (cadr times) (car times)) target bytes))))

(heading "An undoable tick of 100,000 falling entities, for each entity")
(row "" "~10@a ~10@a ~9@a ~7@a ~8@a" "Reprise" "C" "ratio" "target" "bytes")
(compare 'native "native" "4 x" 20 50)
(compare 'bytecode "unboxed bytecode" "40 x" 10 30)
(compare 'generic "generic bytecode" "-" 2 5)
