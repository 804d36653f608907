;;; Decoding the cells of a tile layer, from any of Tiled's encodings.  The file has a
;;; global tile id, a gid, for each cell.  The result is a list of runs, as a `grid' field
;;; takes them: each is (COLUMN ROW TILE ...), for tiles that are side by side.

(define-module (reprise internal tiled cells)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal tiled nodes)
  #:use-module (reprise internal tiled tilesets)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-1)
  #:export (cell-reader
            side
            highest-frame))

;; The limit for all the layers of a map together, since a few compressed bytes can stand
;; for any number of cells.
(define most-cells (ash 1 24))

(define largest-coordinate 1000000)
(define side (whole 0 largest-coordinate))
(define coordinate (whole (- largest-coordinate) largest-coordinate))

(define (pack values)
  "Return VALUES, which are gids as numbers or strings, as little-endian bytes."
  (define (check value)
    (or (and (string? value) (< (string-length value) 10)
             (string-every char-set:digit value)
             (string->number value))
        (gid value (lambda (_) (fail-here "~s is not the number of a tile" value)))))
  (uint-list->bytevector (map check values) (endianness little) 4))

(define (unpack text compression size)
  (let ((bytes (or (%decode-base64 (string->utf8 text))
                   (fail-here "its tiles are not valid base64"))))
    (or (match compression
          (#f bytes)
          ((or 'zlib 'gzip) (%unpack-zlib bytes size))
          ('zstd (%unpack-zstd bytes size)))
        (fail-here "its ~a data is damaged, or has more than ~a tiles"
                   compression (/ size 4)))))

(define in-value (char-set-complement (char-set-adjoin char-set:whitespace #\,)))

(define (read-gids layer area width height)
  "Return the gids of AREA, which is LAYER or a chunk of it, as little-endian bytes."
  (let* ((size (* 4 width height))
         (bytes (match (list (get layer "encoding" (choice 'csv 'base64))
                             (assoc-ref area "data"))
                  ((_ (? vector? values)) (pack (vector->list values)))
                  (('csv (? string? text)) (pack (string-tokenize text in-value)))
                  (('base64 (? string? text))
                   (unpack text (get layer "compression" (choice 'zlib 'gzip 'zstd)) size))
                  (_ (fail-here "it has no tile data")))))
    (unless (= (bytevector-length bytes) size)
      (fail-here "it has ~a tiles, where ~a by ~a takes ~a"
                 (quotient (bytevector-length bytes) 4) width height (* width height)))
    bytes))

(define (gid->tile gid flags)
  "Return the tile of GID.  FLAGS are what its highest bits stand for."
  (let ((index (gid-index gid)))
    (cond ((zero? index) #f)
          ((= gid index) (- index 1))
          (else (cons (- index 1)
                      (filter-map (lambda (flag bit) (and (logbit? bit gid) flag))
                                  flags '(31 30 29 28)))))))

(define (gids->runs bytes flags left top width height)
  (define (row->runs y)
    (let loop ((x (- width 1)) (tiles '()) (runs '()))
      (let ((tile (and (>= x 0)
                       (gid->tile (bytevector-u32-ref bytes (* 4 (+ x (* y width)))
                                                      (endianness little))
                                  flags))))
        (cond (tile (loop (- x 1) (cons tile tiles) runs))
              ((pair? tiles) (loop x '() (cons (cons* (+ left x 1) (+ top y) tiles) runs)))
              ((>= x 0) (loop (- x 1) '() runs))
              (else runs)))))
  (if (zero? width) '() (append-map row->runs (iota height))))

(define (fold-frames combine start runs)
  (fold (lambda (run so-far)
          (fold (lambda (tile so-far) (combine (if (pair? tile) (car tile) tile) so-far))
                so-far (cddr run)))
        start runs))

(define (highest-frame runs)
  (fold-frames max -1 runs))

(define (cell-reader tilesets infinite? hexagonal?)
  "Return a procedure that gives the runs of the node of a layer, for one map."
  (define cells-left most-cells)
  (define flags `(flip-x flip-y ,@(if hexagonal? '(turn-60 turn-120) '(transpose))))
  (define (area->runs layer area left top)
    (let ((width (need area "width" side))
          (height (need area "height" side)))
      (set! cells-left (- cells-left (* width height)))
      (when (negative? cells-left)
        (fail-here "it is ~a by ~a, and a map may have ~a cells in all its layers"
                   width height most-cells))
      (gids->runs (read-gids layer area width height) flags
                  (+ left (get layer "x" coordinate 0)) (+ top (get layer "y" coordinate 0))
                  width height)))
  (define (chunk->runs layer chunk)
    (let ((left (need chunk "x" coordinate))
          (top (need chunk "y" coordinate)))
      (within ("chunk at ~a, ~a" left top)
        (area->runs layer chunk left top))))
  (define (blank? layer)
    (match (assoc-ref layer "data")
      ((or #f #()) #t)
      (data (and (string? data) (string-every char-set:whitespace data)))))
  (lambda (layer)
    (let ((runs (if (and (blank? layer) (or infinite? (assoc "chunks" layer)))
                    (append-map (lambda (chunk) (chunk->runs layer chunk))
                                (get layer "chunks" nodes '()))
                    (area->runs layer layer 0 0))))
      (unless (null? runs)
        (let ((highest (highest-frame runs)))
          (locate-gid (+ highest 1) tilesets)
          (locate-gid (+ (fold-frames min highest runs) 1) tilesets)))
      runs)))
