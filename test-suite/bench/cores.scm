;;; A heavy native system on one core and on more.  Each count has a process of its own.

(use-modules (ice-9 format) (ice-9 match) (ice-9 popen) (reprise) (srfi srfi-1)
             (support timing))

(define-component position (x f64) (y f64))
(define-component velocity (x f64) (y f64))

(define-system orbit ((p position) (v velocity))
  "Fall toward a ring of eight suns."
  (do ((sun 0 (+ sun 1))) ((= sun 8))
    (let* ((angle (+ (* 0.785 sun) (* 0.001 p.x)))
           (dx (- (* 200 (cos angle)) p.x))
           (dy (- (* 200 (sin angle)) p.y))
           (pull (/ (* 9000 dt) (+ (* dx dx) (* dy dy) 400))))
      (set! v.x (+ v.x (* pull dx)))
      (set! v.y (+ v.y (* pull dy)))))
  (set! p.x (+ p.x (* v.x dt)))
  (set! p.y (+ p.y (* v.y dt))))

(define population 0)

(define-system populate () #:set start
  (do ((i 0 (+ i 1))) ((= i population))
    (spawn! (position #:x (random 500.0) #:y (random 500.0)) velocity)))

(define (measure count)
  (require-native orbit)
  (set! population count)
  (parameterize ((time-limit 60)) (step!))
  (let ((time (car (medians 1 25 step!))))
    (write (list time (world-hash)))))

(define cores (getaffinity 0))

(define (on-cores number count)
  "Return the time of a tick of COUNT entities on NUMBER cores, and the hash at the end."
  (let ((some (make-bitvector (bitvector-length cores) #f)))
    (fold (lambda (_ from)
            (let ((core (bitvector-position cores #t from)))
              (bitvector-set-bit! some core)
              (+ core 1)))
          0 (iota number))
    (setaffinity 0 some)
    (let* ((pipe (open-pipe* OPEN_READ "reprise" "script" (car (command-line))
                             "measure" (number->string count)))
           (outcome (read pipe)))
      (close-pipe pipe)
      outcome)))

(define (compare count)
  (match (on-cores 1 count)
    ((alone hash)
     (row (format #f "~:d entities, 1 core" count) "~7,2f ms" (/ alone 1e6))
     (for-each (lambda (number)
                 (match (on-cores number count)
                   ((time same)
                    (unless (= same hash)
                      (error "the hash depends on the number of cores"))
                    (row (format #f "~:d entities, ~a cores" count number)
                         "~7,2f ms  ~,2f × as fast, with the same hash"
                         (/ time 1e6) (/ alone time)))))
               (filter (lambda (number) (<= number (bitvector-count cores))) '(2 4 8))))))

(match (cdr (command-line))
  (("measure" count) (measure (string->number count)))
  (_ (heading "A tick of a heavy native system; the target is 1.6 × on two cores")
     (compare 20000)
     (compare 200000)))
