;;; Gamepads, through SDL's virtual joysticks.

(use-modules (ice-9 match) (reprise) (reprise input) (reprise internal core)
             (reprise internal devices) (reprise internal draw window)
             (reprise internal journal) (srfi srfi-1) (srfi srfi-64) (support harness)
             (system foreign) (system foreign-library))

(define (sdl name result . arguments)
  (foreign-library-function #f (string-append "SDL_" name)
                            #:return-type result #:arg-types arguments))

(define rumbles '())
(define on-rumble
  (procedure->pointer int (lambda (_ low high) (set! rumbles (acons low high rumbles)) 0)
                      (list '* uint16 uint16)))

(define (plug-in! model)
  "Attach a pad of the number MODEL, and return its joystick."
  (let ((none %null-pointer))
    ((sdl "JoystickOpen" '* int)
     ((sdl "JoystickAttachVirtualEx" int '*)
      (make-c-struct `(,@(make-list 8 uint16) ,uint32 ,uint32 ,@(make-list 8 '*))
                     (list 1 1 6 15 0 #x1209 model 0 0 0
                           none none none none on-rumble none none none))))))

(define (unplug! joystick)
  (let ((id ((sdl "JoystickInstanceID" int '*) joystick)))
    ((sdl "JoystickDetachVirtual" int int)
     (find (lambda (device) (= id ((sdl "JoystickGetDeviceInstanceID" int int) device)))
           (iota ((sdl "NumJoysticks" int)))))
    ((sdl "JoystickClose" void '*) joystick)))

(define set-button! (sdl "JoystickSetVirtualButton" int '* int uint8))
(define set-axis! (sdl "JoystickSetVirtualAxis" int '* int int16))

(define (frame!)
  (take-player-input!)
  (follow-fingers-after-jump!)
  (step!))

(define-syntax-rule (after (input ...) reading ...)
  (begin input ... (frame!) (list reading ...)))

(define (players) (filter pad-connected? (iota 8 1)))

(define (player-of joystick)
  (frame!)
  (set-button! joystick 3 1)
  (frame!)
  (let ((player (find (lambda (player) (button-down? 'pad-y player)) (players))))
    (set-button! joystick 3 0)
    (frame!)
    player))

;; Leave out any real pad.
(setenv "SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT"
        "0x1209/0x0001,0x1209/0x0002,0x1209/0x0003")
(open-window! #t)
(take-over-from-replays!)
(frame!)

(test-begin "pads")

(define one (plug-in! 1))
(define two (plug-in! 2))
(test-equal "take slots in turn" '((1 2)) (after () (players)))
(test-equal "a button" '(#t #f)
  (after ((set-button! two 0 1)) (button-pressed? 'pad-a 2) (button-down? 'pad-a 1)))
(test-equal "a stick has a dead zone" '(0.0)
  (after ((set-axis! one 0 5000)) (axis-value 'pad-left-x 1)))
(test-equal "from which it rises" '(-0.5 #t)
  (after ((set-axis! one 0 -19660)) (axis-value 'pad-left-x 1)
         (button-pressed? 'pad-left-stick-left)))
(test-approximate "to a reach of 1, in a corner too" 1
  (match (after ((set-axis! one 0 -32768) (set-axis! one 1 32767))
                (axis-value 'pad-left-x 1) (axis-value 'pad-left-y 1))
    ((x y) (magnitude (make-rectangular x y))))
  0.01)
(test-equal "a trigger goes from 0 to 1" '(0.0 1.0 #t)
  (after ((set-axis! two 5 32767))
         (axis-value 'pad-left-trigger 2) (axis-value 'pad-right-trigger 2)
         (button-pressed? 'pad-right-trigger 2)))

(test-equal "what is held follows the fingers through a jump, and is not pressed"
  '((1 2) #t #f 1.0 #t #f)
  (after ((restart!))
         (players) (button-down? 'pad-a 2) (button-pressed? 'pad-a 2)
         (axis-value 'pad-right-trigger 2) (button-down? 'pad-right-trigger 2)
         (button-pressed? 'pad-right-trigger 2)))
(define held (snapshot))
(test-equal "as does what was let go" '(0.0 #f)
  (after ((set-axis! one 0 0) (set-axis! one 1 0) (frame!) (restore! held))
         (axis-value 'pad-left-x 1) (button-down? 'pad-left-stick-left 1)))

(start-recording!)
(for-each (lambda (step)
            (set-axis! one 2 (+ 8000 (* 100 step)))
            (set-axis! one 3 (* 50 step))
            (take-player-input!))
          (iota 50))
(frame!)
(frame!)
(define wiggle (stop-recording!))
(test-equal "a recording has one value of an axis in a tick, and none while it is still" 4
  (vector-length (recording-items wiggle)))
(test-equal "a replay's stick is let go at its end" '(#t 0.0)
  (begin (set-axis! one 2 0) (set-axis! one 3 0) (frame!)
         (replay! wiggle)
         (frame!)
         (let ((during (axis-value 'pad-right-x 1)))
           (frame!)
           (frame!)
           (list (> during 0) (axis-value 'pad-right-x 1)))))

(test-equal "rumble reaches the motors, but not from a fork" '((65535 . 0))
  (begin (call-with-fork (lambda () (rumble! 1/2 10)))
         (rumble! '(1 0) 6000 1)
         rumbles))

(test-equal "unplugging releases everything" '((1) #t #f 0.0)
  (after ((unplug! two))
         (players) (button-released? 'pad-a 2) (button-down? 'pad-right-trigger 2)
         (axis-value 'pad-right-trigger 2)))
(test-equal "also in a world where it was plugged in" '((1) #f 0.0)
  (after ((restore! held)) (players) (button-down? 'pad-a 2)
         (axis-value 'pad-right-trigger 2)))
(unplug! one)
(frame!)
(test-equal "a new pad does not take an absent one's slot" 3 (player-of (plug-in! 3)))
(set! two (plug-in! 2))
(test-equal "which gets it back" 2 (player-of two))
(test-equal "whatever the order" 1 (player-of (plug-in! 1)))
(define twin (plug-in! 2))
(test-equal "a twin has a slot of its own" 4 (player-of twin))
(test-equal "and keeps it" 4 (begin (unplug! twin) (frame!) (player-of (plug-in! 2))))
(test-equal "a ninth pad is left out" (list (iota 8 1) #f)
  (begin (for-each plug-in! (make-list 4 3))
         (let ((ninth (player-of (plug-in! 3))))
           (list (players) ninth))))
(test-equal "closing the window lets go of them" 0
  (begin (%close-window) ((sdl "WasInit" uint32 uint32) #x2000)))

(test-end)
