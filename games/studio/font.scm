;;; Makes pixel.bdf, the games' font: guile -L . games/studio/font.scm games/studio

(use-modules (games studio files)
             (games studio lettering)
             (games studio paint)
             (ice-9 format)
             (ice-9 match))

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

(with-output-to-file (output-file "pixel.bdf")
  (lambda ()
    (format #t "STARTFONT 2.1
FONT -Reprise-Pixel-Medium-R-Normal--10-100-72-72-P-50-ISO10646-1
SIZE 10 72 72
FONTBOUNDINGBOX 7 9 0 -2
STARTPROPERTIES 7
FAMILY_NAME \"Reprise Pixel\"
PIXEL_SIZE 10
FONT_ASCENT 8
FONT_DESCENT 2
DEFAULT_CHAR 63
CHARSET_REGISTRY \"ISO10646\"
CHARSET_ENCODING \"1\"
ENDPROPERTIES
CHARS ~a~%" (length glyphs))
    (for-each write-glyph (sort glyphs (lambda (a b) (char<? (car a) (car b)))))
    (format #t "ENDFONT~%")))
