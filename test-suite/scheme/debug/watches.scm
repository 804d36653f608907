(use-modules (ice-9 match) (reprise) (reprise tools) (reprise watches) (srfi srfi-1)
             (srfi srfi-64) (support harness))

(test-begin "watches")

(define (watch-of expression)
  (find (lambda (watch) (equal? (watch-expression watch) expression)) (watches)))

(define (values-of expression . options)
  (map third (apply watch-samples (watch-of expression) options)))

(define (expressions)
  (map watch-expression (watches)))

(define-component spot (x f64) (n i32))

(define (run-with body)
  "Return the hash after a few ticks of a system with BODY, and its three entities."
  (eval `(define-system move ((s spot)) ,@body) (current-module))
  (compile-systems!)
  (restart!)
  (let ((all (map (lambda (x) (spawn! (spot #:x x))) '(10 20 30))))
    (step! 3)
    (cons (world-hash) all)))

(test-group "tiers"
  (define plain (car (run-with '((set! s.x (+ s.x 1)) (set! s.n (+ s.n 2))))))
  (for-each
   (lambda (tier)
     (with-tier tier
       (match (run-with '((watch (set! s.x (watch (+ s.x 1))))
                          (set! s.n (+ (watch s.n) 2))
                          (watch s.x)))
         ((hash a b c)
          (test-equal (format #f "~a: the world is the same" tier) plain hash)
          (test-equal (format #f "~a: samples have their tick and entity" tier)
            `((3 ,c 33.0) (3 ,b 23.0) (3 ,a 13.0) (2 ,c 32.0))
            (watch-samples (watch-of "s.x") #:most 4))
          (test-equal (format #f "~a: one entity's" tier) '((23.0 22.0 21.0) (4 2 0))
            (map (lambda (text) (values-of text #:entity b #:most 3))
                 '("(+ s.x 1)" "s.n")))))))
   tiers))

(start-afresh!)
(define file (in-scratch "watched.scm"))
(define (write-with . lines)
  (apply write-file "watched.scm"
         "(define-module (watched) #:use-module (reprise))"
         "(define-component dot (x f64))"
         lines))
(define (load-with . lines) (load-game (apply write-with lines)))

(define helper "(define (twice x) (watch (* 2 x)))")
(define system "(define-system grow ((d dot)) (set! d.x (+ (watch d.x) 1)) (twice 4))")
(define rule "(define-rule far (when (state ((d dot)) (> (watch (- d.x)) 0))) (then #t))")

(test-group "a file"
  (load-with helper system rule)
  (test-equal "has its watches before they run"
    `((,file 3 twice "(* 2 x)" #f) (,file 4 grow "d.x" #f) (,file 5 far "(- d.x)" #f))
    (map (lambda (watch)
           (map (lambda (ask) (ask watch))
                (list watch-file watch-line watch-definition watch-expression watch-text)))
         (filter (lambda (watch) (equal? (watch-file watch) file)) (watches)))))

(define (game form) (eval form (resolve-module '(watched))))
(define (in-file) (filter-map watch-definition (watches)))

(test-group "running"
  (define dots (game '(spawn-many! 100 dot)))
  (define first-dot (car dots))
  (step!)
  (test-equal "a rule's watch has the entity of its state" (list 1 (last dots) -1.0)
    (car (watch-samples (watch-of "(- d.x)"))))
  (test-equal "a helper's has none, and answers for any" '((1 #f 8))
    (watch-samples (watch-of "(* 2 x)") #:entity first-dot #:most 1))
  (call-with-fork (lambda () (step! 5)))
  (test-equal "a fork leaves nothing" '(0.0) (delete-duplicates (values-of "d.x")))
  (parameterize ((selected-entity first-dot))
    (step! 3)
    (test-equal "the selected entity is not crowded out, even before it was selected"
      "3.0  2.0  1.0  0.0"
      (watch-text (watch-of "d.x") #:entity first-dot #:most 5)))
  (step! 200)
  (test-equal "the past is bounded" (* 16 128) (length (values-of "d.x"))))

(test-group "changing code"
  (error-of (load-with "(define (twice x) x)" "(define-system grow ((d dot)) d.z)"))
  (test-equal "a file that is refused takes none away" '(twice grow far) (in-file))
  ((@ (reprise internal load loader) load-file) (write-with helper system) (current-module))
  (test-equal "one that loads does" '(twice grow) (in-file))
  (test-equal "and the others keep their past" "203.0" (watch-text (watch-of "d.x")))
  (undefine! 'grow)
  (test-equal "undefining" '(twice) (in-file))
  (load-with)
  (test-equal "deleting a helper" '() (in-file)))

(define (spy value) (watch value))
(define (text-of value) (spy value) (watch-text (watch-of "value")))

(test-group "values"
  (test-equal "several come back" '(1 2)
    (call-with-values (lambda () (watch (values 1 2))) list))
  (test-equal "and are shown" "(values 1 2)" (watch-text (watch-of "(values 1 2)")))
  (test-equal "none" '() (call-with-values (lambda () (watch (values))) list))
  (test-equal "as text"
    '("0.333" "1.23e-5" "+nan.0" "(1.5 \"a\" . b)" "#(1 #t)" "#(1 2)" "1/3")
    (map text-of `(,(/ 1.0 3) 1.2345e-5 +nan.0 (1.5 "a" . b) #(1 #t) #vu8(1 2) 1/3)))
  (let ((changing (list 1 2)))
    (test-eq "the value itself is returned" changing (spy changing))
    (set-car! changing 9)
    (test-equal "and a copy kept" '((1 2)) (values-of "value" #:most 1)))
  (test-assert "huge and circular ones are cut short"
    (every (lambda (value)
             (spy value)
             (< (string-length (object->string (values-of "value" #:most 1))) 200))
           (list (iota 100000) (circular-list 1) (make-string 100000 #\x) (expt 7 100000)
                 (make-vector 100000 0) (let ((knot (list 1))) (set-car! knot knot) knot)
                 (let ((knot (vector 1))) (vector-set! knot 0 knot) knot)))))

(define (spy value) value)
(test-assert "redefining a helper removes its watch" (not (watch-of "value")))

(do ((count 0 (+ count 1))) ((= count 100))
  (eval `(watch ,count) (current-module)))
(test-equal "watches in no definition are bounded" 64 (length (watches)))

(test-match "a wrong form" "expected \\(watch expression\\)"
  (error-of (evaluate (watch 1 2))))
(test-match "not a watch" "expected one of the \\(watches\\)" (error-of (watch-text 'x)))
(test-match "a wrong count" "#:most takes a count"
  (error-of (watch-samples (car (watches)) #:most -1)))

(test-end)
