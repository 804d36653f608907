;;; The widgets that show the game: its own picture, which passes the mouse on to it, and
;;; views through other cameras.

(define-module (reprise internal workbench pictures)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal draw cameras)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw tool-overlay)
  #:use-module (reprise internal draw views)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal input devices)
  #:use-module (reprise internal workbench scale)
  #:use-module (reprise internal workbench widgets)
  #:use-module (srfi srfi-1)
  #:export (fault-handler
            forwarding?
            game-picture
            scene-picture
            camera-target
            drawing-sets))

;; What to do with the fault of a drawing system.
(define fault-handler (make-parameter #f))

;; True while the mouse is being passed on to the game.
(define forwarding? (make-parameter #f))

;; The mouse as it was last passed on to the game.
(define-record-type <forwarded>
  (make-forwarded picture position buttons)
  forwarded?
  (picture forwarded-picture set-forwarded-picture!) ;the id of the one that it came through
  (position forwarded-position set-forwarded-position!)
  (buttons forwarded-buttons set-forwarded-buttons!))

(define forwarded (make-forwarded #f #f '()))

(define (extension-key-down?)
  (or (modifier-down? 'shift) (modifier-down? 'control)))

(define (forward! name value)
  (parameterize ((forwarding? #t)
                 (extension-key-forwarded? (extension-key-down?)))
    (offer-input! name value)))

(define (forward-mouse! pointer scale)
  (define (set-buttons! buttons)
    (for-each (lambda (button)
                (forward! (symbol-append 'mouse- button) (->bool (memq button buttons))))
              (lset-xor eq? buttons (forwarded-buttons forwarded)))
    (set-forwarded-buttons! forwarded buttons))
  (match pointer
    (#f (set-buttons! '()))
    ((x y down _ wheel)
     (let ((position (map (lambda (at) (inexact->exact (floor (/ at scale)))) (list x y))))
       (unless (equal? position (forwarded-position forwarded))
         (set-forwarded-position! forwarded position)
         (forward! 'mouse position)))
     (set-buttons! down)
     (unless (zero? wheel)
       (forward! 'wheel (list 0.0 wheel))))))

(define (game-picture id)
  "Show the game as its player would see it, as large as there is room for and in the middle
of that, and give it the mouse."
  (define pixels? (eq? (game-scaling (current-options)) 'pixels))
  (define (margin space length) (max 0 (floor (/ (- space length) 2))))
  (match-let* (((across down) (game-size (current-options)))
               ((room-across room-down) (call-with-values room list))
               (fit (max 0.01 (min (/ room-across across) (/ room-down down))))
               (dots (floor (* fit (current-scale)))) ;for each of the game's pixels
               (scale (if (and pixels? (>= dots 1)) (/ dots (current-scale)) fit))
               (width (floor (* across scale)))
               (height (floor (* down scale))))
    (%ui-shift (margin room-across width) (margin room-down height))
    (call-with-surface id width height
                       (lambda ()
                         (draw-rectangle 0 0 across down 0)
                         (draw-picture! (fault-handler)))
                       #:across across #:coarse? pixels?)
    (let ((pointer (widget-pointer)))
      (when (or pointer (eq? (forwarded-picture forwarded) id))
        (set-forwarded-picture! forwarded id)
        (forward-mouse! pointer scale)))))

(define* (scene-picture id camera sets #:key (always '()))
  "Show the drawing SETS, a list of names, through CAMERA, in all the room that there is.
Those of them that are in ALWAYS, and the tools there, run here even if they are off."
  (for-each (lambda (names)
              (unless (list? names)
                (fail "expected a list of the names of sets, but got ~s" names)))
            (list sets always))
  (receive (width height) (room)
    (with-surface (id width height)
      (draw-rectangle 0 0 width height #x14131c)
      (with-camera camera
        (draw-sets! sets always (fault-handler))
        (draw-pinned-paths))
      (draw-tools! (list 0 0 width height) camera
                   (match (widget-pointer)
                     (#f #f)
                     ((x y down pressed _)
                      (list x y (delq 'right down)
                            (with-extension (delq 'right pressed) (extension-key-down?)))))
                   (fault-handler) #:picking? #t #:always always))))

(define (camera-target)
  "Return the x and the y in the middle of the game's first view, as two values."
  (apply values
         (match (main-viewport)
           ((_ camera) (take (cadr (camera-parameters camera)) 2))
           (#f (map (lambda (side) (/ side 2)) (game-size (current-options)))))))

(define (drawing-sets)
  "Return the names of the sets that draw the game."
  (delete-duplicates (map (compose member-set definition-value) (game-systems))))
