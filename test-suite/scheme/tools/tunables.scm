;;; Trying and saving the numbers at the top level of a game's files.

(use-modules (reprise) (reprise inspect) (reprise internal tools tunables) (reprise source)
             (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "tunables")

(define (source gravity)
  (list "(define-module (tuned) #:use-module (reprise))"
        (string-append "(define gravity   " gravity ")  ; pixels, café\r")
        "(define parts 2) (define tint #xff8800) (define score 0)"
        "(define share (/ 12 parts))"
        "(define-component body (speed f64))"
        "(define-template rock (body #:speed 0.0))"
        "(define-system drop () #:set start (spawn! rock))"
        "(define-system fall ((b body))"
        "  (set! score (+ score 1)) (set! b.speed (+ b.speed gravity)))"))
(define file (apply write-file "game/tuned.scm" (source "10.0")))
(define game (load-game file))
(define (text-with gravity) (string-join (source gravity) "\n" 'suffix))
(define (tunable name) (find (lambda (it) (eq? (tunable-name it) name)) (tunables)))
(define (gain)
  (let ((speed (lambda () (eval '(field-ref (car (entities body)) body 'speed) game))))
    (let ((before (speed))) (step!) (- (speed) before))))

(test-equal "colours, formulas and what the game sets are left out" '(gravity parts)
  (map tunable-name (tunables)))
(step!)
(compile-systems!)
(try-tunable! (tunable 'gravity) 4.0)
(test-equal "a try takes effect, even in native code, and writes nothing"
  (list 4.0 (text-with "10.0")) (list (gain) (read-file file)))
(save-tunable! (tunable 'gravity) 2.5)
(test-equal "saving changes only the number" (list 2.5 (text-with "2.5"))
  (list (gain) (read-file file)))
(undo!)
(test-equal "and can be undone" (list 10.0 (text-with "10.0"))
            (list (gain) (read-file file)))

(revise-template! (definition-named 'rock) (definition-named 'body) 'speed 1.0)
(save-tunable! (tunable 'parts) 3)
(test-equal "what is computed from it follows, and an unsaved template stays so" '(4 #t)
  (list (eval 'share game) (definition-unsaved? (definition-named 'rock))))
(revert-definition! (definition-named 'rock))
(test-match "a number with which the game does not load is refused"
  "`parts' is left at 3, since with 0 .*tuned.scm:4"
  (error-of (save-tunable! (tunable 'parts) 0)))
(test-equal "and leaves no trace" '((3 4) #t)
  (list (eval '(list parts share) game)
        (->bool (string-contains (read-file file) "(define parts 3)"))))
(test-refused "so is what is no number" "is a real number"
  (save-tunable! (tunable 'parts) 'a))

(let ((old (tunable 'gravity)))
  (apply write-file "game/tuned.scm" (source "77.0"))
  (test-match "an editor's newer number is not overwritten"
    "tuned.scm:2.*has been changed to 77.0" (error-of (save-tunable! old 5.0))))

(test-end)
