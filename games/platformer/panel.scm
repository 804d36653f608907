;;; The panel of faults, which F opens while play goes on, and toasts that tell of repairs.

(define-module (games platformer panel)
  #:use-module (games platformer assets)
  #:use-module (games platformer rules)
  #:use-module (games platformer story)
  #:use-module (games platformer view)
  #:use-module (games platformer world)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1))

;; Each is a set in faults.scm, its label, the rule that catches it, and what that does.
(define faults
  '((high-jumps "Jumps too high" jump-too-high "Eased to a usual jump")
    (double-jumps "Double jumps" jump-in-mid-air "The second is taken back")
    (lost-jumps "Jumps are ignored" jump-ignored "Made after all")
    (hovering "Hovering" hanging-in-the-air "Pulled down if safe, or else put back")
    (endless-falls "Falling without dying" alive-in-the-abyss "A life is taken")
    (restless-dead "Control after death" moving-while-dead "Held still")
    (wide-pits "A pit too wide" pit-too-wide "To be filled in, once out of sight")
    (blind-beetles "Beetles walk into walls" beetle-at-a-wall "Turned round")
    (long-stuns "Stunned for too long" stunned-too-long "Woken up")
    (rapid-cannons "Cannons fire too often" firing-too-often "The ball is removed")
    (double-coins "Coins worth two" coin-miscounted "The score is corrected")
    (garbled-coins "Coins lose their picture" coin-misdrawn "The picture is restored")
    (stale-hints "Locked, with key in hand" door-says-locked "The hint is rewritten")
    (jammed-doors "Doors stop half way" door-half-open "Opened")))

(define-resource panel (open? bool) (chosen i32))

(define-values (left top across pitch) (values 306 22 168 13))
(define first-row (+ top 24))
(define bottom (+ first-row (* pitch (length faults))))

(define (showing?)
  (and (resource-ref panel 'open?) (or (mode-on? playing) (mode-on? leaving))))

(define (toggle! set)
  (play-sound! click-sound)
  (if (enabled? set) (disable! set) (enable! set)))

(define (clicked-row)
  "Return the index of the fault that has been clicked, -1 for the heading, or #f."
  (receive (x y) (mouse-position)
    (and (key-pressed? 'mouse-left) (< left x (+ left across)) (< top y bottom)
         (max -1 (inexact->exact (floor (/ (- y first-row) pitch)))))))

(define-system work-panel ((p panel)) #:set menus
  (when (key-pressed? 'f) (set! p.open? (not p.open?)))
  (when (showing?)
    (let ((row (clicked-row)))
      (when (key-pressed? 'tab)
        (set! p.chosen (modulo (+ p.chosen (if (key-down? 'left-shift) -1 1))
                               (length faults))))
      (cond ((or (key-pressed? 'r) (eqv? row -1)) (toggle! rules))
            ((or row (key-pressed? 'return))
             (set! p.chosen (or row p.chosen))
             (toggle! (first (list-ref faults p.chosen))))))))

;;; Drawing.

(define-values (red green grey) (values #xff6a5c #x7ddc6a #x9a92b4))

(define (draw-switch x y on? color)
  (draw-rectangle x y 17 9 (if on? color #x4a4066) #:radius 4)
  (draw-rectangle (+ x (if on? 9 1)) (+ y 1) 7 7 (if on? paper grey) #:radius 3))

(define (draw-fault fault y chosen? fired)
  "Draw the row of FAULT, with how often its rule is among the names FIRED."
  (match fault
    ((set label rule _)
     (when chosen?
       (draw-rectangle (+ left 3) y (- across 6) pitch paper #:alpha 0.15 #:radius 3))
     (draw-switch (+ left 7) (+ y 2) (enabled? set) red)
     (say label (+ left 29) (+ y 2) #:align 'left #:color (if (enabled? set) paper grey))
     (match (count (lambda (name) (eq? name rule)) fired)
       (0 #t)
       (times (say (number->string times) (+ left across -7) (+ y 2)
                   #:align 'right #:color green))))))

(define-system show-panel ((p panel)) #:set overlay
  (when (showing?)
    (draw-rectangle left top across (- bottom top -19) ink #:alpha 0.92 #:radius 5)
    (say "Faults" (+ left 7) (+ top 6) #:align 'left #:color yellow)
    (say "Rules" (+ left across -29) (+ top 6) #:align 'right)
    (draw-switch (+ left across -24) (+ top 6) (enabled? rules) green)
    (draw-rectangle (+ left 7) (- first-row 4) (- across 14) 1 grey #:alpha 0.4)
    (let ((fired (map violation-rule (violations))))
      (for-each (lambda (fault index)
                  (draw-fault fault (+ first-row (* index pitch)) (= index p.chosen) fired))
                faults (iota (length faults))))
    (say "Tab next   Return switch   R rules" (+ left (/ across 2)) (+ bottom 5)
         #:color grey)))

(define toast-time (seconds 3))

(define (draw-toast violation y)
  (let* ((rule (violation-rule violation))
         (title (symbol->string rule))
         (remedy (match (find (lambda (fault) (eq? rule (third fault))) faults)
                   ((_ _ _ remedy) remedy)
                   (#f "A rule was broken")))
         (room (+ 16 (max (text-width title) (text-width remedy))))
         (going (max 0 (- (age (violation-tick violation)) (- toast-time 10))))
         (x (- 6 (round (* room going 1/10)))))
    (draw-rectangle x y room 27 ink #:alpha 0.92 #:radius 4)
    (draw-rectangle (+ x 3) (+ y 4) 2 19 green)
    (say title (+ x 9) (+ y 3) #:align 'left #:color green)
    (say remedy (+ x 9) (+ y 14) #:align 'left)))

(define (text-width text)
  (receive (across down) (text-size text #:font pixel-font) across))

(define-system show-toasts () #:set overlay
  "The latest violation of each rule that has just fired."
  (define (fresh? violation) (< (age (violation-tick violation)) toast-time))
  (let ((latest (delete-duplicates
                 (take-while fresh? (reverse (violations)))
                 (lambda (a b) (eq? (violation-rule a) (violation-rule b))))))
    (for-each draw-toast latest (iota 4 24 30))))
