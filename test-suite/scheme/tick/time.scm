(use-modules (reprise) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "time")

(define-game #:seed 7)
(define-component position (x f64) (tag value))
(define-resource clock (now i32))
(define-system churn ((c clock))
  (set! c.now (current-tick))
  (spawn! (position #:x (random 1.0) #:tag (list (random 100) (key-down? 'a))))
  (for-each-entity ((p position)) (when (zero? (random 5)) (despawn! p))))

(define (hash-after ticks) (step! ticks) (world-hash))

(restart!)
(define first-run (hash-after 20))
(test-equal "a tick sees its own number" '(20 20)
  (list (current-tick) (resource-ref clock 'now)))
(test-equal "restarting gives the same run" first-run (begin (restart!) (hash-after 20)))

(press-key! 'a)
(step!)
(define saved (snapshot))
(define later (hash-after 30))
(release-key! 'a)
(step!)
(test-equal "a snapshot holds all that decides the future" (list later later)
  (map (lambda (_) (restore! saved) (hash-after 30)) '(1 2)))

(define-game #:seed 8)
(test-equal "a seed waits for the next restart" later
  (begin (restore! saved) (hash-after 30)))
(test-assert "and then changes the run"
  (begin (restart!) (not (= first-run (hash-after 20)))))

(test-equal "all NaNs hash as one" 1
  (length (delete-duplicates
           (map (lambda (nan) (restart!) (spawn! (position #:x nan #:tag nan)) (world-hash))
                (list +nan.0 (- +inf.0 +inf.0) (- (/ 0.0 0.0)))))))

(test-assert "random keeps to its range and exactness"
  (every (lambda (limit)
           (let ((draws (map (lambda (_) (random limit)) (iota 200))))
             (and (every (lambda (x) (and (<= 0 x) (< x limit))) draws)
                  (any (lambda (x) (>= x (/ limit 2))) draws)
                  (eq? (exact? limit) (exact? (car draws))))))
         (list 2 1000 (expt 10 30) 0.5)))

(test-begin "input")
(start-afresh!)
(define (space) (step!) (list (key-pressed? 'space) (key-down? 'space)))
(press-key! 'space)
(test-assert "input waits for the next tick" (not (key-down? 'space)))
(test-equal "a held key is pressed once" '((#t #t) (#f #t))
  (let ((a (space))) (list a (space))))
(release-key! 'space)
(test-equal "a released key" '(#f #f) (space))
(press-key! 'space)
(release-key! 'space)
(test-equal "a tap within a tick is pressed once" '((#t #f) (#f #f))
  (let ((a (space))) (list a (space))))
(test-refused "a misspelt key" "spcae is not the name of a key; the nearest is `space'"
  (key-down? 'spcae))
(test-end)

(test-begin "a failed tick is undone")
(define-component position (x f64))
(define trouble (const #t))
(define-system early ((p position)) (set! p.x (+ p.x 1.0)))
(define-system late ((p position))
  (spawn! position)
  (despawn! p)
  (random 10)
  (trouble))
(spawn-many! 3 position)
(press-key! 'a)
(compile-systems!)

(define (test-trouble name pattern thunk)
  (set! trouble thunk)
  (test-refused name (string-append "time.scm:[0-9]+: system `late': .*" pattern) (step!)))

(test-trouble "an error" "Wrong type" (lambda () (car (current-tick))))
(test-trouble "any raised object" "raised 42" (lambda () (raise-exception 42)))
(test-trouble "recursion" "recursing too deeply" (lambda () (let deep () (+ 1 (deep)))))
(test-trouble "recursion through C" "Stack overflow"
  (lambda () (let deep () (sort '(1 2) (lambda _ (deep))))))
(test-trouble "a negative index" "out of range.*-1"
  (lambda () (list-ref '(1) (- (+ 1 (random 1))))))
(test-trouble "one that the game catches and shows" "0 .*-1"
  (lambda ()
    (catch 'out-of-range
      (lambda () (list-ref '(1) (- (+ 1 (random 1)))))
      (lambda (key who text limits . _) (error (object->string limits))))))
(test-trouble "division by zero" "division by zero" (lambda () (/ 1 (random 1))))
(test-trouble "allocation" "512 MB"
  (lambda () (let hoard ((all '())) (hoard (cons (make-vector 10000 0) all)))))
(test-trouble "one absurd allocation" "Out of memory"
  (lambda () (make-vector (expt 10 10))))
(test-trouble "a step" "`step!' cannot be done inside a tick" step!)
(set! trouble (lambda () (evaluate (define-component no))))
(test-refused "a definition" "changing a definition cannot be done inside a tick" (step!))
(time-limit 0.3)
(test-trouble "a loop" "stopped after running" (lambda () (let spin () (spin))))
(test-trouble "a loop that catches everything" "stopped after running"
  (lambda () (let spin () (catch #t (lambda () (let on () (on))) (const #t)) (spin))))
(time-limit 120)

(test-equal "step! raises the very error" '(mine 1 2)
  (begin (set! trouble (lambda () (throw 'mine 1 2))) (catch 'mine step! list)))
(test-equal "ticks before the failed one stand" 2
  (let ((start (current-tick)))
    (set! trouble (lambda () (when (= (current-tick) (+ start 3)) (error "third"))))
    (error-of (step! 5))
    (- (current-tick) start)))
(test-equal "a system's restart waits for the end of the tick" '(0 ())
  (begin (set! trouble restart!) (step!) (list (current-tick) (entities position))))
(test-end)

(start-afresh!)
(write-file "fuses.scm" '(define-module (fuses) #:use-module (reprise) #:export (fuse))
            '(define fuse (list (seconds 2) dt)))
(test-equal "a tick rate holds for the modules that the main file imports" '(80 0.025)
  (module-ref (load-game (write-file "slow.scm" '(use-modules (fuses) (reprise))
                                     '(define-game #:tick-rate 40)))
              'fuse))

(test-end)
