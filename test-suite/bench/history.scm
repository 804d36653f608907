;;; What history costs: snapshots of a large world, and memory over a long run.

(use-modules (reprise) (rnrs bytevectors) (support timing))

(define-component position (x f64) (y f64))
(define-component velocity (x f64) (y f64))
(define-system move ((p position) (v velocity))
  (set! v.x (+ v.x dt))
  (set! v.y (+ v.y dt))
  (set! p.x (+ p.x (* v.x dt)))
  (set! p.y (+ p.y (* v.y dt))))

(define (populate! count)
  (restart!)
  (spawn-many! count position velocity)
  (system-tier move)
  (step!))

(heading "Memory, with 1,000 moving entities and the timeline's default budget")
(populate! 1000)
(for-each (lambda (tick)
            (step! (- tick (current-tick)))
            (row (simple-format #f "at tick ~a" tick) "~7,1f MB resident"
                 (megabytes-resident)))
          '(10000 25000 50000 75000 100000))
(row "every tick is kept for the last" "~7,1f s"
     (let loop ((tick 100000))
       (if (= (seek! tick) tick) (loop (- tick 1)) (* (- 100000 tick 1) dt))))

;; Each is timed just after a tick, when every chunk of the world has changed.
(define (after-a-tick thunk)
  (median (map (lambda (_) (step!) (nanoseconds thunk)) (iota 301))))

(populate! 100000)
(define saved (snapshot))
(define copy
  (let* ((size (* 100000 5 8))          ;an id and four fields
         (from (make-bytevector size 1))
         (to (make-bytevector size 2)))
    (car (medians 1 301 (lambda () (bytevector-copy! from 0 to 0 size))))))

(heading "A world of 100,000 entities; the target is 0.1 of one memcpy")
(for-each (lambda (label time) (row label "~7,1f us ~7,3f" (/ time 1000) (/ time copy)))
          '("memcpy of its 4 MB" "snapshot" "restore!")
          (list copy (after-a-tick snapshot) (after-a-tick (lambda () (restore! saved)))))
