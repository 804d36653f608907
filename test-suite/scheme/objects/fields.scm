;;; Fields, templates, events and repairs hold any object, as a variable would.

(use-modules (ice-9 threads) (reprise) (srfi srfi-1) (srfi srfi-9) (srfi srfi-64)
             (support harness))

(test-begin "fields")

(define-record-type <item> (item name uses) item? (name item-name) (uses uses set-uses!))
(define sword (item 'sword 3))
(define (heal) 'healed)
(define-component bag (items value (vector 0 0)))
(define (items entity) (field-ref entity bag 'items))

(define action #f)
(define-system act () (when action (action)))
(define-syntax-rule (in-tick body ...)
  (begin (set! action (lambda () body ...)) (step!) (set! action #f)))

(test-group "a field"
  (define e (spawn! bag))
  (test-equal "holds each kind of object itself" '()
    (remove (lambda (object) (field-set! e bag 'items object) (eq? object (items e)))
            (list (list 1) (vector 1) (string #\a) sword (make-hash-table) heal
                  (lambda () e)
                  bag (bag #:items 1) car *unspecified*)))
  (field-set! e bag 'items (vector 1 2))
  (let ((vector (items e))
        (before (snapshot)))
    (in-tick (for-each-entity ((b bag)) (vector-set! b.items 0 'x)))
    (test-equal "is changed through its object" #(x 2) (items e))
    (restore! before)
    (test-equal "which a restore takes back" '(#(1 2) #t)
                (list vector (eq? vector (items e)))))
  (let ((literal (lambda () '(1 2))))
    (in-tick (field-set! e bag 'items (literal)) (set-car! (items e) 9))
    (test-equal "copies a literal" '((9 2) (1 2)) (list (items e) (literal))))
  (for-each (lambda (name object)
              (test-refused name "field `items' of `bag' takes only what can be saved"
                (field-set! e bag 'items object)))
            '("refuses a port" "a thread" "a continuation" "and a port in a record")
            (list (current-output-port) (current-thread) (call/cc identity)
                  (list (item 'log (current-output-port))))))

(define-template hero (bag #:items (list (item 'potion 1) sword heal (make-hash-table))))
(define (sharing a b) (map eq? (items a) (items b)))

(test-group "each entity gets its own"
  (define (distinct? entities)
    (= (length entities) (length (delete-duplicates (map items entities) eq?))))
  (restart!)
  (spawn-many! 2 bag)
  (attach! (spawn!) bag)
  (in-tick (spawn! bag) (spawn-many! 2 bag) (attach! (spawn!) bag)
           (for-each-entity (bag) (spawn! bag)))
  (test-equal "default" '(14 #t) (list (length (entities bag)) (distinct? (entities bag))))
  (evaluate (define-component bag (items value (vector 0 0)) (spare value (list 1))))
  (test-equal "default of a new field" 14
    (length (delete-duplicates (map (lambda (e) (field-ref e bag 'spare)) (entities bag))
                               eq?)))
  (restart!)
  (in-tick (spawn-many! 2 hero))
  (test-equal "template's data, as far as what has a name" '((#f #t #t #f) (#f #t #t #f))
    (list (apply sharing (entities bag)) (sharing (spawn! hero) (spawn! hero))))
  (in-tick (set-uses! (car (items (car (entities bag)))) 0))
  (evaluate (define-template hero (bag #:items (list (item 'elixir 1)))))
  (test-equal "and follows the template unless it has changed"
              '(potion elixir elixir elixir)
              (map (compose item-name car items) (entities bag))))

(define-event picked what)
(define seen #f)
(define-repair blunt (thing) (set-uses! thing 0))
(define-rule too-sharp
  (when (p picked (item? p.what) (> (uses p.what) 5)))
  (then (repair! blunt p.what)))
(define-system watch-picks () (for-each-event (p picked) (set! seen p.what)))

(test-group "events and repairs"
  (let ((axe (item 'axe 9)) (twin (item 'axe 9)) (loot (list 1)))
    (restart!)
    (in-tick (emit! (picked #:what axe)) (emit! (picked #:what twin)))
    (test-equal "take the object itself" '(0 0) (map uses (list axe twin)))
    (test-match "which a violation shows" "p.what .*<item> #:name axe #:uses 9"
      (object->string (violation-bindings (car (violations)))))
    (seek! 0)
    (test-equal "and a rewind takes their changes back" 9 (uses axe))
    (emit! (picked #:what loot))
    (step! 2)
    (test-assert "also a list, from outside a tick" (eq? seen loot)))
  (test-refused "refuse a port" "field `what' of `picked'"
    (emit! (picked #:what (current-output-port)))))

(define level 1)
(define-system rise () (when (key-pressed? 'up) (set! level (+ level 1))))
(define-rule too-high (when (test (> level 2))) (then))

(test-group "a rule tests a variable"
  (restart!)
  (for-each (lambda (_) (press-key! 'up) (release-key! 'up) (step!)) '(1 2))
  (test-equal '(too-high) (map violation-rule (violations))))

(test-end)
