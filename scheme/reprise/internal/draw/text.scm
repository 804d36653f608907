;;; Fonts: `define-font', and measuring and drawing text.

(define-module (reprise internal draw text)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load assets)
  #:use-module (srfi srfi-9)
  #:export (define-font
            text-size
            draw-text))

(define-record-type <font>
  (make-font asset size)
  font?
  (asset font-asset)
  (size font-size))                     ;or #f

(define default-size 16)

(define* (font file #:key size (smooth? #t))
  (check-option (or (not size) (and (exact-integer? size) (<= 1 size 400)))
                #:size "a whole number of pixels up to 400" size)
  (let ((coarse-size (and (not smooth?) (or size default-size))))
    (make-font (asset (list 'font file coarse-size)
                      (lambda ()
                        (%open-font (and file (require-file "font" file)) coarse-size))
                      (lambda (opened) (%close-font (car opened))))
               size)))

(define-syntax define-font
  (lambda (form)
    "(define-font name [doc] file [#:size 16] [#:smooth? #t])"
    #((patterns (name file . options)))
    (asset-form form 'font '(#:size #:smooth?) #'font)))

;; The default font.  A packed game carries the one from the machine that packed it.
(define system-font (font (and pack-folder (in-vicinity pack-folder "engine/font"))))

(define (call-with-font name size proceed)
  "Call PROCEED on the open font NAME and the SIZE to use, unless no font can be opened."
  (let ((font (if name (definition-value (require-definition name 'font)) system-font)))
    (match (or (asset-value (font-asset font)) (asset-value (font-asset system-font)))
      (#f #f)
      ((handle . own-size)
       (proceed handle (or size (font-size font) own-size default-size))))))

(define* (text-size text #:key font size width)
  "Return the width and the height that `draw-text' would give TEXT, as two values."
  (apply values (or (call-with-font font size
                                    (lambda (font size) (%text-size font text size width)))
                    '(0.0 0.0))))

(define-with-points (draw-text text (x y) color
                               #:key font size (align 'left) width (alpha 1))
  "Draw the string TEXT below Y, in lines of at most WIDTH.  X is at the `left', `center'
or `right' of each, as ALIGN says."
  (let ((alignment (match align
                     ('left 0) ('center 1/2) ('right 1)
                     (_ (check-option #f #:align "left, center or right" align)))))
    (call-with-font font size
                    (lambda (font size)
                      (%draw-text font text size width x y alignment color alpha)))
    *unspecified*))
