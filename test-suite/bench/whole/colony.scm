;;; A colony: a thousand workers, each with a script and a bag, gather, craft, eat and
;;; sleep.  colony.lua is the same game.

(use-modules (ice-9 match) (reprise) (reprise questions) (reprise scripts) (reprise space)
             (reprise vectors) (srfi srfi-1) (srfi srfi-9))

(define-record-type <recipe> (recipe product needs ticks) recipe?
  (product recipe-product) (needs recipe-needs) (ticks recipe-ticks))

(define recipes
  (list (recipe 'plank '((wood . 3)) 40)
        (recipe 'axe '((wood . 1) (ore . 2)) 90)
        (recipe 'bread '((grain . 2)) 30)))

(define stores (make-hash-table))

(define-component worker (bag value (make-hash-table)) (hunger f64))
(define-component source (goods symbol) (left f64 20))
(define-component depot)

(define (add! bag item count)
  (hashq-set! bag item (+ (hashq-ref bag item 0) count)))

(define (take! bag item count)
  "Take COUNT of ITEM from BAG, and return true, if it has so many."
  (and (>= (hashq-ref bag item 0) count) (add! bag item (- count))))

(define (somewhere) (position #:x (random 1500.0) #:y (random 1500.0)))

(define-script walk (who place)
  (with-entity who ((p position))
    (let ((goal (field-ref place position 'xy)))
      (while (> (distance p.xy goal) 2)
        (set! p.xy (+ p.xy (* 90 dt (normalize (- goal p.xy)))))
        (wait 1)))))

(define-script gather (who bag item count)
  (while (< (hashq-ref bag item 0) count)
    (match (nearest-entity who ((s source)) (and (eq? s.goods item) (>= s.left 1)))
      (#f (wait 30))
      (place (walk who place)
             (wait 20)
             (with-entity place ((s source))
               (when (>= s.left 1)
                 (set! s.left (- s.left 1))
                 (add! bag item 1)))))))

(define-script craft (who bag plan)
  (for-each (match-lambda ((item . count) (gather who bag item count))) (recipe-needs plan))
  (walk who (nearest-entity who (depot)))
  (wait (recipe-ticks plan))
  (for-each (match-lambda ((item . count) (take! bag item count))) (recipe-needs plan))
  (add! stores (recipe-product plan) 1)
  (add! stores 'made 1))

(define-script live (who)
  (with-entity who ((w worker))
    (while #t
      (craft who w.bag (random-choice recipes))
      (when (> w.hunger 20)
        (if (take! stores 'bread 1)
            (set! w.hunger 0)
            (wait (seconds 2)))))))

(define-system settle () #:set start
  (do ((i 0 (+ i 1))) ((= i 12))
    (spawn! depot (somewhere)))
  (do ((i 0 (+ i 1))) ((= i 300))
    (spawn! (source #:goods (list-ref '(wood ore grain) (modulo i 3))) (somewhere)))
  (do ((i 0 (+ i 1))) ((= i 1000))
    (let ((who (spawn! worker (somewhere))))
      (start-script! (live who) #:owner who))))

(define-system regrow ((s source))
  (set! s.left (min 20 (+ s.left (* 2 dt)))))

(define-system tire ((w worker))
  (set! w.hunger (+ w.hunger dt)))

(define (work-done) (hashq-ref stores 'made 0))
