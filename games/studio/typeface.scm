;;; Saving letters as a bitmap font.

(define-module (games studio typeface)
  #:use-module (games studio files)
  #:use-module (games studio paint)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:export (save-font))

(define (row-bits glyph y)
  (apply + (series 8 (lambda (x) (if (pixel glyph x y) (ash 128 (- x)) 0)))))

(define write-glyph
  (match-lambda
    ((character . glyph)
     (let ((code (char->integer character)) (advance (+ (width glyph) 1)))
       (format #t "STARTCHAR uni~:@(~4,'0x~)~%ENCODING ~a~%" code code)
       (format #t "SWIDTH ~a 0~%DWIDTH ~a 0~%" (* 100 advance) advance)
       (format #t "BBX ~a 9 0 -2~%BITMAP~%~:@(~{~2,'0x~%~}~)ENDCHAR~%"
               (width glyph) (series 9 (lambda (y) (row-bits glyph y))))))))

(define (save-font name family glyphs)
  "Save GLYPHS, an alist from characters to pictures, as the BDF file NAME."
  (with-output-to-file (output-file name)
    (lambda ()
      (format #t "STARTFONT 2.1
FONT -Reprise-~a-Medium-R-Normal--10-100-72-72-P-50-ISO10646-1
SIZE 10 72 72
FONTBOUNDINGBOX ~a 9 0 -2
STARTPROPERTIES 7
FAMILY_NAME \"Reprise ~a\"
PIXEL_SIZE 10
FONT_ASCENT 8
FONT_DESCENT 2
DEFAULT_CHAR 63
CHARSET_REGISTRY \"ISO10646\"
CHARSET_ENCODING \"1\"
ENDPROPERTIES
CHARS ~a~%" family (apply max (map (compose width cdr) glyphs)) family (length glyphs))
      (for-each write-glyph (sort glyphs (lambda (a b) (char<? (car a) (car b)))))
      (format #t "ENDFONT~%"))))
