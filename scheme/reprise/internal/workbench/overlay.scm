;;; Drawing over all the panels, between places that they have marked.

(define-module (reprise internal workbench overlay)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal phase)
  #:export (anchor!
            anchor-box
            with-overlay
            draw-overlay!))

(define anchors (make-hash-table))
(define drawings '())
(define failure #f)                     ;of the last frame's, for the panel to raise

(define (anchor! key)
  "Mark the last widget with KEY for this frame, if it can be seen."
  (when (%ui-ask %visible)
    (hashq-set! anchors key (%ui-ask %box))))

(define (anchor-box key)
  "Return the x, y, width and height of the widget marked with KEY, as a list; or #f."
  (hashq-ref anchors key))

(define (add-drawing! thunk)
  (%ui-ask %visible)                    ;which needs a panel
  (match failure
    (#f (set! drawings (cons thunk drawings)))
    (fault (set! failure #f) (raise-fault fault))))

(define-syntax-rule (with-overlay body body* ...)
  "Once all the panels are done, draw BODY over them with (reprise draw)."
  (add-drawing! (lambda () body body* ...)))

(define (draw-overlay!)
  (let ((thunks (reverse drawings)))
    (set! drawings '())
    (for-each (lambda (thunk)
                (call-guarded (time-limit) (lambda () (with-phase 'draw (thunk)))
                              (lambda (fault) (set! failure fault))))
              thunks)
    (hash-clear! anchors)))
