(use-modules (reprise) (srfi srfi-64) (support harness))

(test-begin "tiers")

(define-component position (x f64) (y f64))
(define-resource wind (force f64 2))
(define speed 3.0)
(define e (spawn! position))
(define (x-after-step) (field-set! e position 'x 0) (step!) (field-ref e position 'x))

(define-system move ((p position) (w wind))
  (define push (* speed w.force))
  (set! p.x (+ p.x push)))
(test-equal "arithmetic goes native" '(native 6.0) (list (system-tier move) (x-after-step)))
(test-match "explain shows the C" "position_x_f0 = \\(position_x_f0 \\+" (explain move))

(define source (explain move))
(define speed 4.0)
(test-equal "a new top-level number needs no new C" (list 8.0 source)
  (list (x-after-step) (explain move)))
(define speed 1/2)
(test-equal "it may be exact" '(1.0 native) (list (x-after-step) (system-tier move)))
(define speed "fast")
(test-refused "or no number at all" "system `move': .*Wrong type.*fast" (step!))
(define speed 5)
(test-equal "and a number again" '(native 10.0) (list (system-tier move) (x-after-step)))

(define-component position (z i32) (y f64) (x f32))
(test-equal "a system follows a new schema" '(10.0 native 10.0)
  (let* ((at-once (x-after-step)) (tier (system-tier move)))
    (list at-once tier (x-after-step))))

(define helper identity)
(define-system move ((p position))
  (set! p.x (* 2 (helper p.y))))
(test-match "explain names the expression, and its line"
  "tiers.scm:35: \\(helper p.y\\) cannot be native" (explain move))

(define-system move ((p position)) (set! p.x later))
(test-equal "an unbound name keeps it bytecode" 'bytecode (system-tier move))
(define later 1.5)
(test-equal "until it is defined" 'native (system-tier move))

(define #{*/ "; exit(1); /*}# 2.0)
(define-system move ((p position))
  (let ((int p.y) (#{é #include}# 1.0))
    (set! p.x (+ int #{é #include}# #{*/ "; exit(1); /*}#))))
(test-equal "names stay names in the C" '(native 3.0) (list (system-tier move) (x-after-step)))

(define-system move ((p position)) (set! p.x (+ 1.0 (* p.y 2.0))))
(test-equal "a native tick allocates nothing for each entity" #t
  (let ((allocated (lambda () (assq-ref (gc-stats) 'heap-total-allocated))))
    (spawn-many! 100000 position)
    (system-tier move)
    (step!)
    (let ((before (allocated)))
      (step! 20)
      (< (- (allocated) before) (* 20 100000)))))

(test-end)
