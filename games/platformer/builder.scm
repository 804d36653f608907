;;; The level builder.  B stops play and opens it.  Its edits persist, so they outlast a
;;; restart, can be undone, and are saved in the level's own file.

(define-module (games platformer builder)
  #:use-module (games platformer assets)
  #:use-module (games platformer controls)
  #:use-module (games platformer story)
  #:use-module (games platformer terrain)
  #:use-module (games platformer view)
  #:use-module (games platformer world)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1))

;; Each has a key, and a kind of terrain with its frame, or else a template with its
;; image and how far down a tile its position is.
(define brushes
  '((digit-1 earth 1) (digit-2 block 24) (digit-3 plank 21) (digit-4 spikes 23)
    (digit-5 gold coin-sheet 8) (digit-6 beetle beetle-sheet 16)
    (digit-7 cannon cannon-sheet 16) (digit-8 flag flag-sheet 16) (digit-9 slope 37)))

(define-resource palette (brush i32) (saved i32 -999))

(define (pointed-tile)
  "Return the column and the row under the mouse."
  (world->tile (named 'ground) (pixel->world #f (mouse-point))))

(define (touched? button)
  (or (key-down? button) (key-pressed? button)))

;; It has a camera of its own, which can go past the end of the level.
(define-mode building #:time-scale 0
  #:enter (spawn! lens in-mode (camera-rig #:x (+ (left-edge) (/ width 2)) #:priority 1))
  (wait-until (key-pressed? 'b))
  (switch-mode! playing))

(define-system open-builder () #:set playing
  (when (key-pressed? 'b) (switch-mode! building)))

(define-system pan ((r camera-rig) in-mode) #:set building
  (set! r.x (+ r.x (* 5 (action-value run)))))

(define-system choose-brush ((p palette)) #:set building
  (receive (_ notches) (mouse-wheel)
    (set! p.brush (or (list-index (compose key-pressed? first) brushes)
                      (modulo (- p.brush (round notches)) (length brushes))))))

(define-system paint ((p palette)) #:set building
  (receive (column row) (pointed-tile)
    (match (list-ref brushes p.brush)
      ((_ kind _)
       (when (and (touched? 'mouse-left) (not (eq? kind (terrain-at column row))))
         (play-sound! click-sound)
         (persisting (set-terrain! column row kind))))
      ((_ template _ drop)
       (when (and (key-pressed? 'mouse-left) (not (terrain-at column row)))
         (play-sound! click-sound)
         (persisting (spawn! template (position #:x (* (+ column 1/2) tile)
                                                #:y (+ (* row tile) drop)))))))))

(define-system erase () #:set building
  "Erase things, but for those that a level needs; or where there are none, terrain."
  (when (touched? 'mouse-right)
    (receive (column row) (pointed-tile)
      (match (filter persistable? (entities-in (+ (* column tile) 6) (+ (* row tile) 6) 4 4
                                               #:without (list tilemap hero key lock)))
        (() (when (terrain-at column row)
              (persisting (set-terrain! column row #f))))
        (things (persisting (for-each despawn! things)))))))

(define-system keep ((p palette)) #:set building
  (when (key-pressed? 'z) (undo!))
  (when (key-pressed? 'y) (redo!))
  (when (key-pressed? 's)
    (save-level!)
    (set! p.saved (current-tick))))

;;; Drawing.

(define help "Left click paints, right click erases
← → scroll   Z undo   Y redo
S save   B play")

(define* (draw-brush brush corner #:key (alpha 1))
  "Draw BRUSH in the tile that has CORNER at its top left."
  (match brush
    ((_ _ frame)
     (draw-image (field-ref (named 'ground) tilemap 'image) corner
                 #:frame frame #:alpha alpha))
    ((_ _ image drop) (draw-image image (+ corner (vec (/ tile 2) drop)) #:alpha alpha))))

(define-system show-grid ((p palette)) #:set building #:draw? #t
  (let ((left (* tile (floor (/ (left-edge) tile)))))
    (do ((step 0 (+ step tile))) ((> step width))
      (draw-rectangle (+ left step) 0 1 height ink #:alpha 0.15)
      (draw-rectangle left step (+ width tile) 1 ink #:alpha 0.15)))
  (let ((corner (* tile (call-with-values pointed-tile vec))))
    (draw-brush (list-ref brushes p.brush) corner #:alpha 0.7)
    (draw-rectangle corner tile tile paper #:outline 1)))

(define-system show-palette ((p palette)) #:set building #:draw? #t
  (with-camera #f
    (draw-rectangle 0 0 width 40 ink #:alpha 0.85)
    (draw-rectangle (+ 4 (* p.brush 30)) 2 28 36 yellow #:outline 1 #:radius 3)
    (for-each (lambda (brush index)
                (draw-brush brush (vec (+ 10 (* index 30)) 19))
                (say (number->string (+ index 1)) (+ 7 (* index 30)) 4 #:align 'left))
              brushes (iota (length brushes)))
    (say (if (< (age p.saved) (seconds 1)) "\nSaved." help) 474 5 #:align 'right)))
