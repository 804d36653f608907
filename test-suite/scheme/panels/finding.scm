;;; Finding things in the panels, off screen: entities, systems, who changed a value, and
;;; the numbers to tune.

(use-modules (reprise) (reprise inspect) (reprise internal panels filters) (reprise tools)
             (reprise ui) (srfi srfi-1) (srfi srfi-64) (support harness)
             (support workbench))

(test-begin "finding")

(define file
  (apply write-file "game/main.scm"
         "(define-module (game) #:use-module (reprise))"
         "(define pace 10.0) (define beats 0)"
         "(define-component position (x f64) (friend entity))"
         "(define-component tired) (define-resource limit (x f64 15))"
         "(define-template coin position) (define-template big-coin coin)"
         "(define-system walk ((p position) (not tired))"
         "  (when (= (current-tick) 2) (set! p.x (+ p.x pace)) (set! beats 1))"
         "  (when (= (current-tick) 3) (attach! p tired)))"
         "(define-system mint () (when (= (current-tick) 4) (spawn! coin)))"
         (append (map (lambda (n) (format #f "(define-system idle-~a () #t)" n)) (iota 16))
                 '("(define-system rest (position) #t)"))))
(define game (load-game file))
(restart! (write-file "game/level.scm" '(reprise-level 1) '(entity hero position)
                      '(entity gold-1 coin (position #:x 5))
                      '(entity gold-2 big-coin (position #:x 20))))

(test-group "a filter"
  (define (found text)
    (let ((filter (parse-filter text)))
      (update-filter! filter)
      (or (filter-error filter)
          (sort (map entity-label (filter-slice filter 0 10))
                (lambda (a b) (string<? (symbol->string a) (symbol->string b)))))))
  (test-equal "takes templates" '((gold-1 gold-2) (gold-1))
              (map found '("coin" "coin (not big-coin)")))
  (test-equal "parts of names" '((gold-1 gold-2) (hero)) (map found '("GOLD" "\"ero\"")))
  (test-equal "and expressions, in the game's module"
              '((gold-2) (gold-1 hero) (gold-1) (hero))
              (map found '("(> position.x pace)" "(p position) (< p.x limit.x)"
                           "coin (< position.x 9)"
                           "(eqv? entity (named 'hero))")))
  (test-match "a wrong field is named" "has no field `y'" (found "(> position.y 1)"))
  (test-match "as is what `not' cannot find" "no component or template `tird'"
    (found "(not tird)"))
  (test-match "an error names the entity" "^For gold-1: "
    (found "(/ 1 (- (inexact->exact position.x) 5))"))
  (test-equal "it cannot change the world" '(#t #t 3)
    (list (string? (found "(despawn! entity)")) (string? (found "(set! pace 1)"))
          (count-entities)))
  (test-match "one that runs away is stopped" "stopped after running"
    (parameterize ((time-limit 0.2)) (found "(let loop () (loop))"))))

(define (saying words)
  (find (lambda (widget) (and (string? widget) (string-contains widget words))) (widgets)))
(define (last-of name)
  (centre-of name (- (count (lambda (it) (equal? it name)) (widgets)) 1)))
(define (history-at place words)
  (click! place 'right)
  (let ((line (or (saying words) "")))
    (key! "Escape")
    line))

(step! 6)
(field-set! (named 'hero) (definition-named 'position) 'friend (named 'gold-2))
(selected-entity (named 'hero))
(open-bench!)
(click! "Tuning")                       ;in place of a panel with the same names

(test-group "a right click"
  (test-match "on a component says who attached it" "^tick 3: attached, by system `walk'"
    (history-at 'tired "attached"))
  (test-match "on an entity, who spawned it" "^tick 4: spawned, by system `mint'"
    (history-at (saying "coin ") "spawned,"))
  (test-match "on a reference, which entities it has had"
    "^after tick 6: #f → \\(named gold-2\\), by an edit"
    (history-at (last-of 'friend) "→ ("))
  (click! (last-of 'x) 'right)
  (click! "tick 2: 0.0 → 10.0, by system `walk' at main.scm:7")
  (test-equal "on a field lists its changes, and a line goes to its tick" '(2 #t)
    (list (current-tick) (paused?)))
  (click! "Variables")
  (test-match "on a variable too" "^tick 2: 0 → 1, by system `walk'"
    (history-at "beats" "0 → 1"))
  (click! "Entities"))

(test-group "the table"
  (click! (last-of 'friend))
  (type! "gold-1")
  (key! "Return")
  (test-equal "a reference is typed by name" (named 'gold-1)
    (field-ref (named 'hero) (definition-named 'position) 'friend))
  (key! "Left Shift" #:modifiers 1 #:states '(1))
  (click! 'gold-2)
  (key! "Left Shift" #:states '(0))
  (test-equal "Shift selects a range" '(hero gold-2 gold-1)
    (map entity-label (selected-entities))))

(test-group "systems"
  (define edge #f)
  (define-panel spy () (with-overlay (set! edge (anchor-box (definition-named 'rest)))))
  (frames!)
  (test-assert "one that is out of sight is anchored at the bottom of the list"
    (and (not (shown? 'rest)) (zero? (fourth edge)) (> (second edge) 400)))
  (click! 'walk)
  (click! 'mint)
  (test-assert "several can be open"
               (and (saying "(define-system walk") (saying "(define-system mint")))
  (click! 'search)
  (type! "coin")
  (key! "Return")
  (test-equal "a search looks in their source" '(#t #f) (map shown? '(mint walk))))

(test-group "a slider"
  (define (state)
    (list (eval 'pace game) (->bool (string-contains (read-file file) "pace 10.0"))))
  (move! 'pace)
  (press!)
  (move! (map + (centre-of 'pace) '(200 0)))
  (test-equal "takes effect while it is held" '(20.0 #t) (state))
  (release!)
  (test-equal "and is saved when it is let go" '(20.0 #f) (state))
  (click! "Reset")
  (test-equal "Reset goes back" '(10.0 #t) (state)))

(test-end)
