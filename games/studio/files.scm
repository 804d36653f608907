;;; Saving pictures and sounds, in the folder that the command line names.

(define-module (games studio files)
  #:use-module (games studio paint)
  #:use-module ((games studio synth) #:select (level mix sample-rate))
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 match)
  #:use-module (rnrs bytevectors)
  #:use-module (srfi srfi-4)
  #:use-module (system foreign)
  #:use-module (system foreign-library)
  #:export (output-file save-picture save-sound save-effect))

(define (output-file name)
  "Return the file called NAME in the output folder."
  (match (command-line)
    ((_ folder) (in-vicinity folder name))
    ((script . _)
     (format (current-error-port) "usage: guile -L . ~a FOLDER~%" script)
     (exit 2))))

(define-syntax-rule (define-foreign name library result c-name argument ...)
  (define name
    (foreign-library-function library c-name
                              #:return-type result #:arg-types (list argument ...))))

(define-foreign make-surface "libSDL2" '* "SDL_CreateRGBSurfaceFrom"
  '* int int int int uint32 uint32 uint32 uint32)
(define-foreign free-surface "libSDL2" void "SDL_FreeSurface" '*)
(define-foreign sdl-error "libSDL2" '* "SDL_GetError")
(define-foreign save-png "libSDL2_image" int "IMG_SavePNG" '* '*)
(define-foreign open-sound "libsndfile" '* "sf_open" '* int '*)
(define-foreign write-samples "libsndfile" int64 "sf_write_float" '* '* int64)
(define-foreign close-sound "libsndfile" int "sf_close" '*)
(define-foreign sound-error "libsndfile" '* "sf_strerror" '*)
(define-foreign set-page-checksum! "libogg" void "ogg_page_checksum_set" '*)

(define (save-picture name picture)
  "Save PICTURE as the PNG file NAME."
  (let* ((file (output-file name))
         (w (width picture))
         (h (height picture))
         (argb (make-u32vector (* w h) 0)))
    (do ((i 0 (+ i 1))) ((= i (* w h)))
      (and=> (pixel picture
                    (+ (left picture) (remainder i w)) (+ (top picture) (quotient i w)))
             (lambda (color) (u32vector-set! argb i (logxor color #xff000000)))))
    (let ((surface (make-surface (bytevector->pointer argb) w h 32 (* 4 w)
                                 #xff0000 #xff00 #xff #xff000000)))
      (unless (zero? (save-png surface (string->pointer file)))
        (error "cannot save" file (pointer->string (sdl-error))))
      (free-surface surface)
      ;; The surface only borrows the pixels: using them here keeps them alive.
      (bytevector-fill! argb 0))))

(define (reset-serial-number! file)
  "Zero the stream number that libsndfile takes from the clock for the Ogg FILE, so that
the same sound always makes the same bytes."
  (let ((bytes (call-with-input-file file get-bytevector-all #:binary #t)))
    (let next ((page 0))
      (when (< page (bytevector-length bytes))
        (let* ((segments (bytevector-u8-ref bytes (+ page 26)))
               (head (+ 27 segments))
               (body (apply + (map (lambda (i) (bytevector-u8-ref bytes i))
                                   (iota segments (+ page 27))))))
          (bytevector-u32-set! bytes (+ page 14) 0 (endianness little))
          (set-page-checksum!
           (make-c-struct (list '* long '* long)
                          (list (bytevector->pointer bytes page) head
                                (bytevector->pointer bytes (+ page head)) body)))
          (next (+ page head body)))))
    (call-with-output-file file (lambda (port) (put-bytevector port bytes)) #:binary #t)))

(define (save-sound name samples)
  "Save SAMPLES as the file NAME: Ogg Vorbis if it ends in .ogg, or else 16-bit WAV."
  (let* ((file (output-file name))
         (ogg? (string-suffix? ".ogg" name))
         (write-mode #x20) (ogg-vorbis #x200060) (wav-16 #x010002)
         (sound (open-sound (string->pointer file) write-mode
                            (make-c-struct (list int64 int int int int int)
                                           (list 0 sample-rate 1
                                                 (if ogg? ogg-vorbis wav-16) 0 0))))
         (count (f32vector-length samples)))
    (when (or (null-pointer? sound)
              (< (write-samples sound (bytevector->pointer samples) count) count))
      (error "cannot save" file (pointer->string (sound-error sound))))
    (close-sound sound)
    (when ogg? (reset-serial-number! file))))

(define (save-effect name decibels . cues)
  "Save CUES, mixed and brought to the level DECIBELS, as the file NAME."
  (save-sound name (level decibels (apply mix cues))))
