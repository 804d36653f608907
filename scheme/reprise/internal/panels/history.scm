;;; The popup that a right click on a value opens: who changed it and when.  A click on one
;;; of its lines goes to that tick.

(define-module (reprise internal panels history)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal debug changes)
  #:use-module (reprise internal debug navigation)
  #:use-module (reprise internal debug value-text)
  #:use-module (reprise internal debug who)
  #:use-module (reprise internal panels colors)
  #:use-module (reprise ui)
  #:export (right-clicked?
            ask-history!
            values-of
            history-hint
            show-history))

;; Only one popup is open at a time.
(define-record-type <popup>
  (make-popup question title rows)
  popup?
  (question popup-question set-popup-question!) ;#f, or a thunk for the next rows
  (title popup-title set-popup-title!)
  (rows popup-rows set-popup-rows!))    ;each (TICK . TEXT)

(define popup (make-popup #f "" '()))

(define most-shown 8)
(define longest-value 40)

(define history-hint "Right-click for who changed it, and when")

(define (right-clicked?)
  "Return true if the right button has just gone down on the last widget."
  (match (and (widget-hovered?) (widget-pointer))
    ((_ _ _ pressed _) (->bool (memq 'right pressed)))
    (#f #f)))

(define (values-of type)
  "Return words for the change of a value of TYPE, which may be #f, as a procedure."
  (define (text value)
    (let ((whole (cond ((eq? value absent) "nothing")
                       ((and (real? value) (inexact? value) (< 1e-3 (abs value) 1e12))
                        (number->string (/ (round (* value 1e4)) 1e4)))
                       (else (value->text value type)))))
      (if (> (string-length whole) longest-value)
          (string-append (string-take whole longest-value) "…")
          whole)))
  (lambda (old new) (string-append (text old) " → " (text new))))

(define (without-callers title)
  "A script's TITLE goes on to all that it was called by, which is too long for a line."
  (string-take title (or (string-contains title ", called by") (string-length title))))

(define (change->row change describe)
  (cons (change-tick change)
        (simple-format #f "~a ~a: ~a, by ~a~a"
                       (if (eq? (change-by change) 'edit) "after tick" "tick")
                       (change-tick change)
                       (describe (old-value change) (new-value change))
                       (without-callers (change-title change))
                       (match (change-place change)
                         (#f "")
                         (place (simple-format #f " at ~a:~a" (basename (place-file place))
                                               (place-line place)))))))

(define (ask-history! title read describe)
  "Have `show-history' list, under TITLE, the changes to what the thunk READ gives.
DESCRIBE gives words for an old value and a new one."
  (set-popup-title! popup title)
  (set-popup-question! popup
                       (lambda ()
                         (map (lambda (change) (change->row change describe))
                              (latest-changes read most-shown)))))

(define (show-history)
  "Show the popup.  Call this last in each panel that may ask for it, outside any table."
  (define question (popup-question popup))
  (when question
    (set-popup-question! popup #f)
    (set-popup-rows! popup (question)))
  (with-popup ('history question)
    (label (popup-title popup) #:color accent)
    (when (null? (popup-rows popup))
      (label (unchanged-text) #:color dim))
    (for-each (match-lambda*
                (((tick . text) index)
                 (when (with-id index (selectable text))
                   (go-to-tick! tick))))
              (popup-rows popup) (iota (length (popup-rows popup))))))
