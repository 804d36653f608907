;;; Components and templates that change under a live world.

(use-modules (reprise) (srfi srfi-64) (support harness))

(test-begin "migration")

(define-component stats (hp i32 10) (speed f64 1.5) (mood symbol 'calm))
(define-template orc (stats #:hp 20))
(define e (spawn! (stats #:hp 7 #:speed 2)))
(define (fields . names) (map (lambda (name) (field-ref e stats name)) names))
(define (old-reader) (with-entity e ((s stats)) s.mood))
(step! 2)
(define old (snapshot))

(define-component stats (armour i32 3) (speed f32) (health f64 10 #:was hp))
(test-equal "fields are kept by name, renamed, added and converted" '(7.0 2.0 3)
  (fields 'health 'speed 'armour))
(test-refused "code that uses a dropped field says where"
  "migration.scm:11: .*no field `mood'"
  (old-reader))
(test-equal "a template follows a renaming" 20.0 (field-ref (spawn! orc) stats 'health))

(field-set! e stats 'health 7.5)
(define-component stats (armour i32 3) (speed f32) (health f64 10 #:was hp) (hp i32 1))
(test-equal "#:was may stay, even beside a new field of the old name" '(7.5 1)
  (fields 'health 'hp))
(define-component stats (armour i32 3) (health f64 10 #:was hp) (hp i32 1))
(test-equal "and renames only once" '(7.5 1) (fields 'health 'hp))
(test-refused "a conversion that would change a value is refused whole"
    "`health' cannot become i32: that would change the value 7.5 of entity"
  (evaluate (define-component stats (health i32) (extra f64))))
(test-equal "and the component is as it was" '(7.5 3) (fields 'health 'armour))

(define-component stats (life f64 #:was health))
(test-equal "a snapshot migrates through every version" '(7.0)
  (begin (restore! old) (fields 'life)))
(test-equal "so does the timeline" '(7.0) (begin (seek! 1) (fields 'life)))

(restart! (write-file "level.scm" '(reprise-level 1) '(entity a (stats #:life 0.5))))
(field-set! (named 'a) stats 'life 1)
(test-refused "the initial state must convert too"
  "0.5 of entity [0-9]+ in the initial state"
  (evaluate (define-component stats (life i32))))

(test-begin "templates")
(start-afresh!)
(define-component health (points i32) (most i32))
(define-component armour (weight f64))
(define-component angry)
(define-template enemy (health #:points 10 #:most 10) angry)
(define-template boss enemy (health #:most 99))
(define-system wound ()
  (and=> (named 'wounded) (lambda (e) (field-set! e health 'points 4))))
(restart! (write-file "enemies.scm" '(reprise-level 1) '(entity wounded enemy)
                      '(entity plain enemy)
                      '(entity tough enemy (health #:points 15))
                      '(entity calm enemy (not angry))))
(step!)
(define spawned (spawn! enemy (health #:points 10)))
(define edited (spawn! enemy))
(define derived (spawn! boss))
(field-set! edited health 'points 10)
(define before (snapshot))
(define (points)
  (map (lambda (e) (field-ref e health 'points))
       (list (named 'plain) derived (named 'wounded) (named 'tough) spawned edited)))

(define-template enemy (health #:points 15 #:most 20) angry)
(test-equal "instances follow, unless wounded or overridden" '(15 15 4 15 10 10) (points))
(test-equal "a derived template's own values stand" 99 (field-ref derived health 'most))
(define-template enemy (health #:points 30 #:most 20) (armour #:weight 2))
(test-equal "an override survives the template passing through its value"
  '(30 30 4 15 10 10) (points))
(test-equal "components that are gained and lost follow" '(2.0 #f)
  (list (field-ref derived armour 'weight) (has? derived angry)))
(test-equal "a snapshot catches up" '(30 30 4 15 10 10) (begin (restore! before) (points)))

(define-template enemy (health #:points 40) angry)
(test-equal "a component that an entity is without stays away" '(#t #f)
  (map (lambda (name) (has? (named name) angry)) '(plain calm)))
(test-equal "the initial state follows" 40
  (begin (restart!) (field-ref (named 'wounded) health 'points)))
(define-template enemy angry)
(test-equal "a component that the template loses stays where it was overridden" '(#f #t)
  (map (lambda (name) (has? (named name) health)) '(plain tough)))
(test-end)

(test-end)
