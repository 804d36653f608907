;;; The card below the menu, which tells of the tower under the mouse, or else of a ware.

(define-module (games tower-defense card)
  #:use-module (games tower-defense building)
  #:use-module (games tower-defense controls)
  #:use-module (games tower-defense effects)
  #:use-module (games tower-defense panel) ;for #:after
  #:use-module (games tower-defense towers)
  #:use-module (games tower-defense widgets)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 format)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (srfi srfi-1))

(define (row-top row)
  (+ 161 (* 10 row)))

(define (draw-row row text color)
  (draw-label text 392 (row-top row) color #:width 82))

(define (whole number)
  (number->string (inexact->exact (round number))))

(define (figures ref)
  "Return the (label value) of each figure of a tower, whose fields REF reads."
  `(("Damage" ,(whole (ref payload 'damage)))
    ("Shots/s" ,(format #f "~,1f" (/ 1 (ref tower 'reload))))
    ("Range" ,(whole (ref tower 'range)))
    ,@(if (positive? (ref payload 'chill))
          `(("Slow %" ,(whole (* 100 (ref payload 'chill)))))
          '())))

(define (figures-of template)
  (figures (lambda (component field) (template-ref template component field))))

(define (draw-figure-rows first-row rows)
  (for-each (match-lambda*
              (((label value) row)
               (draw-row row label silver)
               (draw-label value 472 (row-top row) white #:align 'right)))
            rows (iota (length rows) first-row)))

(define (draw-ware-card template)
  (draw-row 0 (template-ref template ware 'name) green)
  (draw-row 1 (template-ref template ware 'blurb) white)
  (when (template-has? template tower)
    (draw-figure-rows 4 (figures-of template))))

(define (draw-tower-card entity)
  (define now (figures (lambda (component field) (field-ref entity component field))))
  (define compare
    (match-lambda* (((label old) (_ new)) (list label (string-append old "→" new)))))
  (with-entity entity ((w ware))
    (draw-row 0 w.name green)
    (draw-figure-rows 1.2 (if w.upgrade (map compare now (figures-of w.upgrade)) now))
    (when w.upgrade
      (draw-row 5.5 (format #f "Click: upgrade~%for ~a gold" (price-of w.upgrade))
                (if (affordable? w.upgrade) yellow red)))
    (draw-row 7.6 (format #f "X: sell for ~a" (refund entity)) silver)))

(define-system draw-card ((h hand)) #:set interface #:after draw-frame
  (draw-plate 388 158 88 91 night night)
  (cond ((and=> (pointed-spot) tower-at) => draw-tower-card)
        ((find pointed-at? (entities offer))
         => (lambda (entity) (draw-ware-card (field-ref entity offer 'ware))))
        (else (draw-ware-card h.ware))))
