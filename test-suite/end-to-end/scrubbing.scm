;;; The Time panel in a real window, with a real mouse and keys.

(use-modules (srfi srfi-64) (support harness) (support process))

(test-begin "scrubbing")

(define server (start-display))
(setenv "XDG_STATE_HOME" (in-scratch "state"))

(define path (in-scratch "game.sock"))
(define game
  (start-game (in-source "test-suite/support/bounce.scm") "--workbench" "--socket" path))
(define client (connect-to path))
(define (await form) (eventually form (lambda () (value-of client form))))
(define (once what form) (test-assert what (await form)))

(define (mouse-along! part)
  (point-at! (await 'scrubber) part))

(define (turn-wheel! button)
  "Turn the wheel three notches in the middle of the scrubber, and let the game see that."
  (mouse-along! 0.5)
  (xdotool "click" "--repeat" "3" button)
  (await `(> frames ,(+ (value-of client 'frames) 10))))

(dynamic-wind
  (const #t)
  (lambda ()
    (for-each (lambda (form) (ask client form))
              '((time-limit 120)
                (use-modules (reprise profile) (reprise internal workbench widgets))
                (define scrubber #f)
                (define frames 0)
                (widget-spy (lambda (name box)
                              (when (eq? name 'scrubber)
                                (set! scrubber box)
                                (set! frames (+ frames 1)))))
                (define (end) (call-with-values timeline-extent max))
                (define (near? part)
                  (< (abs (- (current-tick) (* part (end)))) (* 0.03 (end))))
                (step! 300)))
    (xdotool "search" "--sync" "--class" "reprise" "windowfocus")

    (mouse-along! 0.9)
    (xdotool "mousedown" "1")
    (once "a press on the scrubber pauses" '(paused?))
    (mouse-along! 0.25)
    (once "dragging seeks back" '(near? 0.25))
    (mouse-along! 0.75)
    (once "and forward" '(near? 0.75))
    (once "past marks that are still there" '(pair? (timeline-marks 'violation)))
    (mouse-along! -0.1)
    (once "off the end is the start, before the ball"
          '(and (= (current-tick) 0) (null? (entities))))
    (xdotool "mouseup" "1")

    ;; Three notches leave about a third of the ticks in sight.
    (turn-wheel! "4")
    (mouse-along! 0.9)
    (xdotool "click" "1")
    (once "the wheel zooms in about the pointer" '(near? 0.64))
    (turn-wheel! "5")
    (mouse-along! 0.1)
    (xdotool "click" "1")
    (once "and out again" '(near? 0.1))

    (xdotool "keydown" "Alt_L")
    (once "Alt inverts persisting" '(persist-mode))
    (xdotool "keyup" "Alt_L")
    (once "while it is held" '(not (persist-mode)))

    ;; A drawing system runs once a frame, however many ticks that has.
    (ask client '(define seen '()))
    (ask client
         '(define-system count-frames () #:set draw (set! seen (cons (current-tick) seen))))
    (define (strides speed)
      "Return how many ticks each of some frames had at SPEED."
      (ask client `(begin (game-speed ,speed) (resume!) (set! seen '())))
      (let ((ticks (await '(and (> (length seen) 24) seen))))
        (map - (list-head ticks 24) (list-head (cdr ticks) 24))))
    (test-assert "in slow motion no frame has more than a tick"
      (eventually "frames with no stall among them"
                  (lambda () (= (apply max (strides 1/8)) 1))))
    (test-assert "going fast, some have at least eight" (>= (apply max (strides 8)) 8)))
  (lambda ()
    (stop game)
    (stop server)))

(test-end)
