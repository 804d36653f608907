;;; The gizmo: handles on the selected entity, which move, turn and scale it.  Any others
;;; that are selected move with it.  It knows entities only through their projections.
;;;
;;; Points are complex numbers here, so that turning and scaling are arithmetic.

(define-module (reprise internal tools gizmo)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal draw picking)
  #:use-module (reprise internal draw pointer)
  #:use-module (reprise internal draw projections)
  #:use-module (reprise internal draw render-state)
  #:use-module (reprise internal draw shapes)
  #:use-module (reprise internal draw text)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal tools duplicating)
  #:use-module (reprise internal tools state)
  #:use-module (reprise internal world offsets)
  #:use-module (srfi srfi-1)
  #:export (gizmo
            snap-step
            snapped))

(define-set gizmo
  "Drag things to move, turn and scale them."
  #:tool? #t #:enabled? #f)

(define-setting snap-step #f
  (lambda (step)
    (unless (or (not step) (and (positive-number? step) (>= step 1e-6)))
      (fail "a step to snap to is a positive number or #f, not ~s" step))
    step))

(define* (snapped value #:optional (step (snap-step)))
  "Return the multiple of STEP that is nearest to VALUE, if snapping is on."
  (if (snap-step) (* step (round (/ value step))) value))

(define (point x y)
  (and x y (make-rectangular x y)))

(define (position-of entity)
  (point (projection-ref entity 'x) (projection-ref entity 'y)))

;;; Handles, in pixels from the entity's position.

(define arm 26)                         ;the length of an arrow
(define ring 36)                        ;the radius of the circle that turns it
(define knob 16-16i)                    ;where the square that scales it is
(define grip 5)                         ;how near to a handle the pointer must be
(define arrowhead '(3 -5+4i -5-4i))     ;from the end of an arm

(define (handles-of entity)
  "Several that are selected together can only be moved."
  (append-map (lambda (aspect handles)
                (if (projection-writable? entity aspect) handles '()))
              (match (selected-entities) ((_ _ . _) '(x)) (_ '(x scale angle)))
              '((move across down) (scale) (turn))))

(define (on-handle? handle offset)
  (define (on-arm? along aside)
    (and (<= grip along (+ arm grip)) (<= (abs aside) grip)))
  (match handle
    ('move (<= (magnitude offset) grip))
    ('across (on-arm? (real-part offset) (imag-part offset)))
    ('down (on-arm? (imag-part offset) (real-part offset)))
    ('scale (<= (magnitude (- offset knob)) grip))
    ('turn (<= (abs (- (magnitude offset) ring)) (- grip 1)))))

(define (handle-at entity pointer)
  (let ((position (position-of entity)))
    (and position pointer
         (find (lambda (handle) (on-handle? handle (/ (- pointer position) (pixel-size))))
               (handles-of entity)))))

(define (draw-handle handle color facing)
  (define (coordinates points)
    (map (lambda (point) (list (real-part point) (imag-part point))) points))
  (define (arrow direction)
    (draw-lines (coordinates (list (* direction grip) (* direction (- arm 4)))) color
                #:width 2)
    (draw-polygon (coordinates (map (lambda (point) (* direction (+ arm point))) arrowhead))
                  color))
  (define (square centre)
    (draw-rectangle (- (real-part centre) 3) (- (imag-part centre) 3) 6 6 color))
  (match handle
    ('move (square 0))
    ('across (arrow 1))
    ('down (arrow +i))
    ('scale (draw-lines (coordinates (list (/ knob 4) knob)) color)
            (square knob))
    ('turn (draw-circle 0 0 ring color #:outline 1.5)
           (draw-circle (* ring (cos facing)) (* ring (sin facing)) 3 color))))

(define colors
  '((move . #xffd84a) (across . #xff5566) (down . #x66dd66) (scale . #xff9f40)
    (turn . #x55aaff) (name . #xffffff)))

(define most-links 64)

(define (relatives entity)
  (let ((all (cons (parent-of entity) (children-of entity))))
    (take all (min most-links (length all)))))

(define (draw-handles entity highlighted)
  (define facing (or (projection-ref entity 'angle) 0))
  (define (own-color handle)
    (if (eq? handle highlighted) #xffffff (assq-ref colors handle)))
  (define (draw-all position color-of)
    (with-transform (#:x (real-part position) #:y (imag-part position) #:scale (pixel-size))
      (for-each (lambda (handle) (draw-handle handle (color-of handle) facing))
                (handles-of entity))
      (draw-text (entity->string entity) 0 (- -14 ring) (color-of 'name)
                 #:size 11 #:align 'center)))
  (define (draw-link from to)
    (draw-line (real-part from) (imag-part from) (real-part to) (imag-part to) #xffffff
               #:width (pixel-size) #:alpha 0.6))
  (and=> (position-of entity)
         (lambda (position)
           (for-each (lambda (other) (draw-link position other))
                     (filter-map position-of (relatives entity)))
           (draw-all (+ position (* 1+i (pixel-size))) (const #x101020))
           (draw-all position own-color))))

;;; Dragging.

(define-record-type <drag>
  (make-drag entity handle from position angle scale members)
  drag?
  (entity drag-entity)
  (handle drag-handle)
  (from drag-from)                      ;where the pointer was pressed
  (position drag-position)              ;these three as they were then
  (angle drag-angle)
  (scale drag-scale)
  (members drag-members)                ;an alist from all that moves to where it was
  (last drag-last set-drag-last!))      ;the tick and the aspects of its last edit, or #f

;; A rectangle that is being drawn around what is to be selected.
(define-record-type <band>
  (make-band from to kept)
  band?
  (from band-from)
  (to band-to set-band-to!)             ;#f while it is only a click
  (kept band-kept))                     ;the entities that stay selected

(define (movable? entity)
  (and (projection-writable? entity 'x) (position-of entity)))

(define (drag-of entity handle pointer)
  (make-drag entity handle pointer (position-of entity)
             (projection-ref entity 'angle) (projection-ref entity 'scale)
             (map (lambda (member) (cons member (position-of member)))
                  (without-descendants (filter movable? (selected-entities))))))

(define (begin-drag! pointer)
  "Return a drag of the handle at POINTER; or else select what is there, and return a drag
of that, or a band if it is nothing or a map; or #f."
  (let* ((before (selected-entity))
         (extend? (extending-click?))
         (handle (and (not extend?) (handle-at before pointer)))
         (entity (if handle before (entity-under-pointer)))
         (kept (if extend? (selected-entities) '())))
    (if (and (selected? entity) (not extend?))
        (select-entities! (cons entity (selected-entities)))
        (select-by-click! entity extend?))
    (cond (handle (drag-of entity handle pointer))
          ((or (not entity) (tile-map? entity)) ;which is under most clicks
           (and (not (camera-3d?)) (make-band pointer #f kept)))
          ((and (not extend?) (movable? entity)
                ;; POINTER is in the plane of what was selected before.
                (or (not (camera-3d?)) (= (depth-of entity) (depth-of before))))
           (drag-of entity 'move pointer))
          (else #f))))

(define (dragged-aspects drag pointer)
  "Return the arguments for `projection-set!' when DRAG has come to POINTER."
  (match-let* ((($ <drag> _ handle from position facing scale) drag)
               (moved (+ position (- pointer from)))
               (x (snapped (real-part moved)))
               (y (snapped (imag-part moved))))
    (define (rotation) (/ (- pointer position) (- from position)))
    (match handle
      ('move (list #:x x #:y y))
      ('across (list #:x x #:y (imag-part position)))
      ('down (list #:x (real-part position) #:y y))
      ('turn (list #:angle (snapped (+ (or facing 0) (angle (rotation))) (/ turn 24))))
      ;; Nothing could be scaled up again from zero.
      ('scale (let ((size (* (or scale 1) (max 0.05 (magnitude (rotation))))))
                (list #:scale (match (snapped size 1/4) ((? zero?) size) (near near))))))))

(define drag-threshold 2)               ;in pixels; a shorter move is only a click

(define (beyond-click? from pointer)
  (> (magnitude (- pointer from)) (* drag-threshold (pixel-size))))

(define (apply-aspects! drag aspects)
  (match aspects
    ((#:x x #:y y)
     (for-each (match-lambda
                 ((entity . start)
                  (let ((place (+ (point x y) (- start (drag-position drag)))))
                    (when (alive? entity)
                      (projection-set! entity #:x (real-part place)
                                       #:y (imag-part place))))))
               (drag-members drag)))
    (_ (apply projection-set! (drag-entity drag) aspects))))

(define (continue-drag! drag pointer)
  (let ((last (drag-last drag))
        (aspects (dragged-aspects drag pointer)))
    (when (if last
              (not (equal? last (cons (current-tick) aspects)))
              (beyond-click? (drag-from drag) pointer))
      (set-drag-last! drag (cons (current-tick) aspects))
      (editing #:continue? last
        (apply-aspects! drag aspects)))))

(define (continue-band! band pointer)
  (match-let* ((($ <band> from to kept) band)
               ((left right) (sort (map real-part (list from pointer)) <))
               ((top bottom) (sort (map imag-part (list from pointer)) <)))
    (when (or to (beyond-click? from pointer))
      (unless (eqv? to pointer)
        (set-band-to! band pointer)
        (select-entities! (append kept (entities-between left top right bottom))))
      (draw-rectangle left top (- right left) (- bottom top) #xffd84a #:alpha 0.15)
      (draw-rectangle left top (- right left) (- bottom top) #xffd84a
                      #:outline (pixel-size)))))

(define (use-gizmo!)
  (let ((pointer (call-with-values pointer-position point)))
    (when (pointer-pressed?)
      (set-tool-drag! tool-state (begin-drag! pointer))
      (take-pointer!))
    (let* ((drag (tool-drag tool-state))
           (dragging? (and (drag? drag) (pointer-down?) (alive? (drag-entity drag)))))
      (when (and (band? drag) (pointer-down?))
        (continue-band! drag pointer))
      (when dragging?
        (continue-drag! drag pointer))
      (draw-handles (selected-entity)
                    (if dragging?
                        (drag-handle drag)
                        (handle-at (selected-entity) pointer))))))

(define-system run-gizmo () #:set gizmo
  (call-at-depth (depth-of (selected-entity)) use-gizmo!))
