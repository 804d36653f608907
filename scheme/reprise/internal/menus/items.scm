;;; The items of a menu.  They are made afresh whenever it is run or drawn, so they hold no
;;; state, and are never in the world.

(define-module (reprise internal menus items)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base excerpts)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (make-item
            item-kind
            item-text
            item-value
            item-fraction
            item-act
            item-limit
            selectable?
            show-value
            flatten-items
            menu-label
            menu-button
            menu-toggle
            menu-choice
            menu-slider
            menu-entry
            menu-item-kind
            menu-item-text
            menu-item-value
            menu-item-fraction))

;; ACT is #f, or is called by the kind of the item:
;;
;;   button           on nothing
;;   toggle, choice   on -1 or 1
;;   slider           on -1 or 1, or on a list of a fraction
;;   entry            on the new string
;;   binding          on the control that has been pressed
(define-immutable-record-type <item>
  (%make-item kind text value act fraction limit)
  item?
  (kind item-kind)
  (text item-text)
  (value item-value show-value)         ;a string or #f; or anything, of a button
  (act item-act)
  (fraction item-fraction)              ;of a slider or a toggle; or #f
  (limit item-limit))                   ;of an entry's length

(define* (make-item kind text value act #:key fraction limit)
  (unless (string? text)
    (fail "the text of a menu's ~a is a string, not ~s" kind text))
  (%make-item kind text value act fraction limit))

(define (selectable? item)
  (->bool (item-act item)))

(define (flatten-items object)
  "Return the items in OBJECT, which may have lists of them, and the values of `when'."
  (match object
    ((? item?) (list object))
    ((or #f (? unspecified?)) '())
    ((? list?) (append-map flatten-items object))
    (_ (fail "expected an item of a menu, such as a `menu-button', but got ~s"
             (abridge object)))))

(define (checked-procedure procedure what)
  (if (procedure? procedure)
      procedure
      (fail "expected a procedure for ~a, but got ~s" what (abridge procedure))))

;;; The kinds.

(define (menu-label text)
  "Return an item that only shows TEXT."
  (make-item 'label text #f #f))

(define* (menu-button text thunk #:key (enabled? #t) value)
  "Return an item that calls THUNK when it is chosen.  VALUE is for a skin to show."
  (checked-procedure thunk "a button to call")
  (make-item 'button text value (and enabled? thunk)))

(define (menu-toggle text on? change!)
  "Return a switch that is ON?, and calls CHANGE! on the opposite."
  (checked-procedure change! "a toggle's change")
  (make-item 'toggle text #f (lambda (_) (change! (not on?))) #:fraction (if on? 1 0)))

(define (menu-choice text value options change!)
  "Return an item that is at VALUE among OPTIONS, an alist from values to their texts.  It
calls CHANGE! on the next value, or the one before."
  (match options
    (((_ . (? string?)) ..1) (checked-procedure change! "a choice's change"))
    (_ (fail "a choice's options are pairs of a value and a string, not ~s"
             (abridge options))))
  (let ((index (or (list-index (lambda (option) (equal? (car option) value)) options) 0)))
    (define (option step) (list-ref options (modulo (+ index step) (length options))))
    (make-item 'choice text (cdr (option 0)) (lambda (way) (change! (car (option way)))))))

(define* (menu-slider text value change! #:key (from 0) (to 1) (steps 20))
  "Return a slider that is at VALUE, and calls CHANGE! on one of STEPS even steps between
FROM and TO."
  (unless (and (every finite-number? (list value from to))
               (< from to) (exact-integer? steps) (> steps 0))
    (fail "a slider needs numbers, #:from below #:to, and some #:steps; it got ~s, ~s, ~s \
and ~s" value from to steps))
  (checked-procedure change! "a slider's change")
  (let ((fraction (max 0 (min 1 (/ (- value from) (- to from))))))
    (define (step-at fraction) (inexact->exact (round (* fraction steps))))
    (define (go-to! step)
      (let* ((new (+ from (* (- to from) (/ (max 0 (min steps step)) steps))))
             (new (if (exact-integer? new) new (exact->inexact new))))
        (unless (= new value)
          (change! new))))
    (make-item 'slider text #f
               (match-lambda
                 ((place) (go-to! (step-at place)))
                 (way (go-to! (+ (step-at fraction) way))))
               #:fraction fraction)))

(define* (menu-entry text string change! #:key (most 16))
  "Return a box that has STRING, and calls CHANGE! as the player types, up to MOST letters."
  (unless (and (string? string) (exact-integer? most) (> most 0))
    (fail "an entry needs a string, and a number of letters; it got ~s and ~s" string most))
  (make-item 'entry text string (checked-procedure change! "an entry's change")
             #:limit most))

;;; For skins.

(define-syntax-rule (define-reader name documentation read)
  (define (name item)
    documentation
    (if (item? item) (read item) (fail "expected an item of a menu, but got ~s" item))))

(define-reader menu-item-kind "Return the kind of ITEM, a symbol." item-kind)
(define-reader menu-item-text "Return the text of ITEM." item-text)
(define-reader menu-item-value "Return the value that ITEM shows, or #f." item-value)
(define-reader menu-item-fraction "Return how far along ITEM is, from 0 to 1, or #f."
  item-fraction)
