;;; The mouse: telling a click from a drag, and which view either belongs to.

(define-module (games island pointer)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (srfi srfi-1)
  #:export (pointer
            pointing-at? pointed-at held-in? clicked-in?))

(define buttons '(mouse-left mouse-middle mouse-right))
(define slack 4)                        ;how far a click may slip, in pixels

(define-resource pointer
  "Where the mouse is, how far it came in this tick, and where a button last went down."
  (x f64) (y f64)
  (dx f64) (dy f64)
  (grip-x f64) (grip-y f64)
  (dragged? bool))

(define-system follow-mouse ((p pointer))
  (define-values (x y) (mouse-position))
  (when (any key-pressed? buttons)
    (set! p.grip-x x)
    (set! p.grip-y y)
    (set! p.dragged? #f))
  (when (> (+ (abs (- x p.grip-x)) (abs (- y p.grip-y))) slack)
    (set! p.dragged? #t))
  (set! p.dx (- x p.x))
  (set! p.dy (- y p.y))
  (set! p.x x)
  (set! p.y y))

(define (pointing-at? view)
  (eq? view (call-with-values mouse-position view-at)))

(define (pointed-at view)
  "Return the x and the y of what VIEW shows under the mouse."
  (pixel->world view (resource-ref pointer 'x) (resource-ref pointer 'y)))

(define (gripped? view)
  (eq? view (view-at (resource-ref pointer 'grip-x) (resource-ref pointer 'grip-y))))

(define (held-in? view)
  "Return true if a button went down in VIEW, and is still down."
  (and (any key-down? buttons) (gripped? view)))

(define* (clicked-in? view #:optional (button 'mouse-left))
  "Return true if BUTTON has just come up in VIEW, where it went down."
  (and (key-released? button) (gripped? view) (not (resource-ref pointer 'dragged?))))
