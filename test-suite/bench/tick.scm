;;; A whole tick of one system, beside the same loop in C and in LuaJIT: in the first
;;; seconds, and after three minutes, when the timeline is full.

(use-modules (ice-9 format) (ice-9 match) (reprise) (reprise internal compiler tiers)
             (srfi srfi-4) (support timing) (system foreign) (system foreign-library))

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

(define wanted 0)

(define-system populate () #:set start
  (do ((i 0 (+ i 1))) ((= i wanted))
    (spawn! (position #:x (random 640.0) #:y (random 360.0))
            (velocity #:x (random 100.0)))))

(define fall-in-c
  (foreign-library-function (cadr (command-line)) "fall"
                            #:arg-types (list long '* '* '* '*)))

(define (column component field)
  (list->f64vector (map (lambda (e) (field-ref e component field)) (entities position))))

(define (compare count ticks)
  ;; The balls bounce more and more often.  So C starts from where ours now are.
  (define (measure title)
    (define columns (map column (list position position velocity velocity) '(x y x y)))
    (define pointers (map bytevector->pointer columns))
    (define (report label time name other)
      (row (string-append title label) "~7,2f ns~a" (/ time count)
           (beside name time other count "ns")))
    (match (take-turns 5
                       (lambda () (car (medians 1 ticks step!)))
                       (lambda ()
                         (car (medians 1 ticks
                                       (lambda () (apply fall-in-c count pointers)))))
                       (lambda () (in-luajit "arrays" count ticks)))
      ((native c arrays)
       (report "; target 2 ×" native "C in place" c)
       (report "; under 1 ×" native "LuaJIT, FFI arrays" arrays))))
  (set! wanted count)
  (restart!)
  (require-native fall)
  (parameterize ((time-limit 60)) (step!))
  (heading (format #f "An undoable tick of ~:d falling entities, for each entity" count))
  (measure "at first")
  (step! (- (seconds 180) (current-tick)))
  (measure "later")
  (parameterize ((highest-tier 'bytecode) (time-limit 60))
    (row "bytecode" "~7,2f ns" (/ (car (medians 1 3 step!)) count))))

(compare 100000 60)
(compare 1000000 30)
