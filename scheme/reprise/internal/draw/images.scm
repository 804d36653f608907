;;; Images: `define-image', finding an image's sprite sheet by its name, and drawing its
;;; frames and animations.

(define-module (reprise internal draw images)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw aseprite)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal draw targets)
  #:use-module (reprise internal load assets)
  #:use-module (srfi srfi-1)
  #:export (frame-number?
            define-image
            set-image-finder!
            sheet-named
            warn-of-missed-animation
            animation-length
            image-size
            image-box
            image-frames
            image-slice
            draw-image))

(define-record-type <image>
  (make-image asset animations tagged?)
  image?
  (asset image-asset)
  (animations image-animations)         ;as `make-sheet' takes them
  (tagged? image-tagged?))              ;whether its file may have more

(define (frame-number? object)
  (and (exact-integer? object) (<= 0 object %last-frame)))

(define (parse-animation spec)
  (define (malformed)
    (fail "an animation is (name (frame ...) [#:rate frames-a-second] [#:loop? #t]), not ~s"
          spec))
  (match spec
    (((and name (or (? symbol?) (? frame-number?))) ((? frame-number? frames) ..1)
      . options)
     (let parse ((options options) (rate 10) (loop? #t))
       (match options
         (() (cons* name loop? (map (lambda (frame) (cons frame (/ 1.0 rate))) frames)))
         ((#:rate (? positive-number? rate) . rest) (parse rest rate loop?))
         ((#:loop? loop? . rest) (parse rest rate loop?))
         (_ (malformed)))))
    (_ (malformed))))

(define (origin->placement origin)
  "Return the options of `strip' for ORIGIN."
  (match origin
    (#f '())
    ('center '(#:anchor (1/2 1/2)))
    ('bottom '(#:anchor (1/2 1)))
    (((? finite-number?) (? finite-number?)) (list #:origin origin))
    (_ (check-option #f #:origin "center, bottom or a list of an x and a y" origin))))

(define* (image name file #:key frame-size origin (margin 0) (spacing 0) slice
                (animations '()) smooth?)
  (define tagged? (and (aseprite-file? file) (not frame-size)))
  (define (count? object) (and (exact-integer? object) (<= 0 object 8192)))
  (check-option (match frame-size
                  ((or #f ((? count? (not 0)) (? count? (not 0)))) #t)
                  (_ #f))
                #:frame-size "a list of a width and a height" frame-size)
  (check-option (count? margin) #:margin "a number of pixels" margin)
  (check-option (count? spacing) #:spacing "a number of pixels" spacing)
  (check-option (list? animations) #:animations "a list" animations)
  (check-option (or (not slice) (and tagged? (symbol? slice))) #:slice
                "a symbol, for an Aseprite file with no #:frame-size" slice)
  (let* ((animations (map parse-animation animations))
         (placement (origin->placement origin))
         (options `(#:frame-size ,frame-size #:margin ,margin #:spacing ,spacing
                    ,@placement)))
    (define (load)
      (if tagged?
          (aseprite-sheet name file #:slice slice #:placement placement
                          #:animations animations #:smooth? smooth?)
          (make-sheet name (list (apply strip file options))
                      #:animations animations #:smooth? smooth?)))
    (make-image (asset (list 'image name file options slice animations smooth?)
                       load free-sheet)
                animations tagged?)))

(define-syntax define-image
  (lambda (form)
    "(define-image name [doc] file [#:frame-size '(w h)] [#:origin '(x y)] option ...)"
    #((patterns (name file . options)))
    (syntax-case form ()
      ((_ name . _)
       (asset-form form 'image
                   '(#:frame-size #:origin #:margin #:spacing #:slice #:animations
                     #:smooth?)
                   #'(lambda arguments (apply image 'name arguments)))))))

(define-record-type <image-store>
  (make-image-store assets finder)
  image-store?
  (assets store-assets set-store-assets!) ;of the images, as of the last commit
  (finder store-finder set-store-finder!))

(define store (make-image-store '() (const #f)))

(define-step (commit-steps release-images)
  (let ((assets (map (compose image-asset definition-value) (definitions 'image))))
    (for-each release-asset! (lset-difference eq? (store-assets store) assets))
    (set-store-assets! store assets)))

;;; Finding one.

(define (set-image-finder! finder)
  "Have FINDER called on each name that no `define-image' has, such as that of a Tiled map.
It returns an asset whose value is a sheet, or #f."
  (set-store-finder! store finder))

(define no-sheet (delay (make-sheet #f '())))

(define (sheet-named name)
  "Return the sheet of the image or canvas NAME, or else one of placeholders."
  (unless (symbol? name)
    (fail "expected an image, but got ~s" name))
  (match (or (and=> (lookup-value name 'image) image-asset)
             ((store-finder store) name))
    (#f (or (canvas-sheet name)
            (begin (warn-once "there is no image named `~a'~a" name (nearest-image name))
                   (force no-sheet))))
    (asset (or (asset-value asset) (force no-sheet)))))

(define-derived (suggestions)
  (make-hash-table))

(define (nearest-image name)
  (or (hashq-ref (suggestions) name)
      (hashq-set! (suggestions) name
                  (suggestion name (map definition-name (definitions 'image))))))

(define (animations-of name)
  "Return those of the image NAME, or #f if they are in a file that cannot be read."
  (let ((image (lookup-value name 'image)))
    (if (image-tagged? image)
        (and=> (asset-value (image-asset image)) sheet-animations)
        (image-animations image))))

(define (no-animation name animation)
  (simple-format #f "the image `~a' has no animation `~a'~a" name animation
                 (if (string? animation)
                     "; its name is a symbol, not a string"
                     (suggestion animation
                                 (filter symbol? (map car (animations-of name)))))))

(define (warn-of-missed-animation name animation)
  (when (and (lookup name 'image) (animations-of name))
    (warn-once "~a" (no-animation name animation))))

(define (animation-length name animation)
  "Return the seconds that the ANIMATION of the image NAME takes to play once."
  (require-definition name 'image)
  (match (animations-of name)
    (#f 0)
    (animations (match (assq animation animations)
                  (#f (fail "~a" (no-animation name animation)))
                  ((_ _ (_ . lengths) ...) (apply + lengths))))))

;;; Using one.

(define* (image-size image #:optional (frame 0))
  "Return the width and the height of a FRAME of IMAGE, as two values."
  (apply values (%frame-size (sheet-handle (sheet-named image)) frame)))

(define (image-box image frame)
  "Return a list of the x, y, width and height of a FRAME of IMAGE that is drawn at 0, 0."
  (%frame-box (sheet-handle (sheet-named image)) frame))

(define (image-frames image)
  "Return a list of the frames that IMAGE has."
  (sheet-frames (sheet-named image)))

(define-helper (frame-playing image sheet animation since)
  "Return the frame that ANIMATION of IMAGE has come to SINCE that tick, or #f for none."
  (unless (real? since)
    (check-option #f #:since "a tick" since))
  (and animation
       (or (%animation-frame (sheet-handle sheet) animation
                             (* (tick-length) (time-since since)))
           (begin (warn-of-missed-animation image animation) #f))))

(define* (image-slice image name #:key (frame 0) animation (since 0) flip-x? flip-y?)
  "Return three values for the slice NAME, in the frame of IMAGE that `draw-image' would
show: a list of its x, y, width and height and a vector of its pivot, both from the origin;
and a list of its left, top, right and bottom borders.  Each is #f if there is none."
  (check-option (frame-number? frame) #:frame "the number of a frame" frame)
  (unless (symbol? name)
    (fail "the name of a slice is a symbol, not ~s" name))
  (let* ((sheet (sheet-named image))
         (frame (or (frame-playing image sheet animation since) frame)))
    (match (and (pair? (sheet-frames sheet)) (sheet-slice sheet name frame))
      (#f (values #f #f #f))
      (((x y . size) pivot borders)
       (define (placed point size)
         (map (lambda (corner place length flip?)
                (if flip? (- 0 corner place length) (+ corner place)))
              (take (image-box image frame) 2) point size (list flip-x? flip-y?)))
       (values (append (placed (list x y) size) (map exact->inexact size))
               (and pivot (apply make-rectangular (placed pivot '(0 0))))
               borders)))))

(define (present-seconds)
  (* (tick-length) (present-time)))

(define-with-points (draw-image image (x y) #:key (frame 0) animation (since 0) (angle 0)
                                (scale 1) (scale-x scale) (scale-y scale) flip-x? flip-y?
                                (tint #xffffff) (alpha 1))
  "Draw FRAME of IMAGE with its origin at X, Y; or the frame that its ANIMATION has come to
SINCE that tick."
  (let* ((sheet (sheet-named image))
         (playing (frame-playing image sheet animation since)))
    (unless (%draw-image (sheet-handle sheet) (or playing frame)
                         (and (not playing) (present-seconds))
                         (vector x y angle scale-x scale-y flip-x? flip-y?)
                         tint alpha)
      (warn-of-missed-frame sheet))
    *unspecified*))
