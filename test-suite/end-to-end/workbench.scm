;;; Opening the workbench in a real window, and editing a body as it falls.

(use-modules (srfi srfi-64) (support harness) (support process))

(test-begin "workbench")

(define server (start-display))
(setenv "XDG_STATE_HOME" (in-scratch "state"))

(define path (in-scratch "game.sock"))
(define game
  (start-game (write-file "falling.scm"
                          '(define-module (falling) #:use-module (reprise))
                          '(define-component position (y f64))
                          '(define-system drop () #:set start (spawn! position))
                          '(define-system fall ((p position)) (set! p.y (+ p.y 1))))
              "--socket" path))
(define client (connect-to path))
(define (await form) (eventually form (lambda () (value-of client form))))
(define (once what form) (test-assert what (await form)))

(define (click! name)
  (point-at! (await `(hash-ref boxes ',name)))
  (xdotool "click" "1"))

(define (await-frames)
  (do ((done 0 (+ done 1))) ((= done 5))
    (ask client '(hash-remove! boxes "Tidy"))
    (await '(hash-ref boxes "Tidy"))))

(define (resize! width height)
  (xdotool "search" "--class" "reprise" "windowsize" "--sync" "%1" width height)
  (await-frames))

(dynamic-wind
  (const #t)
  (lambda ()
    (for-each (lambda (form) (ask client form))
              '((time-limit 120)
                (use-modules (reprise internal workbench layout)
                             (reprise internal workbench widgets) (srfi srfi-1))
                (define boxes (make-hash-table))
                (widget-spy (lambda (name box) (hash-set! boxes name box)))
                (define (y) (field-ref (car (entities)) position 'y))
                (define (live-values)
                  (hash-count (lambda (name _)
                                (and (string? name) (string-prefix? "now " name)))
                              boxes))))
    (xdotool "search" "--sync" "--class" "reprise" "windowfocus")
    (xdotool "key" "F1")
    (once "F1 opens it, in a window that has grown to fit" '(hash-ref boxes 'y))
    (eventually "a larger window"
                (lambda ()
                  (string-contains
                   (cadr (xdotool "search" "--class" "reprise" "getwindowgeometry"))
                   "1280x720")))
    (ask client '(hash-clear! boxes))
    (click! 'y)
    (once "the body goes on falling beside the field that is edited" '(> (live-values) 5))
    (xdotool "type" "--" "-1000000")
    (test-assert "which is not written meanwhile" (value-of client '(positive? (y))))
    (xdotool "key" "Return")
    (once "Return writes it, and the fall goes on from there" '(< -999990 (y) 0))
    (click! "Undo")
    (once "Undo takes that back" '(positive? (y)))
    (click! 'y)
    (await-frames)
    (xdotool "type" "red")
    (xdotool "key" "Return")
    (once "a mistake in a stock panel is given no place in the engine's source"
          '(hash-ref boxes "panel `entities': field `y' of `position' takes a real \
number, not red"))
    (let ((before (value-of client '(map window-box (windows)))))
      (resize! "200" "60")
      (resize! "1280" "720")
      (test-equal "the layout outlasts a window that is too small for it"
        before (value-of client '(map window-box (windows))))))
  (lambda ()
    (stop game)
    (stop server)))

(test-end)
