;;; The platformer in a real window, with real keys.

(use-modules (srfi srfi-64) (support harness) (support pictures) (support process))

(test-begin "window")

(define server (start-display))

(define path (in-scratch "game.sock"))
(define game (start-game (in-source "games/platformer") "--socket" path
                         "--screenshot" (in-scratch "last.png")
                         "--record" (in-scratch "play.recording")))
(define client (connect-to path))
(define (once what form)
  (test-assert what (eventually what (lambda () (value-of client form)))))

(dynamic-wind
  (const #t)
  (lambda ()
    (ask client '(time-limit 120))
    (ask client '(define (hero-field component field)
                   (field-ref (named 'hero) component field)))
    (test-equal "the window has the game's title" '(0 "Lantern Hill\n")
      (xdotool "search" "--sync" "--class" "reprise" "windowfocus" "getwindowname"))
    (xdotool "key" "Return")
    (once "Return starts the cut-scene" '(not (mode-on? 'title)))
    (xdotool "key" "Return")
    (once "and skips it" '(mode-on? 'playing))

    (xdotool "keydown" "Left")
    (once "the left arrow runs to the end of the level" '(= (hero-field position 'x) 5))
    (xdotool "keyup" "Left")
    (once "and letting go stops" '(not (action-down? run)))

    (define (mouse-at! x y)
      (xdotool "search" "--class" "reprise" "mousemove" "--window" "%1" x y))
    (define (mouse-is . pixel)
      `(equal? (call-with-values mouse-position list) ',pixel))
    (mouse-at! "61" "80")
    (once "the window is twice the game's size, and the mouse is seen in its pixels"
          (mouse-is 30 40))
    (xdotool "search" "--class" "reprise" "windowsize" "--sync" "%1" "1100" "700")
    (mouse-at! "131" "160")
    (once "a larger window keeps whole pixels, with a border" (mouse-is 30 40))

    (xdotool "key" "f")
    (xdotool "key" "Return")
    (once "F opens the panel, and Return switches a fault on" '(enabled? 'high-jumps))
    (xdotool "keydown" "space")
    (once "space jumps, and the rule sees it" '(pair? (violations)))
    (xdotool "keyup" "space")

    (ask client ",pause")
    (let ((hash (value-of client '(world-hash)))
          (file (in-scratch "keys.recording")))
      (ask client `(save-recording (stop-recording!) ,file))
      (test-equal "that play replays without a window, to the same world"
        (list 0 (number->string hash))
        (run "reprise" "script"
             (write-file "replay.scm"
                         '(use-modules (reprise internal replay session))
                         `(load-game ,(in-source "games/platformer"))
                         `(replay! (load-recording ,file))
                         '(while (replaying?) (step!))
                         '(display (world-hash))))))
    (ask client ",resume")

    (ask client '(define gravity -100.0))
    (once "new gravity lifts the hero off the screen" '(< (hero-field position 'y) -50))
    (test-equal "the game ends cleanly" (list (- SIGTERM) #f)
      (let ((result (stop game)))
        (list (car result) (string-contains (cadr result) "no display"))))
    (test-equal "with a screenshot in the game's own pixels, of a heart" #t
      (let ((color ((read-picture (in-scratch "last.png")) 13 12)))
        (> (ash color -16) (* 2 (logand color #xff))))))
  (lambda () (stop server)))

(test-end)
