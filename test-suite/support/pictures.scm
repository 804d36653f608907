;;; Reading the pixels of a PNG file, through SDL_image.

(define-module (support pictures)
  #:use-module (ice-9 match)
  #:use-module (rnrs bytevectors)
  #:use-module (system foreign)
  #:use-module (system foreign-library)
  #:export (read-picture))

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
