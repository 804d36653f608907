;;; The Components, Templates and Systems panels, worked off screen.

(use-modules (reprise) (reprise inspect) (reprise source) (reprise ui) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support workbench))

(test-begin "definition panels")

(define file
  (write-file "game/main.scm"
              "(use-modules (reprise))"
              "(define-component health (points i32 3) (mood symbol))"
              "(define-template goblin (health #:points 5) ; feeble"
              "  (health #:mood (car '(sly))))"
              "(define-system heal ((h health))"
              "  (set! h.points (+ 1 (watch h.points))))"))
(load-game file)
(define health (definition-named 'health))
(define goblins (spawn-many! 2 'goblin))
(define (points) (map (lambda (goblin) (field-ref goblin health 'points)) goblins))
(field-set! (car goblins) health 'points 1)

(define (enter! place text)
  (click! place)
  (type! text)
  (key! "Return"))
(define (says? words)
  (any (lambda (widget) (and (string? widget) (string-contains widget words) #t))
       (widgets)))
(define (beside name other)
  "Return the centre of the widget OTHER that is in the same row as NAME."
  (let loop ((index 0))
    (let ((centre (centre-of other index)))
      (if (< (abs (- (second centre) (second (centre-of name)))) 6) centre
          (loop (+ index 1))))))

(open-bench!)
(click! "×")                            ;the entity filter, whose boxes have the same names
(enter! (centre-of 'points 1) "8")
(test-equal "instances follow a template, unless their value is their own" '(1 8) (points))
(test-assert "which is marked" (says? "Unsaved: goblin"))
(click! "Force")
(test-equal "forcing reaches them all" '(8 8) (points))
(undo!)
(test-equal "and is one edit" '(1 8) (points))
(enter! (centre-of 'mood 1) "glum")
(test-assert "a computed value says why it stays" (says? "is computed"))
(click! "Save")
(test-assert "Save writes the file"
  (string-contains (read-file file) "#:points 8) ; feeble"))

(click! "Components")
(enter! 'new-field "armour")
(click! "Add")
(enter! (centre-of 'default 1) "calm")
(enter! (centre-of 'name 2) "plates")
(test-equal "fields are added, renamed and given defaults"
  '((points i32 3) (mood symbol calm) (plates f64 0.0))
  (component-fields health))
(click! "Revert")
(test-equal "and reverted" '((points i32 3) (mood symbol #f)) (component-fields health))

(click! (beside 'heal ""))
(test-assert "a system is switched off" (not (enabled? 'heal)))
(click! (beside 'heal ""))
(click! 'heal)
(step!)
(frames!)
(test-assert "its source has the value of its watch"
  (and (says? "(set! h.points") (says? "→ 8")))
(click! "Edit")
(click! 'source)
(type! ")")
(click! "Apply")
(test-assert "a mistake is shown, and the text stays"
  (and (says? "the text") (shown? "Apply")))
(click! 'source)
(key! "Backspace")
(key! "Left")
(type! " 1")
(click! "Apply")
(test-assert "a sound form is applied"
  (string-suffix? "h.points))) 1)" (identity (definition-source (definition-named 'heal)))))

(test-end)
