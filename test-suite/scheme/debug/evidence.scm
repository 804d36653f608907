;;; What a violation holds, the log, clips, and explanations.

(use-modules (ice-9 match) (json) (reprise) (reprise draw)
             (reprise internal debug explanations) (reprise internal debug why-not)
             (reprise internal replay player)
             (reprise internal replay recorder) (reprise internal replay session)
             (reprise internal rules log) (reprise reports) (reprise sprites) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support pictures) (support process))

(test-begin "evidence")

(define-syntax-rule (quoted-and-evaluated name form ...)
  (begin (define name '(form ...)) form ...))

(quoted-and-evaluated definitions
  (define-component hero (name value "Zoë \"Z\"") (power i32))
  (define-event jump who height #:longest 5)
  (define-event landing who)
  (define-system leap ((h hero))
    (when (key-pressed? 'space)
      (set! h.power (+ h.power 1 (random 2)))
      (emit! (jump #:who h #:height h.power) #:duration 2))
    (when (key-pressed? 'down) (emit! (landing #:who h))))
  (define-repair tire (who) (field-set! who hero 'power 0))
  (define-rule too-high #:category position
    (when (j jump (> j.height 5)) (state ((h hero)) (eqv? h j.who)))
    (then (repair! tire h))))
(define (tap! key) (press-key! key) (release-key! key) (step!))
(define (begin! power) (restart!) (spawn! (hero #:power power)))
(define-syntax-rule (printed body) (with-output-to-string (lambda () body)))

(define who (begin! 10))
(tap! 'space)
(define height (assq-ref (violation-bindings (car (violations))) 'j.height))
(test-equal "a violation holds its bindings, events and repairs"
  `(((j.who . ,who) (j.height . ,height) (h . ,who) (h.name . "Zoë \"Z\"")
     (h.power . ,height))
    ((jump -1 1 (who . ,who) (height . ,height)))
    ((tire ,who)))
  (map (lambda (reader) (reader (car (violations))))
       (list violation-bindings violation-events violation-repairs)))

(test-begin "explanations")
(test-match "why"
  "^too-high fired in tick 1.*\n  on `jump' from tick -1 to 1\n  with j.who .*and asked \
for \\(tire"
  (printed (print-why (find-violation 'too-high))))
(test-match "the list" "^1. tick 1: too-high: j.who .*\n1 violation\n$"
  (printed (print-violations (violations))))
(step! 5)
(tap! 'space)
(step! 5)
(define before (world-hash))
(test-match "why not: a guard"
  "^too-high was last tried in tick 7: \\(> j.height 5\\) was false\n  with j.who"
  (printed (print-why-not 'too-high)))
(test-equal "asking changes nothing" before (world-hash))
(define-rule hovering (when (j jump) (not (l landing (eqv? l.who j.who) (after l j 0 20))))
  (then))
(define-rule strong #:for 30 (when (state ((h hero)) (> h.power 0))) (then))
(begin! 0)
(step!)
(test-match "no event" "has had none of \\(jump\\)" (printed (print-why-not 'hovering)))
(tap! 'space)
(step!)
(test-match "waiting" "tick 2: it began to wait, until tick 22"
  (printed (print-why-not 'hovering)))
(tap! 'down)
(test-match "called off" "tick 4: an event came that \\(not \\(l landing.*with l.who"
  (printed (print-why-not 'hovering)))
(test-match "not for long enough" "held since tick 2, and will fire in tick 32"
  (printed (print-why-not 'strong)))
(disable! strong)
(test-match "switched off" "strong is switched off" (printed (print-why-not 'strong)))
(step!)
(enable! strong)
(test-match "or was" "switched off in tick 5, and has not"
  (printed (print-why-not 'strong)))
(define-rule new (when (l landing)) (then))
(test-match "new since" "tick 4: it would have fired" (printed (print-why-not 'new)))
(define-rule hovering (when (j jump) (not (l landing (after l j 0 400)))) (then))
(begin! 0)
(tap! 'space)
(step! 310)
(test-match "waiting for long" "waiting, until tick 401"
  (printed (print-why-not 'hovering)))
(for-each undefine! '(hovering strong new))

(test-group "a rule that is newer than the play"
  (begin! 0)
  (for-each (lambda (key) (tap! key) (step! 2)) '(space down space))
  (step! 5)
  (evaluate (define-rule late (when (j jump) (l landing (after l j 1 5))) (then)))
  (test-match "remembers its events" "It would have fired in tick 4.\n.*ticks 1 to 14 were"
    (printed (print-why-not 'late)))
  (evaluate (define-rule late (when (j jump) (not (l landing (after l j 0 4)))) (then)))
  (test-match "and waits" "^late was last tried in tick 11: it would have fired"
    (printed (print-why-not 'late)))
  (evaluate (define-rule late
              (when (or (state ((h hero)) (> h.power 1000))
                        (and (all (value (make-list 12 '(one two))))
                             (test (or (null? all) (null? (cdr all)) (null? (cddr all))
                                       (null? (cdddr all)) (null? (cddddr all)))))))
              (then)))
  (test-match "has each alternative told, and nothing cut off"
    "\\(null\\? \\(cddddr all\\)\\)\\) was false\n  with all (.?\\(one two\\)){12}\\)
Its alternative \\(state.* tick 14: \\(> h.power 1000\\) was false"
    (printed (print-why-not 'late)))
  (undefine! 'late))

(test-group "a join"
  (define (why-not-after . moves)
    (begin! 0)
    (for-each (lambda (move) (if (symbol? move) (tap! move) (step! move))) moves)
    (printed (print-why-not 'twice)))
  (evaluate (define-rule twice (when (a landing) (b landing (after b a 3 5))) (then)))
  (test-match "too far apart"
    "tick 11: \\(after b a 3 5\\) was false: the gap was 10 ticks, and may be at most 5
  with a in tick 1\n  with b in tick 11\n"
    (why-not-after 'down 9 'down))
  (test-match "too close" "the gap was 1 tick, and must be at least 3"
    (why-not-after 'down 'down))
  (test-match "with only one event" "no earlier event went with it for \\(a landing\\)"
    (why-not-after 'down))
  (evaluate (define-rule twice
              (when (j jump) (l landing (eqv? l.who j.who) (after l j 0 5)))
              (then)))
  (test-match "with only the first" "it waits for an event to go with it for \\(l landing"
    (why-not-after 'space))
  (test-match "with another key" "\\(eqv\\? l.who j.who\\) was false"
    (begin (why-not-after 'space)
           (emit! (landing #:who 'another))
           (step!)
           (printed (print-why-not 'twice))))
  (undefine! 'twice))
(test-end)

(test-begin "the log")
(define-rule nag #:every 1 (when (test (< (current-tick) 100))) (then))
(define file (in-scratch "log.jsonl"))
(begin! 10)
(parameterize ((violation-log file))
  (call-with-fork (lambda () (step! 5)))
  (step! 30)
  (tap! 'space)
  (step! 70)
  (close-log!))
(define entries
  (map json-string->scm (string-split (string-trim-right (read-file file)) #\newline)))
(define (summary entry) (or (assoc-ref entry "tick") (- (assoc-ref entry "unlogged"))))
(test-equal "has three lines a second for each rule, and counts the rest"
  '(1 2 3 31 -56 60 61 62 -37)
  (map summary entries))
(test-equal "as JSON" '("too-high" "position" "Zoë \"Z\"" "tire")
  (let ((entry (fourth entries)))
    (list (assoc-ref entry "rule") (assoc-ref entry "category")
          (assoc-ref (assoc-ref entry "bindings") "h.name")
          (vector-ref (vector-ref (assoc-ref entry "repairs") 0) 0))))
(test-refused "a log that cannot be written" "cannot (write|find)"
  (violation-log (in-scratch "no/such/log")))

(define-repair shrug (what) #t)
(define odd (list "\x01\n" +nan.0 '(a . b) 1/2))
(define-rule nag (when (j jump)) (then (try-repairs! #:ticks 1 (shrug odd))))
(define (logged thunk)
  (let ((file (write-file "more.jsonl")))
    (begin! 0)
    (parameterize ((violation-log file)) (thunk) (close-log!))
    (string-split (string-trim-right (read-file file)) #\newline)))
(define (jumps! count)
  (for-each (lambda (_) (emit! (jump #:height 0))) (iota count))
  (step!))
(define lines (logged (lambda () (jumps! 5))))
(define (total key)
  (apply + (filter-map (lambda (line) (assoc-ref (json-string->scm line) key)) lines)))
(test-equal "trials are counted apart" '(2 2) (map total '("unlogged" "unlogged-trials")))
(test-assert "any value makes JSON"
  (string-contains (car lines) "[\"\\u0001\\n\",\"+nan.0\",\"(a . b)\",0.5]"))
(test-equal "a restart begins a new second" 12
  (length (logged (lambda () (jumps! 3) (restart!) (jumps! 3)))))
(undefine! 'nag)
(test-end)

(test-begin "clips")
(begin! 0)
(step! 400)
(while (null? (violations)) (step! 37) (tap! 'space))
(define violation (car (violations)))
(step! 500)
(set! before (world-hash))
(define clip (in-scratch "clip.recording"))
(save-recording (violation-clip violation) clip)
(test-equal "saving one leaves the game alone" before (world-hash))
(test-equal "it starts five seconds before, and shows the violation in a new process"
  (list 0 (object->string (list (- (violation-tick violation) 300)
                                (violation-tick violation)
                                (list (violation-tick violation)))))
  (run "reprise" "script"
       (apply write-file "replay.scm"
              `((use-modules (reprise internal replay session)) ,@definitions
                (replay! (load-recording ,clip))
                (define start (current-tick))
                (while (replaying?) (step!))
                (write (list start (current-tick) (map violation-tick (violations))))))))

(restart! (write-file "level.scm" '(reprise-level 1) '(entity zoe hero)))
(step! 100)
(persisting (field-set! (named 'zoe) hero 'power 50))
(step! 40)
(tap! 'space)
(test-equal "one starts after an edit that is in no recording" '(141)
  (map violation-tick (violations-in (violation-clip (car (violations))))))
(undo!)
(test-refused "one of another timeline" "is not of this timeline"
  (violation-clip violation))

(define-resource purse (coins i32))
(define-system resume () #:set start (load-progress! 'slot))
(define-rule rich (when (test (> (resource-ref purse 'coins) 5))) (then))
(define (save-coins! coins)
  (resource-set! purse 'coins coins)
  (save-progress! 'slot purse))
(save-coins! 9)
(restart!)
(step! 2)
(save-coins! 0)
(test-equal "one has what its first tick read from outside" '(1)
  (map violation-tick (violations-in (violation-clip (car (violations))))))
(for-each undefine! '(rich resume purse))
(test-end)

(test-begin "a new rule against the past")
(restart!)
(start-recording!)
(for-each (lambda (gap) (step! gap) (tap! 'space)) '(10 3 40 2))
(define recording (stop-recording!))
(define-repair vanish (who) (despawn! who))
(define-rule mashing (when (a jump) (b jump (after b a -2 5) (follows b a)))
  (then (repair! vanish a.who)))
(disable! mashing)
(set! before (world-hash))
(test-equal "lists where it would have fired, without its repairs" '(15 59)
  (map violation-tick (violations-in recording mashing)))
(test-equal "and leaves the game alone" before (world-hash))
(undefine! 'mashing)
(test-end)

(test-begin "the renderer's reports")
(define-image dot (write-picture "dot.xpm" "w"))
(define-image lost (in-scratch "lost.xpm"))
(define-rule no-image (when (m missing-image)) (then (repair! vanish m.who)))
(define-rule no-frame (when (m missing-frame)) (then (repair! vanish m.who)))
(define-rule unseen (when (u undrawn)) (then (repair! vanish u.who)))
(restart!)
(define fine (map (lambda (parts) (apply spawn! position (sprite #:image dot) parts))
                  (list '() (list (position #:x 1e6))
                        (list (sprite #:layer 9 #:hidden? #t)))))
(for-each (lambda (part) (spawn! position (sprite #:image dot) part))
          (list (sprite #:image lost) (sprite #:frame 1) (sprite #:layer 9)
                (position #:y +nan.0)))
(start-recording!)
(warnings-of (drawn (draw-entities #:layers 0)))
(step! 2)
(test-equal "come in the next tick" '((1 no-image) (1 no-frame) (1 unseen) (1 unseen))
  (map (lambda (v) (list (violation-tick v) (violation-rule v))) (violations)))
(test-equal "but not of what is hidden, or out of sight" (sort fine <)
  (sort (entities sprite) <))
(set! before (world-hash))
(replay! (stop-recording!))
(screenshot)
(step! 2)
(test-equal "a replay has them once, whatever is drawn" (list before 4)
  (list (world-hash) (length (violations))))
(test-equal "and what was drawn in it is not reported afterwards" 4
  (begin (step!) (length (violations))))
(test-end)

(test-end)
