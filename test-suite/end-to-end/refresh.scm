;;; A running game on a display that is faster than its ticks.

(use-modules (ice-9 match) (srfi srfi-1) (srfi srfi-64) (support harness) (support process))

(test-begin "refresh")

(define server (start-display "320x240"))
(define library (in-scratch "refreshing-display.so"))
(test-equal "the stand-in for the display compiles" '(0 "")
  (run "sh" "-c" "cc $(pkg-config --cflags sdl2) -shared -fPIC -o \"$0\" \"$1\""
       library (in-source "test-suite/support/refreshing-display.c")))

(define source
  (write-file "game.scm"
              '(use-modules (reprise) (reprise draw))
              '(define-game #:size '(32 32) #:tick-rate 20)
              '(define-resource ball (x f64))
              '(define-system roll () (resource-set! ball 'x (current-tick)))
              '(define frames '())
              '(define-system show () #:set draw
                 (set! frames (acons (current-tick) (resource-ref ball 'x) frames)))))

(setenv "REPRISE_TEST_REFRESH" "144")
(setenv "LD_PRELOAD" library)
(define game (start-game source "--socket" (in-scratch "game.sock")))
(unsetenv "LD_PRELOAD")
(define client (connect-to (in-scratch "game.sock")))
(ask client '(time-limit 120))

(define (next-frames count)
  "Return the tick and the ball's x in each of the next COUNT frames, the latest first."
  (let ((goal (+ count (value-of client '(length frames)))))
    (eventually "frames" (lambda () (value-of client `(>= (length frames) ,goal))))
    (value-of client `(list-head frames ,count))))

(dynamic-wind
  (const #t)
  (lambda ()
    (eventually "ticks" (lambda () (value-of client '(> (current-tick) 3))))
    (ask client '(game-speed 1/4))
    (let ((frames (next-frames 15)))
      (test-assert "a tick has several frames"
        (< (length (delete-duplicates (map car frames))) 15))
      (test-assert "each is further on than the last" (apply > (map cdr frames)))
      (test-assert "and within a tick of the world"
        (every (match-lambda ((tick . x) (<= (- tick 1) x tick))) frames)))
    (ask client '(pause!))
    (test-assert "a paused game shows its tick"
      (every (match-lambda ((tick . x) (= tick x))) (next-frames 3)))
    (test-equal "the game ends cleanly" (- SIGTERM) (car (stop game))))
  (lambda () (stop server)))

(test-end)
