;;; The pointer, as tools see it: the mouse as it is now, through the camera that they are
;;; being drawn with.  Unlike the game's input it is not in the world, so it moves while the
;;; game is paused, and is never recorded.
;;;
;;; A pointer is #f, or a list of an x, a y, the buttons that are down, and those that have
;;; just been pressed.

(define-module (reprise internal draw pointer)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw pens)
  #:use-module (reprise internal input devices)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (call-with-pointer
            call-with-mouse
            buttons-wanted?
            click-left-over?
            deep-sight?
            call-at-depth
            pixels-from-pointer
            pointer-position
            pointer-down?
            pointer-pressed?
            take-pointer!
            pixel-size))

;;; From pixels to the world.

(define (point-under camera size pixel depth)
  "Return the x and y where the ray through PIXEL meets the plane whose z is DEPTH, or #f."
  (define (meet point way)
    (match (list point way)
      (((x y z) (across down away))
       (and (> (abs away) 1e-6)
            (let ((along (/ (- depth z) away)))
              (list (+ x (* across along)) (+ y (* down along))))))))
  (match (and=> camera camera-figures)
    (#f pixel)
    ((and figures (lens target eye . _))
     (let ((point (%unproject figures size pixel)))
       (if (= lens %flat)
           (take point 2)
           (meet point (map - (if (= lens %parallel) target point) eye)))))))

(define (distance from to)
  (sqrt (apply + (map (lambda (a b) (expt (- a b) 2)) from to))))

(define (pixel-length camera size)
  (match (and=> camera camera-figures)
    (#f 1.0)
    (figures (distance (%unproject figures size '(0 0)) (%unproject figures size '(1 0))))))

;;; What tools see.

(define-record-type <sight>
  (make-sight camera size pixel down pressed pixel-size)
  sight?
  (camera sight-camera)                 ;or #f
  (size sight-size)
  (pixel sight-pixel)                   ;from the corner of the area, or #f
  (down sight-down)
  (pressed sight-pressed)
  (pixel-size sight-pixel-size)
  (wanted? sight-wanted? set-sight-wanted!)) ;whether a tool has asked about the buttons

(define %depth (make-fluid 0))
(define %sight (make-fluid #f))

;; The activity of the system that has taken the last press, or #f.
(define taker #f)

(define (call-with-pointer area camera pointer thunk)
  "Call THUNK with POINTER, which is in the pixels of the frame, over AREA and CAMERA."
  (match-let (((left top . size) area)
              ((x y down pressed) (or pointer '(#f #f () ()))))
    (define inside?
      (and pointer (< -1 (- x left) (first size)) (< -1 (- y top) (second size))))
    (when (pair? pressed)
      (set! taker (and (not inside?) 'nobody)))
    (with-fluid* %sight
                 (make-sight camera size
                             (and (or inside? (pair? down)) (list (- x left) (- y top)))
                             (lset-union eq? down pressed) pressed
                             (pixel-length camera size))
                 thunk)))

(define (current-sight)
  (or (fluid-ref %sight)
      (fail "only a tool has the pointer; put the system in a set that has #:tool? #t")))

(define (current-point)
  (match (current-sight)
    (($ <sight> camera size pixel)
     (and pixel (point-under camera size pixel (fluid-ref %depth))))))

(define (deep-sight?)
  "Return true if tools are being drawn through a camera with depth."
  (and=> (sight-camera (current-sight)) (negate camera-flat?)))

(define (call-at-depth z thunk)
  "Under a camera with depth, have THUNK draw and point in the plane of Z."
  (if (deep-sight?)
      (with-fluids ((%depth z))
        (with-transform (#:z z) (thunk)))
      (thunk)))

(define (pixels-from-pointer x y z)
  "Return how far from the pointer a camera with depth shows X, Y, Z; or #f."
  (match (current-sight)
    (($ <sight> camera size pixel)
     (and=> (and pixel (%project (camera-figures camera) size (list x y z)))
            (lambda (shown) (distance shown pixel))))))

(define (pointer-position)
  "Return the x and the y in the world that the pointer is over.  Both are #f if it is
elsewhere."
  (apply values (or (current-point) '(#f #f))))

(define (pixel-size)
  "Return how far it is in the world across one pixel."
  (sight-pixel-size (current-sight)))

(define (among? buttons button)
  (unless (memq button '(left right))
    (fail "a button of the pointer is left or right, not ~s" button))
  (set-sight-wanted! (current-sight) #t)
  (and (memq taker (list #f (current-activity)))
       (memq button (buttons (current-sight)))
       (current-point)
       #t))

(define* (pointer-down? #:optional (button 'left))
  "Return true if BUTTON, `left' or `right', is down, and no other system has taken it."
  (among? sight-down button))

(define* (pointer-pressed? #:optional (button 'left))
  "Return true if BUTTON went down for this frame, and no other system has taken it."
  (among? sight-pressed button))

(define (take-pointer!)
  "Keep the buttons from other systems, and from selecting, until the next press."
  (when (and (pair? (sight-down (current-sight))) (not taker))
    (set! taker (current-activity))))

(define (click-left-over?)
  "Return true if the left button has been pressed, and no system has taken it."
  (and (not taker) (memq 'left (sight-pressed (current-sight)))))

(define (buttons-wanted?)
  (sight-wanted? (current-sight)))

;;; The mouse over the game's own picture.

(define pixel #f)
(define held '())                       ;the buttons whose presses were kept from the game
(define keeping? #f)

;; A pointer for each press and release, the oldest first.  A frame takes one, so however
;; slow frames are, a drag begins and ends where the hand did.
(define moments '())

(define (note-button! button down?)
  (define (note! pressed)
    (set! moments (append moments `((,@pixel ,held ,pressed)))))
  (cond ((and down? keeping? pixel)
         (set! held (lset-adjoin eq? held button))
         (note! (list button))
         #f)
        ((memq button held)
         (note! '())
         (set! held (delq button held))
         down?)
        (else #t)))

(add-input-filter! (match-lambda*
                     (('mouse at) (set! pixel at) #t)
                     (('mouse-left down?) (note-button! 'left down?))
                     (('mouse-right down?) (note-button! 'right down?))
                     (_ #t)))

(define (call-with-mouse proceed)
  "Call PROCEED on the pointer for this frame.  If it returns true, the game does not get
the presses that come before the next."
  (set! keeping?
        (proceed (match moments
                   (() (and pixel `(,@pixel ,held ())))
                   ((pointer . later) (set! moments later) pointer)))))
