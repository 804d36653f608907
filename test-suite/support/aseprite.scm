;;; Writing Aseprite's files.  All but `write-aseprite' return a chunk, as a tree of bytes.

(define-module (support aseprite)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 match)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:use-module (support bytes)
  #:use-module (support harness)
  #:export (write-aseprite
            chunk
            image-layer
            cel
            linked-cel
            tiles-cel
            tile-column
            palette
            tags
            slice))

(define (zeros count) (make-list count 0))
(define (name text) (list (little 2 (string-length text)) text))
(define (block . data) (list (little 4 (+ 4 (size-of data))) data))
(define (chunk kind . data) (block (little 2 kind) data))

(define* (write-aseprite file size #:key (bits 32) (flags 1) (clear 0) (ratio '(1 1))
                         (durations (circular-list 100)) (cut 0) #:rest arguments)
  "Write the scratch FILE, less its last CUT bytes.  After the options come the frames, each
a list of chunks."
  (define frames
    (let skip ((rest arguments))
      (match rest
        (((? keyword?) _ . rest) (skip rest))
        (_ rest))))
  (define (frame chunks duration)
    (block (little 2 #xf1fa (length chunks) duration 0) (little 4 (length chunks)) chunks))
  (let ((bytes (flatten (block (little 2 #xa5e0 (length frames)) (apply little 2 size)
                               (little 2 bits) (little 4 flags) (little 2 100) (zeros 8)
                               clear (zeros 5) ratio (zeros 92)
                               (map frame frames durations)))))
    (call-with-output-file (in-scratch file)
      (lambda (port) (put-bytevector port (u8-list->bytevector (drop-right bytes cut))))
      #:binary #t)
    (in-scratch file)))

(define* (image-layer #:key (flags 1) (kind 0) (depth 0) (mode 0) (opacity 255))
  (chunk #x2004 (little 2 flags kind depth 0 0 mode) opacity (zeros 3) (name "layer")
         (if (= kind 2) (little 4 0) '())))

(define (any-cel layer x y opacity kind z . data)
  (chunk #x2005 (little 2 layer x y) opacity (little 2 kind z) (zeros 5) data))

(define (size-of-rows rows) (little 2 (length (car rows)) (length rows)))

(define* (cel layer rows #:key (x 0) (y 0) (opacity 255) (z 0) raw?)
  (any-cel layer x y opacity (if raw? 0 2) z (size-of-rows rows)
           (if raw? rows (zlib rows))))

(define (linked-cel layer frame)
  (any-cel layer 0 0 255 1 0 (little 2 frame)))

(define (tiles-cel layer rows)
  (any-cel layer 0 0 255 3 0 (size-of-rows rows) (little 2 32)
           (little 4 #x1fffffff #x80000000 #x40000000 #x20000000) (zeros 10)
           (zlib (apply little 4 (concatenate rows)))))

(define* (tile-column tiles #:key (flags 6))
  (chunk #x2023 (little 4 0 flags (length tiles)) (size-of-rows (car tiles)) (zeros 16)
         (name "tiles") (little 4 (size-of (zlib tiles))) (zlib tiles)))

(define (palette . colors)
  (chunk #x2019 (little 4 (length colors) 0 (- (length colors) 1)) (zeros 8)
         (map (lambda (color) (list 0 0 color)) colors)))

(define (tags . tags)
  (define* (tag text first last #:optional (direction 0) (repeats 0))
    (list (little 2 first last) direction (little 2 repeats) (zeros 10) (name text)))
  (chunk #x2018 (little 2 (length tags)) (zeros 8)
         (map (lambda (arguments) (apply tag arguments)) tags)))

(define (slice text . keys)
  "Each of KEYS is a frame and an area, and perhaps then a centre and a pivot."
  (chunk #x2022 (little 4 (length keys) (if (= (length (car keys)) 4) 3 0) 0) (name text)
         (map (match-lambda
                ((frame . numbers) (apply little 4 frame (concatenate numbers))))
              keys)))
