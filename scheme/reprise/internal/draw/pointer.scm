;;; The pointer: the mouse as tools see it, through the camera that they are being drawn
;;; with.  Unlike the game's input it is not in the world, so it moves while the game is
;;; paused, and is never recorded.
;;;
;;; A pointer is #f, or a list of an x, a y, the buttons that are down, and those that have
;;; just been pressed.  Those include `extend' for a press with Shift or Ctrl.

(define-module (reprise internal draw pointer)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal input devices)
  #:use-module (srfi srfi-1)
  #:export (call-with-pointer
            call-with-mouse
            buttons-wanted?
            unclaimed-click?
            extending-click?
            with-extension
            extension-key-forwarded?
            camera-3d?
            call-at-depth
            pixels-from-pointer
            pointer-position
            pointer-down?
            pointer-pressed?
            take-pointer!
            pixel-size))

(define-record-type <mouse>
  (make-mouse held keys events)
  mouse?
  ;; The activity of the system that has taken the last press; `nobody' if that was outside
  ;; the area; or #f if it is still free.
  (owner mouse-owner set-mouse-owner!)
  ;; The rest is for the mouse over the game's own picture.
  (pixel mouse-pixel set-mouse-pixel!)  ;(X Y), or #f until it has moved
  (captured? mouse-captured? set-mouse-captured!) ;whether presses go to tools, not the game
  (held mouse-held set-mouse-held!)     ;the buttons whose presses went to tools
  (keys mouse-keys set-mouse-keys!)     ;the Shift and Ctrl keys that are down
  ;; A pointer for each press and release, the oldest first.  A frame takes one, so however
  ;; slow frames are, a drag begins and ends where the user's did.
  (events mouse-events set-mouse-events!))

(define mouse (make-mouse '() '() '()))

;;; From pixels to the world.

(define (point-under camera size pixel depth)
  "Return the x and y where the ray through PIXEL meets the plane whose z is DEPTH, or #f."
  (define (meet point direction)
    (match (list point direction)
      (((x y z) (across down away))
       (and (> (abs away) 1e-6)
            (let ((along (/ (- depth z) away)))
              (list (+ x (* across along)) (+ y (* down along))))))))
  (match (and=> camera camera-parameters)
    (#f pixel)
    ((and parameters (projection target eye . _))
     (let ((point (%unproject parameters size pixel)))
       (if (= projection %camera-2d)
           (take point 2)
           (meet point (map - (if (= projection %orthographic) target point) eye)))))))

(define (distance from to)
  (sqrt (apply + (map (lambda (a b) (expt (- a b) 2)) from to))))

(define (pixel-length camera size)
  (match (and=> camera camera-parameters)
    (#f 1.0)
    (parameters (distance (%unproject parameters size '(0 0))
                          (%unproject parameters size '(1 0))))))

;;; What tools see.

;; The pointer over one area of the frame, for as long as tools are being drawn there.
(define-record-type <context>
  (make-context camera size pixel down pressed pixel-size)
  context?
  (camera context-camera)               ;or #f
  (size context-size)
  (pixel context-pixel)                 ;from the corner of the area, or #f
  (down context-down)
  (pressed context-pressed)
  (pixel-size context-pixel-size)
  (wanted? context-wanted? set-context-wanted!)) ;whether a tool has read the buttons

(define %depth (make-fluid 0))
(define %context (make-fluid #f))

(define (call-with-pointer area camera pointer thunk)
  "Call THUNK with POINTER, which is in the pixels of the frame, over AREA and CAMERA."
  (match-let (((left top . size) area)
              ((x y down pressed) (or pointer '(#f #f () ()))))
    (define inside?
      (and pointer (< -1 (- x left) (first size)) (< -1 (- y top) (second size))))
    (when (pair? pressed)
      (set-mouse-owner! mouse (and (not inside?) 'nobody)))
    (with-fluid* %context
                 (make-context camera size
                               (and (or inside? (pair? down)) (list (- x left) (- y top)))
                               (lset-union eq? down pressed) pressed
                               (pixel-length camera size))
                 thunk)))

(define (current-context)
  (or (fluid-ref %context)
      (fail "only a tool has the pointer; put the system in a set that has #:tool? #t")))

(define (current-point)
  (match (current-context)
    (($ <context> camera size pixel)
     (and pixel (point-under camera size pixel (fluid-ref %depth))))))

(define (camera-3d?)
  "Return true if tools are being drawn through a 3D camera."
  (and=> (context-camera (current-context)) (negate camera-flat?)))

(define (call-at-depth z thunk)
  "Under a 3D camera, have THUNK draw and point in the plane of Z."
  (if (camera-3d?)
      (with-fluids ((%depth z))
        (with-transform (#:z z) (thunk)))
      (thunk)))

(define (pixels-from-pointer x y z)
  "Return how far from the pointer a 3D camera shows X, Y, Z; or #f."
  (match (current-context)
    (($ <context> camera size pixel)
     (and=> (and pixel (%project (camera-parameters camera) size (list x y z)))
            (lambda (shown) (distance shown pixel))))))

(define (pointer-position)
  "Return the x and the y in the world that the pointer is over.  Both are #f if it is
elsewhere."
  (apply values (or (current-point) '(#f #f))))

(define (pixel-size)
  "Return how far it is in the world across one pixel."
  (context-pixel-size (current-context)))

(define (button-in? buttons button)
  (unless (memq button '(left right))
    (fail "a button of the pointer is left or right, not ~s" button))
  (set-context-wanted! (current-context) #t)
  (and (memq (mouse-owner mouse) (list #f (current-activity)))
       (memq button (buttons (current-context)))
       (current-point)
       #t))

(define* (pointer-down? #:optional (button 'left))
  "Return true if BUTTON, `left' or `right', is down, and no other system has taken it."
  (button-in? context-down button))

(define* (pointer-pressed? #:optional (button 'left))
  "Return true if BUTTON went down for this frame, and no other system has taken it."
  (button-in? context-pressed button))

(define (take-pointer!)
  "Keep the buttons from other systems, and from selecting, until the next press."
  (when (and (pair? (context-down (current-context))) (not (mouse-owner mouse)))
    (set-mouse-owner! mouse (current-activity))))

(define (unclaimed-click?)
  "Return true if the left button has been pressed, and no system has taken it."
  (and (not (mouse-owner mouse)) (memq 'left (context-pressed (current-context)))))

(define (extending-click?)
  "Return true if this frame's press is to add to the selection."
  (->bool (memq 'extend (context-pressed (current-context)))))

(define (with-extension pressed extend?)
  (if (and extend? (pair? pressed)) (cons 'extend pressed) pressed))

(define (buttons-wanted?)
  (context-wanted? (current-context)))

;;; The mouse over the game's own picture.

;; The workbench passes the mouse on later than the keys, so it says how those were.
(define extension-key-forwarded? (make-parameter #f))

(define (note-key! key down?)
  (let ((others (delq key (mouse-keys mouse))))
    (set-mouse-keys! mouse (if down? (cons key others) others))))

(define (note-button! button down?)
  "Note that BUTTON has gone DOWN? or up, and return true if the game is to be told."
  (define (add-event! pressed)
    (set-mouse-events! mouse
                       (append (mouse-events mouse)
                               `((,@(mouse-pixel mouse) ,(mouse-held mouse) ,pressed)))))
  (cond ((and down? (mouse-captured? mouse) (mouse-pixel mouse))
         (set-mouse-held! mouse (lset-adjoin eq? (mouse-held mouse) button))
         (add-event! (with-extension (list button)
                                     (or (extension-key-forwarded?)
                                         (pair? (mouse-keys mouse)))))
         #f)
        ((memq button (mouse-held mouse))
         (add-event! '())
         (set-mouse-held! mouse (delq button (mouse-held mouse)))
         down?)
        (else #t)))

(add-input-filter! (match-lambda*
                     (('mouse at) (set-mouse-pixel! mouse at) #t)
                     (('mouse-left down?) (note-button! 'left down?))
                     (('mouse-right down?) (note-button! 'right down?))
                     (((and key (or 'left-shift 'right-shift 'left-ctrl 'right-ctrl)) down?)
                      (note-key! key down?)
                      #t)
                     (_ #t)))

(define (next-pointer!)
  (match (mouse-events mouse)
    (() (and=> (mouse-pixel mouse) (lambda (pixel) `(,@pixel ,(mouse-held mouse) ()))))
    ((pointer . later) (set-mouse-events! mouse later) pointer)))

(define (call-with-mouse proceed)
  "Call PROCEED on the pointer for this frame.  If it returns true, the game does not get
the presses that come before the next."
  (set-mouse-captured! mouse (proceed (next-pointer!))))
