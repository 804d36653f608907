;;; Saying what a file is, when it could not be read as what it was given for.

(define-module (reprise internal load file-kinds)
  #:use-module (ice-9 binary-ports)
  #:use-module (ice-9 iconv)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (srfi srfi-1)
  #:export (call-naming-kind))

;; Each is (USE PHRASE SIGN ...).  USE is what the engine reads such a file as, or else
;; advice.  A sign is the end of a name, or a list of an offset and the bytes there; or of
;; #f and bytes that are anywhere near the start; or (all SIGN ...).  The first kind with
;; any of its signs wins.
(define kinds
  (let ((png "export it as a PNG")
        (editor "levels are made with Tiled or LDtk"))
    `((,png "a Photoshop document" (0 "8BPS"))
      (,png "a Krita document" (30 "mimetypeapplication/x-krita"))
      (,png "an OpenRaster image" (30 "mimetypeimage/openraster"))
      (,png "a Clip Studio document" (0 "CSFCHUNK"))
      (,png "a Paint.NET document" (0 "PDN3"))
      (,png "a Procreate document" ".procreate")
      (,png "a Pyxel Edit document" ".pyxel")
      (,png "a Pixelorama project" ".pxo")
      (,png "a Piskel project" ".piskel")
      (,png "an AVIF image" (4 "ftypavi"))
      (,png "a HEIF image" (4 "ftyphei") (4 "ftypmif1"))
      (,png "a JPEG XL image" (0 "\xff\n") (4 "JXL "))
      (,png "a JPEG 2000 image" (4 "jP  "))
      (,png "an OpenEXR image" (0 "v/1\x01"))
      (,png "a Radiance image" (0 "#?RADIANCE"))
      (,png "a DDS texture" (0 "DDS "))
      (,png "a KTX texture" (1 "KTX "))
      (,png "a PDF document" (0 "%PDF"))
      (#f "an Adobe palette" (0 "ASEF"))
      (#f "a Blender file" (0 "BLENDER"))
      (#f "a ZIP archive" (0 "PK\x03\x04"))
      ("export it as Ogg or WAV" "an MP4 file" (4 "ftyp"))
      ("export it as Ogg or WAV" "a MIDI file" (0 "MThd"))
      ("name the .aseprite file itself" "the data of a sheet that Aseprite exported"
       (#f "aseprite.org/\""))
      (,editor "an Ogmo Editor file" ".ogmo" (#f "\"ogmoVersion\""))
      (,editor "a Godot scene" (0 "[gd_scene"))
      ("name one of its maps" "a Tiled world" (all ".world" (0 "{")))
      ("name one of its maps" "a Tiled project" ".tiled-project")
      ("name a map that uses it" "a Tiled tileset" ".tsx" ".tsj")
      ("name its project, as in \"world.ldtk#Level_0\"" "one level of an LDtk project"
       ".ldtkl")
      (level "an LDtk project" ".ldtk")
      ("give it a name that ends in .ldtk" "an LDtk project" (#f "\"LDtk Project JSON\""))
      (level "a Tiled map" ".tmx" ".tmj")
      (image "an Aseprite file" (4 "\xe0\xa5"))
      (image "a PNG image" (0 "\x89PNG"))
      (image "a JPEG image" (0 "\xff\xd8\xff"))
      (image "a GIF image" (0 "GIF8"))
      (sound "a WAV sound" (8 "WAVE"))
      (sound "an Ogg file" (0 "OggS"))
      (sound "a FLAC sound" (0 "fLaC")))))

(define (start-of file)
  "Return the first bytes of FILE, each as a character, or #f."
  (false-if-exception
   (and (eq? (stat:type (stat file)) 'regular)
        (bytevector->string (call-with-input-file file
                              (lambda (port) (get-bytevector-n port 1024))
                              #:binary #t)
                            "ISO-8859-1"))))

(define (kind-of file)
  (define start (start-of file))
  (define shows?
    (match-lambda
      (('all . signs) (every shows? signs))
      ((#f text) (string-contains start text))
      ((offset text) (eqv? offset (string-contains start text
                                                   (min offset (string-length start)))))
      (suffix (string-suffix-ci? suffix file))))
  (and start (find (lambda (kind) (any shows? (cddr kind))) kinds)))

(define (call-naming-kind use file thunk)
  "Call THUNK, which reads FILE for a USE: image, sound or level.  If that fails and the
file is of a known kind that has no such use, the error says so."
  (with-exception-handler
      (lambda (error)
        (match (kind-of file)
          ((or #f ((? (lambda (own) (eq? own use))) . _)) (raise-exception error))
          ((advice phrase . _)
           (fail "cannot read the ~a ~a: it is ~a~a" use file phrase
                 (if (string? advice) (string-append "; " advice) "")))))
    thunk
    #:unwind? #t #:unwind-for-type 'reprise-error))
