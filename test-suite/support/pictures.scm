;;; Making small pictures, and reading the pixels of what is drawn.

(define-module (support pictures)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (support harness)
  #:use-module (system foreign)
  #:use-module (system foreign-library)
  #:export (read-picture
            write-picture
            screenshot
            drawn
            colors-in))

(define load-surface
  (foreign-library-function "libSDL2_image" "IMG_Load"
                            #:return-type '* #:arg-types '(*)))

(define (read-picture file)
  "Return a procedure that gives the #xRRGGBB at an x and a y of the screenshot FILE."
  (match (parse-c-struct (load-surface (string->pointer file))
                         (list uint32 '* int int int '*))
    ((_ _ _ height pitch pixels)
     (let ((bytes (pointer->bytevector pixels (* height pitch))))
       (lambda (x y)
         (bytevector-uint-ref bytes (+ (* y pitch) (* x 3)) (endianness big) 3))))))

(define (write-picture name . rows)
  "Write the scratch file NAME, an XPM of ROWS in red, green, blue, white and dots for
none."
  (apply write-file name "/* XPM */" "static char *picture[] = {"
         (format #f "\"~a ~a 5 1\"," (string-length (car rows)) (length rows))
         (append (map (lambda (line) (format #f "~s," line))
                      (cons* "r c #FF0000" "g c #00FF00" "b c #0000FF" "w c #FFFFFF"
                             ". c None"
                             rows))
                 '("};"))))

(define (screenshot)
  (save-screenshot (in-scratch "shot.png"))
  (read-picture (in-scratch "shot.png")))

(define-syntax-rule (drawn body ...)
  "Return the picture of a frame in which the system `show' draws BODY."
  (begin (evaluate (define-system show () #:set draw body ...))
         (screenshot)))

(define (colors-in picture x y width height)
  (delete-duplicates (append-map (lambda (y)
                                   (map (lambda (x) (picture x y)) (iota width x)))
                                 (iota height y))))
