;;; Sprite sheets: numbered frames, cut from picture files.  A sheet is made of strips, each
;;; of which describes the frames of one file.  Making a sheet never fails: what is missing
;;; is reported, and drawn as a placeholder.

(define-module (reprise internal draw sheets)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal load file-kinds)
  #:use-module (srfi srfi-1)
  #:export (strip
            make-sheet
            borrowed-sheet
            free-sheet
            sheet-handle
            sheet-frames
            sheet-animations
            sheet-slice
            warn-of-missed-frame))

(define-record-type <strip>
  (make-strip file picture color-key first cut layout)
  strip?
  (file strip-file)
  (picture strip-picture)               ;#f if it is to be read from the file
  (color-key strip-color-key)
  (first strip-first)
  (cut strip-cut)                       ;a picture's width and height, or #f → areas
  (layout strip-layout))                ;an area's size → (size origin offset)

(define placeholder-size '(16 16))
(define most-frames (ash 1 20))

(define* (strip file #:key picture color-key (first 0) frame-size (margin 0) (spacing 0)
                area size (anchor '(0 0)) (origin '(0 0)) (offset '(0 0)))
  "Return a description of frames, numbered from FIRST, in the picture FILE.  They are a
grid of FRAME-SIZE, or the one AREA, or else the whole picture; each is drawn at SIZE if
that is given.  A sprite's position is at ORIGIN pixels past the fractions ANCHOR of
that.  A tile is moved by OFFSET.  If PICTURE is given, it has been read from FILE already."
  (define (starts side length)
    (iota (max 0 (quotient (+ (- length margin) spacing) (+ side spacing)))
          margin (+ side spacing)))
  (define (cut picture-size)
    (match (list picture-size area frame-size)
      ((#f (_ _ . size) _) `((0 0 ,@size)))
      ((#f #f _) `((0 0 ,@(or frame-size size placeholder-size))))
      ((_ (_ ...) _) (list area))
      (((width height) #f (across down))
       (when (> (* (quotient width across) (quotient height down)) most-frames)
         (fail "~a would have more than ~a frames of ~a by ~a" file most-frames
               across down))
       (append-map (lambda (y)
                     (map (lambda (x) (list x y across down)) (starts across width)))
                   (starts down height)))
      (_ `((0 0 ,@picture-size)))))
  (define (layout cut-size)
    (let ((size (or size cut-size)))
      (list size (map (lambda (side share more) (+ (* side share) more)) size anchor origin)
            offset)))
  (make-strip file picture color-key first cut layout))

(define-record-type <sheet>
  (sheet name handle whole? count frames animations find-slice)
  sheet?
  (name sheet-name)
  (handle sheet-handle)
  (whole? sheet-whole? set-sheet-whole!) ;false if something of it has been reported
  (count sheet-count)
  (frames sheet-frames)                 ;their numbers, which may have gaps
  (animations sheet-animations)
  (find-slice sheet-find-slice))

(define (sheet-slice sheet name frame)
  "Return a list of the box of the slice NAME and its pivot, both from the corner of SHEET's
FRAME, and its borders; or #f if that frame lacks it.  The last two may be #f."
  (unless (sheet-find-slice sheet)
    (fail "the image `~a' has no slices; those come from an Aseprite file"
          (sheet-name sheet)))
  (and (< frame (sheet-count sheet)) ((sheet-find-slice sheet) name frame)))

(define (read-picture file color-key)
  (require-file "image" file)
  (call-naming-kind 'image file (lambda () (%read-picture file color-key))))

(define (strip-frames strip picture)
  "Return the frames of STRIP for the primitive, from PICTURE, which may be #f."
  (define (fits? area)
    (match (cons (cdr picture) area)
      (((across down) x y width height)
       (and (>= x 0) (>= y 0) (< 0 width (- across x -1)) (< 0 height (- down y -1))))))
  (let* ((areas ((strip-cut strip) (and picture (cdr picture))))
         (areas (if picture (filter fits? areas) areas)))
    (when (null? areas)
      (fail "~a is ~a by ~a pixels, which is too small for its frames" (strip-file strip)
            (second picture) (third picture)))
    (map (lambda (index area)
           (cons* index (and picture (car picture)) area
                  ((strip-layout strip) (cddr area))))
         (iota (length areas) (strip-first strip))
         areas)))

(define* (make-sheet name strips #:key (animations '()) smooth? find-slice)
  "Return the sheet of STRIPS, a later one of which covers an earlier.  Each of ANIMATIONS
is (NAME LOOP? (FRAME . SECONDS) ...), with at least one frame, and is played in place of a
frame if its name is that frame's number.  FIND-SLICE is for `sheet-slice'.  The files are
noted for the asset being loaded."
  (define pictures (make-hash-table))
  (define whole? (pair? strips))
  (define (or-warn thunk)
    (warn-if-fails thunk (lambda () (set! whole? #f) #f)))
  (define (picture-of strip)
    (let ((key (or (strip-picture strip)
                   (list (strip-file strip) (strip-color-key strip)))))
      (cdr (or (hash-get-handle pictures key)
               (hash-create-handle! pictures key
                                    (or (strip-picture strip)
                                        (or-warn (lambda () (apply read-picture key)))))))))
  (define (frames-of strip)
    (or (or-warn (lambda () (strip-frames strip (picture-of strip))))
        (strip-frames strip #f)))
  (let* ((frames (filter (lambda (frame) (< (car frame) most-frames))
                         (append-map frames-of strips)))
         (count (+ 1 (fold (lambda (frame most) (max (car frame) most)) -1 frames))))
    (sheet name
           (%make-sheet count
                        (filter-map (lambda (picture) (and=> picture car))
                                    (hash-map->list (lambda (_ value) value) pictures))
                        frames animations
                        (match frames
                          (((_ _ _ . layout) . _) layout)
                          (() (list placeholder-size '(8 8) '(0 0))))
                        smooth?)
           whole? count (map car frames) animations find-slice)))

(define (borrowed-sheet name handle)
  "Return a sheet for HANDLE, which has one frame, and which its owner will free."
  (sheet name handle #t 1 '(0) '() #f))

(define (free-sheet sheet)
  (%free-sheet (sheet-handle sheet)))

(define (warn-of-missed-frame sheet)
  "Say so, once, if a frame has been asked for that SHEET does not have."
  (let ((frame (%missed-frame (sheet-handle sheet))))
    (when (and frame (sheet-whole? sheet))
      (set-sheet-whole! sheet #f)
      (warn-user "the image `~a' has no frame ~a; its frames are from 0 to ~a"
                 (sheet-name sheet) frame (- (sheet-count sheet) 1)))))
