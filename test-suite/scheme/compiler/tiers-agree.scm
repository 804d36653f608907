;;; Random systems over awkward values give the same hash, or the same error, in
;;; both tiers.  REPRISE_TEST_SEED and REPRISE_TEST_COUNT choose other runs.

(use-modules (ice-9 match) (reprise) (reprise internal compiler tiers) (reprise vectors)
             (srfi srfi-1) (srfi srfi-64) (support harness))

(define state (seed->random-state (env-number "REPRISE_TEST_SEED" 1)))
(define (pick items) (list-ref items (random (length items) state)))
(define (chance percent) (< (random 100 state) percent))
(define-syntax-rule (one-of choice ...) ((pick (list (lambda () choice) ...))))

(define floats
  '(0.0 -0.0 0.0 -0.0 1.0 -1.0 0.5 -0.5 1.5 2.5 -0.4 3.0 0.1 +nan.0 +inf.0 -inf.0 1e308
    -1e308 5e-324 3.5e38 2147483647.0 2147483648.0 9007199254740992.0 0.5000000000000001
    1.1 10.0))
(define integers '(0 0 1 -1 2 -2 3 4 7 -7 46341 2147483647 -2147483648))
(define exacts `(,@integers 1/2 -1/3 9007199254740993 100000000000000000000))

(define-component c (a f64) (b f64) (f f32) (i i32) (j i32) (flag bool)
  (x f64) (y f64))
(define-component narrow (x i32) (y f32))
(define-resource r (x f64) (y f32 -2) (n i32))
(define z 0.0+1.0i)
(define g 0.0)
(define k 0)
(define on? #f)
(define (same x) x)
(define (nudge!) (set! g (- g)))

;; Half of the bodies keep to what native code can do.
(define plain? #f)

;; Whether the bodies have vectors.
(define vectors? #f)

(define (integer depth)
  (define (sub) (integer (- depth 1)))
  (if (<= depth 0)
      (one-of 'e.i 'e.j (pick integers) 'w.n)
      (one-of (integer 0)
              `(,(pick '(+ - min max quotient remainder modulo)) ,(sub) ,(sub))
              `(* ,(integer 0) ,(pick '(0 -1 2 3)))
              `(,(pick '(- abs 1+ 1- floor round)) ,(sub))
              `(if ,(condition (- depth 1) '()) ,(sub) ,(sub)))))

(define (float depth locals)
  (define (sub) (float (- depth 1) locals))
  (define (other) (number (- depth 1) locals))
  (define (vector) (vector-or-real (- depth 1) locals))
  (cond
   ((<= depth 0) (pick `(e.a e.b e.f e.a e.b g dt w.x ,(pick floats) ,@locals)))
   ((and vectors? (chance 50))
    (one-of (pick '(e.x e.y n.x n.y))
            `(,(pick '(magnitude angle real-part imag-part vec-x vec-y)) ,(vector))
            `(,(pick '(dot cross distance)) ,(vector) ,(vector))))
   (else
    (one-of (float 0 locals)
            `(,(pick '(+ - * / min max)) ,(sub) ,(other))
            `(,(pick '(+ - * / min max)) ,(other) ,(sub))
            `(,(pick '(+ - * /)) ,(sub) ,(other) ,(other))
            `(,(pick '(- / abs floor ceiling round truncate 1+ 1- sin cos tan exp)) ,(sub))
            (one-of `(,(pick '(sqrt log asin acos atan)) ,(sub))
                    `(,(pick '(atan expt)) ,(sub) ,(sub))
                    `(expt ,(sub) 2)
                    `(exact->inexact ,(other)))
            `(if ,(condition (- depth 1) locals) ,(sub) ,(sub))
            `(let ((t ,(sub))) ,(float (- depth 1) '(t)))))))

(define (random-vector)
  (make-rectangular (pick floats) (pick floats)))

(define (vector-or-real depth locals)
  (define (sub) (vector-or-real (- depth 1) locals))
  (define (real) (if (chance 20) (pick exacts) (number (- depth 1) locals)))
  (if (<= depth 0)
      (one-of 'e.xy 'e.xy 'n.xy 'w.xy 'z '(vec e.a e.b) (random-vector) (number 0 locals))
      (one-of (vector-or-real 0 locals)
              `(,(pick '(+ - * /)) ,(sub) ,(sub))
              `(,(pick '(+ - * /)) ,(sub) ,(real))
              `(,(pick '(+ - * /)) ,(real) ,(sub))
              `(,(pick '(- / 1+ 1- normalize exact->inexact same)) ,(sub))
              `(,(pick '(vec make-rectangular make-polar)) ,(real) ,(real))
              (one-of `(rotate ,(sub) ,(real))
                      `(lerp ,(sub) ,(sub) ,(real))
                      `(,(pick '(abs sqrt min floor)) ,(sub)))
              `(if ,(condition (- depth 1) locals) ,(sub) ,(sub))
              (one-of `(let ((u ,(sub))) (set! e.xy ,(sub)) (- u e.xy))
                      `(do ((turn 0 (+ turn 1))
                            (u ,(pick '(0 0.0 e.xy)) (,(pick '(+ - *)) u ,(sub))))
                           ((>= turn (min e.i 3)) u))))))

(define (number depth locals)
  (define (sub) (number (- depth 1) locals))
  (cond ((and (not plain?) (> depth 0) (chance 40))
         (one-of `(,(pick '(+ - * / min max)) ,(sub) ,(sub))
                 `(expt ,(sub) ,(pick '(0 -1 3 1/2 0.5)))
                 `(,(pick '(- / abs sqrt round 1- sin same)) ,(sub))
                 `(if ,(condition (- depth 1) locals) ,(sub) ,(pick exacts))
                 `(begin (set! e.a ,(sub)) e.b)
                 `((lambda (u) (,(pick '(+ - * /)) ,(pick exacts) u)) ,(sub))
                 `(begin (nudge!) g)
                 (pick exacts)))
        (else (one-of (float depth locals)
                      (float depth locals)
                      (integer depth)
                      (pick integers)
                      (if (chance 70)
                          'k
                          `(if ,(condition 0 locals) ,(integer 0) ,(float 0 locals)))))))

(define (condition depth locals)
  (define (sub) (condition (- depth 1) locals))
  (define (operand) (number (- depth 1) locals))
  (define (vector) (vector-or-real (- depth 1) locals))
  (cond
   ((<= depth 0)
    (one-of 'e.flag 'on? `(,(pick '(< > <= >= =)) ,(float 0 locals) ,(float 0 locals))))
   ((and vectors? (chance 40))
    (one-of `(,(pick '(= = = eqv?)) ,(vector) ,(vector))
            `(,(pick '(zero? real? number?)) ,(vector))))
   (else
    (one-of `(,(pick '(< > <= >= =)) ,(operand) ,(operand))
            `(,(pick '(< > <= >= =)) ,(operand) ,(operand))
            `(,(pick '(< <= =)) ,(operand) ,(operand) ,(operand))
            `(,(pick '(zero? positive? negative?)) ,(operand))
            `(,(pick '(and or)) ,(sub) ,(sub))
            `(not ,(sub))))))

(define (vector-statement locals)
  (define (vector) (vector-or-real 2 locals))
  (one-of `(set! e.xy ,(vector))
          `(set! e.xy ,(vector))
          `(set! ,(pick '(e.xy e.xy n.xy e.x)) ,(vector))
          `(attach! e (c #:xy ,(vector) #:a e.y))))

(define (statement depth locals)
  (define (sub) (statement (- depth 1) locals))
  (cond
   ((and vectors? (chance 50)) (vector-statement locals))
   ((or (<= depth 0) (chance 50))
    (one-of `(set! ,(pick '(e.a e.b e.f)) ,(number 2 locals))
            `(set! ,(pick '(e.a e.b e.f)) ,(float 2 locals))
            `(set! ,(pick '(e.i e.j)) ,(if (chance 85) (integer 2) (number 1 locals)))
            `(set! e.flag ,(condition 2 locals))))
   (else
    (one-of `(,(pick '(when unless)) ,(condition 1 locals) ,(sub) ,(sub))
            `(cond (,(condition 1 locals) ,(sub)) (else ,(sub)))
            `(let ((s ,(float 1 locals))) ,(statement (- depth 1) '(s)))))))

(define (random-parts)
  ;; Most of `floats' are too round to show a difference in rounding.
  (define (value) (if (and vectors? (chance 30)) (- (random 8.0 state) 4) (pick floats)))
  (list (c #:a (value) #:b (value) #:f (value) #:x (value) #:y (value)
           #:i (pick integers) #:j (pick integers) #:flag (chance 50))
        (narrow #:x (pick integers) #:y (value))))

(define (outcome world globals)
  "Return the hash after a tick of an entity for each list of parts in WORLD, or else the
error."
  (restart!)
  (match globals
    ((z* g* k* on?* x n)
     (set! z z*) (set! g g*) (set! k k*) (set! on? on?*)
     (resource-set! r 'x x) (resource-set! r 'n n)))
  (for-each (lambda (parts) (apply spawn! parts)) world)
  (system-tier 'subject)
  (match (error-of (step!))
    ("no error" (world-hash))
    (message message)))

(define explanations '())
(define results '())

(define (disagreement body)
  "Return #f if the tiers agree on BODY, or else the case that they differ on."
  (define globals (list (random-vector) (pick floats) (pick (cons 1/3 integers))
                        (chance 50) (pick floats) (pick integers)))
  (define parts (list-tabulate 48 (lambda (_) (random-parts))))
  (define (outcomes tier worlds)
    (parameterize ((highest-tier tier))
      (let ((outcomes (map (lambda (world) (outcome world globals)) worlds)))
        (unless (eq? tier 'bytecode)
          (set! explanations
                (cons (format #f "~a ~s" (explain 'subject) body) explanations)))
        outcomes)))
  (primitive-eval `(define-system subject ((e c) (n narrow) (w r)) ,@body))
  (let* ((alone (outcomes 'bytecode (map list parts)))
         ;; One error ends a tick, so each entity has a world to itself.  Those
         ;; that pass then share one, which the C compiler's vector loop runs.
         (worlds (cons (filter-map (lambda (part result) (and (number? result) part))
                                   parts alone)
                       (map list parts)))
         (by-tier (map (lambda (tier) (outcomes tier worlds)) tiers)))
    (set! results (append alone results))
    (apply any
           (lambda (world . results)
             (and (not (every (lambda (result) (equal? result (car results))) results))
                  (list body globals world results)))
           (map reverse (cons worlds by-tier)))))

(test-begin "tiers agree")

(define count (env-number "REPRISE_TEST_COUNT" 225))

(test-equal "on forms that optimizers get wrong" '()
  (filter-map (lambda (expression) (disagreement `((set! e.a ,expression))))
              '((- e.b) (- 0 e.b) (* -1 e.b) (* 0 e.b) (/ e.b 0) (/ e.b e.i) (- e.i e.b)
                (min e.a e.b) (max e.a e.b) (round e.b) (sqrt e.b) (/ e.i 2)
                (* (if e.flag 0 e.b) e.a) (- (if e.flag 0 e.b) e.a)
                (quotient e.i 4) (remainder e.i 2) (modulo e.i -2) (quotient e.i e.j)
                (expt 1.1 e.b) (if (< (/ e.b 3) 1/3) 1 2) (begin (modulo e.b 2) 1)
                (abs (sqrt e.b)) (floor (acos e.b)) (atan (sqrt e.b) 1) (sin e.flag)
                (min e.b 0) (if (= e.b 0.0) (+ e.b e.b) 1) (* 0.0 e.i) (- 0.0 e.i)
                (expt (abs e.a) e.b) (if (>= (sqrt e.a) e.b) 1 2)
                (if (> (sqrt e.a) e.b) 1 2)
                (if (< e.a e.b (begin (set! e.i 1) 2)) 1 2)
                (if (> (random 9) (random 9)) 1 2)
                (if (>= e.i (begin (set! e.i 1) 1)) 1 2))))

(test-equal "on a negative zero that has been through an i32" #f
  (disagreement '((set! e.i (* 0.0 e.f)) (set! e.b (/ e.i e.a)))))

(set! vectors? #t)
(test-equal "on each rule for vectors" '()
  (filter-map (lambda (expression) (disagreement `((set! e.xy ,expression))))
              `(,@(append-map (lambda (operator)
                                `((,operator e.xy (vec e.a e.b))
                                  (,operator e.xy (if e.flag e.a (/ e.i 2)))
                                  (,operator (if e.flag e.a (/ e.i 2)) e.xy)))
                              '(+ - * /))
                (- e.xy) (/ e.xy) (normalize e.xy) (vec e.y e.x)
                (vec (magnitude e.xy) (angle e.xy)) (angle (if e.flag e.i (- e.a)))
                (make-polar e.a e.b) (- (make-polar e.i e.j)) (- (make-rectangular e.a e.i))
                (if (= e.xy (if e.flag e.i e.a)) 1 2) (- (imag-part e.a) e.b))))

(test-equal "on x and y, written and read both ways" #f
  (disagreement '((set! e.xy (* 2 e.xy)) (set! e.y (+ e.x 1)) (set! e.a (vec-y e.xy)))))

(test-equal "on random systems" '()
  (filter-map (lambda (i)
                (set! plain? (even? i))
                (set! vectors? (< (modulo i 6) 2))
                (disagreement (list-tabulate (+ 1 (random 3 state))
                                             (lambda (_) (statement 2 '())))))
              (iota count)))

(define (explained text)
  (filter (lambda (explanation) (string-contains explanation text)) explanations))

(test-equal "all of which were native" '()
  (remove (lambda (explanation) (string-prefix? "native" explanation)) explanations))
(test-assert "as kernels and as routines"
  (< (/ count 4) (length (explained "It is a kernel"))
     (- (length explanations) (/ count 8))))
(test-assert "with both hashes and errors"
  (and (> (length (filter number? results)) (/ (length results) 2)) (any string? results)))

(test-end)
