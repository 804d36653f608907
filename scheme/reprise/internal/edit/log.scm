;;; The log of edits: those that have led to the present, and have not been undone.

(define-module (reprise internal edit log)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal edit history)
  #:use-module (reprise internal timeline marks)
  #:use-module (srfi srfi-1)
  #:export (log-edit!
            toggle-edit!
            logged-edits
            edit-operations
            clear-edit-log!))

(define-record-type <edit>
  (make-edit tick visit operations undone?)
  edit?
  (tick edit-tick)
  (visit edit-visit)                    ;which loading of a level it was made in
  (operations edit-operations)
  (undone? edit-undone? set-edit-undone!))

(define (visit)
  (%ledger-ref %level 'visit))

(define (log-edit! operations)
  "Note that OPERATIONS have just been performed, and return the edit."
  (let ((edit (make-edit (%world-tick #f) (visit) operations #f)))
    (set-history-log! history (cons edit (history-log history)))
    edit))

(define (toggle-edit! edit)
  "Note that EDIT has been undone, or made again."
  (set-edit-undone! edit (not (edit-undone? edit))))

(define (logged-edits)
  "Return the edits of the current level that the present has, the earliest first."
  (reverse (filter (lambda (edit)
                     (and (not (edit-undone? edit))
                          (<= (edit-tick edit) (%world-tick #f))
                          (eqv? (edit-visit edit) (visit))))
                   (history-log history))))

(define (clear-edit-log!)
  (set-history-log! history '()))

(add-hook! drop-hook
           (lambda (tick)
             (set-history-log! history
                               (drop-while (lambda (edit) (>= (edit-tick edit) tick))
                                           (history-log history)))))
