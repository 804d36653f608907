;;; Mossy Keep: the recorded win, the loss, and what the player can and cannot do.

(use-modules (reprise) (reprise draw) (reprise sound) (reprise sprites) (srfi srfi-1)
             (srfi srfi-26) (srfi srfi-64) (support harness) (support pictures))

(test-begin "tower-defense")

(define warnings (open-output-string))
(define error-port (set-current-error-port warnings))

(load-game (in-source "games/tower-defense"))
(use-modules (games tower-defense building)
             (games tower-defense effects)
             (games tower-defense enemies)
             (games tower-defense motion)
             (games tower-defense routes)
             (games tower-defense terrain)
             (games tower-defense towers)
             (games tower-defense waves)
             (games tower-defense world))

(define (gold) (resource-ref realm 'gold))
(define (lives) (resource-ref realm 'lives))
(define (wave-number) (any (cut field-ref <> wave 'number) (entities wave)))
(define (route-of who) (field-ref who walker 'route))
(define (wounds-of who) (field-ref who enemy 'wounds))
(define (name-at spot) (and=> (building-at spot) (cut field-ref <> ware 'name)))
(define (notices) (map (cut field-ref <> notice 'text) (entities notice)))

(define (play-until found)
  "Step until FOUND returns a true value, and return that; or #f after two minutes."
  (let next ((ticks (seconds 120)))
    (or (found)
        (and (positive? ticks) (begin (step!) (next (- ticks 1)))))))

(define (reach-wave number)
  (test-assert (format #f "wave ~a comes" number)
    (play-until (lambda () (and (eqv? (wave-number) number) (pair? (entities enemy)))))))

(define (next-hit image)
  "Play until a shot that looks like IMAGE lands, and return the wounds that enemies got in
that tick, leaving out those who died."
  (play-until
   (lambda ()
     (let* ((shots (filter (lambda (shot) (eq? image (field-ref shot sprite 'image)))
                           (entities shot)))
            (enemies (entities enemy))
            (before (map wounds-of enemies)))
       (and (pair? shots)
            (call-with-fork
             (lambda ()
               (step!)
               (and (not (every alive? shots))
                    (filter-map (lambda (who before)
                                  (and (alive? who)
                                       (> (wounds-of who) before)
                                       (- (wounds-of who) before)))
                                enemies before)))))))))

(test-begin "the recording")
(replay! (load-recording (in-source "games/tower-defense/win.recording")))
(step! 30)
(test-assert "opens on the title, with music" (and (enabled? title) (current-music)))
(test-assert "which has no menu"
  (not (memv slate (colors-in (screenshot) 400 0 80 20))))

(reach-wave 1)
(let ((leader (car (entities walker))))
  (test-assert "a walker makes for the gap between two towers"
    (member '(7 7) (route-of leader)))
  (play-until (lambda () (eq? (terrain-at '(7 7)) 'wall)))
  (test-equal "a wall there sends it another way to the keep" '(#f (22 7))
    (list (member '(7 7) (route-of leader)) (last (route-of leader)))))
(test-equal "an arrow wounds one enemy" '(8.0) (next-hit 'arrow-image))

(reach-wave 2)
(reach-wave 3)
(test-assert "frost slows an enemy"
  (play-until (lambda ()
                (any (lambda (who) (= (field-ref who course 'pace) (- 1 0.35)))
                     (entities chill)))))

(reach-wave 4)
(test-equal "an archer has been upgraded" '("Longbow" 15.0)
  (list (name-at '(7 6)) (field-ref (tower-at '(7 6)) payload 'damage)))

(reach-wave 5)
(test-equal "a flyer goes straight over the wall" 'wall
  (play-until (lambda ()
                (and (member '(7 7) (map spot-of (entities flyer))) (terrain-at '(7 7))))))

(reach-wave 6)
(test-assert "mud holds a walker to a third of its speed"
  (play-until (lambda ()
                (any (lambda (who)
                       (and (equal? (spot-of who) '(8 7))
                            (<= (field-ref who course 'pace) 1/3)))
                     (entities walker)))))

(reach-wave 7)
(test-assert "a cannon ball wounds a crowd"
  (any (lambda (_) (step!) (< 2 (count (cut <= 18 <>) (next-hit 'ball-image)))) (iota 10)))

(reach-wave 8)
(play-until (cut enabled? ending))
(test-equal "the keep stands, and the field is clear" '(#t #t ())
  (list (enabled? ending) (positive? (lives)) (entities enemy)))
(test-assert "after four to six minutes" (< (seconds 240) (current-tick) (seconds 360)))
(test-equal "with no rule broken" '() (violations))
(test-equal "the win is shown" yellow ((screenshot) 192 100))
(test-end)

(define (tap! key)
  (press-key! key)
  (release-key! key)
  (step!))

(define (point-at! spot)
  (apply move-mouse! (spot->point spot))
  (step!))

(define (click! spot)
  (point-at! spot)
  (tap! 'mouse-left))

(define (begin-battle!)
  (restart!)
  (tap! 'return))

(test-begin "the loss")
(begin-battle!)
(tap! 'digit-4)
(click! '(5 5))
(play-until (cut enabled? ending))
(test-equal "with no towers the keep falls" '(#t 0 2)
  (list (enabled? ending) (lives) (wave-number)))
(test-equal "the loss is shown" red ((screenshot) 192 100))
(tap! 'return)
(step!)
(test-equal "Return begins a new battle on a new field" '(#t 130 20 1 () grass battle-theme)
  (list (enabled? battle) (gold) (lives) (wave-number) (entities enemy) (terrain-at '(5 5))
        (current-music)))
(test-end)

(test-begin "building")
(begin-battle!)
(move-mouse! 420 118)
(tap! 'mouse-left)
(point-at! '(7 3))
(press-key! 'mouse-left)
(for-each (lambda (row) (point-at! (list 7 row))) (iota 7 3))
(release-key! 'mouse-left)
(test-equal "the menu sells walls, and a drag lays a row"
  (cons (- 130 21) (make-list 7 'wall))
  (cons (gold) (map (lambda (row) (terrain-at (list 7 row))) (iota 7 3))))
(click! '(7 10))
(test-equal "the wall that would shut the path is refused, and costs nothing"
  '(grass 109 ("That would shut the path"))
  (list (terrain-at '(7 10)) (gold) (notices)))
(point-at! '(7 7))
(tap! 'mouse-right)
(test-equal "selling a wall opens the way, and pays some back" '(#t 111)
  (list (pair? (member '(7 7) (main-route))) (gold)))

(begin-battle!)
(tap! 'digit-4)
(let ((captive (spawn! goblin (position-at '(10 3)))))
  (head-for! captive captive)
  (disable! 'follow-route)
  (for-each click! '((9 3) (11 3) (10 2) (10 4) (10 3)))
  (test-equal "a walker cannot be shut in, or built on" '(grass grass #t)
    (list (terrain-at '(10 4)) (terrain-at '(10 3))
          (lset<= equal? '("That would shut the path" "Someone is there") (notices)))))

(begin-battle!)
(click! '(5 5))
(tap! 'u)
(tap! 'mouse-left)
(test-equal "an upgrade must be paid for" '("Longbow" 60 ("Not enough gold"))
  (list (name-at '(5 5)) (gold) (notices)))
(tap! 'space)
(step!)
(test-equal "calling a wave early pays" '(85 1) (list (gold) (length (entities enemy))))

(begin-battle!)
(tap! 'digit-3)
(click! '(4 6))
(let ((who (send-out! bat 1)))
  (step! (seconds 4))
  (test-equal "a cannon cannot hit a flyer" 0.0 (wounds-of who)))
(test-end)

(test-begin "the rules")
(define (fired)
  (map (lambda (v) (list (violation-rule v) (violation-tick v))) (violations)))
(define (wall-off! . rules-off)
  (begin-battle!)
  (for-each disable! rules-off)
  (for-each (lambda (row) (lay-terrain! (list 7 row) 'wall)) (iota 8 3))
  (step!))
(wall-off! 'blocked-path)
(test-equal "without them, a path can be left blocked" #f (main-route))
(wall-off!)
(test-equal "with them, one wall comes down at once" '(((blocked-path 2)) #t 7)
  (list (fired) (pair? (main-route))
        (count (lambda (row) (eq? (terrain-at (list 7 row)) 'wall)) (iota 8 3))))

(define (shut-in! . rules-off)
  "Return how far a walker that is walled in has got after three seconds."
  (begin-battle!)
  (for-each disable! rules-off)
  (let ((captive (spawn! goblin (position-at '(10 3)))))
    (head-for! captive captive)
    (for-each (cut lay-terrain! <> 'wall) '((9 3) (11 3) (10 2) (10 4)))
    (step! (seconds 3))
    (spot-of captive)))
(test-equal "without them, a walker can be stuck" '(10 3) (shut-in! 'stuck-walker))
(test-equal "with them, it is let out after a second" '(#f ((stuck-walker 62)))
  (let ((spot (shut-in!))) (list (equal? spot '(10 3)) (fired))))
(test-end)

(test-begin "the overlay")
(begin-battle!)
(let* ((who (send-out! goblin 1))
       (step (third (route-of who))))
  (define (colors-at picture spot)
    (apply colors-in picture
           (append (map (lambda (at) (- (inexact->exact at) 5)) (spot->point spot))
                   '(10 10))))
  (define (marks)
    (let ((picture (screenshot)))
      (map (lambda (color spot) (pair? (memv color (colors-at picture spot))))
           (list blue night night night)
           (list step '(11 7) '(14 1) '(12 4)))))
  (test-equal "is off at first" '(#f #f #f #f) (marks))
  (tap! 'o)
  (test-equal "dots a walker's steps, and numbers mud and water but not grass"
    '(#t #t #t #f) (marks))
  (tap! 'o)
  (test-equal "and goes off again" '(#f #f #f #f) (marks)))
(test-end)

(begin-battle!)
(click! '(5 5))
(tap! 'u)
(eval '(define-template turret
         position (sprite #:image towers-sheet) (payload #:chill 0.5))
      (resolve-module '(games tower-defense towers)))
(test-equal "a change to a template reaches the towers that stand" 0.5
  (field-ref (tower-at '(5 5)) payload 'chill))

(tap! 'f11)
(test-assert "F11 asks for the whole screen" (full-screen?))

(set-current-error-port error-port)
(test-equal "nothing has been warned of" "" (get-output-string warnings))

(test-end)
