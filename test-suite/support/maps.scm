;;; Writing Tiled's files in both syntaxes and every encoding, from one description; and
;;; pictures for them.
;;;
;;; A description is (TAG #:ATTRIBUTE VALUE ... CHILD ...), with the tags of TMX, but for
;;; (cells GID ...), (property NAME TYPE VALUE), (polygon (X Y) ...) and (text STRING).

(define-module (support maps)
  #:use-module (ice-9 match)
  #:use-module (json)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (support harness)
  #:use-module (sxml simple)
  #:use-module (system foreign)
  #:use-module (system foreign-library)
  #:export (encodings
            compress
            write-tiled
            write-png
            read-png))

(define (call library name result . arguments)
  "Call a C function on ARGUMENTS, which are integers, strings, bytevectors and pointers."
  (apply (foreign-library-function library name #:return-type result
                                   #:arg-types (map (lambda (argument)
                                                      (if (integer? argument) long '*))
                                                    arguments))
         (map (match-lambda
                ((? bytevector? bytes) (bytevector->pointer bytes))
                ((? string? text) (string->pointer text))
                (other other))
              arguments)))

(define (start-of bytes size)
  (let ((start (make-bytevector size)))
    (bytevector-copy! bytes 0 start 0 size)
    start))

;;; Encodings.

(define encodings '(plain csv base64 zlib gzip zstd))

(define (compress bytes encoding)
  (let* ((size (bytevector-length bytes))
         (room (+ (* 2 size) 100))
         (packed (make-bytevector room)))
    (match encoding
      ('base64 bytes)
      ('zlib (let ((used (u64vector room)))
               (call "libz" "compress" int packed used bytes size)
               (start-of packed (bytevector-u64-native-ref used 0))))
      ('gzip (let* ((file (in-scratch "packed.gz"))
                    (stream (call "libz" "gzopen" '* file "wb")))
               (call "libz" "gzwrite" int stream bytes size)
               (call "libz" "gzclose" int stream)
               (call-with-input-file file (@ (ice-9 binary-ports) get-bytevector-all))))
      ('zstd (start-of packed
                       (call "libzstd" "ZSTD_compress" size_t packed room bytes size 3))))))

(define (base64 gids encoding)
  (let* ((bytes (compress (uint-list->bytevector gids (endianness little) 4) encoding))
         (text (make-bytevector (* 4 (ceiling-quotient (bytevector-length bytes) 3)))))
    (call "libnettle" "nettle_base64_encode_raw" void text (bytevector-length bytes) bytes)
    (utf8->string text)))

(define (encoding-attributes encoding)
  (match encoding
    ('plain '())
    ((or 'csv 'base64) `((encoding . ,encoding)))
    (_ `((encoding . base64) (compression . ,encoding)))))

;;; Descriptions.

(define (attributes description)
  (let loop ((items (cdr description)))
    (match items
      (((? keyword? key) value . rest) (acons (keyword->symbol key) value (loop rest)))
      (_ '()))))

(define (children description . tags)
  (filter (lambda (child) (or (null? tags) (memq (car child) tags)))
          (drop description (+ 1 (* 2 (length (attributes description)))))))

(define (->xml description encoding)
  (define (text value)
    (match value (#t "1") (#f "0") (_ (object->string value display))))
  (define (element tag attributes . content)
    `(,tag (@ ,@(map (match-lambda ((key . value) (list key (text value)))) attributes))
           ,@(append-map (lambda (item) (list item "\n")) (concatenate content))))
  (define (all description . tags)
    (map convert (apply children description tags)))
  (define (wrapped tag attributes content)
    (if (null? content) '() (list (element tag attributes content))))
  (define (cells description)
    (match (cons encoding (children description 'cells))
      ((_) '())
      (('plain (_ . gids)) (map (lambda (gid) (element 'tile `((gid . ,gid)))) gids))
      (('csv (_ . gids)) (list (string-join (map number->string gids) ",")))
      ((_ (_ . gids)) (list (base64 gids encoding)))))
  (define convert
    (match-lambda
      (('property name 'class members)
       (element 'property `((name . ,name) (type . class))
                (wrapped 'properties '() (map convert members))))
      (('property name type value)
       (element 'property `((name . ,name) (type . ,type)
                            (value . ,(match value (#t "true") (#f "false") (_ value))))))
      (((and tag (or 'polygon 'polyline)) . points)
       (element tag `((points . ,(string-join (map (lambda (point)
                                                     (string-join (map text point) ","))
                                                   points))))))
      (('text string) `(text ,string))
      ((and chunk ('chunk . _)) (element 'chunk (attributes chunk) (cells chunk)))
      ((and description (tag . _))
       (element tag (attributes description)
                (wrapped 'properties '() (all description 'property))
                (wrapped 'animation '() (all description 'frame))
                (wrapped 'data (encoding-attributes encoding)
                         (append (cells description) (all description 'chunk)))
                (map convert (remove (lambda (child)
                                       (memq (car child) '(property frame cells chunk)))
                                     (children description)))))))
  (convert description))

(define (->json description encoding)
  (define (array description key . tags)
    (match (apply children description tags)
      (() '())
      (found `((,key . ,(list->vector (map convert found)))))))
  (define detail
    (match-lambda
      (('cells . gids)
       `((data . ,(if (memq encoding '(plain csv))
                      (list->vector gids)
                      (base64 gids encoding)))))
      ((and ('image . _) (= attributes given))
       (map (match-lambda
              ((key . value)
               (cons (assq-ref '((source . image) (width . imagewidth)
                                 (height . imageheight)
                                 (trans . transparentcolor))
                               key)
                     value)))
            given))
      (((and tag (or 'polygon 'polyline)) . points)
       `((,tag . ,(list->vector (map (lambda (point) (map cons '(x y) point)) points)))))
      (('text string) `((text (text . ,string))))
      (((and tag (or 'ellipse 'point 'capsule))) `((,tag . #t)))
      ((and offset ('tileoffset . _)) `((tileoffset ,@(attributes offset))))
      (_ '())))
  (define member-of-class
    (match-lambda
      (('property name 'class members) (cons name (map member-of-class members)))
      (('property name _ value) (cons name value))))
  (define convert
    (match-lambda
      ((and property ('property name type _))
       `((name . ,name) (type . ,type) (value . ,(cdr (member-of-class property)))))
      (('template . parts)
       (acons 'type 'template (map (lambda (part) (cons (car part) (convert part))) parts)))
      ((and description (tag . _))
       (append (match tag
                 ('layer (acons 'type 'tilelayer (encoding-attributes encoding)))
                 ((or 'map 'objectgroup 'imagelayer 'group) `((type . ,tag)))
                 (_ '()))
               (attributes description)
               (append-map detail (children description))
               (if (eq? tag 'tile)
                   (map (lambda (shapes) (cons 'objectgroup (convert shapes)))
                        (children description 'objectgroup))
                   (array description 'layers 'layer 'objectgroup 'imagelayer 'group))
               (append-map (lambda (key tag) (array description key tag))
                           '(tilesets tiles objects chunks animation properties)
                           '(tileset tile object chunk frame property))))))
  (convert description))

(define* (write-tiled name description #:optional (encoding 'csv))
  "Write DESCRIPTION to the scratch file NAME, as XML if that ends in x, or else as JSON.
Return the full name."
  (write-file name
              (if (string-suffix? "x" name)
                  (call-with-output-string
                    (lambda (port)
                      (display "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" port)
                      (sxml->xml (->xml description encoding) port)))
                  (scm->json-string (->json description encoding) #:pretty #t))))

;;; Pictures, whose pixels are #xAARRGGBB.

(define argb #x16362004)                ;SDL's name for that

(define (write-png name width height pixel)
  "Write the scratch file NAME, with what PIXEL returns for each x and y."
  (let ((pixels (list->u32vector
                 (map (lambda (index)
                        (pixel (remainder index width) (quotient index width)))
                      (iota (* width height))))))
    (call "libSDL2_image" "IMG_SavePNG" int
          (call "libSDL2" "SDL_CreateRGBSurfaceWithFormatFrom" '*
                pixels width height 32 (* 4 width) argb)
          (in-scratch name))
    (u32vector-length pixels)))         ;which keeps them until now

(define (read-png file)
  "Return a list of the width and the height of FILE, and a vector of its pixels."
  (match (parse-c-struct (call "libSDL2" "SDL_ConvertSurfaceFormat" '*
                               (call "libSDL2_image" "IMG_Load" '* file) argb 0)
                         (list uint32 '* int int int '*))
    ((_ _ width height _ pixels)
     (list width height (pointer->bytevector pixels (* width height) 0 'u32)))))
