;;; Making a sprite sheet of an Aseprite file, with its tags as animations, and its slices.
;;; engine/guile/aseprite.c gives the shapes of those.

(define-module (reprise internal draw aseprite)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal draw sheets)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal load file-kinds)
  #:use-module (srfi srfi-1)
  #:export (aseprite-file?
            aseprite-sheet))

(define (aseprite-file? file)
  (any (lambda (suffix) (string-suffix-ci? suffix file)) '(".aseprite" ".ase")))

;;; Tags.

(define most-keyframes (ash 1 20))

(define (tag-frames first last reverse? ping-pong? passes)
  "Return the frames that a tag shows: all of them, or if PASSES is 0, one round."
  (let* ((forward (iota (- last first -1) first))
         (out (if reverse? (reverse forward) forward))
         (back (reverse out)))
    (cond ((or (not ping-pong?) (= first last))
           (concatenate (make-list (max passes 1) out)))
          ((zero? passes) (append out (drop-right (cdr back) 1)))
          (else (cons (car out)
                      (append-map (lambda (pass) (cdr (if (even? pass) out back)))
                                  (iota passes)))))))

(define (tags->animations file tags durations)
  (define keyframe-count
    (match-lambda ((_ first last _ _ passes) (* (- last first -1) (max passes 1)))))
  (define (keyframe frame)
    (cons frame (/ (vector-ref durations frame) 1000.0)))
  (when (> (apply + (map keyframe-count tags)) most-keyframes)
    (fail "cannot read the image ~a: its tags, with their repeats, play more than ~a frames"
          file most-keyframes))
  (map (match-lambda
         ((name . tag)
          (cons* name (zero? (last tag)) (map keyframe (apply tag-frames tag)))))
       (append tags `((all 0 ,(- (vector-length durations) 1) #f #f 0)))))

;;; Slices.

(define (slice-keys file slices name)
  (or (assq-ref slices name)
      (fail "~a has no slice `~a'~a" file name (suggestion name (map car slices)))))

(define (key-in frame keys)
  "Return the area, the pivot and the centre of the slice of KEYS, or #f if FRAME lacks it."
  (match (find (lambda (key) (<= (car key) frame)) keys)
    ((_ . (and key ((_ _ (? positive?) (? positive?)) . _))) key)
    (_ #f)))

;; What is shown where a slice is absent: one pixel from outside the canvas.
(define nothing '((-1 -1 1 1) #f #f))

(define (slice-from corner key)
  "Return KEY as `sheet-slice' does, for a frame that has its CORNER there on the canvas."
  (match key
    (((x y width height) pivot center)
     (let ((start (map - (list x y) corner)))
       (list (append start (list width height))
             (and pivot (map + start pivot))
             (match center
               (#f #f)
               ((left top across down)
                (list left top (- width left across) (- height top down)))))))))

;;; The sheet.

(define* (aseprite-sheet name file #:key slice placement (animations '()) smooth?)
  "Return the sheet NAME of the frames of FILE, or of their parts that are in SLICE.
PLACEMENT has the options of `strip' that give the origin, or is empty for the slice's
pivot.  ANIMATIONS hide the tags that have their names."
  (define bytes (read-bytes (require-file "image" file) 512))
  (match (call-naming-kind 'image file (lambda () (%describe-aseprite file bytes)))
    ((size durations tags slices)
     (let* ((frames (iota (vector-length durations)))
            (keys (if slice (slice-keys file slices slice) `((0 (0 0 ,@size) #f #f))))
            (parts (map (lambda (frame) (or (key-in frame keys) nothing)) frames))
            (corners (list->vector (map (lambda (part) (take (car part) 2)) parts)))
            (animations (append animations (tags->animations file tags durations))))
       (define (strip-of frame part picture)
         (apply strip file #:picture picture #:first frame
                (if (null? placement) `(#:origin ,(or (second part) '(0 0))) placement)))
       (define (find-slice name frame)
         (and=> (key-in frame (slice-keys file slices name))
                (lambda (key) (slice-from (vector-ref corners frame) key))))
       (make-sheet name
                   (map strip-of frames parts (%draw-aseprite file bytes (map car parts)))
                   #:animations animations #:smooth? smooth? #:find-slice find-slice)))))
