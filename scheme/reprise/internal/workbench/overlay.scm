;;; Drawing over all the panels, between places that they have marked.

(define-module (reprise internal workbench overlay)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:export (anchor!
            anchor-box
            with-overlay
            draw-overlay!))

(define anchors (make-hash-table))
(define drawings '())                   ;each a panel's activity and a thunk
(define failures '())                   ;of the last frame's, for those panels to raise

(define (anchor! key)
  "Mark the last widget with KEY for this frame, if it can be seen."
  (when (%ui-ask %visible)
    (hashq-set! anchors key (%ui-ask %box))))

(define (anchor-box key)
  "Return the x, y, width and height of the widget marked with KEY, as a list; or #f."
  (hashq-ref anchors key))

(define (add-drawing! thunk)
  (%ui-ask %visible)                    ;which needs a panel
  (and=> (assq-ref failures (current-activity)) raise-fault)
  (set! drawings (acons (current-activity) thunk drawings)))

(define-syntax-rule (with-overlay body body* ...)
  "Once all the panels are done, draw BODY over them with (reprise draw)."
  (add-drawing! (lambda () body body* ...)))

(define (draw-overlay!)
  (define draw!
    (match-lambda
      ((activity . thunk)
       (call-limited (time-limit)
                     (lambda () (with-activity activity (with-phase 'draw (thunk))))
                     (lambda (fault) (set! failures (acons activity fault failures)))))))
  (let ((due (reverse drawings)))
    (set! drawings '())
    (set! failures '())
    (for-each draw! due)
    (hash-clear! anchors)))
