;;; By example: alternatives, values, aggregates of entities, `previous', `latest' and
;;; #:consume; what they refuse, and how they are explained.

(use-modules (ice-9 match) (reprise) (reprise internal base primitives)
             (reprise internal compiler tiers) (reprise internal debug explanations)
             (reprise internal debug why-not) (reprise monitor) (reprise profile)
             (srfi srfi-1) (srfi srfi-64) (support harness) (support outside)
             (support stories))

(define-event jump who height)
(define-event landing who)
(define-event dash who)
(define-component health (points i32))
(define-component shield (power i32))
(define-resource weather (wind i32))

(define (entering . parts) (lambda () (apply spawn! parts)))
(define (why) (with-output-to-string (lambda () (print-why (find-violation 'watch)))))
(define (why-not) (with-output-to-string (lambda () (print-why-not 'watch))))

(test-begin "compound patterns")

(define-rule watch
  (when (d dash) (later (value (lambda () d.who)))
        (all (collect (lambda () j.who) (j jump) #:within 9)))
  (then (fired! (later) (map (lambda (thunk) (thunk)) all))))
(test-equal "a closure in a value keeps its events" '((3 c (a b)))
  (story 3 (1 (jump #:who 'a)) (2 (jump #:who 'b)) (3 (dash #:who 'c))))

(test-begin "or")
(define-rule watch (when (or (j jump (> j.height 5)) (d dash)))
  (then (fired! j.height d.who)))
(test-equal "fires for either, and the other's variables are false" '((1 9 #f) (3 #f hero))
  (story 3 (1 (jump #:height 9)) (2 (jump #:height 1)) (3 (dash #:who 'hero))))
(test-match "why shows the one that matched" "on `dash' in tick 3\n  with d.who hero\n$"
  (why))
(story 1 (1 (jump #:height 1)))
(test-match "why not shows the nearest" "tick 1: \\(> j.height 5\\) was false" (why-not))
(test-match "and then the others" "\nIts alternative \\(d dash.* has had none of \\(dash\\)"
  (why-not))
(story 1)
(test-match "or all that it waits for" "none of \\(jump dash\\)" (why-not))

(define-rule watch
  (when (or (m jump) (m dash)) (not (l landing (eqv? l.who m.who) (after l m 0 2))))
  (then (fired! m.who)))
(test-equal "one name may be for either event" '((3 a) (4 c))
  (story 5 (1 (jump #:who 'a)) (1 (dash #:who 'b)) (2 (dash #:who 'c))
         (2 (landing #:who 'b))))

(define-rule watch
  (when (j jump) (or (test (> j.height 5)) (and (test (odd? j.height)) (not (d dash)))))
  (then (fired! j.height)))
(test-equal "two alternatives of one match fire once" '((1 7) (1 3) (2 8))
  (story 2 (1 (jump #:height 7)) (1 (jump #:height 3)) (1 (jump #:height 2))
         (2 (jump #:height 3)) (2 (jump #:height 8)) (2 (dash))))

(define-rule watch
  (when (a jump) (b jump (coincides a b)) (or (test a.who) (test b.who)))
  (then (fired! a.who b.who)))
(test-equal "an alternative has all the matches that it would have alone" '((1 y x) (1 x y))
  (story 1 (1 (jump #:who 'x)) (1 (jump #:who 'y))))

(define-rule watch #:for 2
  (when (or (state ((h health)) (< h.points 0)) (state ((s shield)) (< s.power 0))))
  (then (fired! h.points s.power)))
(define (swap-faults!)
  (attach! (car (entities)) (health #:points 1) (shield #:power -2)))
(test-equal "a condition holds on from one alternative to another" '((3 #f -2))
  (story 9 (1 (entering (health #:points -1))) (2 swap-faults!)))

(define-rule watch
  (when (or (and (j jump) (l landing (after l j 1 9))) (d dash))) (then (fired!)))
(define (edit!)
  (evaluate (define-rule watch
              (when (or (and (j jump) (l landing (after l j 1 9))) (d dash d.who)))
              (then (fired!)))))
(test-equal "changing one alternative drops the memory of all" '()
  (story 3 (1 (jump)) (2 edit!) (3 (landing))))
(test-end)

(test-begin "value")
(define-rule watch
  (when (j jump) (excess (value (- j.height 5))) (hero? (value j.who)) (test (> excess 0)))
  (then (fired! excess hero?)))
(test-equal "binds anything, also #f" '((2 4 #f))
  (story 2 (1 (jump #:height 5)) (2 (jump #:height 9))))
(test-match "why shows it" "with excess 4\n" (why))
(story 1 (1 (jump #:height 2)))
(test-match "and so does why not" "\\(> excess 0\\) was false.*with excess -3\n" (why-not))
(define-rule watch
  (when (j jump) (limit (value (* 2 j.height))) (not (l landing (after l j 0 limit))))
  (then (fired! limit)))
(test-equal "a range may use one" '((5 4)) (story 9 (1 (jump #:height 2)) (6 (landing))))
(test-end)

(test-begin "aggregates of entities")
(define (crowd!) (for-each (lambda (n) (spawn! (health #:points n))) '(-1 2 4 9)))
(define-syntax-rule (of-the-living name)
  (begin (evaluate (define-rule watch
                     (when (j jump) (n (name h.points (state ((h health)) (> h.points 0)))))
                     (then (fired! n))))
         (story 2 (1 (jump)) (2 crowd!) (2 (jump)))))
(test-equal "sum" '((1 0) (2 15)) (of-the-living sum))
(test-equal "collect" '((1 ()) (2 (2 4 9))) (of-the-living collect))
(test-equal "mean" '((2 5)) (of-the-living mean))
(test-equal "least" '((2 2)) (of-the-living least))
(test-equal "most" '((2 9)) (of-the-living most))
(story 1 (1 (jump)))
(test-match "why not, with no entity" "there was nothing in \\(n \\(most" (why-not))

(define-rule watch (when (n (count (state (health (not shield))))) (test (> n 4)))
  (then (fired! n)))
(test-equal "a count is one condition, however many it counts" '((3 8))
  (story 5 (1 crowd!) (2 (entering health shield)) (3 crowd!) (4 crowd!)))
(test-match "why shows it" "with n 8\n" (why))
(story 1 (1 crowd!))
(test-match "and so does why not" "\\(> n 4\\) was false\n  with n 4\n" (why-not))

(define-rule watch
  (when (state ((a health)))
        (n (count (state ((b health)) (> b.points a.points))))
        (test (= n 1)))
  (then (fired! a.points)))
(test-equal "its guards see earlier patterns" '((1 4)) (story 1 (1 crowd!)))
(test-end)

(test-begin "previous")
(define-system blow ((w weather)) (set! w.wind (current-tick)))
(define-system hurt ((h health)) (for-each-event (j jump) (set! h.points j.height)))
(define-system arm () (for-each-event (d dash) (spawn! (health #:points 50))))
(define-rule watch
  (when (state ((h health) (w weather)) (> (- h.points (previous h.points)) 10)))
  (then (fired! (previous h.points) h.points (previous w.wind))))
(for-each
 (lambda (tier)
   (parameterize ((highest-tier tier))
     (test-equal (format #f "is the field before this tick, in ~a" tier)
       (list tier '((4 5 30 3)))
       (list (system-tier 'watch)
             (story 6 (1 (entering health)) (1 (jump #:height 5)) (3 (jump #:height 30)))))
     (test-equal (format #f "or the present one of a newcomer, in ~a" tier) '()
       (story 3 (1 (dash))))))
 tiers)
(story 2 (1 (entering health)) (1 (jump #:height 5)))
(test-match "why not"
  "tick 2: \\(> \\(- h.points \\(previous h.points\\)\\) 10\\) was false"
  (why-not))
(test-refused "only a rule has it" "only a rule can use `previous'"
  (with-entity (car (entities)) ((h health)) (previous h.points)))
(for-each undefine! '(blow hurt arm))
(define coins 0)
(define purse (vector 0))
(define-system earn ()
  (for-each-event (j jump)
    (set! coins (+ coins j.height))
    (vector-set! purse 0 coins)))
(define-rule watch
  (when (test (not (= coins (previous coins)))))
  (then (fired! (previous coins) coins (previous purse))))
(for-each
 (lambda (tier)
   (parameterize ((highest-tier tier))
     (test-equal (format #f "takes a top-level variable, in ~a" tier)
       (list tier '((2 0 5 #(0)) (5 5 7 #(5))))
       (list (system-tier 'watch) (story 6 (1 (jump #:height 5)) (4 (jump #:height 2)))))))
 tiers)
(test-refused "only in a rule" "only a rule can use `previous'" (previous coins))
(undefine! 'earn)
(for-each (match-lambda
            ((pattern message)
             (test-match pattern message
               (error-of (eval `(define-rule wrong (when ,pattern) (then))
                               (current-module))))))
          '(((> coins 1) "in \\(test expression\\)")
            ((n (count (health))) "for entities \\(state")
            ((test (let ((local 1)) (previous local))) "or a top-level variable")))
(define-component bag (items value (list (vector 'map) (vector 'rope))))
(define-system repack ((b bag))
  (for-each-event (j jump) (vector-set! (car b.items) 0 'sword)))
(define-system issue ()
  (for-each-event (d dash) (set-car! (field-ref (spawn! bag) bag 'items) #(new))))
(define-rule watch
  (when (state ((b bag)) (not (eq? b.items (previous b.items)))))
  (then (fired! (previous b.items) (eq? (cdr b.items) (cdr (previous b.items))))))
(for-each
 (lambda (tier)
   (parameterize ((highest-tier tier))
     (test-equal (format #f "of an object is a copy of what has changed in it, in ~a" tier)
       (make-list 7 '(3 (#(map) #(rope)) #t))
       (story 5 (1 (lambda () (spawn-many! 7 bag))) (2 (jump)) (2 (dash)) (4 (dash))))))
 tiers)
(define-system repack ((b bag)) (add-hook! b.items (const #t)))
(test-match "or an error if it cannot be copied"
    "compound-patterns.scm:[0-9]+: rule `watch': `previous' cannot copy a hook"
  (error-of (story 1 (1 (lambda () (field-set! (spawn! bag) bag 'items (make-hook)))))))
(for-each undefine! '(repack issue))
(test-end)

(test-begin "latest")
(define-rule watch
  (when (j jump)
        (latest (k jump (eqv? k.who j.who) (after j k 1 9)))
        (not (l landing (follows l k) (follows j l))))
  (then (fired! (event-end k))))
(define (jumps . ticks) (map (lambda (tick) (list tick (jump #:who 'hero))) ticks))
(test-equal "five jumps with no landing are four violations" '((2 1) (3 2) (4 3) (5 4))
  (apply firings 5 (jumps 1 2 3 4 5)))
(test-match "why has both" "on `jump' in tick 5\n  on `jump' in tick 4\n" (why))
(test-equal "it is the latest that passes its guards" '((3 1))
  (apply firings 13 (list 2 (jump #:who 'other)) (jumps 1 3 13)))
(test-match "why not, if it was too long ago" "the gap was 10 ticks, and may be at most 9"
  (why-not))
(apply firings 1 (jumps 1))
(test-match "or never came" "no earlier event went with it for \\(latest" (why-not))

(define-rule watch #:keep 9
  (when (l landing) (latest (j jump)) (test (> j.height 5))) (then (fired! j.height)))
(test-equal "a test after it does not bring back an older one" '((2 9))
  (story 4 (1 (jump #:height 9)) (2 (landing)) (3 (jump #:height 1)) (4 (landing))
         (4 (jump #:height 7))))

(define-rule watch
  (when (state ((h health)))
        (l landing (eqv? l.who h.points))
        (latest (j jump (after l j 1 9))))
  (then (fired! l.who)))
(test-equal "an earlier pattern's guards may use entities" '((2 4))
  (story 2 (1 crowd!) (1 (jump)) (2 (landing #:who 4))))

(define-rule watch
  (when (l landing) (test l.who) (latest (j jump (> j.height l.who) (after l j 1 9))))
  (then (fired! j.height)))
(test-equal "and they protect its own" '((3 5))
  (story 3 (1 (jump #:height 5)) (2 (landing)) (3 (landing #:who 4))))
(test-end)

(test-begin "consuming")
(define-rule watch #:consume (j l)
  (when (j jump) (l landing (after l j 1 9))) (then (fired! j.who l.who)))
(define two-of-each
  `((1 ,(jump #:who 'a)) (2 ,(jump #:who 'b)) (3 ,(landing #:who 'x))
    (4 ,(landing #:who 'y)) (5 ,(landing #:who 'z))))
(test-equal "pairs events off, the oldest first" '((3 a x) (4 b y))
  (apply firings 5 two-of-each))
(test-match "why not" "tick 5: no earlier event went with it for \\(j jump" (why-not))
(step! 20)
(test-equal "and then forgets them" '() (%memory-items #f))

(define-rule watch #:consume j
  (when (l landing) (latest (j jump (after l j 1 9)))) (then (fired! j.who l.who)))
(test-equal "or with `latest' the newest" '((3 b x) (4 a y)) (apply firings 5 two-of-each))

(define-rule watch #:consume (j)
  (when (j jump) (l landing (after l j 1 9)) (n (count (k jump) #:within 9)))
  (then (fired! j.who n)))
(define-rule other (when (j jump) (l landing (after l j 3 3))) (then (fired! 'other)))
(test-equal "aggregates and other rules still see them"
  '((3 a 2) (3 b 2) (4 other) (5 other))
  (apply firings 5 two-of-each))
(undefine! 'other)

(define-rule watch #:consume (j)
  (when (j jump) (l landing (after l j 1 2)) (not (d dash (after d l 0 4))))
  (then (fired! l.who)))
(test-equal "a match that waits is dropped, however fast time passes" '((6 x))
  (story 9 (1 (jump)) (2 (landing #:who 'x)) (3 (landing #:who 'y))
         (7 (lambda () (set-time-scale! 5)))))
(undefine! 'watch)
(test-end)

(test-begin "outside the tick")
(define-repair tell (what) #t)
(define-rule watch #:consume (j)
  (when (or (m landing) (m dash))
        (latest (j jump (after m j 1 9)))
        (height (value (* 2 j.height))))
  (then (repair! tell height)))
(define-rule crowded (when (n (count (state (health)))) (test (> n 9))) (then))
(define (told)
  (restart!)
  (for-each (lambda (event) (emit! event) (step-and-wait! 1))
            (list (jump #:height 1) (jump #:height 2) (dash) (landing) (landing) (landing)))
  (map violation-repairs (violations)))
(test-match "an aggregate of entities stays in the tick"
  "^[^\n]*`crowded': it reads the world[^\n]*\n$"
  (warnings-of (place-rules! 'thread) (step-and-wait! 1)))
(test-equal "the rest run on a thread" '((((tell 4)) ((tell 2))) thread)
  (let ((repairs (told)))
    (list repairs (rule-place 'watch))))
(place-rules! 'tick)
(test-end)

(test-begin "errors")
(define (error-with options patterns)
  "Play a game whose rule begins in line 6, and has PATTERNS in line 7."
  (start-afresh!)
  (error-of
   (load-game (write-file "faulty.scm"
                          '(define-module (faulty) #:use-module (reprise))
                          '(define-event jump height)
                          '(define-event landing who)
                          '(define-component health (points i32) (name value))
                          '(define-system play ()
                             (spawn! health)
                             (emit! (jump #:height 'tall)))
                          (string-append "(define-rule faulty " options)
                          (string-append "(when " patterns ")")
                          "(then))"))
   (step! 3)))

(for-each
 (match-lambda
   ((options patterns expected)
    (test-match (string-append options patterns) (string-append "faulty.scm:" expected)
      (error-with options patterns))))
 `(("" "(or (j jump) (state (health)))" "6.*about events in one case.*write two rules")
   ("" ,(string-join (make-list 6 "(or (test 1) (test 2))")) "7.*more than 32 ways")
   ("" "(j jump) (or)" "7.*expected \\(or pattern")
   ("" "(j jump) (and j.height)" "7.*expected \\(and pattern")
   ("" "(j jump) (or (> j.height 1) (test #t))" "7.*a guard goes inside one")
   ("" "(j jump) (not (or (l landing) (k jump)))" "7.*a `not' for each")
   ("" "(or (j jump) (l landing)) (j landing)" "7.*an earlier pattern has bound `j'")
   ("" "(or (j jump) (l landing)) (k jump (after k j 1 2))"
    "7.*which every alternative must have")
   ("" "(j jump) (v (value))" "7.*or \\(value expression")
   ("" "(j jump) (j (value 1))" "7.*an earlier pattern has bound `j'")
   ("" "(j jump) (v (value (+ j.height 1)))" "7: rule `faulty': .*tall")
   ("" "(n (count (state (health)) #:within 3))" "7.*no option after a `state'")
   ("" "(n (sum h.name (state ((h health)))))" "[67].*`sum' is of real numbers, not #f")
   ("" "(n (sum h.pints (state ((h health)))))" "7.*`health' has no field `pints'")
   ("" "(j jump (previous j.height))" "7.*expected the field of a `state' pattern")
   ("" "(state ((h health)) (previous h))" "7.*expected the field of a `state' pattern")
   ("" "(state ((h health)) (previous h.pints))" "7.*`health' has no field `pints'")
   ("" "(state (h health) (> h.points 1))" "7.*`h.points' needs a term with a variable")
   ("" "(state (h health)) (test (> h.points 1))" "[67].*as in \\(state \\(\\(h health")
   ("" "(latest (j jump))" "6.*`latest' needs an event pattern")
   ("" "(j jump) (latest (k jump))" "6.*keep each `jump' for ever")
   ("" "(j jump) (latest (k))" "7.*expected \\(variable event")
   ("" "(j jump) (not (latest (k jump)))" "7.*expected an event under `not'")
   ("" "(j jump) (v (value 1)) (latest (k jump (= v 1)))" "7.*can use only events")
   ("#:keep 2" "(j jump) (latest (k jump (> k.height 1)))" "7: rule `faulty': .*tall")
   ("#:consume (l)" "(j jump) (not (l landing))"
    "6.*#:consume takes the variables of event")
   ("#:consume (1)" "(j jump)" "6.*name")))
(test-end)

(test-end)
