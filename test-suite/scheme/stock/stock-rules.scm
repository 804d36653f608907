(use-modules (ice-9 match) (reprise) (reprise draw) (reprise internal load loader)
             (reprise reports) (reprise rules action) (reprise rules frequency)
             (reprise rules graphics) (reprise rules information)
             (reprise rules interruption) (reprise rules last-good) (reprise rules motion)
             (reprise rules position) (reprise rules response) (reprise rules state)
             (reprise rules stupidity) (reprise rules value) (reprise sprites) (srfi srfi-1)
             (srfi srfi-64) (support harness) (support pictures))

(test-begin "stock rules")

(define-component velocity (x f64) (y f64))
(define-component player (grounded? bool) (health i32 10))
(define-component dazed)
(define-component label (text value) (number f64))
(define-resource score (coins i32))
(define-event shot cannon ball)
(define-event changed who from to)
(define-event began who)
(define-event ended thing)

(define-system move ((p position) (v velocity))
  (set! p.x (+ p.x v.x))
  (set! p.y (+ p.y v.y)))

(define (fired) (map violation-tick (violations)))
(define (place e) (list (field-ref e position 'x) (field-ref e position 'y)))

(define-syntax-rule (test-rule title category (definer name item ...) expected body ...)
  "Test that BODY gives EXPECTED in a new world with a rule, which fires under CATEGORY."
  (begin
    (evaluate (definer name item ...))
    (restart!)
    (test-equal title (list expected '((name . category)))
      (let ((result (let () body ...)))
        (list result (delete-duplicates
                      (map (lambda (v) (cons (violation-rule v) (violation-category v)))
                           (violations))))))
    (undefine! 'name)))

(define-component gauge (single f32) (double f64) (x i32) (y i32))
(define (gauge-after-repairs part . fields)
  (let ((e (spawn! part)))
    (step! 12)
    (cons (fired) (map (lambda (field) (field-ref e gauge field)) fields))))
(test-rule "bounds: the ends are those that the field can hold" invalid-position
  (define-bounds-rule fence () gauge #:single '(0 0.1) #:double '(1/3 1) #:x '(-0.5 2.5))
  `((1) 0.10000000149011612 ,(/ 1.0 3) 2)
  (gauge-after-repairs (gauge #:single 1 #:x 7) 'single 'double 'x))
(test-rule "truth: a field need only be as near as it can" bad-information
  (define-truth-rule honest () gauge.single 0.1)
  '((1) 0.10000000149011612) (gauge-after-repairs gauge 'single))
(test-rule "speed: whole numbers stay whole" invalid-position-over-time
  (define-speed-rule brake () gauge 7)
  '((1) 4 -5) (gauge-after-repairs (gauge #:x 31 #:y -43) 'x 'y))
(define-bounds-rule backwards () gauge #:x (reverse '(0 9)))
(restart!)
(spawn! gauge)
(test-refused "bounds: the lowest comes first"
    "the lowest and the highest number, not \\(9 0"
  (step!))
(undefine! 'backwards)

(test-rule "bounds: held at the edge for as long as it pushes, and nobody else is"
  invalid-position
  (define-bounds-rule fence (player) position "Stay in." #:x '(0 25) #:y '(-5 5))
  `((25.0 -5.0) (200.0 0.0) ,(iota 18 3))
  (let ((in (spawn! player position (velocity #:x 10 #:y -1)))
        (out (spawn! position (velocity #:x 10))))
    (step! 20)
    (list (place in) (place out) (fired))))

(test-rule "bounds: a NaN is outside" invalid-position
  (define-bounds-rule fence () position #:x '(3 25))
  '(3.0 0.0)
  (let ((e (spawn! (position #:x +nan.0)))) (step!) (place e)))

(define dot-file (write-picture "dot.xpm" "r"))
(define-image dot dot-file)
(define-system show () #:set draw (draw-entities))
(define (after-a-frame . parts)
  (let ((e (apply spawn! position parts)))
    (warnings-of (screenshot))
    (step!)
    (list ((screenshot) 0 0) (fired))))

(test-rule "sprite: a missing image" invalid-graphical-representation
  (define-sprite-rule looks () missing-image #:restore (sprite #:image dot))
  '(#xff0000 (1)) (after-a-frame (sprite #:image 'nothing)))
(test-rule "sprite: a missing frame" invalid-graphical-representation
  (define-sprite-rule looks () missing-frame #:restore (sprite #:frame 0))
  '(#xff0000 (1)) (after-a-frame (sprite #:image dot #:frame 7)))
(test-rule "sprite: not drawn" invalid-graphical-representation
  (define-sprite-rule looks () undrawn #:restore (sprite #:image dot))
  '(#xff0000 (1)) (after-a-frame sprite))

(test-rule "change: each excess comes off a resource" invalid-value-change
  (define-change-rule fair changed.from changed.to '(1 1) #:correct score.coins)
  '(3 (1 1))
  (resource-set! score 'coins 5)
  (for-each (lambda (from to) (emit! (changed #:from from #:to to))) '(0 1 3) '(1 3 5))
  (step!)
  (list (resource-ref score 'coins) (fired)))

(test-rule "change: a hit that did no harm does the least that it may" invalid-value-change
  (define-change-rule fair changed.from changed.to '(-5 -1) #:correct player.health
    #:of changed.who)
  9
  (let ((e (spawn! player)))
    (emit! (changed #:who e #:from 10 #:to 10))
    (step!)
    (field-ref e player 'health)))

(test-rule "step: a leap is cut short, and a new entity has made none" invalid-value-change
  (define-step-rule steady () position #:x '(-2 3) #:y '(0 0))
  '(((7.0 50.0) (-6.0 0.0)) (1 2 3))
  (let ((all (list (spawn! (position #:x 1 #:y 50) (velocity #:x 2))
                   (spawn! position (velocity #:x -9 #:y 1)))))
    (step! 3)
    (list (map place all) (fired))))

(test-rule "step: a violation has the new value and the old" invalid-value-change
  (define-step-rule steady () position #:x '(0 1) #:repair #f)
  '(12.0 7.0)
  (spawn! (position #:x 7) (velocity #:x 5))
  (step!)
  (map (lambda (name) (assq-ref (violation-bindings (car (violations))) name))
       '(who.x x-before)))

(test-begin "a resource in the place of a component")
(define-resource wind (x f64) (y f64) (gust f64))
(define-system blow ((w wind)) (set! w.x (+ w.x w.gust)))
(define (wind-after ticks field value)
  (resource-set! wind field value)
  (step! ticks)
  (list (resource-ref wind 'x) (resource-ref wind 'y) (fired)))
(test-rule "bounds" invalid-position (define-bounds-rule calm () wind #:x '(0 5))
  '(5.0 0.0 (3 4)) (wind-after 4 'gust 2))
(test-rule "step" invalid-value-change (define-step-rule calm () wind #:x '(0 5))
  '(10.0 0.0 (1 2)) (wind-after 2 'gust 8))
(test-rule "speed" invalid-position-over-time (define-speed-rule calm () wind 5)
  '(0.0 5.0 (1)) (wind-after 2 'y 8))
(test-rule "truth" bad-information (define-truth-rule calm () wind.y 3)
  '(0.0 3.0 (1)) (wind-after 2 'y 8))
(test-rule "ban" bad-action (define-ban-rule calm () began.who #:undo (wind.x))
  '(4.0 0.0 (3))
  (wind-after 2 'gust 2)
  (emit! (began #:who (spawn! player)))
  (wind-after 1 'gust 2))
(test-end)

(test-rule "change: with nothing to correct, it only reports" invalid-value-change
  (define-change-rule fair changed.from changed.to '(1 1))
  '(1) (emit! (changed #:from 0 #:to 2)) (step!) (fired))
(test-rule "rate: and so it does with nothing to remove" invalid-event-occurrence-over-time
  (define-rate-rule rapid () began.who 1 5)
  '(2 3)
  (let ((e (spawn! player)))
    (for-each (lambda (_) (emit! (began #:who e)) (step!)) (iota 3))
    (fired)))

(define-system jitter ((v velocity) label) (set! v.x (- v.x)))
(test-rule "stuck: one that jitters goes; one that creeps or is excused stays"
  artificial-stupidity
  (define-stuck-rule stuck ((not dazed)) position 10 #:distance 3)
  '((#f #t #t) (11))
  (let ((all (list (spawn! position (velocity #:x 2) label)
                   (spawn! position (velocity #:y 0.5))
                   (spawn! position dazed))))
    (step! 40)
    (list (map alive? all) (fired))))

(test-rule "stuck: time that it was excused for starts the count again" artificial-stupidity
  (define-stuck-rule stuck ((p player)) position 10 #:when (not p.grounded?) #:repair #f)
  '(24 35)
  (let ((e (spawn! position player)))
    (step! 8)
    (field-set! e player 'grounded? #t)
    (step! 5)
    (field-set! e player 'grounded? #f)
    (step! 25)
    (fired)))

(test-rule "stuck: it goes by game time, through a freeze" artificial-stupidity
  (define-stuck-rule stuck () position 10 #:repair #f)
  '(72)
  (spawn! position)
  (for-each (lambda (scale ticks) (set-time-scale! scale) (step! ticks))
            '(1 0.25 0 0.25 0) '(1 20 31 20 5))
  (fired))
(undefine! 'stuck-watch)

(test-rule "truth: a label may lag, and is then put right" bad-information
  (define-truth-rule honest ((s score)) label.number s.coins #:for 2)
  '(4.0 (8))
  (let ((e (spawn! label)))
    (step! 5)
    (resource-set! score 'coins 4)
    (step! 9)
    (list (field-ref e label 'number) (fired))))

(test-rule "ban: the step of one who is dazed is undone" bad-action
  (define-ban-rule rooted (dazed) began.who #:undo (position.x))
  '(((3.0 1.0) (4.0 1.0)) (4))
  (let ((all (map (lambda (part) (spawn! part (position #:x 3))) (list dazed player))))
    (step! 3)
    (for-each (lambda (e) (attach! e (velocity #:x 1 #:y 1)) (emit! (began #:who e))) all)
    (step!)
    (list (map place all) (fired))))

(test-rule "speed: slowed once, in the same direction" invalid-position-over-time
  (define-speed-rule speeding () velocity 5)
  '((3.0 4.0) (1))
  (let ((e (spawn! (velocity #:x 6 #:y 8))))
    (step! 5)
    (list (list (field-ref e velocity 'x) (field-ref e velocity 'y)) (fired))))

(test-rule "hover: only one in the air is dropped" invalid-position-over-time
  (define-hover-rule hovering ((p player)) velocity.y 5 #:when (not p.grounded?) #:drop 2)
  '(((0.0 8.0) (0.0 0.0)) (6))
  (let ((all (map (lambda (grounded?)
                    (spawn! position velocity (player #:grounded? grounded?)))
                  '(#f #t))))
    (step! 10)
    (list (map place all) (fired))))

(test-rule "timeout" invalid-context-state-over-time
  (define-timeout-rule dozing (player) dazed 5)
  '((#f #t) (6))
  (let ((all (list (spawn! player dazed) (spawn! dazed))))
    (step! 10)
    (list (map (lambda (e) (has? e dazed)) all) (fired))))

(define (shoot! cannon)
  (let ((ball (spawn! position)))
    (emit! (shot #:cannon cannon #:ball ball))
    ball))

(test-rule "rate: a gun that fires in every tick keeps its share"
  invalid-event-occurrence-over-time
  (define-rate-rule rapid () shot.cannon 2 5 #:remove shot.ball)
  '(#t #t #f #f #f #t #t #f #f #f #t)
  (let ((cannon (spawn! player)))
    (map alive? (map-in-order (lambda (_) (let ((ball (shoot! cannon))) (step!) ball))
                              (iota 11)))))

(test-rule "rate: within a tick the first stays, and each gun is counted alone"
  invalid-event-occurrence-over-time
  (define-rate-rule rapid () shot.cannon 1 5 #:remove shot.ball)
  '(#t #t #f)
  (let* ((one (spawn! player)) (two (spawn! player))
         (balls (map-in-order shoot! (list one two one))))
    (step!)
    (map alive? balls)))

(test-rule "completion: the end that did not come is announced" interrupted-event
  (define-completion-rule finish () began.who ended.thing 4)
  '((#t) (5))
  (let ((done (spawn! player)) (stalled (spawn! player)) (heard '()))
    (for-each (lambda (e) (emit! (began #:who e))) (list done stalled))
    (step! 4)
    (emit! (ended #:thing done))
    (step! 2)
    (for-each-event (e ended) (set! heard (cons (eqv? e.thing stalled) heard)))
    (list heard (fired))))

(define-system obey ()
  (for-each-event (b began)
    (when (> (current-tick) 6)
      (emit! (ended #:thing b.who)))))
(test-rule "response: an order is given again until it is obeyed" implementation-response
  (define-response-rule deaf () began.who ended.thing 2)
  '(3 6)
  (emit! (began #:who (spawn! player)))
  (step! 30)
  (fired))

(define-set weather)
(test-rule "frames: a third late one sheds the weather" implementation-response
  (define-frame-rule slow 2 10 #:shed weather)
  '(#f (17))
  (for-each (lambda (ticks) (emit! (late-frame #:seconds 0.1)) (step! ticks)) '(12 2 2 2))
  (list (enabled? weather) (fired)))

(test-rule "frames: those of a freeze are counted in real time" implementation-response
  (define-frame-rule slow 2 10 #:shed weather)
  '(39)
  (set-time-scale! 0)
  (for-each (lambda (ticks) (emit! (late-frame #:seconds 0.1)) (step! ticks))
            '(12 12 12 1 1 1))
  (fired))

(test-begin "repairs of the game's own")
(define-last-good-repair put-back ((p player)) (position.x velocity.x)
  "Back to solid ground."
  #:when p.grounded? #:within 20)
(define-repair leave-it (who) #t)
(define (run-off! ticks)
  (let ((e (spawn! position (velocity #:x 1) player)))
    (step! ticks)
    (list (field-ref e position 'x) (fired))))
(define-system lose-footing ((p position) (who player)) (set! who.grounded? (< p.x 3)))

(test-rule "the last good state" invalid-position
  (define-bounds-rule fence (player) position #:x '(0 9) #:repair put-back)
  '(2.0 (10)) (run-off! 10))
(test-rule "none that is recent enough" invalid-position
  (define-bounds-rule fence (player) position #:x '(0 30) #:repair put-back)
  '(31.0 (31)) (run-off! 31))
(test-rule "only a report, and only one" invalid-position
  (define-bounds-rule fence (player) position #:x '(0 9) #:repair #f)
  '(20.0 (10)) (run-off! 20))
(define-repair halt (who) (attach! who (position #:x 0) (velocity #:x 0)))
(test-rule "the first of several that helps" invalid-position
  (define-bounds-rule fence (player) position #:x '(0 9) #:repair (leave-it halt))
  '(0.0 (10)) (run-off! 20))
(test-end)

(test-begin "options")
(restart!)
(define-timeout-rule second () dazed 1 #:repair #f)
(define-timeout-rule foremost () dazed 1 #:repair #f #:priority 1)
(define-timeout-rule never () dazed 1 #:repair #f #:set weather)
(disable! weather)
(spawn! dazed)
(step! 3)
(test-equal "#:priority and #:set" '(foremost second) (map violation-rule (violations)))
(test-end)

(test-begin "mistakes are found at the game's own line")
(for-each
 (match-lambda
   ((form message)
    (test-match (object->string form) (string-append "mistake.scm:3: .*" message)
      (error-of (load-file (write-file "mistake.scm" "" "" form) (current-module))))))
 '(((define-bounds-rule r () position #:w '(0 1)) "`position' has no field `w'")
   ((define-bounds-rule r () positoin #:x '(0 1) #:repair #f) "positoin")
   ((define-bounds-rule r () position) "give a field its range")
   ((define-bounds-rule r () position #:x '(9 0)) "the lowest and the highest number")
   ((define-bounds-rule r () player #:grounded? '(0 1)) "grounded\\? holds no number")
   ((define-bounds-rule r () position #:xy '(0 1)) "no field `xy'")
   ((define-step-rule r () player #:health (-1 5)) "quote the range")
   ((define-step-rule r () player #:health (list 5 -1)) "the lowest and the highest")
   ((define-step-rule r () player #:health 1) "the lowest and the highest")
   ((define-step-rule r () player #:grounded? '(0 0)) "holds no number")
   ((define-change-rule r changed.from changed.to (1 1)) "quote the range")
   ((define-change-rule r changed.from changed.to '(1 1) #:correct player.health) "#:of")
   ((define-speed-rule r () velocity '(0 5)) "expected a number")
   ((define-hover-rule r () wind.y 5 #:drop 1) "`wind' is a resource")
   ((define-hover-rule r () player.grounded? 5 #:drop 1) "holds no number")
   ((define-hover-rule r () velocity.y 5 #:drop #t) "expected a number")
   ((define-timeout-rule r () wind 5) "`wind' is a resource")
   ((define-timeout-rule r () dazed 0.5) "number of ticks")
   ((define-stuck-rule r () wind 5) "`wind' is a resource")
   ((define-stuck-rule r () position '(5)) "number of ticks")
   ((define-rate-rule r () shot.cannon 1 0.5) "number of ticks")
   ((define-rate-rule r () shot.cannon '(0 1) 5) "expected a number")
   ((define-completion-rule r () began.who ended.thing -1) "number of ticks")
   ((define-response-rule r () began.who ended.thing 'soon) "number of ticks")
   ((define-frame-rule r 2 10 #:shed dazed) "is no set")
   ((define-last-good-repair r () (position.x) #:within 0.5) "number of ticks")
   ((define-sprite-rule r () undrawn #:restore (sprite #:imag dot)) "no field `imag'")
   ((define-sprite-rule r () unseen #:repair #f) "expected missing-image")
   ((define-change-rule r changed.from changed.too '(1 1) #:repair #f) "no field `too'")
   ((define-change-rule r changed.from changed.to '(1 1)
      #:correct score.coin) "no field `coin'")
   ((define-stuck-rule r () label 5) "`label' has no field")
   ((define-truth-rule r () label.txt 1) "no field `txt'")
   ((define-ban-rule r () began.who #:undo (position.w)) "no field `w'")
   ((define-ban-rule r () began.who #:undo position.x) "expected a list of fields")
   ((define-ban-rule r () began.who) "give either #:undo")
   ((define-speed-rule r () label 5) "`label' has no field")
   ((define-hover-rule r () velocity 5 #:drop 1) "expected a field")
   ((define-timeout-rule r () dazed) "expected \\(define-timeout-rule name")
   ((define-timeout-rule r () dazed 5 #:fix halt) "unknown option")
   ((define-timeout-rule r () dazed 5 #:repair 3) "expected the name of a repair")
   ((define-timeout-rule r () shot 5 #:repair #f) "shot")
   ((define-rate-rule r () shot.gun 1 5 #:remove shot.ball) "no field `gun'")
   ((define-completion-rule r () began.who ended.who 5) "`ended' has no field `who'")
   ((define-response-rule r () began.who ended.who 5) "`ended' has no field `who'")
   ((define-last-good-repair r () (position.w)) "no field `w'")))
(test-end)

(test-end)
