;;; The mouse: telling a click from a drag, and which view either belongs to.

(define-module (games island pointer)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:export (pointer
            pointing-at? pointed-at held-in? clicked-in?))

(define buttons '(mouse-left mouse-middle mouse-right))
(define slack 4)                        ;how far a click may slip, in pixels

(define-resource pointer
  "Where the mouse is, how far it drags in this tick, and where a button last went down."
  (x f64) (y f64) (motion value 0) (grip value 0) (view value #f) (dragged? bool))

(define-system follow-mouse ((p pointer))
  (define mouse (mouse-point))
  (when (any key-pressed? buttons)
    (set! p.grip mouse)
    (set! p.view (view-at mouse))
    (set! p.dragged? #f))
  (set! p.motion (- mouse (if p.dragged? p.xy p.grip)))
  (set! p.dragged? (or p.dragged? (> (distance mouse p.grip) slack)))
  (set! p.xy mouse))

(define (pointing-at? view)
  (eq? view (view-at (mouse-point))))

(define (pointed-at view)
  "Return the point that VIEW shows under the mouse."
  (pixel->world view (mouse-point)))

(define (held-in? view)
  "Return true if a button went down in VIEW, and is still down."
  (and (any key-down? buttons) (eq? view (resource-ref pointer 'view))))

(define* (clicked-in? view #:optional (button 'mouse-left))
  "Return true if BUTTON has just come up in VIEW, where it went down."
  (and (key-released? button) (eq? view (resource-ref pointer 'view))
       (not (resource-ref pointer 'dragged?))))
