;;; The level builder.  B stops play and opens it.  Its edits persist, so they outlast a
;;; restart, can be undone, and are saved in the level's own file.

(define-module (games platformer builder)
  #:use-module (games platformer assets)
  #:use-module (games platformer terrain)
  #:use-module (games platformer view)
  #:use-module (games platformer world)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise physics)
  #:use-module (reprise sound)
  #:use-module (reprise tiles)
  #:use-module (srfi srfi-1))

;; Each has a key, and a kind of terrain with its frame, or else a template with its
;; image and how far down a tile its position is.
(define brushes
  '((digit-1 earth 1) (digit-2 block 24) (digit-3 plank 21) (digit-4 spikes 23)
    (digit-5 gold coin-sheet 8) (digit-6 beetle beetle-sheet 16)
    (digit-7 cannon cannon-sheet 16) (digit-8 flag flag-sheet 16)))

(define-resource palette (brush i32) (saved i32 -999))

(define (pointed-tile)
  "Return the column and the row under the mouse."
  (receive (x y) (call-with-values mouse-position (lambda (x y) (pixel->world scene x y)))
    (world->tile (named 'ground) x y)))

(define (touched? button)
  (or (key-down? button) (key-pressed? button)))

(define (things-at column row)
  (filter persistable?
          (entities-in (+ (* column tile) 6) (+ (* row tile) 6) 4 4
                       #:without (list tilemap))))

(define-system open-builder ()
  (when (key-pressed? 'b)
    (cond ((enabled? playing) (set-mode! 'building))
          ((enabled? building) (set-mode! 'playing)))))

(define-system pan ((e eye)) #:set building
  (let ((step (+ (if (key-down? 'right) 5 0) (if (key-down? 'left) -5 0))))
    (set! e.x (max (/ width 2) (+ e.x step)))))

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

(define (needed? thing)
  (any (lambda (component) (has? thing component)) (list hero key lock)))

(define-system erase () #:set building
  (when (touched? 'mouse-right)
    (receive (column row) (pointed-tile)
      (match (remove needed? (things-at column row))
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

(define* (draw-brush brush x y #:key (alpha 1))
  "Draw BRUSH in the tile whose top left corner is X, Y."
  (match brush
    ((_ _ frame)
     (draw-image (field-ref (named 'ground) tilemap 'image) x y
                 #:frame frame #:alpha alpha))
    ((_ _ image drop) (draw-image image (+ x (/ tile 2)) (+ y drop) #:alpha alpha))))

(define-system show-grid ((p palette) (e eye)) #:set draw
  (when (enabled? building)
    (let ((left (* tile (floor (/ (- e.x (/ width 2)) tile)))))
      (do ((step 0 (+ step tile))) ((> step width))
        (draw-rectangle (+ left step) 0 1 height ink #:alpha 0.15)
        (draw-rectangle left step (+ width tile) 1 ink #:alpha 0.15)))
    (receive (column row) (pointed-tile)
      (draw-brush (list-ref brushes p.brush) (* column tile) (* row tile) #:alpha 0.7)
      (draw-rectangle (* column tile) (* row tile) tile tile paper #:outline 1))))

(define-system show-palette ((p palette)) #:set overlay
  (when (enabled? building)
    (draw-rectangle 0 0 width 40 ink #:alpha 0.85)
    (for-each (lambda (brush index)
                (let ((x (+ 4 (* index 30))))
                  (when (= index p.brush)
                    (draw-rectangle x 2 28 36 #xffd23f #:outline 1 #:radius 3))
                  (draw-brush brush (+ x 6) 19)
                  (say (number->string (+ index 1)) (+ x 3) 4 #:align 'left)))
              brushes (iota (length brushes)))
    (say (if (< (- (current-tick) p.saved) (seconds 1))
             "\nSaved."
             (string-append "Left click paints, right click erases\n"
                            "← → scroll   Z undo   Y redo\n"
                            "S save   B play"))
         474 5 #:align 'right)))
