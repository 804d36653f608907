;;; A whole tick of one system, beside the same loop in C and in LuaJIT.

(use-modules (ice-9 format) (reprise) (reprise internal compiler tiers)
             ((rnrs bytevectors) #:select (bytevector-copy)) (srfi srfi-4) (support timing)
             (system foreign) (system foreign-library))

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
  (set! wanted count)
  (restart!)
  (require-native fall)
  (parameterize ((time-limit 60)) (step!))
  ;; The balls bounce more and more often, so every turn times the same first ticks.
  (let ((start (snapshot))
        (columns (map column (list position position velocity velocity) '(x y x y))))
    (define (ours tier ticks)
      (lambda ()
        (parameterize ((highest-tier tier) (time-limit 60))
          (restore! start)
          (system-tier fall)
          (car (medians 1 ticks step!)))))
    (define (in-c)
      (let ((copies (map (compose bytevector->pointer bytevector-copy) columns)))
        (car (medians 1 ticks (lambda () (apply fall-in-c count copies))))))
    (define (report label time name other)
      (row label "~7,2f ns~a" (/ time count) (beside name time other count "ns")))
    (heading (format #f "An undoable tick of ~:d falling entities, for each entity" count))
    (apply (lambda (native c arrays unboxed tables)
             (report "native; target 2 ×" native "C in place" c)
             (report "native; target under 1 ×" native "LuaJIT, FFI arrays" arrays)
             (report "unboxed bytecode; under 1 ×" unboxed "LuaJIT, tables" tables))
           (take-turns 5
                       (ours 'native ticks)
                       in-c
                       (lambda () (in-luajit "arrays" count ticks))
                       (ours 'bytecode ticks)
                       (lambda () (in-luajit "tables" count ticks))))
    (report "generic bytecode" ((ours 'generic 3)) "C in place" (in-c))))

(compare 100000 200)
(compare 1000000 60)
