;;; From sending a system to a running game, to its first tick and its first native one.

(use-modules (ice-9 match) (srfi srfi-1) (support harness) (support process)
             (support timing))

(define path (in-scratch "game.sock"))
(setenv "XDG_CACHE_HOME" (in-scratch "cache")) ;so that each kernel is built

(define game
  (start-game
   (write-file "game.scm"
               '(define-module (game) #:use-module (reprise) #:use-module (reprise profile))
               '(define-component position (x f64) (y f64))
               '(define-component velocity (x f64) (y f64))
               '(define-component state (version i32) (mood symbol) (rest i32))
               '(define-event bounce who)
               '(define (clamp x low high) (max low (min x high)))
               '(define-system populate () #:set start
                  (spawn-many! 1000 position velocity state))
               '(define-system subject () #t)
               '(define ticks '())
               '(define-system clock () #:after subject
                  (set! ticks (cons (list (gettimeofday)
                                          (field-ref (car (entities state)) state 'version)
                                          (current-tier subject))
                                    ticks))))
   "--headless" "--socket" path))
(define client (connect-to path))

(define (chore version)
  `((set! v.y (+ v.y (* 900 dt)))
    (set! v.x (clamp (+ v.x (- (random 2.0) 1)) -80 80))
    (set! p.x (+ p.x (* v.x dt)))
    (set! p.y (+ p.y (* v.y dt)))
    (case s.mood
      ((resting)
       (set! s.rest (- s.rest 1))
       (when (<= s.rest 0)
         (set! s.mood 'flying)))
      (else
       (when (> p.y 360)
         (set! p.y 360)
         (set! v.y (* -0.9 v.y))
         (set! s.rest (+ ,version (random 30)))
         (set! s.mood 'resting))))
    (cond ((< p.x -1e6) (emit! (bounce #:who p)))
          ((> p.x 640) (set! p.x (- p.x 640))))
    (set! s.version ,version)))

(define (milliseconds time)
  (match time ((seconds . microseconds) (+ (* 1e3 seconds) (* 1e-3 microseconds)))))

(define (trial version chores)
  "Return the milliseconds to the first tick and the first native one, and the longest gap."
  (ask client '(set! ticks '()))
  (usleep (+ 40000 (random 17000)))
  (let ((sent (milliseconds (gettimeofday))))
    (ask client `(define-system subject ((p position) (v velocity) (s state))
                   ,@(append-map chore (iota chores (+ (- version chores) 1)))))
    (let* ((ticks (eventually "native code"
                              (lambda ()
                                (usleep 100000)
                                (and (eq? (value-of client '(caddar ticks)) 'native)
                                     (value-of client '(reverse ticks))))))
           (times (map (compose milliseconds car) ticks))
           (new (filter (lambda (tick) (= (second tick) version)) ticks)))
      (list (- (milliseconds (caar new)) sent)
            (- (milliseconds (car (find (lambda (tick) (eq? (third tick) 'native)) new)))
               sent)
            (reduce max 0 (map - (cdr times) times))))))

(define frame (/ 1000 60.0))

(define (report chores trials)
  (heading (format #f "From sending a system of ~a lines, in frames" (* 20 chores)))
  (row "" "~8@a ~8@a ~8@a" "median" "95%" "target")
  (apply for-each
         (lambda (label target . times)
           (row label "~8,1f ~8,1f ~8@a"
                (/ (median times) frame) (/ (percentile 95 times) frame) target))
         '("to its first tick" "to its first native tick" "the longest between two ticks")
         (if (= chores 1) '("2" "12" "under 2") '("" "" ""))
         (map-in-order (lambda (i) (trial (* 100 (+ i 1)) chores)) (iota trials))))

(report 1 40)
(report 10 8)
(stop game)
