;;; Measuring and drawing text: a string, or a list of strings and (COLOR STRING).

(define-module (reprise internal draw text)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw fonts)
  #:use-module (reprise internal timeline answers)
  #:export (text-size
            text-length
            draw-text))

(define (text-spans text color)
  "Return TEXT, which is not one string, as a list of (COLOR STRING)."
  (define (refuse object)
    (fail "expected a string of text, or a list of strings and (COLOR STRING), but got ~s"
          object))
  (unless (list? text)
    (refuse text))
  (map (match-lambda
         ((? string? string) (list color string))
         ((and span ((? number?) (? string?))) span)
         (_ (refuse text)))
       text))

(define-helper (text->string text)
  (if (string? text)
      text
      (string-concatenate (map cadr (text-spans text #f)))))

;; Another machine has other fonts and libraries, so a tick's answers are recorded.  Each
;; has its question with it, since a game that has been edited may ask a different one.
(define (measurement question measure)
  "Return the value of the thunk MEASURE; or in a replay, what it was for QUESTION."
  (match (observing measurement (cons question (measure)))
    ((asked . answer) (if (equal? asked question) answer (measure)))
    (_ (measure))))

(define* (text-size text #:key font size width)
  "Return the width and the height that `draw-text' would give TEXT, as two values."
  (let ((string (string-copy (text->string text))))
    (define (measure)
      (or (call-with-fonts font size
                           (lambda (fonts size) (%text-size fonts string size width)))
          '(0.0 0.0)))
    (apply values (measurement (list string font size width) measure))))

(define (text-length text)
  "Return how many letters TEXT has, as #:reveal counts them."
  (let ((string (string-copy (text->string text))))
    (measurement string (lambda () (%count-letters string)))))

(define-with-points (draw-text text (x y) color
                               #:key font size (align 'left) width reveal (alpha 1))
  "Draw TEXT, a string or a list of strings and (COLOR STRING), below Y, in lines of at most
WIDTH.  X is at the `left', `center' or `right' of each, as ALIGN says.  REVEAL is how many
of its letters to show."
  (unless (or (not reveal) (real? reveal))
    (check-option #f #:reveal "a number of letters" reveal))
  (let ((alignment (match align
                     ('left 0) ('center 1/2) ('right 1)
                     (_ (check-option #f #:align "left, center or right" align))))
        (string (text->string text))
        (spans (and (not (string? text)) (text-spans text color))))
    (call-with-fonts font size
                     (lambda (fonts size)
                       (%draw-text fonts string size width x y alignment
                                   (if spans (list->vector spans) color) alpha reveal)))
    *unspecified*))
