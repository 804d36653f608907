;;; Image files whose alpha, colours or orientation are easily lost.  They are put together
;;; here from lists of bytes, as their specifications say.

(use-modules (ice-9 binary-ports) (ice-9 match) (reprise) (reprise draw) (rnrs bytevectors)
             (srfi srfi-1) (srfi srfi-64) (support bytes) (support harness)
             (support pictures))

(test-begin "formats")

(define* (png width depth kind clear row #:key exif)
  (define (chunk type . data)
    (list (big 4 (size-of data)) type data (big 4 (checksum "crc32" 0 (list type data)))))
  (list #x89 "PNG\r\n\x1a\n" (chunk "IHDR" (big 4 width 1) depth kind 0 0 0)
        (chunk "tRNS" (apply big 2 clear))
        (chunk "IDAT" (zlib 0 row))
        (if exif (chunk "eXIf" exif) '())
        (chunk "IEND")))

(define (tiff-directory . tags)
  "Return the start of a TIFF file, for TAGS that are each a list of a number and a short."
  (list "II" (little 2 42) (little 4 8) (little 2 (length tags))
        (map (match-lambda ((tag value) (list (little 2 tag 3) (little 4 1 value)))) tags)
        (little 4 0)))

(define (exif orientation) (tiff-directory `(274 ,orientation)))

(define (tiff-of data . tags)
  (define (directory start)
    (apply tiff-directory (sort `((273 ,start) (279 ,(size-of data)) ,@tags)
                                (lambda (a b) (< (car a) (car b))))))
  (list (directory (size-of (directory 0))) data))

(define* (tiff colors alpha pixels #:key (bits 8) (orientation 1) (tags '()))
  (apply tiff-of (apply little (/ bits 8) (flatten pixels))
         `(256 ,(length pixels)) '(257 1) `(258 ,bits)
         `(262 ,(assq-ref '((grey . 1) (rgb . 2) (cmyk . 5) (lab . 8)) colors))
         `(274 ,orientation) `(277 ,(length (car pixels)))
         `(338 ,(assq-ref '((unspecified . 0) (multiplied . 1) (straight . 2)) alpha))
         tags))

(define (jpeg orientation . blocks)
  "Return a row of BLOCKS of 8 by 8 pixels, each a list of RGB or of inverted CMYK."
  (define (segment marker . data) (list #xff marker (big 2 (+ 2 (size-of data))) data))
  (define (bits count n)
    (map (lambda (i) (bit-extract n i (+ i 1))) (iota count (- count 1) -1)))
  (define (flat-block level previous)
    (let* ((step (- level previous)) (size (integer-length (abs step))))
      (list (bits 4 size) (bits size (if (< step 0) (- step 1) step)) 0)))
  (define (pack bits)
    (if (< (length bits) 8)
        '()
        (let ((byte (fold (lambda (bit n) (+ n n bit)) 0 (take bits 8))))
          (cons (if (= byte #xff) '(#xff 0) byte) (pack (drop bits 8))))))
  (define channels (iota (length (car blocks)) 1))
  (list #xff #xd8
        (segment #xe1 "Exif" 0 0 (exif orientation))
        (segment #xee "Adobe" (big 2 100 0 0) 0)
        (segment #xdb 0 (make-list 64 8))
        (segment #xc0 8 (big 2 8 (* 8 (length blocks))) (length channels)
                 (map (lambda (channel) (list channel #x11 0)) channels))
        (segment #xc4 0 0 0 0 12 (make-list 12 0) (iota 12) #x10 1 (make-list 15 0) 0)
        (segment #xda (length channels) (map (lambda (channel) (list channel 0)) channels)
                 0 63 0)
        (pack (flatten (map (lambda (block previous) (map flat-block block previous))
                            blocks (cons (map (const 128) channels) blocks))
                       (make-list 7 1)))
        #xff #xd9))

(define (webp orientation)
  "Return a lossless WebP of two red pixels in a row."
  (define (chunk type . data)
    (list type (little 4 (size-of data)) data (make-list (modulo (size-of data) 2) 0)))
  (define (fields . sizes+values)
    (fold-right (match-lambda* (((size value) rest) (+ value (ash rest size))))
                0 sizes+values))
  (define (code symbol) (list 11 (fields '(1 1) '(1 0) '(1 1) `(8 ,symbol))))
  (chunk "RIFF" "WEBP" (chunk "VP8X" (little 4 8) (little 3 1 0))
         (chunk "VP8L" #x2f (little 4 1)
                (little 8 (apply fields '(3 0) (map code '(0 255 0 255 0)))))
         (chunk "EXIF" (exif orientation))))

(define (icon-of width picture)
  (list (little 2 0 1 1) width 1 0 0 (little 2 1 32) (little 4 (size-of picture) 22)
        picture))

(define (icon . bgra)
  (icon-of (length bgra)
           (list (little 4 40 (length bgra) 2) (little 2 1 32) (little 4 0 0 0 0 0 0)
                 bgra (little 4 0))))

(define (bmp compression masks . pixels)
  "Return a row of an even number of 16-bit PIXELS."
  (list "BM" (little 4 0 0 70 56 (length pixels) 1) (little 2 1 16)
        (little 4 compression 0 0 0 0 0) (apply little 4 masks) (apply little 2 pixels)))

(define* (tga type width bits flags data #:key (palette '()) (height 1) alpha-kind)
  (let ((image (list 0 (min 1 (length palette)) type (little 2 0 (length palette)) 32
                     (little 2 0 0 width height) bits flags palette data)))
    (if alpha-kind
        (list image (little 494 495) alpha-kind (little 4 (size-of image) 0)
              "TRUEVISION-XFILE." 0)
        image)))

(define* (pcx width bits planes data #:key (palette '()))
  (list 10 5 1 bits (little 2 0 0 (- width 1) 0 0 0)
        palette (make-list (- 49 (size-of palette)) 0)
        planes (little 2 (ceiling-quotient (* width bits) 8) 1) (make-list 58 0) data))

(define (pam type depth most . samples)
  (list (format #f "P7\nWIDTH 1\nHEIGHT 1\nDEPTH ~a\nMAXVAL ~a\nTUPLTYPE ~a\nENDHDR\n"
                depth most type)
        samples))

(define (lbm masking . planes)
  "Return a row of two pixels, whose palette is red and green."
  (list "FORM" (big 4 0) "ILBMBMHD" (big 4 20) (big 2 2 1 0 0) 1 masking 0 0 (big 2 0 0 0 0)
        "CMAP" (big 4 6) 255 0 0 0 255 0 "BODY" (big 4 (* 2 (length planes)))
        (apply big 2 planes)))

(define* (xcf-layer rgba #:key (x 0) (opacity 255) (mode 0) (visible 1) mask)
  "Return a procedure that makes a layer of one pixel, given where it starts."
  (define (hierarchy start . samples)
    (list (big 4 1 1 (length samples) (+ start 20) 0 1 1 (+ start 36) 0)
          (map (lambda (sample) (list 0 sample)) samples)))
  (lambda (start)
    (list (big 4 1 1 1 0 6 4 opacity 7 4 mode 8 4 visible 15 8 x 0 0 0)
          (big 4 (+ start 84) (if mask (+ start 128) 0))
          (apply hierarchy (+ start 84) rgba)
          (if mask
              (list (big 4 1 1 0 0 0 (+ start 152)) (hierarchy (+ start 152) mask))
              '()))))

(define (xcf . layers)
  "Return a row of two pixels, of LAYERS from the top down."
  (let ((starts (iota (length layers) 200 200)))
    (fold (lambda (layer start before)
            (list before (make-list (- start (size-of before)) 0) (layer start)))
          (list "gimp xcf file" 0 (big 4 2 1 0 17 1) 1 (big 4 0 0) (apply big 4 starts))
          layers starts)))

(define (svg . elements)
  (list "<svg width='2' height='1'><rect width='1' height='1' fill='red' opacity='.204'/>"
        elements "</svg>"))

;; A clear pixel and a red one.
(define gif
  (list "GIF89a" (little 2 2 1) #x80 0 0 0 0 0 255 0 0 "!" #xf9 4 1 0 0 0 0
        "," (little 2 0 0 2 1) 0 2 2 #x44 #x0a 0 ";"))

(define qoi (list "qoif" (big 4 2 1) 4 0 #xff 255 0 0 51 #xff 0 255 0 255 (big 8 1)))

(define-game #:size '(16 16))
(define files 0)
(define extension (make-parameter ""))

(define (seen bytes . points)
  "Return the colours at POINTS when the file of BYTES is drawn on blue."
  (set! files (+ files 1))
  (let ((file (in-scratch (format #f "~a~a" files (extension)))))
    (call-with-output-file file
      (lambda (port) (put-bytevector port (u8-list->bytevector (flatten bytes)))))
    (eval `(define-image image ,file) (current-module))
    (let ((picture (drawn (draw-rectangle 0 0 16 16 blue) (draw-image image 0 0))))
      (map (lambda (point) (apply picture point)) points))))

(define blue #x0000ff)
(define (test-row name colors bytes)
  (test-equal name colors
              (apply seen bytes (map (lambda (x) (list x 0)) (iota (length colors))))))

(test-row "a grey PNG with a clear shade" (list 0 blue #x808080)
          (png 3 8 0 '(7) '(0 7 128)))
(test-row "of two bits" (list 0 #x555555 blue #xffffff) (png 4 2 0 '(2) #b00011011))
(test-row "of sixteen, all of which count" (list blue #x404040)
          (png 2 16 0 '(#x4041) (big 2 #x4041 #x4040)))
(test-row "a clear colour of sixteen bits" (list blue #x010101)
          (png 2 16 2 '(#x8001 #x8001 #x8001) (big 2 #x8001 #x8001 #x8001 257 257 257)))

;; Where the second of two pixels in a row is, and then the first.
(for-each (lambda (orientation points)
            (test-equal (format #f "a PNG of orientation ~a" orientation) '(#xffffff 0)
              (apply seen
                     (png 2 8 0 '(7) '(0 255) #:exif (exif orientation))
                     points)))
          (iota 9 1)
          (let ((right '((1 0) (0 0))) (left '((0 0) (1 0)))
                (down '((0 1) (0 0))) (up '((0 0) (0 1))))
            (list right left left right down down up up right)))
(test-row "a WebP" '(#xff0000 #xff0000) (webp 1))
(test-equal "a WebP that is turned" (list blue #xff0000) (seen (webp 6) '(1 0) '(0 1)))

(test-row "a CMYK JPEG" '(#xc82800) (jpeg 1 '(250 50 0 204)))
(for-each (lambda (orientation corners)
            (test-equal (format #f "a JPEG of orientation ~a" orientation) corners
              (seen (jpeg orientation '(255 0 0) '(0 255 0)) '(0 0) '(15 0) '(0 15))))
          '(1 2 6 8)
          `((#xff0000 #x00ff00 ,blue) (#x00ff00 #xff0000 ,blue)
            (#xff0000 ,blue #x00ff00) (#x00ff00 ,blue #xff0000)))

(test-row "a TIFF with alpha" '(#x3300cc) (tiff 'rgb 'straight '((255 0 0 51))))
(test-row "multiplied already" '(#x3300cc) (tiff 'rgb 'multiplied '((51 0 0 51))))
(test-row "grey" '(#x3333ff) (tiff 'grey 'straight '((255 51))))
(test-row "grey and multiplied" '(#x3333ff) (tiff 'grey 'multiplied '((51 51))))
(test-row "grey of sixteen bits" '(0 #x3333ff)
          (tiff 'grey 'straight '((0 #xffff) (#xffff #x3333)) #:bits 16))
(test-row "CMYK" '(#x3300cc) (tiff 'cmyk 'straight '((0 255 255 0 51))))
(test-row "CMYK of sixteen bits" '(#x3300cc)
          (tiff 'cmyk 'straight '((0 #xffff #xffff 0 #x3333)) #:bits 16))
(test-row "alpha that is not said to be" '(#x3300cc)
          (tiff 'rgb 'unspecified '((255 0 0 51))))
(test-row "grey with alpha, of four bits" '(#x3333ff 0)
          (tiff-of '(#xf3 #x0f) '(256 2) '(257 1) '(258 4) '(262 1) '(277 2) '(338 2)))
(test-equal "sixteen bits in a tile that is wider than the image" '(0 #xffffff)
  (seen (tiff-of (little 32 0 #xffff) '(256 1) '(257 2) '(258 16) '(262 1)
                 '(322 16) '(323 2))
        '(0 0) '(0 1)))
(test-row "mirrored" '(#xffffff 0)
          (tiff 'grey 'straight '((0 255) (255 255)) #:orientation 2))
(test-equal "turned" (list #xffffff blue 0)
  (seen (tiff 'grey 'straight '((0 255) (255 255)) #:orientation 8) '(0 0) '(1 0) '(0 1)))

(test-row "an icon with alpha" '(#x3300cc #x00ff00) (icon '(0 0 255 51) '(0 255 0 255)))

(test-row "with clear pixels that its mask leaves" (list blue #x00ff00)
          (icon '(0 0 255 0) '(0 255 0 255)))
(test-row "with only a mask" '(#xff0000) (icon '(0 0 255 0)))
(test-row "with a PNG in it" (list 0 blue) (icon-of 2 (png 2 8 0 '(7) '(0 7))))

(test-row "a BMP with a bit of alpha" (list #xff0000 blue)
          (bmp 3 '(#x7c00 #x3e0 #x1f #x8000) #xfc00 #x03e0))
(test-row "with four" '(#x3300cc #x00ff00) (bmp 3 '(#xf00 #xf0 #xf #xf000) #x3f00 #xf0f0))

(parameterize ((extension ".TGA"))
  (test-row "a TGA with a bit of alpha" (list #xff0000 blue)
            (tga 2 2 16 1 (little 2 #xfc00 #x03e0)))
  (test-row "with a spare bit" '(#xff0000 #x00ff00) (tga 2 2 16 0 (little 2 #xfc00 #x03e0)))
  (test-row "with a spare byte" '(#xff0000) (tga 2 1 32 0 '(0 0 255 0)))
  (test-row "with alpha that it does not mention" '(#x3300cc) (tga 2 1 32 0 '(0 0 255 51)))
  (test-row "with multiplied alpha" '(#x3300cc) (tga 2 1 32 8 '(0 0 51 51) #:alpha-kind 4))
  (test-row "with alpha in its palette" (list #x3300cc blue)
            (tga 1 2 8 8 '(1 0) #:palette '((0 0 0 0) (0 0 255 51))))
  (test-row "grey with alpha, from the right" '(0 #x3333ff)
            (tga 3 2 16 #x18 '(255 51 0 255)))
  (test-equal "in runs across rows, from the bottom" '(#x010101 #x020202 #x030303 #x010101)
    (seen (tga 11 2 8 0 '(0 3 #x81 1 0 2) #:height 2) '(0 0) '(1 0) '(0 1) '(1 1))))

(test-row "a PCX with alpha" '(#x3300cc #xff0000)
          (pcx 2 8 4 '(#xc2 255 #xc4 0 51 #xc1 255)))
(test-row "of two bits" '(#x00ff00 #xff0000)
          (pcx 2 2 1 '(#b01000000) #:palette '(255 0 0 0 255 0)))
(test-row "of two planes" '(#x000001 #x000002)
          (pcx 2 1 2 '(#x80 #x40) #:palette '(0 0 0 0 0 1 0 0 2)))
(test-row "of black and white" '(#xffffff 0) (pcx 2 1 1 '(#x80)))
(test-row "of 256 colours" '(#x030405) (pcx 1 8 1 (list 1 12 (iota 256) (make-list 512 0))))

(test-row "a PAM" '(#x3300cc) (pam "RGB_ALPHA" 4 255 255 0 0 51))
(test-row "a grey one" '(#x3333ff) (pam "GRAYSCALE_ALPHA" 2 5 5 1))
(test-row "a PPM of sixteen bits" '(#xff8000) (list "P6 1 1 65535\n" (big 2 65535 32896 0)))
(test-row "a PGM in text" '(#x333333 #xffffff) (list "P2 # a comment\n2 1 1000 200 1000"))
(test-row "a PBM in text" '(0 #xffffff) (list "P1 2 1 10"))
(test-equal "a PBM" '(0 #xffffff #xffffff 0)
  (seen (list "P4 2 2\n" #x80 #x40) '(0 0) '(1 0) '(0 1) '(1 1)))

(test-row "an XCF with alpha" (list blue #x3300cc) (xcf (xcf-layer '(255 0 0 51) #:x 1)))
(let ((black (xcf-layer '(0 0 0 255))) (white '(255 255 255 255)))
  (test-row "a layer's opacity" '(#x333333) (xcf (xcf-layer white #:opacity 51) black))
  (test-row "its mask" '(#x333333) (xcf (xcf-layer white #:mask 51) black))
  (test-row "in linear light" '(#x7c7c7c)
            (xcf (xcf-layer white #:opacity 51 #:mode 28) black))
  (test-row "hidden" '(0) (xcf (xcf-layer white #:visible 0 #:mode 3) black)))

(test-row "an LBM is as wide as it says" (list #x00ff00 #xff0000 blue) (lbm 0 #x8000))
(test-row "and may have a clear colour" (list #x00ff00 blue) (lbm 2 #x8000))
(test-row "a GIF" (list blue #xff0000) gif)
(test-row "a QOI" '(#x3300cc #x00ff00) qoi)
(test-row "an XPM" (list blue #xff0000)
          (list "/* XPM */ {\"2 1 2 1\", \"a c None\", \"b c red\", \"ab\"};"))
(test-row "an SVG, with nothing that it cannot draw" (list #x3300cc blue)
          (svg "<!-- <text> --><defs><clipPath id='c'>"
               "<rect width=\"2\" height=\"1\"/></clipPath></defs>"))

(for-each (match-lambda
            ((feature bytes)
             (test-match (string-append "refused: " feature)
                 (string-append "cannot read the image [^\n]*: it has [^\n]*" feature
                                "[^\n]*; export it as a PNG")
               (warnings-of (seen bytes)))))
          `(("floating-point" ,(tiff 'grey 'straight '((0 0)) #:bits 16 #:tags '((339 3))))
            ("colours" ,(tiff 'lab 'straight '((0 0 0 0))))
            ("BMP compression" ,(bmp 6 '(#x7c00 #x3e0 #x1f #x8000) #xfc00 #x03e0))
            ("neither grey nor RGB" ,(pam "CMYK" 4 255 0 0 0 0))
            ("blend mode" ,(xcf (xcf-layer '(0 0 0 0) #:mode 3)))
            ("plane of alpha" ,(lbm 1 #x8000 #x8000))
            ("text" ,(svg "<text>a</text>"))
            ("masks" ,(svg "<g mask='url(#m)'/>"))
            ("clipping" ,(svg "<clipPath id='c'><circle r='1'/></clipPath>"))))

(for-each (match-lambda
            ((name bytes)
             (test-match name "cannot read the image [^\n]*: it is more than 8192 pixels"
               (warnings-of (seen bytes)))))
          `(("a vast PNG" ,(png 900000 8 0 '(0) '(0)))
            ("a vast TIFF" ,(tiff 'grey 'straight (make-list 8193 '(0 0))))))

(define (test-cut name bytes missing)
  (test-match (string-append name " that is cut short")
      "cannot read the image [^\n]*cut short"
    (warnings-of (seen (drop-right (flatten bytes) missing)))))

(test-cut "a PNG" (png 3 8 0 '(7) '(0 7 128)) 24)
(test-cut "a JPEG with a thumbnail"
          (list #xff #xd8 #xff #xe2 0 4 #xff #xd9 (cddr (jpeg 1 '(255 0 0) '(0 255 0))))
          4)
(test-cut "a GIF" gif 3)
(test-cut "a QOI" qoi 13)
(test-cut "an SVG" (svg) 6)
(test-cut "a PCX" (pcx 2 8 3 (iota 6)) 1)
(test-cut "a PAM" (pam "RGB" 3 255 0 0 0) 1)
(test-cut "an XCF" (xcf (xcf-layer '(0 0 0 0))) 1)
(parameterize ((extension ".tga"))
  (test-cut "a TGA" (tga 2 1 24 0 '(0 0 0)) 1))

(test-end)
