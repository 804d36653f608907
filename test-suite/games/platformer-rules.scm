;;; Each fault of the platformer: it happens, it is repaired, and without it nothing fires.

(use-modules (ice-9 match) (reprise) (reprise cameras) (reprise modes) (reprise monitor)
             (reprise physics) (reprise sprites) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support outside) (support pictures))

(test-begin "platformer rules")

(define game (load-game (in-source "games/platformer")))
(use-modules (games platformer terrain) (games platformer world))

(define (hero-field component field) (field-ref (named 'hero) component field))
(define (tap! key) (press-key! key) (release-key! key) (step!))
(define (put-hero! x y)
  (attach! (named 'hero) (position #:x x #:y y))
  (attach! (current-rig) (camera-rig #:snap? #t)))
(define (lives) (resource-ref score 'lives))

(define start 10)
(define (begin! . faults)
  (restart!)
  (switch-mode! 'playing)
  (step! start)
  (for-each enable! faults))

(define (fired)
  "Return each violation's rule, and its tick counted from `begin!'."
  (map (lambda (v) (list (violation-rule v) (- (violation-tick v) start))) (violations)))

(define (over ticks measure)
  "Return what MEASURE gives after each of the next TICKS."
  (map-in-order (lambda (_) (step!) (measure)) (iota ticks)))

(define (rise ticks)
  (- 224 (apply min (over ticks (lambda () (hero-field position 'y))))))

(define categories '())

(define-syntax-rule (test-fault fault rule ticks body ...)
  "BODY plays, and returns true if it sees the failure.  RULE is to fire in TICKS."
  (let ((play (lambda (rules? . faults)
                (apply begin! faults)
                (unless rules? (disable! 'rules))
                (let ((failed? (let () body ...)))
                  (set! categories
                        (append (map violation-category (violations)) categories))
                  (list (->bool failed?) (fired))))))
    (test-group (symbol->string 'fault)
      (test-equal "happens with the rules off" '(#t ()) (play #f 'fault))
      (test-equal "is repaired with them on"
        (list #f (map (lambda (tick) (list 'rule tick)) ticks))
        (play #t 'fault))
      (test-equal "without it, nothing fires" '(#f ()) (play #t)))))

;; The fault acts in the tick after the jump.
(test-fault high-jumps jump-too-high '(2)
  (press-key! 'space)
  (> (rise 70) 65))

(test-fault double-jumps jump-in-mid-air '(21)
  (press-key! 'space)
  (step! 20)
  (press-key! 'up)
  (> (rise 60) 65))

(begin! 'double-jumps)
(tap! 'space)
(do ((left 3 (- left 1))) ((= left 0))
  (emit! (jump #:who (named 'hero)))
  (step! 3))
(test-equal "each jump in mid-air is taken back once"
  '((jump-in-mid-air 2) (jump-in-mid-air 5) (jump-in-mid-air 8)) (fired))

(test-fault lost-jumps jump-ignored '(4)
  (press-key! 'space)
  (< (rise 40) 50))

;; The top of a jump is in its 19th tick.
(test-fault hovering hanging-in-the-air '(49)
  (press-key! 'space)
  (step! 90)
  (not (hero-field body 'ground)))

;; He is in the abyss after 8 ticks, and 60 pixels deeper after 25 more.
(test-fault endless-falls alive-in-the-abyss '(33)
  (put-hero! 410 290)
  (step! 120)
  (not (and (= (lives) 2) (= (hero-field position 'x) 72))))

(test-fault restless-dead moving-while-dead '(11 12 13)
  (put-hero! 410 310)
  (step! 10)
  (press-key! 'right)
  (step! 3)
  (> (abs (- (hero-field position 'x) 410)) 0.001))

(test-fault wide-pits pit-too-wide '(1)
  (put-hero! 712 192)
  (step! 30)
  (put-hero! 72 224)
  (step!)
  (> (pit-width 48) 3))

;; It is 14 pixels from a wall, at 28 a second, and then pushes for a second.
(test-fault blind-beetles beetle-at-a-wall '(91)
  (attach! (named 'beetle-1) (position #:x 516.8))
  (step! 120)
  (< (field-ref (named 'beetle-1) position 'x) 510))

;; The four ticks of the hit-stop do not count.
(test-fault long-stuns stunned-too-long '(306)
  (attach! (named 'hero) (position #:x 584 #:y 210) (velocity #:y 200))
  (step! 3)
  (put-hero! 72 224)
  (step! 320)
  (has? (named 'beetle-1) stunned))

;; It fires every 30 ticks, and every third ball is left.
(test-fault rapid-cannons firing-too-often '(59 89 149 179)
  (< 2 (length (delete-duplicates (concatenate (over 200 (lambda () (entities fuse))))))))

(test-fault double-coins coin-miscounted '(2)
  (put-hero! 552 178)
  (step! 2)
  (not (= (resource-ref score 'coins) 1)))

;; Two coins are garbled in tick 120, and the frame that shows it is reported in the next.
(test-fault garbled-coins coin-misdrawn '(111 111)
  (step! 110)
  (warnings-of (screenshot))
  (step!)
  (not (eq? (field-ref (named 'gold-1) sprite 'animation) 'spin)))

(test-fault stale-hints door-says-locked '(3)
  (put-hero! 1464 70)
  (step! 3)
  (string-prefix? "Locked" (field-ref (named 'door) hint 'text)))

(test-fault jammed-doors door-half-open '(64)
  (put-hero! 1464 70)
  (step! 2)
  (put-hero! 1608 192)
  (step! 120)
  (equal? (resource-ref stage 'name) "The meadow"))

(test-equal "the faults are of eleven kinds" 11 (length (delete-duplicates categories)))

(test-begin "a repair that waits")
(begin! 'wide-pits)
(put-hero! 712 192)
(step! 200)
(test-equal "the pit stays wide while it is seen" 8 (pit-width 48))
(define (width-seen-from x) (put-hero! x 100) (step!) (pit-width 48))
(test-equal "and is filled as it leaves the picture" '(8 3)
  (map-in-order width-seen-from '(529 527)))
(test-equal "level with its far side" '(13 13) (map surface '(51 55)))
(test-end)

(test-begin "trying before repairing")
(define (hover-from! x y run-for)
  "Jump from X, Y, run right for some ticks, and return where the hero ends and his lives."
  (put-hero! x y)
  (step! 5)
  (press-key! 'space)
  (press-key! 'right)
  (step! run-for)
  (release-key! 'right)
  (step! 150)
  (list (round (hero-field position 'x)) (hero-field position 'y) (lives)
        (map car (fired))))
(begin! 'hovering)
(test-equal "over safe ground he is pulled down" '(130.0 224.0 3 (hanging-in-the-air))
  (hover-from! 72 224 30))
(begin! 'hovering)
(test-equal "over spikes he is put back" '(740.0 192.0 3 (hanging-in-the-air))
  (hover-from! 740 192 30))
(begin! 'hovering)
(disable! 'pulled-to-his-death)
(test-equal "where pulling him down would have killed him" 2
  (third (hover-from! 740 192 30)))
(test-end)

(test-begin "on another thread")
(place-rules! 'thread)
(test-match "the rules about the world stay in the tick"
  "rules.scm:[0-9]+: rule `jump-too-high': it reads the world, with a `state' pattern"
  (warnings-of (restart!) (step-and-wait! 1)))
(define (begin-in-step! . faults)
  (restart!)
  (switch-mode! 'playing)
  (step-and-wait! start)
  (for-each enable! faults))
(begin-in-step! 'double-jumps 'high-jumps)
(for-each (lambda (key) (press-key! key) (step-and-wait! 20)) '(space up))
(test-equal "and fire there, while the others fire outside"
  '((jump-too-high 2) (jump-in-mid-air 21))
  (take (fired) 2))
(begin-in-step! 'double-coins)
(put-hero! 552 178)
(step-and-wait! 3)
(test-equal "a stock rule repairs from there" 1 (resource-ref score 'coins))
(begin-in-step!)
(step-and-wait! 4)
(field-set! (named 'hero) velocity 'x 600)
(step-and-wait! 2)
(test-equal "as does one about a published component" '(((running-too-fast 5)) 0.0)
  (list (fired) (hero-field velocity 'x)))
(place-rules! 'tick)
(test-end)

(test-begin "the panel")
(begin!)
(tap! 'return)
(test-assert "does nothing while it is shut" (not (enabled? 'high-jumps)))
(for-each tap! '(f tab return r))
(test-equal "Tab, Return and R" '(#f #t #f) (map enabled? '(high-jumps double-jumps rules)))
(for-each (lambda (y) (move-mouse! 330 y) (tap! 'mouse-left)) '(30 52 65))
(test-equal "the mouse" '(#t #f #t) (map enabled? '(high-jumps double-jumps rules)))
(define (toast?) (memv #x7ddc6a (colors-in (screenshot) 0 24 100 27)))
(press-key! 'space)
(test-equal "a toast comes with a repair, and goes" '(#f #t #f)
  (map-in-order (lambda (ticks) (step! ticks) (->bool (toast?))) '(1 1 180)))
(test-end)

(test-begin "ordinary play fires nothing")
(begin!)
(press-key! 'space)
(step! 20)
(tap! 'b)
(step! 400)
(tap! 'b)
(step! 60)
(test-equal "a long stay in the builder, at the top of a jump" '(224.0 ())
  (list (hero-field position 'y) (fired)))

(begin!)
(for-each (lambda (column) (set-column! column 0 #f)) (iota 6 27))
(step! 60)
(test-equal "a pit that is wide on purpose" '(9 ()) (list (pit-width 24) (fired)))

(define (fired-in mode)
  "Stop play for MODE, with the hero in mid-air, a beetle stunned and one at a wall."
  (begin!)
  (attach! (named 'beetle-1) stunned)
  (put-hero! 72 100)
  (switch-mode! mode)
  (step!)
  (attach! (named 'hero) (velocity #:y 0))
  (attach! (named 'beetle-2) (body #:wall (named 'ground)))
  (step! 400)
  (fired))
(test-equal "what stands still at the end, or in a pause" '(() ())
  (map-in-order fired-in '(ending paused)))

(define (play-at-random! level seed ticks)
  "Press keys at random, and now and then drop in at a flag, a coin, a beetle or a lift.
Return the rules that fired, and the names of the events that there were."
  (define state (seed->random-state seed))
  (define (any-of items) (list-ref items (random (length items) state)))
  (define seen '())
  (define-syntax-rule (note! event ...)
    (begin (for-each-event (e event) (set! seen (lset-adjoin eq? seen 'event))) ...))
  (restart! level)
  (switch-mode! 'playing)
  (do ((tick 0 (+ tick 1))) ((= tick ticks))
    (when (zero? (random 4 state))
      ((any-of (list press-key! release-key!)) (any-of '(left right right space space
                                                              down))))
    (when (zero? (random (if (mode-on? 'building) 60 600) state))
      (press-key! 'b)
      (release-key! 'b))
    (when (zero? (modulo tick 240))
      (resource-set! score 'lives 3)
      (with-entity (any-of (append-map entities (list checkpoint coin patrol lift key)))
          ((p position))
        (put-hero! (+ p.x 4) (- p.y 30))))
    (step!)
    (note! jump landing death scored shot))
  (list (map violation-rule (violations)) (length seen)))

(for-each (match-lambda
            ((level seed gravity jump-speed)
             (module-set! game 'gravity gravity)
             (module-set! game 'jump-speed jump-speed)
             (test-equal (format #f "at random in ~a, with gravity ~a and jumps of ~a"
                                 level gravity jump-speed)
               '(() 5)
               (play-at-random! level seed 3000))))
          '(("levels/meadow.scm" 1 1000.0 340.0) ("levels/castle.scm" 2 1000.0 340.0)
            ("levels/meadow.scm" 3 500.0 440.0) ("levels/castle.scm" 4 1600.0 260.0)))
(test-end)

(test-end)
