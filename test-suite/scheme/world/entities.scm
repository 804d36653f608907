(use-modules (reprise) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "entities")

(define-component position (x f64) (y f64 7))
(define-component everything
  (wide f64) (narrow f32) (whole i32) (flag bool) (other entity) (word symbol) (data value))
(define-component player)
(define-resource score (points i32) (lives i32 3))
(define-template thing (position #:x 1 #:y 2))
(define-template hero thing (position #:y 3) player)

(define (place e) (list (field-ref e position 'x) (field-ref e position 'y)))
(define e (spawn! everything))
(define (stored field value)
  (field-set! e everything field value)
  (field-ref e everything field))

(test-equal "fields start as zero or #f" '(0.0 0.0 0 #f #f #f #f)
  (map (lambda (field) (field-ref e everything field))
       '(wide narrow whole flag other word data)))
(test-equal "a default applies where a part gives nothing" '(5.0 7.0)
  (place (spawn! (position #:x 5))))
(test-equal "a float field takes any real" 0.25 (stored 'wide 1/4))
(test-equal "f32 rounds" 0.10000000149011612 (stored 'narrow 0.1))
(test-equal "i32 takes a whole float" 3 (stored 'whole 3.0))
(test-equal "i32 takes its least" -2147483648 (stored 'whole -2147483648))
(test-equal "an entity field" e (stored 'other e))
(test-equal "a symbol field" 'größe (stored 'word 'größe))

(for-each (lambda (datum) (test-equal (format #f "a value holds ~s" datum) datum
                            (stored 'data datum)))
          '(() #t (1 2.5 -0.0 1/3 1e30 100000000000000000000 1+2i) (a . b) "naïve ☃" #\λ
            #:key #(1 (2 #(3)) #f) #vu8(1 2 3) #f64(1.5) #*101 "" #\x301 #2((1 2) (3 4))))

(test-equal "a value is not copied" '(out in)
  (let ((mine (list 1 2)))
    (set-car! (stored 'data mine) 'out)
    (set-car! (cdr mine) 'in)
    (field-ref e everything 'data)))

(for-each (lambda (field value)
            (test-refused (format #f "~a refuses a wrong value" field)
                (format #f "entities.scm:[0-9]+: field `~a' of `everything' takes" field)
              (stored field value)))
          '(wide narrow whole whole whole flag other word data data)
          (list "1" 1+2i 1.5 2147483648 +nan.0 0 'e "s" (current-input-port)
                (list (current-output-port))))

(test-refused "a missing field lists those there are"
    "`position' has no field `z' \\(it has x, y\\)"
  (position #:z 1))
(test-refused "a missing component" "entity [0-9]+ has no `position'" (place e))
(test-refused "a part without a value" "#:x of `position' has no value" (position #:x))
(test-refused "a resource is no part" "a resource belongs to the world" (spawn! score))
;; Guile has a `seek' of its own, and from 3.0.9 a `spawn'.
(for-each (lambda (form)
            (test-refused (format #f "~s has forgotten its !" form)
              (format #f "did you mean `~a!'" (car form))
              (eval form (current-module))))
          '((spawn hero) (spawn hero player) (despawn e) (seek 5)))
(test-match "a procedure of the game's own has not" "spawn [^;]*$"
  (error-of (evaluate (let ((spawn (lambda () #t))) (spawn hero)))))
(test-refused "an unknown template" "no template named `heor'; the nearest is `hero'"
  (spawn! 'heor))
(test-refused "too many entities" "no room for more than 16777216"
  (spawn-many! 1000000000000 position))
(test-refused "something that is no entity" "\"e\" is not an entity" (despawn! "e"))

(test-equal "later parts override earlier ones, field by field" '(9.0 3.0)
  (place (spawn! hero (position #:x 9))))
(test-assert "a template's symbol will do" (has? (spawn! 'hero) player))

(test-equal "attaching writes only the given fields" '(1.0 8.0)
  (let ((e (spawn! thing)))
    (attach! e (position #:y 8) player)
    (place e)))
(test-equal "detaching and attaching starts from the defaults" '(0.0 7.0)
  (let ((e (spawn! hero)))
    (detach! e position everything)
    (attach! e position)
    (place e)))

(test-equal "a dead entity stays dead when its slot is used again" '(#f #t #f)
  (let ((old (spawn! thing)))
    (despawn! old)
    (let ((new (spawn! thing)))
      (despawn! old)
      (list (alive? old) (alive? new) (has? old position)))))
(test-assert "#f is not alive" (not (alive? #f)))

(test-equal "resources" '(4 3)
  (begin (resource-set! score 'points 4)
         (list (resource-ref score 'points) (resource-ref score 'lives))))

(restart!)
(test-equal "many entities keep their fields as others go" (iota 1250 1 2)
  (let ((all (spawn-many! 2500 position)))
    (for-each (lambda (e i) (field-set! e position 'x i)) all (iota 2500))
    (for-each (lambda (e i) (when (even? i) (despawn! e))) all (iota 2500))
    (sort (map (lambda (e) (inexact->exact (field-ref e position 'x))) (entities position))
          <)))

(define-component owned (owner entity #:despawn-with? #t))
(let* ((top (spawn! thing))
       (middle (spawn! (owned #:owner top)))
       (bottom (spawn! hero (owned #:owner middle)))
       (other (spawn! (everything #:other top)))
       (all (list top middle bottom other)))
  (despawn! top)
  (test-equal "an entity is despawned with its owner" '(#f #f #f #t) (map alive? all))
  (undo!)
  (test-equal "and comes back with it" '(#t #t #t #t) (map alive? all))
  (despawn! middle)
  (test-equal "still owned" '(#t #f #f #t) (map alive? all)))

(define-component offset (parent entity) (x f64))
(define-component sprite)
(test-equal "a game's own `offset' makes no child" '(#t #f)
  (let* ((parent (spawn! thing))
         (e (spawn! (offset #:parent parent #:x 1))))
    (despawn! parent)
    (list (alive? e) (has? e position))))

(test-end)
