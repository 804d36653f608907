;;; What scripts cost: asleep, taking turns, and tweening, beside a native system.

(use-modules (reprise) (reprise scripts) (support timing))

(define-component spot (x f64) (y f64))
(define-component glide (from-x f64) (from-y f64) (to-x f64) (to-y f64) (since f64)
  (ticks f64))
(define-event alarm)

(define (world-of thunk)
  "Return a snapshot of a new world, in whose first tick THUNK has been called."
  (set! begin! thunk)
  (restart!)
  (step! 2)
  (snapshot))

(define begin! noop)
(define-system begin-level () #:set start (begin!))

(define (times . worlds)
  "Return the median time of a tick in each of WORLDS."
  (apply take-turns 7
         (map (lambda (world)
                (lambda ()
                  (restore! world)
                  (step! 20)
                  (car (medians 1 200 step!))))
              worlds)))

(define-syntax-rule (world-with (index count) body ...)
  (world-of (lambda () (do ((index 0 (+ index 1))) ((= index count)) body ...))))

(time-limit 60)
(heading "Scripts")

(define-script sleeper (ticks) (race (wait ticks) (wait-for (a alarm))))

(let ((counts '(100 100000)))
  (for-each (lambda (count time)
              (row (format #f "~a asleep" count) "~,1f µs a tick" (/ time 1e3)))
            counts
            (apply times (map (lambda (count)
                                (world-with (i count) (start-script! (sleeper (+ 1e6 i)))))
                              counts))))

(define-script pace (e)
  (let loop ((steps 0))
    (field-set! e spot 'x steps)
    (wait 1)
    (loop (+ steps 1))))

(let ((world (world-with (i 1000)
               (let ((e (spawn! spot))) (start-script! (pace e))))))
  (require-native pace)
  (apply (lambda (ours theirs)
           (row "a turn, among 1,000" "~,0f ns~a" (/ ours 1000)
                (beside "a LuaJIT coroutine's" ours theirs 1000 "ns")))
         (take-turns 3
                     (lambda () (car (times world)))
                     (lambda () (in-luajit "coroutines" 1000 1000)))))

(define-system glide-on ((s spot) (g glide))
  (let ((part (min 1.0 (/ (- (current-tick) g.since) g.ticks))))
    (set! s.x (+ g.from-x (* (- g.to-x g.from-x) part)))
    (set! s.y (+ g.from-y (* (- g.to-y g.from-y) part)))))

(require-native glide-on)

(let* ((tweens (world-with (i 10000)
                 (let ((e (spawn! spot)))
                   (start-script! (tween! e (spot #:x i #:y 99) (+ 1000 i))))))
       (native (world-with (i 10000)
                 (spawn! spot (glide #:to-x i #:to-y 99 #:ticks (+ 1000 i))))))
  (apply (lambda (ours theirs)
           (row "10,000 tweens" "~,1f µs a tick~a" (/ ours 1e3)
                (beside "a native system" ours theirs 1e3 "µs")))
         (times tweens native)))
