;;; Rules' patterns, by example: what they match, what they refuse, and what they cost.

(use-modules (ice-9 match) (reprise) (reprise internal base primitives) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support stories))

(define-event jump who height)
(define-event landing who)
(define-event shot cannon bullet)
(define-event lap who #:longest 10)
(define-event race who #:longest 10)
(define-component health (points i32))

(define (remembered) (length (%memory-items #f)))

(test-begin "patterns")

(test-begin "hovering")
(define-rule watch
  (when (j jump)
        (not (l landing (eqv? l.who j.who) (after l j 0 (seconds 2)))))
  (then (fired! j.who)))
(test-equal "fires in the tick in which a landing becomes too late" '((121 1))
  (story 130 (1 (jump #:who 1)) (122 (landing #:who 1))))
(test-equal "not with a landing in the first tick or the last" '()
  (story 130 (1 (jump #:who 1)) (1 (landing #:who 1))
         (1 (jump #:who 2)) (121 (landing #:who 2))))
(test-equal "an earlier landing, or another's, does not count" '((122 1))
  (story 130 (1 (landing #:who 1)) (2 (jump #:who 1)) (3 (landing #:who 2))))
(test-end)

(test-begin "too many shots")
(define-rule watch
  (when (s shot)
        (n (count (o shot (eqv? o.cannon s.cannon)) #:within (seconds 3)))
        (test (> n 1)))
  (then (fired! s.bullet n)))
(test-equal "fires on a second shot within the window" '((180 b 2))
  (story 181 (1 (shot #:cannon 1 #:bullet 'a)) (180 (shot #:cannon 1 #:bullet 'b))))
(test-equal "but not just outside it, nor for another cannon" '()
  (story 181 (1 (shot #:cannon 1)) (100 (shot #:cannon 2)) (181 (shot #:cannon 1))))
(test-end)

(test-begin "at the edges")
(define (test-relation relation reverse ranges inside outside)
  "Test that the laps INSIDE, and none of those OUTSIDE, have RELATION to a race from
tick 20 to tick 26.  Each is a pair of a start and an end."
  (define (matched guard)
    (eval `(define-rule watch #:keep 30
             (when (a lap) (b race ,guard))
             (then (fired! a.who)))
          (current-module))
    (map cadr (apply firings 40 (list 26 (race) 6)
                     (map (match-lambda
                            ((and span (start . end))
                             (list end (lap #:who span) (- end start))))
                          (append inside outside)))))
  (test-equal (object->string (cons relation ranges)) inside
    (matched `(,relation a b ,@ranges)))
  (test-equal (object->string (cons reverse ranges)) inside
    (matched `(,reverse b a ,@ranges))))

(test-relation 'after 'before '() '((27 . 27) (38 . 40)) '((26 . 28) (10 . 12)))
(test-relation 'after 'before '(2 4) '((28 . 29) (30 . 39)) '((27 . 29) (31 . 31)))
(test-relation 'after 'before '(-1 0) '((25 . 25) (26 . 30)) '((24 . 27) (27 . 27)))
(test-relation 'during 'includes '() '((21 . 21) (21 . 25)) '((20 . 25) (21 . 26)))
(test-relation 'during 'includes '(0 2) '((22 . 24) (20 . 26))
               '((23 . 24) (22 . 23) (19 . 26) (20 . 27)))
(test-relation 'overlaps 'overlapped-by '() '((19 . 21) (19 . 25))
               '((19 . 20) (20 . 25) (19 . 26)))
(test-relation 'overlaps 'overlapped-by '(2 3) '((19 . 22) (19 . 23))
               '((19 . 21) (19 . 24)))
(test-relation 'meets 'met-by '() '((15 . 20)) '((15 . 19) (15 . 21)))
(test-relation 'meets 'met-by '(1) '((15 . 19) (15 . 21)) '((15 . 18) (15 . 22)))
(test-relation 'starts 'started-by '() '((20 . 20) (20 . 25))
               '((20 . 26) (19 . 25) (21 . 25)))
(test-relation 'starts 'started-by '(1) '((19 . 24) (21 . 25))
               '((21 . 26) (18 . 25) (22 . 25)))
(test-relation 'finishes 'finished-by '() '((21 . 26)) '((20 . 26) (21 . 25) (21 . 27)))
(test-relation 'finishes 'finished-by '(1) '((21 . 25) (21 . 27))
               '((20 . 27) (21 . 24) (21 . 28)))
(test-relation 'coincides 'coincides '() '((20 . 26)) '((19 . 26) (20 . 27)))
(test-relation 'coincides 'coincides '(1) '((21 . 25) (19 . 27))
               '((18 . 26) (22 . 26) (20 . 24) (20 . 28)))

(define-rule watch #:keep 5 (when (j jump) (l landing (follows l j))) (then (fired! l.who)))
(test-equal "(follows)" '((1 later) (6 kept))
  (story 9 (1 (landing #:who 'earlier)) (1 (jump)) (1 (landing #:who 'later))
         (6 (landing #:who 'kept)) (7 (landing #:who 'too-late))))
(test-end)

(test-begin "limits")
(define-rule watch #:keep 1
  (when (l landing) (n (count (j jump) #:within 9)))
  (then (fired! n)))
(test-equal "#:keep does not shorten a window" '((9 1)) (story 9 (1 (jump)) (9 (landing))))

(define-rule watch
  (when (j jump)
        (state ((entity e) (h health)))
        (not (l landing (after l j 0 h.points))))
  (then (fired!)))
(define (hurt!) (field-set! (car (entities health)) health 'points 1))
(define (enter!) (spawn! (health #:points 5)))
(test-equal "a range that reads the world is fixed by the last event" '(((6)) ())
  (list (story 9 (1 enter!) (1 (jump)) (2 hurt!))
        (story 9 (1 enter!) (1 (jump)) (2 hurt!) (5 (landing)))))

(define-rule watch
  (when (j jump (number? j.height)) (l landing (after l j 0 (* 2 j.height))))
  (then (fired! j.height)))
(test-equal "a guard protects the range of a join" '((5 2))
  (story 9 (1 (jump)) (1 (jump #:height 2)) (1 (jump #:height 1)) (5 (landing))))
(test-equal "and the event that it rejects is not kept" 0 (remembered))

(define-rule watch
  (when (j jump (number? j.height))
        (not (l landing (= l.who j.who) (after l j 0 (* 2 j.height)))))
  (then (fired! j.height)))
(test-equal "a guard protects the range of an absence" '((5 2))
  (story 9 (1 (jump)) (1 (jump #:who 1 #:height 2)) (2 (landing))))

(define-event dash #:longest 1)
(define-rule watch (when (j jump) (d dash (during j d))) (then (fired!)))
(story 2 (1 (jump)))
(define-event dash #:longest 8)
(test-equal "a new #:longest reaches the rules" '((9)) (story 9 (2 (jump)) (9 (dash) 8)))

(define-rule watch
  (when (j jump) (state ((entity e) health) (eqv? e j.who))) (then (fired!)))
(test-equal "what is no entity fills no state pattern" '()
  (apply firings 1 (list 1 enter!)
         (map (lambda (who) (list 1 (jump #:who who)))
              `(#f hero "hero" -1 0.5 ,(expt 2 80)))))
(undefine! 'watch)
(test-end)

(test-begin "work")
(define looks 0)
(define (look!) (set! looks (+ looks 1)))
(define (looks-at . events)
  (set! looks 0)
  (for-each emit! events)
  (step!)
  looks)
(define (looks-among-thousands make event)
  (restart!)
  (apply looks-at (map make (iota 3000)))
  (looks-at event))
(define (jump-of who) (jump #:who who))
(define (landing-of who) (landing #:who who))

(define-rule watch
  (when (j jump) (l landing (look!) (eqv? l.who j.who) (after l j 0 9))) (then))
(test-equal "a join looks at one event among thousands" 1
  (looks-among-thousands jump-of (landing-of 7)))
(define-rule watch
  (when (l landing) (n (count (j jump (look!) (= j.who l.who)) #:within 9))) (then))
(test-equal "so does an aggregate" 1 (looks-among-thousands jump-of (landing-of 7)))
(define-rule watch
  (when (l landing) (not (j jump (look!) (equal? j.who l.who) (before j l 0 9)))) (then))
(test-equal "and an absence" 1 (looks-among-thousands jump-of (landing-of 7)))

(define-rule watch
  (when (j jump) (not (l landing (look!) (eqv? l.who j.who) (after l j 0 1)))) (then))
(test-equal "an event is shown to one waiting match among thousands" 1
  (looks-among-thousands jump-of (landing-of 7)))

(define-rule watch
  (when (j jump) (state ((entity e) health) (look!) (eqv? e j.who))) (then))
(test-equal "a state pattern that is tied to an event does not scan" 1
  (begin (restart!)
         (spawn-many! 3000 health)
         (looks-at (jump-of (last (entities health))))))

(define idlers (map (lambda (n) (string->symbol (format #f "idler-~a" n))) (iota 1000)))
(for-each (lambda (name)
            (eval `(define-rule ,name (when (test (look!)) (s shot)) (then))
                  (current-module)))
          idlers)
(test-equal "a thousand rules are entered only by their own event" '(0 1000)
  (begin (restart!) (list (looks-at (jump) (landing)) (looks-at (shot)))))
(test-end)

(test-begin "errors")
(define (error-with pattern)
  "Play a game whose rule begins in line 6, and has PATTERN in line 8."
  (start-afresh!)
  (error-of
   (load-game (write-file "faulty.scm"
                          '(define-module (faulty) #:use-module (reprise))
                          '(define-event jump height)
                          '(define-event landing who)
                          '(define-component health (points i32))
                          '(define-system play ()
                             (emit! (jump #:height 'tall))
                             (emit! landing))
                          "(define-rule faulty" "(when (j jump)" pattern ") (then))"))
   (step! 3)))

(for-each
 (match-lambda
   ((pattern expected)
    (test-match pattern (string-append "faulty.scm:" expected) (error-with pattern))))
 '(("(landing)" "8.*expected \\(variable event guard")
   ("(not landing)" "8.*expected \\(variable event guard")
   ("(not (l landing) (k jump))" "8.*expected \\(not \\(variable event")
   ("(state health)" "8.*expected \\(state \\(term")
   ("(test 1 2)" "8.*expected \\(test expression")
   ("(n (median j.height (k jump)))" "8.*expected \\(count pattern")
   ("(n (count (k jump) #:during 3))" "[68].*#:during")
   ("(j landing)" "8.*an earlier pattern has bound `j'")
   ("(l landing (meets l j 1 2))" "8.*too many numbers")
   ("(l landing (meets l j) (> l.speed 1))" "8.*`landing' has no field `speed'")
   ("(state ((h health)) (> h.pints 1))" "8.*`health' has no field `pints'")
   ("(test (> j.height 1))" "8: rule `faulty': .*tall")
   ("(l landing (meets l j) (car l.who))" "8: rule `faulty': .*car")
   ("(not (l landing (after l j 0 1) (car l.who)))" "8: rule `faulty': .*car")
   ("(not (l landing (after l j 0 (* 2 j.height))))" "8: rule `faulty': .*tall")
   ("(not (l landing (after l j 0 j.height)))" "[68].*numbers of ticks, not tall")
   ("(l landing (after l j 0 j.height))" "[68].*numbers of ticks, not tall")
   ("(n (count (k jump) #:within j.height #:last 1))" "6.*#:within takes a whole number")
   ("(l landing (after l j 0 +nan.0))" "6.*numbers of ticks, not \\+nan.0")
   ("(l landing (after l j 5 3))" "6.*\\(after l j 5 3\\) has an empty range, \\(5 3\\)")
   ("(not (l landing (before j l 1 0)))" "6.*empty range")
   ("(l landing (during l j 1.2 1.8))" "6.*empty range")
   ("(l landing (meets l j -1))" "6.*empty range")
   ("(l landing (meets l j) (or j.who (after l j (seconds 2) 9)))" "6.*empty range")
   ("(n (count (k jump) #:within 1.5))" "6.*#:within takes a whole number, not 1.5")
   ("(n (sum k.height (k jump) #:last 1))" "[68].*`sum' is of real numbers, not tall")
   ("(l landing (after l j))" "6.*keep each `jump' for ever")
   ("(not (l landing (before l j)))" "6.*keep each `landing' for ever")
   ("(not (l landing (after l j)))" "6.*wait for a `landing' for ever")
   ("(n (count (k jump)))" "6.*fixed #:within or #:last")))
(test-end)

(test-begin "memory")
(start-afresh!)
(define-event jump who height)
(define-event landing who)
;; No value ever comes again, and every third jump has no landing.
(define-system play ()
  (emit! (jump #:who (current-tick) #:height (current-tick)))
  (unless (zero? (modulo (current-tick) 3))
    (emit! (landing #:who (- (current-tick) 5)))))
(define-rule hovering
  (when (j jump) (not (l landing (eqv? l.who j.who) (after l j 0 20)))) (then))
(define-rule flying
  (when (j jump)
        (l landing (eqv? l.who j.who) (after l j 0 20))
        (n (count (k jump (eqv? k.who j.who)) #:within 30))
        (m (most k.height (k jump) #:last 4))
        (test (< m 0)))
  (then))

;; What nothing holds is freed in batches, so the bytes rise and fall.
(define (peaks)
  "Run 10,000 ticks, and return the most items and the most bytes that were held."
  (parameterize ((timeline-budget 0))
    (apply map max (map (lambda (_) (step! 20) (list (remembered) (%store-bytes)))
                        (iota 500)))))

(match (let ((early (peaks))) (list early (peaks)))
  (((early-items early-bytes) (late-items late-bytes))
   (test-assert "is in use" (> early-items 50))
   (test-equal "holds no more items in the second 10,000 ticks" early-items late-items)
   (test-assert "and hardly more bytes" (< late-bytes (* 1.1 early-bytes)))))
(test-end)

(test-end)
