;;; The Watches panel: each `watch' beside its line of source, as text, recent values, a
;;; plot or a colour.

(define-module (reprise internal panels watches)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module ((reprise) #:select (alive?))
  #:use-module (reprise draw)
  #:use-module ((reprise inspect) #:select (entity-label))
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base source-lines)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise internal panels throttle)
  #:use-module (reprise tools)
  #:use-module (reprise ui)
  #:use-module (reprise watches)
  #:use-module (srfi srfi-1))

(define background #x1b1a26)

;;; Rows.

(define-record-type <row>
  (make-row watch source name due? picture)
  row?
  (watch row-watch)
  (source row-source)
  (name row-name)                       ;which stays the same when its line moves
  (due? row-throttle)                   ;for a new picture
  (picture row-picture set-row-picture!)) ;a thunk that shows its values, or #f

(define frames-a-picture 6)

(define (watch->row watch lines)
  (let ((line (if (<= (watch-line watch) (vector-length lines))
                  (vector-ref lines (- (watch-line watch) 1))
                  ""))
        (form (string-append "(watch " (watch-expression watch) ")")))
    ;; Code from an editor may not have been saved.
    (make-row watch (if (string-contains line "(watch") (string-trim-both line) form)
              (simple-format #f "~a ~a" (watch-definition watch) form)
              (make-throttle frames-a-picture #:phase (watch-line watch))
              #f)))

(define (rows-of watches)
  "Return the rows of WATCHES, with a string before those of each definition."
  (match watches
    (() '())
    ((first . _)
     (receive (siblings rest)
         (span (lambda (watch)
                 (and (eq? (watch-definition watch) (watch-definition first))
                      (equal? (watch-file watch) (watch-file first))))
               watches)
       (let ((lines (file-lines (watch-file first))))
         `(,(simple-format #f "~a, ~a:~a" (or (watch-definition first) "top level")
                           (basename (watch-file first)) (watch-line first))
           ,@(map (lambda (watch) (watch->row watch lines)) siblings)
           ,@(rows-of rest)))))))

;;; Pictures.  Each is a thunk that shows a watch's values.

(define strip-height 17)
(define most-points 60)

(define (text-picture text color)
  (lambda () (label text #:color color)))

(define (plot numbers width)
  "Return a picture of NUMBERS, the latest first and at the right."
  (let* ((least (apply min numbers))
         (most (apply max numbers))
         (range (- (/ most 2) (/ least 2)))) ;which cannot overflow
    (define (point number age)
      (list (- width (* age (/ width (- most-points 1.0))))
            (if (zero? range)
                (/ strip-height 2.0)
                (+ 1 (* (- strip-height 2) (/ (- (/ most 2) (/ number 2)) range))))))
    (let ((points (map point numbers (iota (length numbers)))))
      (lambda ()
        (with-surface ('plot width strip-height)
          (draw-rectangle 0 0 width strip-height background)
          (draw-lines points bright))
        (when (widget-hovered?)
          (tooltip (simple-format #f "from ~a to ~a" least most)))))))

(define (swatch color)
  (lambda ()
    (with-surface ('swatch 40 strip-height)
      (draw-rectangle 0 0 40 strip-height color))))

(define (plottable value)
  (match value
    ((? boolean?) (if value 1.0 0.0))
    (_ (and (real? value) (finite? value) (exact->inexact value)))))

(define (->color value)
  (match value
    ((? boolean?) (if value bright background))
    ((? exact-integer?) (and (<= 0 value #xffffff) value))
    (_ (and (real? value) (<= 0 value 1)
            (* #x010101 (inexact->exact (round (* value 255))))))))

(define (hexadecimal color)
  (string-append "#x" (string-pad (number->string color 16) 6 #\0)))

(define (picture-of watch style entity width)
  "Return a picture of WATCH's values, and of whose the latest is."
  (let ((picture (values-picture watch style entity width)))
    (match (watch-samples watch #:entity entity #:most 1)
      (((_ (? alive? whose) _))
       (let ((text (simple-format #f "of ~a" (entity-label whose))))
         (lambda () (picture) (same-line) (label text #:color dim))))
      (_ picture))))

(define (values-picture watch style entity width)
  (define (captioned picture text)
    (lambda () (picture) (same-line) (label text)))
  (match (watch-samples watch #:entity entity #:most 1)
    (() (text-picture "no value yet" dim))
    (((_ whose value))
     (let ((text (watch-text watch #:entity entity)))
       (case style
         ((recent) (text-picture (watch-text watch #:entity entity #:most 8) #f))
         ((plot)
          (match (filter-map (compose plottable third)
                             (watch-samples watch #:entity whose #:most most-points))
            ((and numbers (_ _ . _)) (captioned (plot numbers (max 30 (- width 130))) text))
            (_ (text-picture text #f))))
         ((colour)
          (match (->color value)
            (#f (text-picture (string-append text " is no colour") dim))
            (color (captioned (swatch color)
                              (if (exact-integer? value) (hexadecimal value) text)))))
         (else (text-picture text #f)))))))

;;; The panel.

(define (show-values row styles entity)
  (let ((chosen (choice (hash-ref styles (row-name row) 'text) '(text recent plot colour))))
    (when chosen
      (hash-set! styles (row-name row) chosen))
    (same-line)
    (when (or ((row-throttle row)) chosen (not (row-picture row)))
      (receive (width _) (room)
        (set-row-picture! row (picture-of (row-watch row) (hash-ref styles (row-name row))
                                          entity (floor width)))))
    ((row-picture row))))

(define (show-rows rows styles entity)
  (define width (receive (width _) (room) (max 100 (* 20 (floor (/ (- width 20) 20))))))
  ;; A table keeps the widths that it was first given, so each width has its own.
  (table width `(("Source" ,(* 0.45 width)) ("Value" ,(* 0.55 width))) (vector-length rows)
         (lambda (index column)
           (match (cons column (vector-ref rows index))
             ((0 . (? string? heading)) (label heading #:color dim))
             ((0 . row) (label (row-source row)) (tooltip (row-source row)))
             ((1 . (? row? row)) (show-values row styles entity))
             (_ #t)))))

(define-panel watches ((selected? #f) (styles (make-hash-table)) (known '(none)) (rows #()))
  (unless (eq? known (watches))
    (set! known (watches))
    (set! rows (list->vector (rows-of known))))
  (when (checkbox "Only the selected entity" selected?)
    (set! selected? (not selected?)))
  (when (and selected? (not (selected-entity)))
    (same-line)
    (label "(none is)" #:color dim))
  (if (null? known)
      (label "Put (watch ...) around any expression to see its values here."
             #:color dim #:wrap? #t)
      (show-rows rows styles (and selected? (selected-entity)))))
