;;; Flocking, with about twenty neighbours each, beside the same in LuaJIT with a grid.

(use-modules (ice-9 format) (reprise) (reprise physics) (support timing))

(define-component boid)

(define sight 40.0)
(define elbow-room 12.0)
(define top-speed 80.0)
(define side 0.0)

(define (square x) (* x x))

(define-system steer (boid (p position) (v velocity))
  (let ((n 0) (to-x 0.0) (to-y 0.0) (with-x 0.0) (with-y 0.0) (away-x 0.0) (away-y 0.0))
    (for-each (lambda (other)
                (unless (eqv? other p)
                  (with-entity other ((q position) (w velocity))
                    (let ((dx (- q.x p.x))
                          (dy (- q.y p.y)))
                      (set! n (+ n 1))
                      (set! to-x (+ to-x dx))
                      (set! to-y (+ to-y dy))
                      (set! with-x (+ with-x w.x))
                      (set! with-y (+ with-y w.y))
                      (when (< (+ (square dx) (square dy)) (square elbow-room))
                        (set! away-x (- away-x dx))
                        (set! away-y (- away-y dy)))))))
              (entities-near p.x p.y sight #:with (list boid)))
    (when (> n 0)
      (set! v.x (+ v.x (* dt (+ (/ to-x n) (- (/ with-x n) v.x) (* 8 away-x)))))
      (set! v.y (+ v.y (* dt (+ (/ to-y n) (- (/ with-y n) v.y) (* 8 away-y))))))))

(define (wrap place)
  (- place (* side (floor (/ place side)))))

(define-system fly (boid (p position) (v velocity))
  (let ((speed (sqrt (+ (square v.x) (square v.y)))))
    (when (> speed top-speed)
      (set! v.x (/ (* v.x top-speed) speed))
      (set! v.y (/ (* v.y top-speed) speed))))
  (set! p.x (wrap (+ p.x (* v.x dt))))
  (set! p.y (wrap (+ p.y (* v.y dt)))))

(define count 0)

(define-system populate () #:set start
  (define seed 1)
  (define (draw)
    (set! seed (modulo (* seed 16807) 2147483647))
    (/ seed 2147483647.0))
  (set! side (* 16.0 (sqrt count)))
  (do ((i 0 (+ i 1))) ((= i count))
    (spawn! boid (hitbox #:width 0.01 #:height 0.01)
            (position #:x (* side (draw)) #:y (* side (draw)))
            (velocity #:x (- (* 100 (draw)) 50) #:y (- (* 100 (draw)) 50)))))

(define ticks 60)

(define (compare agents rounds)
  (set! count agents)
  (restart!)
  (for-each require-native (list steer fly))
  (parameterize ((time-limit 60)) (step!))
  (let* ((start (snapshot))
         (times (take-turns rounds
                            (lambda () (restore! start) (car (medians 1 ticks step!)))
                            (lambda () (in-luajit "flock" count ticks)))))
    (row (format #f "~:d agents" count) "~7,2f ms~a" (/ (car times) 1e6)
         (beside "LuaJIT" (car times) (cadr times) 1e6 "ms"))))

(heading "An undoable tick of a flock; the target is under 1 × LuaJIT")
(compare 5000 5)
(compare 50000 3)
