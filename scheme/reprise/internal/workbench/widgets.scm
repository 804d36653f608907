;;; Immediate-mode widgets, over Dear ImGui.  Each draws itself and returns what the user
;;; has just done with it.  ImGui's begin and end calls are paired by forms such as
;;; `with-region', so however a panel's code ends, ImGui is left in order.

(define-module (reprise internal workbench widgets)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug summaries)
  #:use-module (srfi srfi-1)
  #:export (widget-spy
            call-in-scope
            label
            button
            checkbox
            selectable
            choice
            slider
            text-box
            value-box
            same-line
            separator
            tooltip
            show-notice
            with-id
            with-region
            with-fold
            with-popup
            close-popup!
            popup-shown?
            table
            call-with-surface
            with-surface
            room
            widget-hovered?
            widget-active?
            widget-pointer
            modifier-down?))

(define (typable? value)
  "Return true if VALUE is short, and its text reads back as an equal value.  An entity
is shown by its name, which does not."
  (define left 300)
  (let check ((value value))
    (set! left (- left 1))
    (cond ((%scalar? value) (not (surely-entity? value)))
          ((negative? left) #f)
          ((pair? value) (and (check (car value)) (check (cdr value))))
          ((string? value) (< (string-length value) 2000))
          ((array? value)
           (and (= (array-rank value) 1) (< (array-length value) left)
                (every check (array->list value))))
          (else #f))))

(define (text-of object)
  "Return OBJECT as a string, a symbol or a small integer."
  (cond ((or (string? object) (symbol? object)) object)
        ((and (exact-integer? object) (< -100000000 object 100000000)) object)
        ((number? object) (number->string object))
        ((not object) "#f")
        ((%datum-hash object) (object->string object))
        (else (object->string (abridge object)))))

(define (string-of object)
  (cond ((symbol? object) (symbol->string object))
        ((number? object) (number->string object))
        (else (text-of object))))

;; For tests: #f, or a procedure to be told the name and the box of each widget that can be
;; seen.
(define widget-spy (make-parameter #f))

(define-syntax-rule (spied name expression)
  (let ((result expression))
    (when (and (widget-spy) (%ui-state %visible))
      ((widget-spy) name (%ui-state %box)))
    result))

;;; Scopes.

(define (call-in-scope open procedure)
  "If the thunk OPEN opens a scope, call PROCEDURE on what it returned, and close that."
  (let ((depth (%ui-depth)))
    (dynamic-wind (lambda () #t)
                  (lambda () (and=> (open) procedure))
                  (lambda () (%ui-leave! depth)))))

(define-syntax-rule (in-scope open body ...)
  (call-in-scope (lambda () open) (lambda (_) body ...)))

(define-syntax-rule (with-id id body body* ...)
  "Tell the widgets in BODY from others of the same names by ID."
  (in-scope (%ui-id (text-of id)) body body* ...))

(define* (open-region id #:key (width 0) (height 0))
  (%ui-region (text-of id) width height))

(define-syntax-rule (with-region (id option ...) body body* ...)
  "Put BODY in an area that scrolls by itself."
  (in-scope (open-region id option ...) body body* ...))

(define* (open-fold text #:key open?)
  (spied text (%ui-fold (text-of text) open?)))

(define-syntax-rule (with-fold (text option ...) body body* ...)
  "Show TEXT, and BODY under it once the user has unfolded that."
  (in-scope (open-fold text option ...) body body* ...))

;; Whether a popup has been shown in this frame, or between frames in the last.
(define popup-shown? (make-variable #f))

(define (open-popup id opening?)
  (and (%ui-popup (text-of id) opening?)
       (begin (variable-set! popup-shown? #t) #t)))

(define-syntax-rule (with-popup (id opening?) body body* ...)
  "Show BODY by the mouse, from when OPENING? is true until the user has done with it."
  (let ((now? opening?))
    (in-scope (open-popup id now?) body body* ...)))

(define (close-popup!)
  "Close the popup that this is in."
  (%ui-close-popup))

(define* (table id columns count show-cell #:key (height 0) (before (const #t))
                (row-id identity))
  "Show COUNT rows under COLUMNS, each a list of a heading and a width.  Call BEFORE on the
first row that can be seen and the number of them, and then SHOW-CELL on the row and the
column of each cell."
  (define width
    (match columns
      ((? list? ((_ _) ...)) (length columns))
      (_ (fail "expected a list of (heading width) for the columns, but got ~s" columns))))
  (define (show-row row)
    (with-id (row-id row)
      (do ((column 0 (+ column 1))) ((= column width))
        (when (%ui-cell column)
          (show-cell row column)))))
  (in-scope (%ui-table (text-of id) width height)
    (for-each (match-lambda ((heading width) (%ui-column (text-of heading) width))) columns)
    (match (%ui-rows count)
      ((first . end)
       (before first (- end first))
       (do ((row first (+ row 1))) ((= row end))
         (show-row row))
       (%ui-skip-rows (- count end))))))

;;; Widgets.

(define* (label text #:key color wrap?)
  "Show TEXT."
  (spied text (%ui-label (text-of text) color wrap?)))

(define* (button text #:key selected?)
  "Show a button, and return true if it has been clicked."
  (spied text (%ui-button (text-of text) selected?)))

(define (checkbox text on?)
  "Show a box that is ticked if ON?, and return true if it has been clicked."
  (spied text (%ui-checkbox (text-of text) on?)))

(define* (selectable text #:key selected? color)
  "Show TEXT as a row of a list, and return true if it has been clicked."
  (spied text (%ui-selectable (text-of text) selected? color)))

(define (choice text options)
  "Show a button that lists OPTIONS, or what that thunk returns, and return the one that has
been chosen, or #f."
  (with-popup (text (button (string-append (string-of text) " ▾")))
    (fold (lambda (option chosen) (if (selectable option) option chosen))
          #f (if (procedure? options) (options) options))))

(define* (slider id value least most #:key (width 0))
  "Show VALUE on a scale, and return the float that it has been dragged to, or #f."
  (spied id (%ui-slider (text-of id) value least most width)))

(define* (text-box id text #:key (hint "") (width 0) (height 0)
                   (live? (and (number? height) (not (zero? height)))) color)
  "Show TEXT to be edited.  Return the new text when the user has finished, or if LIVE? as
it changes; and otherwise #f.  While it is being edited, the box does not follow TEXT."
  (spied id (%ui-text-box (text-of id) text hint width height live? color)))

(define (brief value)
  "Return VALUE as it would be typed, but a float to three places."
  (cond ((eqv? value 0.0) "0.0")
        ((and (real? value) (inexact? value) (< 1e-3 (abs value) 1e12))
         (three-places value))
        ((string? value) (object->string value))
        (else (string-of value))))

;; Printing a float takes ten times as long as printing two integers.
(define (three-places float)
  (let* ((thousandths (inexact->exact (round (* (abs float) 1000))))
         (digits (number->string (+ 1000 (remainder thousandths 1000))))
         (places (max 1 (string-skip-right digits #\0))))
    (string-append (if (< float 0) "-" "") (number->string (quotient thousandths 1000))
                   "." (substring digits 1 (+ places 1)))))

(define (read-datum text)
  (define (read-two port)
    (let ((datum (read port)))
      (cons datum (read port))))
  (match (false-if-exception (call-with-input-string text read-two))
    (((and datum (not (? eof-object?))) . (? eof-object?)) datum)
    (_ (fail "type one value, such as 1.5, a-name or \"some text\", not ~a"
             (if (string-null? text) "nothing" text)))))

(define* (value-box id value #:key (width 0) color (checkbox? (boolean? value)))
  "Show VALUE to be edited, and return a list of the new one when the user has finished, or
#f.  What is typed is read, and not evaluated.  Meanwhile the live value is beside it."
  (if checkbox?
      (and (with-id id (checkbox "" value)) (list (not value)))
      ;; What would not read back is only a hint, in an empty box.
      (let* ((whole? (if (number? value) (not (surely-entity? value)) (typable? value)))
             (text (if whole? (brief value) (value-summary value)))
             (edited (text-box id (if whole? text "") #:hint (if whole? "" text)
                               #:width width #:color color)))
        (when (widget-active?)
          (show-beside (string-append "now " text)))
        (and edited
             (if whole?
                 (or (%scalar? value) (not (string=? edited text)))
                 (string-skip edited char-set:whitespace))
             (list (read-datum edited))))))

(define (show-notice text x y)
  "Show TEXT over everything, as near to X, Y as it fits."
  (%ui-tooltip text x y)
  (when (widget-spy)
    ((widget-spy) text (list x y 0 0))))

(define (show-beside text)
  (match (%ui-state %box)
    ((x y width _) (show-notice text (+ x width 4) (- y 2)))))

(define (same-line)
  "Put the next widget to the right of the last."
  (%ui-same-line))

(define (separator)
  "Draw a line across."
  (%ui-separator))

(define (tooltip text)
  "Show TEXT while the mouse is over the last widget."
  (when (widget-hovered?)
    (match (%ui-state %pointer)
      ((x y . _) (%ui-tooltip (text-of text) (+ x 14) (+ y 10))))))

(define* (call-with-surface id width height thunk #:key (across width) coarse?)
  (%ui-surface (text-of id) width height across coarse?
               (lambda () (spied id (with-phase 'draw (thunk))))))

(define-syntax-rule (with-surface (id width height) body body* ...)
  "Show what BODY draws with (reprise draw), in an area of WIDTH by HEIGHT."
  (call-with-surface id width height (lambda () body body* ...)))

;;; The state of the layout and the mouse.

(define (room)
  "Return the width and the height that are left, as two values."
  (apply values (cddr (%ui-state %room))))

(define (widget-hovered?)
  "Return true if the mouse is over the last widget."
  (%ui-state %hovered))

(define (widget-active?)
  "Return true while the last widget is being held or edited."
  (%ui-state %active))

(define (widget-pointer)
  "Return (x y buttons-down buttons-pressed wheel), from the corner of the last widget, if
the mouse is over it or holding it; and otherwise #f."
  (and (or (widget-hovered?) (widget-active?))
       (match (cons (%ui-state %box) (%ui-state %pointer))
         (((left top . _) x y . rest) (cons* (- x left) (- y top) rest)))))

(define (modifier-down? key)
  "Return true while KEY is held: `control', `shift' or `alt'."
  (->bool (memq key (%ui-state %modifiers))))
