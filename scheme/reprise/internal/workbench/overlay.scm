;;; Drawing over all the panels, such as a line from a widget of one to a widget of another.
;;; A panel marks a widget with `anchor!', so that such drawing can find it.

(define-module (reprise internal workbench overlay)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (srfi srfi-1)
  #:export (anchor!
            anchor-beyond!
            anchor-box
            with-overlay
            draw-overlay!))

(define-record-type <overlay>
  (make-overlay anchors edges drawings faults)
  overlay?
  (anchors overlay-anchors)             ;the boxes of this frame's marked widgets, by key
  (edges overlay-edges set-overlay-edges!) ;an alist from `anchor-beyond!'s sides to boxes
  ;; Alists from panels' activities: to the thunks that are to draw in this frame, and to
  ;; the faults of the last frame's, which those panels are to raise.
  (drawings overlay-drawings set-overlay-drawings!)
  (faults overlay-faults set-overlay-faults!))

(define overlay (make-overlay (make-hash-table) '() '() '()))

(define (anchor! key)
  "Mark the last widget with KEY for this frame, if it can be seen."
  (when (%ui-state %visible)
    (hashq-set! (overlay-anchors overlay) key (%ui-state %box))))

(define (anchor-beyond! side-of)
  "Mark the last widget, which scrolls, as the way to what is out of sight in it.  SIDE-OF
gives `top' or `bottom' for the key of such a thing, and #f for any other."
  (unless (procedure? side-of)
    (fail "expected a procedure of a key, but got ~s" side-of))
  (when (%ui-state %visible)
    (set-overlay-edges! overlay (acons side-of (%ui-state %box) (overlay-edges overlay)))))

(define (anchor-box key)
  "Return the x, y, width and height of the widget marked with KEY, as a list; or #f."
  (or (hashq-ref (overlay-anchors overlay) key)
      (any (match-lambda
             ((side-of x y width height)
              (match (side-of key)
                ('top (list x y width 0))
                ('bottom (list x (+ y height) width 0))
                (_ #f))))
           (overlay-edges overlay))))

(define (add-drawing! thunk)
  (%ui-state %visible)                  ;which needs a panel
  (and=> (assq-ref (overlay-faults overlay) (current-activity)) raise-fault)
  (set-overlay-drawings! overlay
                         (acons (current-activity) thunk (overlay-drawings overlay))))

(define-syntax-rule (with-overlay body body* ...)
  "Once all the panels are done, draw BODY over them with (reprise draw)."
  (add-drawing! (lambda () body body* ...)))

(define (draw-overlay!)
  (define draw!
    (match-lambda
      ((activity . thunk)
       (call-limited (time-limit)
                     (lambda () (with-activity activity (with-phase 'draw (thunk))))
                     (lambda (fault)
                       (set-overlay-faults! overlay
                                            (acons activity fault
                                                   (overlay-faults overlay))))))))
  (let ((due (reverse (overlay-drawings overlay))))
    (set-overlay-drawings! overlay '())
    (set-overlay-faults! overlay '())
    (for-each draw! due)
    (set-overlay-edges! overlay '())
    (hash-clear! (overlay-anchors overlay))))
