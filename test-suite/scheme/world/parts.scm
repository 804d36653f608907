;;; Parts, and the moulds that play makes of them and keeps.

(use-modules (reprise) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "parts")

(define-component position (x f64) (y f64 7))
(define-component wide (a i32) (b f32) (c symbol) (d value) (e bool))
(define-template y (position #:x 1) (wide #:c 'tall))

(define job #f)
(define-system work () (job))
(define-syntax-rule (in-play body ...)
  (let ((result #f))
    (set! job (lambda ()
                (let ((value (begin body ...)))
                  (outside-world (set! result value)))))
    (step!)
    result))

(define (place e) (list (field-ref e position 'x) (field-ref e position 'y)))
(define (width e) (map (lambda (field) (field-ref e wide field)) '(a b c d e)))

(test-equal "a part shows its fields as they will be"
  "#<part (wide #:b 2.0 #:a 1 #:d (1 \"s\") #:c k)>"
  (object->string (wide #:b 2 #:a 1.0 #:d '(1 "s") #:c 'k)))
(test-equal "parts are equal if they give the same" '(#t #f #f)
  (map (lambda (other) (equal? (position #:x 1) other))
       (list (position #:x 1.0) (position #:x 2) (position #:y 1))))
(test-refused "a late keyword without a value" "#:d of `wide' has no value"
  (wide #:a 1 #:b 2 #:c 'c #:d))
(test-refused "a value without a keyword" "`position' takes keywords and values, .* not 3"
  (position #:x 1 3))
(test-refused "a symbol that could not be read again" "field `c' of `wide' takes a symbol"
  (wide #:c (make-symbol "c")))

(test-equal "one shape takes each call's values"
    '((1 0.5 p (1) #t) (2 0.5 #f (2) #f) (3 0.5 r (3) #t))
  (in-play (map (lambda (n c)
                  (width (spawn! (wide #:a n #:b 1/2 #:c c #:d (list n) #:e (odd? n)))))
                '(1 2 3) '(p #f r))))

(test-equal "shapes differ in their fields and their order"
    '((5.0 7.0) (0.0 5.0) (5.0 6.0) (1.0 7.0) (5.0 7.0) (1.0 6.0) (6.0 7.0) (0.0 7.0))
  (in-play (map (lambda (parts) (apply spawn! parts) (place (apply spawn! parts)))
                `((,(position #:x 5)) (,(position #:y 5)) (,(position #:x 5 #:y 6))
                  (,(position #:x 5) y) (y ,(position #:x 5)) (,(position #:x 5 #:y 6) ,y)
                  (,(position #:x 5 #:x 6)) (,position)))))

(test-assert "an entity may have nothing" (in-play (alive? (spawn!))))
(test-equal "or there may be none" '() (in-play (spawn-many! 0 y)))

(test-equal "attaching a template writes only what it gives" '((1.0 3.0) (4 0.0 tall #f #f))
  (in-play (let ((e (spawn! (position #:x 2 #:y 3))))
             (attach! e y (wide #:a 4))
             (list (place e) (width e)))))

(test-equal "many are made as if one by one, in new slots and old"
  (call-with-fork (lambda ()
                    (in-play (for-each despawn! (entities wide))
                             (list-tabulate 2500 (lambda (_) (spawn! y (wide #:d "d")))))
                    (world-hash)))
  (begin (in-play (for-each despawn! (entities wide))
                  (spawn-many! 2500 y (wide #:d "d")))
         (world-hash)))

(define (spell n)
  "Return a part whose keywords are the bits of N, and whose values are their places."
  (apply position (append-map (lambda (bit) (list (if (logbit? bit n) #:x #:y) bit))
                              (iota 13))))

(test-assert "there may be any number of shapes"
  (in-play (every (lambda (n)
                    (= (field-ref (spawn! (spell n)) position 'x) (- (integer-length n) 1)))
                  (iota 5000 1))))

(define kept (position #:x 5 #:y 6))
(define before (in-play (list (spawn! y) (spawn! y kept))))
(define-template y (position #:x 2))
(test-equal "what is spawned follows its template, before and after"
    '((2.0 7.0) (5.0 6.0) (2.0 7.0))
  (map place (append before (list (in-play (spawn! y))))))

(define-component position (z f64) (y i32) (x f64))
(test-equal "a part outlasts a migration" '(5.0 6) (place (in-play (spawn! y kept))))
(define-component position (x f64))
(test-refused "but not its fields" "`position' has no field `y'" (in-play (spawn! y kept)))

(test-end)
