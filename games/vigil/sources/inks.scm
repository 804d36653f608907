;;; Vigil's colours: the studio's, and five more.  A colour that has a channel at its
;;; highest shines in the dark.

(define-module (games vigil sources inks)
  #:use-module (games studio paint)
  #:use-module (games studio palette)
  #:export (blood frost venom orchid flame drawings drawing shadow))

(define blood #xff4f6a)
(define frost #x6fe8ff)
(define venom #xb0ff6a)
(define orchid #xff8cf0)
(define flame #xff9a3c)

(define legend
  (let ((letters ".kwEFGglLADBbtT123456QRrpPOoyYWNUuacCXVvmMS"))
    (map cons
         (string->list (string-append "xzhjf" letters))
         (cons* blood frost venom orchid flame (tones letters)))))

(define (drawings text)
  "Return the pictures that stand side by side in TEXT."
  (sketches legend text))

(define (drawing text)
  (car (drawings text)))

(define (shadow x y radius)
  (ellipse x y radius (* 0.4 radius) (translucent #x0b0818 0.45)))
