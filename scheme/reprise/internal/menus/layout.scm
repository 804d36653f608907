;;; Where a menu's items are: in rows of a grid, of which as many are shown as fit its area.
;;; No text is measured, so a click lands on the same item whatever fonts the machine has.

(define-module (reprise internal menus layout)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal gameplay viewports)
  #:export (make-layout
            layout-columns
            layout-area
            row-height
            rows-shown
            most-scroll
            item-box
            control-box
            inside?))

(define-record-type <layout>
  (%make-layout area columns row-height gap)
  layout?
  (area layout-area)
  (columns layout-columns)
  (row-height row-height)
  (gap layout-gap))

(define (make-layout count area columns height)
  "Return the layout of COUNT items.  AREA and HEIGHT are #f to suit the game's size."
  (unless (and (exact-integer? columns) (> columns 0))
    (fail "a menu's #:columns is a whole number above 0, not ~s" columns))
  (unless (or (not height) (positive-number? height))
    (fail "a menu's #:row-height is a number above 0, not ~s" height))
  (match (whole-area)
    ((_ _ across down)
     (let* ((height (or height (max 12 (quotient down 13))))
            (gap (max 1 (round (/ height 8)))))
       (define (centred)
         (let* ((rows (min (ceiling-quotient count columns)
                           (floor (/ (* 3/4 down) (+ height gap)))))
                (tall (- (* (max rows 1) (+ height gap)) gap))
                (wide (round (min (* 9/10 across) (* height (+ 8 (* 4 columns)))))))
           (list (round (/ (- across wide) 2)) (round (/ (- (+ down height) tall) 2))
                 wide tall)))
       (match (or area (centred))
         ((and area ((? finite-number?) (? finite-number?)
                     (? positive-number?) (? positive-number?)))
          (%make-layout area columns height gap))
         (_ (fail "a menu's #:area is a list of an x, a y, a width and a height, not ~s"
                  area)))))))

(define (rows-shown layout)
  (match layout
    (($ <layout> (_ _ _ tall) _ height gap)
     (max 1 (inexact->exact (floor (/ (+ tall gap) (+ height gap))))))))

(define (most-scroll layout count)
  "Return the last row of COUNT items that can be the first one shown."
  (max 0 (- (ceiling-quotient count (layout-columns layout)) (rows-shown layout))))

(define (item-box layout index scroll)
  "Return (X Y WIDTH HEIGHT) for the item INDEX, or #f if it is not shown from the row
SCROLL."
  (match layout
    (($ <layout> (x y wide _) columns height gap)
     (let ((row (- (quotient index columns) scroll))
           (pitch (/ (+ wide gap) columns)))
       (and (< -1 row (rows-shown layout))
            (list (round (+ x (* pitch (remainder index columns))))
                  (+ y (* row (+ height gap))) (round (- pitch gap)) height))))))

(define (control-box box)
  "Return the part of an item's BOX that is for its value, such as a slider's track."
  (match box
    ((x y width height) (list (+ x (/ width 2)) y (- (/ width 2) (/ height 2)) height))))

(define (inside? box x y)
  (match box
    ((left top width height) (and (<= left x (+ left width)) (<= top y (+ top height))))
    (#f #f)))
