;;; Entities by name, and closures by what they hold, in the text of the tools.

(use-modules (ice-9 match) (reprise) (reprise inspect) (reprise internal repl controls)
             (reprise watches) (srfi srfi-1) (srfi srfi-64) (support harness))

(test-begin "labels")

(define-component foe (target entity) (friends value) (health i32 3))
(define-template grunt foe)
(define-event hit victim)
(define next-serial (let ((serial 0)) (lambda () (set! serial (+ serial 1)) serial)))
(define-system renew ()
  (next-serial)
  (for-each despawn! (remove entity-name (entities foe)))
  (spawn! grunt (foe #:target (named 'boss))))
(define-system look ((f foe)) (watch f.target))
(restart! (write-file "level.scm" '(reprise-level 1) '(entity boss grunt)))
(step! 5)
(disable! renew)

(define boss (named 'boss))
(define minion (find (negate entity-name) (entities foe)))
(define minion-label (format #f "grunt ~a:~a" (logand minion #xffffffff) (ash minion -32)))
(define (say command . terms)
  (match (assq command comma-commands)
    ((_ _ _ run) (with-output-to-string (lambda () (run (current-module) terms))))))
(define (with-minion template) (format #f template minion-label))

(test-equal "a label leads back to its entity" (list boss minion minion #f #f #f #f)
  (map labelled (list "boss" minion-label (number->string minion) "nobody" "" "grunt 1:999"
                      (make-string 40 #\9))))
(test-refused "and is a string" "as a string" (labelled 'boss))

(field-set! boss foe 'target minion)
(field-set! boss foe 'friends (list minion boss 7 next-serial))
(test-match ",query names entities, and those in fields"
  (with-minion "^boss\n  \\(foe #:target #<~a> #:friends \\(#<[^>]*> \\(named boss\\) 7 ")
  (say 'query 'foe))
(test-match "and heads each as the workbench does" (with-minion "\n~a\n") (say 'query 'foe))
(test-match "it shows what a closure has captured, also inside a value"
  "7 ,\\(closure #:serial 5\\).*\n  next-serial ,\\(closure #:serial 5\\)\n" (say 'query))
(test-equal "a summary names them" (with-minion "(#<~a> (named boss) 7)")
  (value-summary (list minion boss 7)))
(step!)
(test-equal "so does a watch" (list (with-minion "#<~a>") "(named boss)")
  (map (lambda (entity) (watch-text (car (watches)) #:entity entity)) (list boss minion)))

(define-repair remove-it (victim) (despawn! victim))
(define-rule no-hits (when (h hit)) (then (repair! remove-it h.victim)))
(emit! (hit #:victim minion))
(step! 2)
(test-match ",why names an entity that has gone since"
  (format #f "with h.victim #<~a>\n  and asked for \\(remove-it #<~a>\\)"
          minion-label minion-label)
  (if (alive? minion) "it is still there" (say 'why)))
(test-match "as does ,violations" (with-minion "no-hits: h.victim #<~a>; asked for")
  (say 'violations))

(define-rule weak (when (state ((f foe)) (< f.health 3))) (then #t))
(define fresh (spawn! grunt))
(field-set! fresh foe 'health fresh)
(step!)
(test-match "a small id is named where it is known to be one, and not elsewhere"
  (format #f "with f #<grunt ~a>\n.*with f.health ~a\n" fresh fresh) (say 'why 'weak))

(test-end)
