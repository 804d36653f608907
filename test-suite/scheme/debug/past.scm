;;; Asking the past: when, who, which events, and what a watch saw.

(use-modules (reprise) (reprise debug) (reprise internal debug hindsight) (reprise watches)
             (reprise internal debug stops) (srfi srfi-1) (srfi srfi-64) (support commands)
             (support harness))

(test-begin "past")

(load-game
 (write-file "asked.scm"
             "(define-module (asked) #:use-module (reprise) #:use-module (reprise scripts))"
             "(define-component ball (y f64) (n i32))"
             "(define-component lit)"
             "(define-resource score (points i32))"
             "(define-event ping n)"                                         ;5
             "(define count 0)"
             "(define seen (make-hash-table))"
             "(define (bump! e)"
             "  (field-set! e ball 'n (+ 1 (field-ref e ball 'n))))"
             "(define-system begin-game () #:set start"                      ;10
             "  (let ((e (spawn! ball))) (start-script! (light e))))"
             "(define-script light (e)"
             "  (wait 6)"
             "  (attach! e lit))"
             "(define-system fall ((b ball))"                                ;15
             "  (set! b.y (+ b.y 1))"
             "  (when (key-pressed? 'space)"
             "    (bump! b)"
             "    (emit! (ping #:n 1))"
             "    (emit! (ping #:n 2))"                                      ;20
             "    (hashq-set! seen 'space (current-tick))"
             "    (resource-set! score 'points 5)"
             "    (set! count (+ count 1))))"))
(define game (resolve-module '(asked)))
(define (repl . lines) (apply type-at-repl game lines))
(define-values (ball lit score) (apply values (map (lambda (name) (module-ref game name))
                                                   '(ball lit score))))
(define (tap!) (press-key! 'space) (release-key! 'space))
(define (play! ticks) (restart!) (step! 16) (tap!) (step! (- ticks 16))
  (car (entities ball)))
(define (facts change)
  (map (lambda (reader) (reader change))
       (list change-tick change-by change-line change-old change-new)))

(for-each (lambda (tier)
            (with-tier tier
              (compile-systems!)
              (test-equal (format #f "the last change of a field, in ~a" tier)
                '((30 fall 16 29.0 30.0) (17 fall 9 0 1))
                (let ((e (play! 30)))
                  (list (facts (last-change e ball 'y)) (facts (last-change e ball 'n)))))))
          tiers)

(define e (play! 30))
(test-equal "who spawned, who attached, and who set a resource"
  '((1 begin-game 11 #f #t) (7 light 14 #f #t) (17 fall 22 0 5))
  (map facts (list (last-change e) (last-change e lit) (last-change #f score 'points))))
(test-equal "the first tick in which something holds" '(17 #f 30)
  (list (find-tick (lambda () (> (module-ref game 'count) 0))) (find-tick (const #f))
        (current-tick)))
(test-equal "nothing after the present counts" '(#f 10)
  (begin (seek! 10)
         (list (last-change #f score 'points) (change-tick (last-change e ball 'y)))))
(seek! 30)
(test-refused "an unknown field" "`ball' has no field `z'" (last-change e ball 'z))
(test-equal "an edit, and the tick after it" '((30 edit #f 1 40) (31 fall 9 40 41))
  (begin (field-set! e ball 'n 40)
         (let ((edit (facts (last-change e ball 'n))))
           (tap!)
           (step! 3)
           (list edit (facts (last-change e ball 'n))))))
(test-equal ",who lists the changes, the latest first"
  "1. tick 31: 40 → 41, by system `fall' at asked.scm:9
2. after tick 30: 1 → 40, by an edit
3. tick 17: 0 → 1, by system `fall' at asked.scm:9
4. tick 1: nothing → 0, by system `begin-game' at asked.scm:11"
  (repl ",who ball ball.n"))
(test-match ",goto holds the tick at one" "^Tick 17 is held.*`bump!', at asked.scm:9:2"
            (repl ",goto 3"))
(seek! 33)
(test-match "a variable" "^1. tick 31: 1 → 2, by system `fall' at asked.scm:23"
            (repl ",who count"))
(test-match "a change inside an object" "^1. tick 31: it\\[space] is 17, then 31.*scm:21"
            (repl ",who seen"))
(test-equal ",when goes there, past ticks in which its expression fails" "Tick 12, paused."
  (repl ",when (> (field-ref (car (entities ball)) ball 'y) 11.5)"))
(test-match "unless it fails in all" "Unbound variable: nonsense" (repl ",when nonsense"))

(seek! 33)
(test-equal ",events takes words to have and not to have"
  "1. tick 31: ping #:n 2\n2. tick 17: ping #:n 2" (repl ",events ping -1"))
(test-match "an event leads to its own line" "^Tick 17 is held.*asked.scm:20:4"
  (repl ",goto 2"))
(test-match "from the past, the later events are still listed" "^1. tick 31"
  (repl ",events"))
(test-equal "and ,who says that it looks only back"
  "It has not changed up to tick 16; the timeline goes on to 33." (repl ",who count"))
(test-match "or that there is no such entity" "no entity 99999" (repl ",who 99999"))

(test-group "what a closure has captured"
  (repl "(define next! (let ((n 0))\n(lambda ()\n(set! n (+ n 1)))))"
        "(define-component bag (items value (list 0)))"
        "(define-system stow ((b bag)) (set-car! b.items (current-tick)) (next!) (spawn!))")
  (play! 30)
  (repl "(attach! (car (entities ball)) bag)" ",step 2")
  (test-match "is part of its value, and is blamed on its own line"
              "^1. tick 32: it.n is 1, then 2, by system `stow' at [^\n]*:3\n"
    (repl ",who next!"))
  (test-equal "a change has an object as it was" '((31) (32))
    (let ((change (last-change e (module-ref game 'bag) 'items)))
      (list (change-old change) (change-new change))))
  (undefine! 'stow))

(test-group "any value"
  (play! 30)
  (test-equal ",changes follows it inside an object, and from before it had one"
    "1. tick 17: nothing → 18, by system `fall' at asked.scm:21"
    (repl ",changes (+ 1 (hashq-ref seen 'space))"))
  (test-match "but it must have one now" "Unbound variable: nonsense"
              (repl ",changes (+ 1 nonsense)"))
  (repl "(emit! (ping #:n \"21:7\"))" ",step")
  (test-match "a word of ,events may be the end of a label" "^1. tick 31: ping"
              (repl ",events 21:7")))

(test-group "where the timeline has been thinned"
  (parameterize ((timeline-budget 0.2))
    (let ((e (play! 3000)))
      (test-assert "the tick is not kept" (not (= (seek! 17) 17)))
      (seek! 3000)
      (test-equal "a change has its own tick" '(17 fall 9 0 1)
                  (facts (last-change e ball 'n)))
      (test-match "and so has an event" "^1. tick 17: ping" (repl ",events"))
      (test-equal ",when goes to the very tick" '("Tick 17, paused." 17.0)
        (let ((answer (repl ",when (> count 0)")))
          (list answer (field-ref e ball 'y)))))))

(test-group "watches"
  (play! 300)
  (repl "(define-system fall ((b ball)) (set! b.y (+ (watch b.y) 1)))")
  (test-equal "a new one has the play that has already happened" "299.0  298.0  297.0"
    (watch-text (car (watches)) #:most 3))
  (test-equal "and follows a jump" "9.0" (begin (seek! 10) (watch-text (car (watches)))))
  (test-assert "it can be plotted along the timeline"
    (let loop ((tries 1000))
      (let ((points (plot-points (car (watches)) #f 0 300)))
        (if (and (< (length points) 150) (> tries 0))
            (loop (- tries 1))
            (and (= (length points) 150)
                 (every (lambda (point) (= (cdr point) (- (car point) 1))) points)))))))

(test-equal "code that has changed is not blamed" '(300 #f #f 299.0 300.0)
  (begin (seek! 300)
         (repl "(define-system fall ((b ball)) (set! b.y (+ b.y 2)))")
         (facts (last-change (car (entities ball)) ball 'y))))

(repl "(use-modules (reprise modes))" "(define-mode title)" "(define-mode playing)" ",step"
      "(define banner (spawn! in-mode))" "(switch-mode! playing)" ",step 2")
(test-match "what ends with a mode is despawned by that"
    "^1. [^\n]*despawned, by [a-z]+ `title'"
            (repl ",who (identity banner)"))

(test-end)
