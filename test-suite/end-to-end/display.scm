;;; A game whose display stops taking frames, as some do while the window is covered.

(use-modules (srfi srfi-64) (support harness) (support pictures) (support process))

(test-begin "display")

(define server (start-display "320x240"))
(define stall (in-scratch "stall"))
(define library (in-scratch "stalled-display.so"))
(test-equal "the stand-in for the display compiles" '(0 "")
  (run "sh" "-c" "cc $(pkg-config --cflags sdl2) -shared -fPIC -o \"$0\" \"$1\""
       library (in-source "test-suite/support/stalled-display.c")))

(define source
  (write-file "game.scm"
              '(use-modules (reprise) (reprise draw))
              '(define-game #:size '(32 32) #:tick-rate 600)
              '(define color #xff0000)
              '(define frames 0)
              '(define-system show () #:set draw
                 (set! frames (+ frames 1))
                 (draw-rectangle 0 0 32 16 color))))

;; As on Wayland.  The other tests of windows have GLX.
(setenv "SDL_VIDEO_X11_FORCE_EGL" "1")
(setenv "REPRISE_TEST_STALL" stall)
(setenv "LD_PRELOAD" library)
(define game (start-game source "--socket" (in-scratch "game.sock")))
(unsetenv "LD_PRELOAD")
(define client (connect-to (in-scratch "game.sock")))
(ask client '(time-limit 120))

(define (grows-by? amount form)
  (let ((goal (+ amount (value-of client form))))
    (eventually form (lambda () (value-of client `(>= ,form ,goal))))))

(dynamic-wind
  (const #t)
  (lambda ()
    (test-assert "frames are drawn" (grows-by? 3 'frames))
    (write-file "stall")
    (eventually "a swap" (lambda () (string-prefix? "stalled" (read-file stall))))
    (let ((frames (value-of client 'frames)))
      (test-assert "while a swap lasts, ticks and the REPL go on"
        (grows-by? 100 '(current-tick)))
      (test-equal "and nothing is drawn in vain" frames (value-of client 'frames)))
    (test-equal "a screenshot is of the present" #x00ff00
      (begin (ask client '(set! color #x00ff00))
             (ask client `(save-screenshot ,(in-scratch "shot.png")))
             ((read-picture (in-scratch "shot.png")) 1 1)))
    (delete-file stall)
    (test-assert "frames are drawn again after it" (grows-by? 3 'frames))
    (test-equal "the game ends cleanly" (- SIGTERM) (car (stop game))))
  (lambda () (stop server)))

(test-end)
