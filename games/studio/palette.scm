;;; The colours that the games share.  Shadows lean to violet and lights to yellow.

(define-module (games studio palette)
  #:use-module (games studio paint)
  #:use-module (srfi srfi-1)
  #:export (night white tone tones sprites sprite inked))

(define night #x221a33)
(define white #xfffdf5)
(define leaf '(#x1d3b45 #x245c4a #x358749 #x5bb14b #x96d654 #xd3ee7c))
(define earth '(#x3d2438 #x5e3640 #x86503f #xad7448 #xd4a05f #xf0d08c))
(define stone '(#x2b2842 #x434463 #x62688a #x8a93ad #xb7c0cf #xe6ecf0))
(define red '(#x571d42 #x932a48 #xd2404a #xf47558 #xffab80))
(define gold '(#x9a4a2c #xd67f2c #xf7b733 #xffe066 #xfff8c4))
(define blue '(#x1f2a5e #x27489a #x2f78c9 #x4fabe8 #x8fdcf5 #xd8f8ff))
(define violet '(#x2a1b47 #x452a6b #x6c3d94 #x9f5cb8 #xd78fd6))
(define skin '(#xe59a78 #xffd3a8))

(define legend
  (append-map (lambda (letters ramp) (map cons (string->list letters) ramp))
              '(".kw" "EFGglL" "ADBbtT" "123456" "QRrpP" "OoyYW" "NUuacC" "XVvmM" "Ss")
              (list (list #f night white) leaf earth stone red gold blue violet skin)))

(define (tones letters)
  "Return the colours that LETTERS stand for in sprites."
  (map (lambda (letter) (assv-ref legend letter)) (string->list letters)))

(define (tone letter)
  "Return the colour that the string LETTER stands for in sprites."
  (first (tones letter)))

(define (sprites text)
  "Return the pictures that stand side by side in TEXT."
  (sketches legend text))

(define (sprite text)
  "Return the one picture in TEXT."
  (first (sprites text)))

(define (inked . parts)
  "Return PARTS with a dark outline."
  (outline night parts))
