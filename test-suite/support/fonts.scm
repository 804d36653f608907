;;; Making small fonts, whose glyphs are solid blocks.

(define-module (support fonts)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 match)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (support harness)
  #:export (write-bdf
            write-bitmaps
            write-layers
            write-font-settings))

(define (write-bdf name height glyphs)
  "Write the scratch file NAME, a font with lines of HEIGHT.  GLYPHS has (CHARACTER WIDTH)
for each, with a WIDTH of at most 8."
  (define glyph-lines
    (match-lambda
      ((character width)
       `("STARTCHAR block" ,(format #f "ENCODING ~a" (char->integer character))
         "SWIDTH 1000 0" ,(format #f "DWIDTH ~a 0" width)
         ,(format #f "BBX ~a ~a 0 0" width height)
         "BITMAP" ,@(make-list height "FF") "ENDCHAR"))))
  (apply write-file name
         `("STARTFONT 2.1" "FONT blocks" ,(format #f "SIZE ~a 72 72" height)
           ,(format #f "FONTBOUNDINGBOX 8 ~a 0 0" height)
           "STARTPROPERTIES 6" ,(format #f "FAMILY_NAME ~s" (basename name))
           ,(format #f "PIXEL_SIZE ~a" height) ,(format #f "FONT_ASCENT ~a" height)
           "FONT_DESCENT 0" "CHARSET_REGISTRY \"ISO10646\"" "CHARSET_ENCODING \"1\""
           "ENDPROPERTIES" ,(format #f "CHARS ~a" (length glyphs))
           ,@(append-map glyph-lines glyphs) "ENDFONT")))

;;; OpenType, as lists of bytes.

(define (numbers size . values)
  (bytevector->u8-list (uint-list->bytevector values (endianness big) size)))

(define (zeros count) (make-list count 0))

(define (offsets start parts)
  (drop-right (reverse (fold (lambda (part ends) (cons (+ (car ends) (length part)) ends))
                             (list start) parts))
              1))

(define (opentype tables)
  "Return the font that has TABLES, an alist from tags."
  (append (numbers 4 #x10000) (numbers 2 (length tables) 0 0 0)
          (append-map (match-lambda*
                        (((tag . bytes) offset)
                         (append (map char->integer (string->list tag))
                                 (numbers 4 0 offset (length bytes)))))
                      tables (offsets (+ 12 (* 16 (length tables))) (map cdr tables)))
          (append-map cdr tables)))

(define (write-opentype name character tables)
  "Write the scratch file NAME, whose one glyph is for CHARACTER, and is in TABLES."
  (define code (char->integer character))
  (define usual
    `(("cmap" ,@(numbers 2 0 1 3 10) ,@(numbers 4 12 #xc0000 28 0 1 code code 1))
      ("head" ,@(numbers 4 #x10000 0 0 #x5f0f3cf5) ,@(numbers 2 0 1000) ,@(zeros 34))
      ("hhea" ,@(numbers 4 #x10000) ,@(numbers 2 1000) ,@(zeros 28) ,@(numbers 2 2))
      ("hmtx" ,@(numbers 2 1000 0 1000 0))
      ("maxp" ,@(numbers 4 #x5000) ,@(numbers 2 2))
      ("name" ,@(numbers 2 0 0 6))))
  (call-with-output-file (write-file name)
    (lambda (port)
      (put-bytevector port (u8-list->bytevector (opentype (append tables usual)))))
    #:binary #t)
  (in-scratch name))

(define (write-bitmaps name character strikes)
  "Write the scratch file NAME, an OpenType font with pictures of one CHARACTER.  STRIKES
has (SIZE WIDTH PIXEL) for each, where PIXEL is (COVERAGE) or (BLUE GREEN RED ALPHA)."
  (define depth (* 8 (length (third (first strikes)))))
  (define-values (index-tag data-tag version)
    (if (= depth 32) (values "CBLC" "CBDT" #x30000) (values "EBLC" "EBDT" #x20000)))
  (define pictures
    (map (match-lambda
           ((size width pixel)
            `(,size ,width 0 ,size ,width
                    ,@(concatenate (make-list (* size width) pixel)))))
         strikes))
  (define indexes
    (map (lambda (picture offset)
           (append (numbers 2 1 1) (numbers 4 8) (numbers 2 1 1)
                   (numbers 4 offset 0 (length picture))))
         pictures (offsets 4 pictures)))
  (define headings
    (append-map (match-lambda*
                  (((size width _) index offset)
                   (append (numbers 4 offset (length index) 1 0)
                           (list size 0 width) (zeros 21)
                           (numbers 2 1 1) (list size size depth 1))))
                strikes indexes (offsets (+ 8 (* 48 (length strikes))) indexes)))
  (write-opentype name character
                  `((,data-tag ,@(numbers 4 version) ,@(concatenate pictures))
                    (,index-tag ,@(numbers 4 version (length strikes)) ,@headings
                                ,@(concatenate indexes)))))

(define (write-layers name character pixel)
  "Write the scratch file NAME, an OpenType font in which CHARACTER is a layer that fills
its em with PIXEL, (BLUE GREEN RED ALPHA)."
  (define square
    (append (numbers 2 1 0 0 1000 1000 3 0) '(1 1 1 1)
            (numbers 2 0 0 1000 0) (numbers 2 0 1000 0 (- 65536 1000)) (zeros 2)))
  (write-opentype name character
                  `(("COLR" ,@(numbers 2 0 1) ,@(numbers 4 14 20) ,@(numbers 2 1 1 0 1 1 0))
                    ("CPAL" ,@(numbers 2 0 1 1 1) ,@(numbers 4 14) ,@(numbers 2 0) ,@pixel)
                    ("glyf" ,@square)
                    ("loca" ,@(numbers 2 0 0 (/ (length square) 2))))))

(define (write-font-settings folder)
  "Return a FONTCONFIG_FILE for a machine that has only DejaVu, and the scratch FOLDER."
  (write-file (string-append folder ".conf")
              "<fontconfig><dir>/usr/share/fonts/truetype/dejavu</dir>"
              (format #f "<dir>~a</dir>" (in-scratch folder))
              "<cachedir>/var/cache/fontconfig</cachedir>"
              "<cachedir prefix='xdg'>fontconfig</cachedir>"
              "<alias binding='strong'><family>sans-serif</family>"
              "<prefer><family>DejaVu Sans</family></prefer></alias></fontconfig>"))
