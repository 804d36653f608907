;;; Image files whose alpha, colours or orientation are easily lost.  They are put together
;;; here from lists of bytes, as their specifications say.

(use-modules (ice-9 binary-ports) (ice-9 match) (reprise) (reprise draw) (rnrs bytevectors)
             (srfi srfi-1) (srfi srfi-64) (support harness) (support pictures)
             (system foreign) (system foreign-library))

(test-begin "formats")

(define (flatten . trees)
  (append-map (match-lambda
                ((? list? items) (apply flatten items))
                ((? string? text) (map char->integer (string->list text)))
                (byte (list byte)))
              trees))
(define (little size . numbers)
  (map (lambda (n) (map (lambda (i) (bit-extract n (* 8 i) (* 8 (+ i 1)))) (iota size)))
       numbers))
(define (big size . numbers) (map reverse (apply little size numbers)))
(define (size-of . trees) (length (flatten trees)))

(define (checksum name start tree)
  (let ((bytes (u8-list->bytevector (flatten tree))))
    ((foreign-library-function "libz" name #:return-type unsigned-long
                               #:arg-types (list unsigned-long '* unsigned-int))
     start (bytevector->pointer bytes) (bytevector-length bytes))))

(define (png width depth kind clear row)
  (define (chunk type . data)
    (list (big 4 (size-of data)) type data (big 4 (checksum "crc32" 0 (list type data)))))
  (let* ((line (list 0 row)) (size (size-of line)))
    (list #x89 "PNG\r\n\x1a\n" (chunk "IHDR" (big 4 width 1) depth kind 0 0 0)
          (chunk "tRNS" (apply big 2 clear))
          (chunk "IDAT" #x78 1 1 (little 2 size (lognot size)) line
                 (big 4 (checksum "adler32" 1 line)))
          (chunk "IEND"))))

(define (tiff-directory . tags)
  "Return the start of a TIFF file, for TAGS that are each a list of a number and a short."
  (list "II" (little 2 42) (little 4 8) (little 2 (length tags))
        (map (match-lambda ((tag value) (list (little 2 tag 3) (little 4 1 value)))) tags)
        (little 4 0)))

(define* (tiff colors alpha pixels #:key (bits 8) (orientation 1))
  (define (directory start)
    (tiff-directory `(256 ,(length pixels)) '(257 1) `(258 ,bits)
                    `(262 ,(assq-ref '((grey . 1) (rgb . 2) (cmyk . 5)) colors))
                    `(273 ,start) `(274 ,orientation) `(277 ,(length (car pixels)))
                    `(279 ,(* (size-of pixels) (/ bits 8)))
                    `(338 ,(assq-ref '((multiplied . 1) (straight . 2)) alpha))))
  (list (directory (size-of (directory 0))) (apply little (/ bits 8) (flatten pixels))))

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
        (segment #xe1 "Exif" 0 0 (tiff-directory `(274 ,orientation)))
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

(define (icon . bgra)
  (let ((bitmap (list (little 4 40 (length bgra) 2) (little 2 1 32) (little 4 0 0 0 0 0 0)
                      bgra (little 4 0))))
    (list (little 2 0 1 1) (length bgra) 1 0 0 (little 2 1 32)
          (little 4 (size-of bitmap) 22) bitmap)))

(define-game #:size '(16 16))
(define files 0)

(define (seen bytes . points)
  "Return the colours at POINTS when the file of BYTES is drawn on blue."
  (set! files (+ files 1))
  (let ((file (in-scratch (number->string files))))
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
(test-row "mirrored" '(#xffffff 0)
          (tiff 'grey 'straight '((0 255) (255 255)) #:orientation 2))
(test-equal "turned" (list #xffffff blue 0)
  (seen (tiff 'grey 'straight '((0 255) (255 255)) #:orientation 8) '(0 0) '(1 0) '(0 1)))

(test-row "an icon with alpha" '(#x3300cc #x00ff00) (icon '(0 0 255 51) '(0 255 0 255)))

(for-each (match-lambda
            ((name bytes)
             (test-match name "cannot read the image [^\n]*: it is more than 8192 pixels"
               (warnings-of (seen bytes)))))
          `(("a vast PNG" ,(png 900000 8 0 '(0) '(0)))
            ("a vast TIFF" ,(tiff 'grey 'straight (make-list 8193 '(0 0))))))
(test-match "a PNG that is cut short" "cannot read the image"
  (warnings-of (seen (take (flatten (png 3 8 0 '(7) '(0 7 128))) 62))))

(test-end)
