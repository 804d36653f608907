;;; A whole tick of one system, beside the same loop in C and in LuaJIT.

(use-modules (ice-9 format) (reprise) (reprise internal compiler tiers) (srfi srfi-4)
             (support timing) (system foreign) (system foreign-library))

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

(define (tick-in-c count)
  (let ((fall (foreign-library-function (cadr (command-line)) "fall"
                                        #:arg-types (list long '* '* '* '*)))
        (columns (map (lambda (component field)
                        (bytevector->pointer
                         (list->f64vector (map (lambda (e) (field-ref e component field))
                                               (entities position)))))
                      (list position position velocity velocity)
                      '(x y x y))))
    (lambda () (apply fall count columns))))

(define (compare count ticks)
  (set! wanted count)
  (restart!)
  (require-native fall)
  (parameterize ((time-limit 60)) (step!))
  (step! 300)                           ;by when the timeline has its memory
  (let ((in-c (tick-in-c count)))
    (define (ours tier ticks)
      (lambda ()
        (parameterize ((highest-tier tier) (time-limit 60))
          (system-tier fall)
          (car (medians 1 ticks step!)))))
    (define (report label time name other)
      (row label "~7,2f ns~a" (/ time count) (beside name time other count "ns")))
    (heading (format #f "An undoable tick of ~:d falling entities, for each entity" count))
    (apply (lambda (native c arrays unboxed tables)
             (report "native; target 2 ×" native "C in place" c)
             (report "native; target under 1 ×" native "LuaJIT, FFI arrays" arrays)
             (report "unboxed bytecode; under 1 ×" unboxed "LuaJIT, tables" tables))
           (take-turns 5
                       (ours 'native ticks)
                       (lambda () (car (medians 1 ticks in-c)))
                       (lambda () (in-luajit "arrays" count ticks))
                       (ours 'bytecode (quotient ticks 4))
                       (lambda () (in-luajit "tables" count ticks))))
    (report "generic bytecode" ((ours 'generic 3))
            "C in place" (car (medians 1 ticks in-c)))))

(compare 100000 200)
(compare 1000000 60)
