;;; Players' menus, and the options screen.

(use-modules (reprise) (reprise draw) (reprise input) (reprise menus) (reprise modes)
             (reprise profile) (reprise settings) (srfi srfi-1) (srfi srfi-64)
             (support harness) (support pictures))

(test-begin "menus")

(define-resource form (name value "") (lives i32 3) (hard? bool) (chosen value #f)
  (rows i32 0))
(define-action jump space up pad-a)
(define-action run #:negative (left) #:positive (right) #:axis pad-left-x)

(define (get field) (resource-ref form field))
(define (setter field) (lambda (value) (resource-set! form field value)))
(define (chooser value) (lambda () (resource-set! form 'chosen value)))

(define shown '())                      ;by the last frame: (TEXT STATE VALUE Y)
(define (spy item state x y width height)
  (outside-world
   (set! shown (cons (list (menu-item-text item) state (menu-item-value item) y) shown))))
(define (look) (outside-world (set! shown '())) (screenshot) (reverse shown))
(define (focused)
  (any (lambda (item) (and (memq (second item) '(focused active)) (first item)))
       (look)))

;; Rows are 27 pixels apart.
(define-menu title #:area '(100 0 400 189) #:row-height 24 #:skin spy
  (menu-label "Welcome")
  (menu-button "Play" (chooser 'play))
  (menu-button "Continue" (chooser 'continue) #:enabled? #f)
  (menu-slider "Lives" (get 'lives) (setter 'lives) #:from 1 #:to 9 #:steps 8)
  (menu-toggle "Hard" (get 'hard?) (setter 'hard?))
  (menu-entry "Name" (get 'name) (setter 'name) #:most 4)
  (menu-button "Options" (lambda () (push-mode! options)))
  (map (lambda (row) (menu-button (number->string row) (chooser row))) (iota (get 'rows))))

(define-menu options #:skin spy #:area '(0 0 400 360) (option-items))
(define-menu grid #:columns 3 #:skin spy
  #:enter (resource-set! form 'name "in") #:leave (resource-set! form 'name "out")
  (map (lambda (cell) (menu-button (number->string cell) (chooser cell) #:value (- cell)))
       (iota 9)))

(define (tap! . controls)
  (for-each (lambda (control)
              (if (string-prefix? "pad-" (symbol->string control))
                  (begin (press-button! control) (release-button! control))
                  (begin (press-key! control) (release-key! control)))
              (step!))
            controls))
(define (begin!) (restart!) (step!))

(test-group "keys and pads"
  (begin!)
  (test-equal "the first item that can be chosen has the focus" "Play" (focused))
  (test-equal "labels and disabled items are passed over, round the ends"
              '("Lives" "Options")
    (list (begin (tap! 'down) (focused)) (begin (tap! 'pad-up 'up) (focused))))
  (test-equal "a button is chosen" 'play (begin (tap! 'down 'pad-a) (get 'chosen)))
  (test-equal "a slider steps, and stops at its end" '(4 1)
    (list (begin (tap! 'down 'right) (get 'lives))
          (begin (tap! 'left 'left 'left 'left) (get 'lives))))
  (test-equal "a held direction repeats after a while" '(2 9)
    (begin (press-key! 'right)
           (step! 20)
           (let ((early (get 'lives)))
             (step! 60)
             (release-key! 'right)
             (list early (get 'lives)))))
  (test-equal "a toggle turns" #t (begin (tap! 'down 'space) (get 'hard?)))
  (test-equal "an entry takes text up to its limit, and then lets go" '("Zoë" #f "Name")
    (begin (tap! 'down 'return)
           (type-text! "Zoë was here")
           (tap! 'down 'backspace 'return)
           (list (get 'name) (text-input?) (focused))))
  (test-equal "and letters from a pad" "ZoëC"
    (begin (tap! 'pad-a 'pad-right 'pad-up 'pad-up 'pad-a) (get 'name)))
  (test-equal "Escape leaves a menu that was pushed, and no other"
              '(options title "Options")
    (let ((pushed (begin (tap! 'down 'return) (current-mode))))
      (tap! 'escape 'escape)
      (list pushed (current-mode) (focused))))
  (test-equal "a grid is crossed both ways" 7
    (begin (push-mode! grid) (step!) (tap! 'right 'down 'down 'return) (get 'chosen))))

(define (told . controls)
  (append-map (lambda (control)
                (let ((events '()))
                  (tap! control)
                  (for-each-event (m menu-worked)
                    (set! events (cons (list m.menu m.how) events)))
                  events))
              controls))

(test-group "what a game can add"
  (test-equal "the names of controls are translated" '("JUMP" "SPACE, UP, PAD A")
    (let ((item (fifth (option-items #:actions '(jump) #:translate string-upcase))))
      (list (menu-item-text item) (menu-item-value item))))
  (begin!)
  (test-equal "an event tells of each thing that the player does, and of nothing else"
              '((title move) (title change) (title move) (title choose) (title back))
    (told 's 'd 'x 'w 'left 'return 'escape))
  (test-equal "the letters that move are only letters in an entry" "d"
    (begin (tap! 'w 'w 'return) (type-text! "d") (tap! 'd 'return) (get 'name)))
  (test-equal "#:enter is evaluated" "in" (begin (push-mode! grid) (step!) (get 'name)))
  (test-equal "a skin is given a button's value" (iota 9 0 -1) (map third (look)))
  (test-equal "#:leave is evaluated" "out" (begin (tap! 'escape) (get 'name))))

(test-group "the mouse"
  (begin!)
  (test-equal "points, but only when it moves" '("Hard" "Name")
    (list (begin (move-mouse! 150 115) (step!) (focused))
          (begin (tap! 'down) (step!) (focused))))
  (test-equal "clicks nothing that is disabled" #f
    (begin (move-mouse! 150 60) (tap! 'mouse-left) (get 'chosen)))
  (test-equal "drags a slider, also beyond its row" '(5 9)
    (begin (move-mouse! 394 90)
           (press-key! 'mouse-left)
           (step!)
           (let ((pressed (get 'lives)))
             (move-mouse! 630 300)
             (step!)
             (release-key! 'mouse-left)
             (step!)
             (list pressed (get 'lives))))))

(test-group "a long list"
  (begin!)
  (resource-set! form 'rows 50)
  (test-equal "follows the focus" '("43" "49" 7)
    (begin (tap! 'up) (list (caar (look)) (focused) (length (look)))))
  (test-equal "scrolls by the wheel, and is clicked where it is shown" 42
    (begin (move-wheel! 0 1) (step!) (move-mouse! 150 10) (tap! 'mouse-left) (get 'chosen)))
  (test-equal "that shrinks keeps its focus in sight" '("Welcome" "Options")
    (begin (resource-set! form 'rows 0) (list (caar (look)) (focused)))))

(test-group "options"
  (begin!)
  (start-recording!)
  (tap! 'up 'return 'down 'left 'left 'down 'down 'down 'return 'z 'down 'return 'a)
  (define recording (stop-recording!))
  (test-equal "set a volume" 0.9 (player-setting 'music-volume))
  (test-equal "rebind the keys, and leave the pad"
    '("Z, Pad A" "A, Pad left stick left" "Right, Pad left stick right")
    (filter-map third (look)))
  (test-equal "which lasts through a restart" '(#t #f)
    (begin (begin!)
           (map (lambda (key) (tap! key) (action-pressed? jump)) '(z up))))
  (tap! 'return 'up 'return)
  (test-equal "until it is reset" '(space up pad-a) (action-bindings jump))
  (set-player-setting! 'music-volume 0.2)
  (test-equal "a replay is as it was, and leaves the settings alone"
              '(#f 0.2 (space up pad-a))
    (begin (replay! recording)
           (step! 13)
           (let ((divergence (replay-divergence)))
             (step!)
             (list divergence (player-setting 'music-volume) (action-bindings jump))))))

(test-group "drawing"
  (evaluate (define-menu plain #:area '(0 0 100 20) #:row-height 20 #:backdrop #f
              #:skin (menu-skin #:fill #x00ff00)
              (menu-button "" noop)))
  (evaluate (define-system paint () #:set draw (draw-rectangle 0 0 640 360 #xff0000)))
  (push-mode! 'plain)
  (step!)
  (test-equal "a menu is over what is defined after it" '(#x00ff00)
    (colors-in (screenshot) 40 8 4 4)))

(evaluate (define-menu wrong "Doc." 42))
(push-mode! 'wrong)
(step!)
(test-refused "an item that is none" "expected an item of a menu" (step!))
(test-refused "a button that calls nothing" "expected a procedure"
  (menu-button "Play" 'play))

(test-end)
