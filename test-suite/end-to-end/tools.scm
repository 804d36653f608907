;;; One gizmo in two games, in a real window and with a real mouse.

(use-modules (ice-9 match) (srfi srfi-64) (support harness) (support process))

(test-begin "tools")

(define server (start-display))

(define (call-with-game name procedure)
  "Call PROCEDURE on a client of the game NAME, which is paused and has the gizmo on."
  (let* ((path (in-scratch "game.sock"))
         (game (start-game name "--socket" path)))
    (dynamic-wind
      (const #t)
      (lambda ()
        (let ((client (connect-to path)))
          (for-each (lambda (form) (ask client form))
                    '((time-limit 120) (use-modules (reprise tools)) (pause!)
                      (enable! gizmo)
                      (define frames 0)
                      (define-system count-frames () #:set gizmo
                        (set! frames (+ frames 1)))))
          (xdotool "search" "--sync" "--class" "reprise" "windowfocus")
          (procedure client)))
      (lambda () (stop game)))))

(define (drag! client . points)
  "Drag through POINTS of the window, and wait until the game has drawn all of that."
  (define (await-frames)
    (let ((then (value-of client 'frames)))
      (eventually "frames" (lambda () (> (value-of client 'frames) (+ then 4))))))
  (define (move! point)
    (apply xdotool "search" "--class" "reprise" "mousemove" "--window" "%1"
           (map number->string point))
    (await-frames))
  (move! (car points))
  (xdotool "mousedown" "1")
  (for-each move! points)
  (xdotool "mouseup" "1")
  (await-frames))

(define (drag-in-platformer client)
  (define (place)
    (value-of client '(map (lambda (aspect) (projection-ref (named 'sign-1) aspect))
                           '(x y))))
  (ask client '(begin (restart!) (step!) (persist-mode #t)))
  (ask client '(define origin #f))
  (ask client '(define-system find-origin () #:set gizmo
                 (set! origin (call-with-values (@ (reprise draw) visible-area) list))))
  (match (list (place) (eventually "a frame" (lambda () (value-of client 'origin))))
    (((x y) (left top _ _))
     ;; The window is twice the game's size.
     (let ((across (inexact->exact (round (* 2 (- x left)))))
           (down (inexact->exact (round (* 2 (- y top 6))))))
       (drag! client (list across down) (list (+ across 20) down)
              (list (+ across 60) (- down 40))))
     (test-equal "a sign of the platformer is dragged" (list (+ x 30) (- y 20)) (place))
     (ask client '(restart!))
     (test-equal "and is there after a restart" (list (+ x 30) (- y 20)) (place))
     (ask client '(begin (undo!) (restart!)))
     (test-equal "until that one step is undone" (list x y) (place)))))

(define (drag-in-swarm client)
  (ask client '(begin (restart!) (step!)))
  (ask client '(define mote (spawn! warm (position #:x 50 #:y 60) (velocity #:x 10))))
  (drag! client '(50 60) '(100 100))
  (drag! client '(64 100) '(100 64))
  (test-equal "one mote of the swarm is picked, moved and steered" '(100.0 100.0 10.0)
    (value-of client '(with-entity mote ((p position) (v velocity)) (list p.x p.y v.y)))))

(dynamic-wind
  (const #t)
  (lambda ()
    (call-with-game (in-source "games/platformer") drag-in-platformer)
    (call-with-game (in-source "games/swarm") drag-in-swarm))
  (lambda () (stop server)))

(test-end)
