;;; Drawing, for systems in drawing sets.  Coordinates are pixels of the game's
;;; #:size, with y down.  A colour is an integer, #xRRGGBB.

(define-module (reprise draw)
  #:use-module (ice-9 match)
  #:use-module (reprise internal components)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal futures)
  #:use-module (reprise internal places)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (set-camera!
            draw-rectangle
            draw-circle
            draw-line
            draw-dots
            draw-text
            image
            draw-image))

(define (set-camera! x y)
  "For the rest of this frame, put the point X, Y at the top left of the window."
  (%look-at x y)
  (note-camera! x y))

(define* (draw-rectangle x y width height color #:key (alpha 1))
  "Fill the rectangle whose top left corner is X, Y."
  (%draw-box x y width height color alpha))

(define* (draw-circle x y radius color #:key (alpha 1))
  "Fill the circle whose centre is X, Y."
  (%draw-circle x y radius color alpha))

(define* (draw-line x1 y1 x2 y2 color #:key (width 1) (alpha 1))
  "Draw a line from X1, Y1 to X2, Y2."
  (%draw-line x1 y1 x2 y2 width color alpha))

(define* (draw-dots component color #:key (with '()) (size 1) (alpha 1))
  "Draw a square at the x and y of every entity's COMPONENT, if the entity also has
the components in the list WITH.  No Scheme runs for each entity."
  (%draw-dots (map component-schema (cons component with)) size color alpha))

(define* (draw-text text x y color #:key (size 16) (align 'left) (alpha 1))
  "Draw the string TEXT below Y.  X is at its `left', `center' or `right', as ALIGN
says."
  (unless (string? text)
    (fail "`draw-text' takes a string, not ~s" text))
  (let ((width (* (car (%text-cell size))
                  (apply max (map string-length (string-split text #\newline))))))
    (%draw-text text
                (match align
                  ('left x)
                  ('center (- x (/ width 2)))
                  ('right (- x width))
                  (_ (fail "#:align is left, center or right, not ~s" align)))
                y size color alpha)))

;;; Images.

(define-record-type <image>
  (make-image file frame-size)
  image?
  (file image-file)
  (frame-size image-frame-size))

(set-record-type-printer! <image>
  (lambda (image port)
    (simple-format port "#<image ~s>" (image-file image))))

;; By file.  Evaluating `image' again reads the file again.
(define textures (make-hash-table))

(define* (open-image source name #:key frame-size)
  (let ((file (file-beside (source->place source) name)))
    (unless (file-exists? file)
      (fail "there is no image ~a" file))
    (match frame-size
      ((or #f ((? exact-integer? (? positive?)) (? exact-integer? (? positive?)))) #t)
      (_ (fail "#:frame-size takes a list of a width and a height, not ~s" frame-size)))
    (hash-remove! textures file)
    (make-image file frame-size)))

(define-syntax image
  (lambda (form)
    "(image file [#:frame-size '(width height)])"
    (syntax-case form ()
      ((_ file option ...)
       #`(open-image '#,(datum->syntax form (syntax-source form)) file option ...)))))

(define (texture-of image)
  (unless (image? image)
    (fail "expected an image, but got ~s" image))
  (let ((file (image-file image)))
    (or (hash-ref textures file)
        (hash-set! textures file (%load-texture file)))))

(define* (draw-image image x y #:key (frame 0) flip? (scale 1) (tint #xffffff) (alpha 1))
  "Draw FRAME of IMAGE with its top left corner at X, Y, mirrored if FLIP?.  Frames
count from 0, row by row."
  (match (texture-of image)
    ((and texture #(_ full-width full-height))
     (match (or (image-frame-size image) (list full-width full-height))
       ((width height)
        (let* ((across (quotient full-width width))
               (frames (* across (quotient full-height height))))
          (unless (and (exact-integer? frame) (< -1 frame frames))
            (fail "~a has ~a frames, counted from 0, so no frame ~s"
                  (basename (image-file image)) frames frame))
          (%draw-texture texture
                         (vector (* width (+ (remainder frame across) (if flip? 1 0)))
                                 (* height (quotient frame across))
                                 (if flip? (- width) width)
                                 height)
                         (vector x y (* scale width) (* scale height))
                         tint alpha)))))))
