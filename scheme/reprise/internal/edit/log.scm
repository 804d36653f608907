;;; The log of edits: those that have led to the present, and have not been undone.

(define-module (reprise internal edit log)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal timeline marks)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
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

(define edits '())                      ;the latest first
(define edit-count 0)                   ;at least their number
(define edits-kept 10000)

(define (visit)
  (%ledger-ref %level 'visit))

(define (log-edit! operations)
  "Note that OPERATIONS have just been performed, and return the edit."
  (set! edits (cons (make-edit (%world-tick #f) (visit) operations #f) edits))
  (set! edit-count (+ edit-count 1))
  (when (> edit-count (* 2 edits-kept))
    (set! edits (take edits (min edits-kept (length edits))))
    (set! edit-count edits-kept))
  (car edits))

(define (toggle-edit! edit)
  "Note that EDIT has been undone, or made again."
  (set-edit-undone! edit (not (edit-undone? edit))))

(define (logged-edits)
  "Return the edits of the current level that the present has, the earliest first."
  (reverse (filter (lambda (edit)
                     (and (not (edit-undone? edit))
                          (<= (edit-tick edit) (%world-tick #f))
                          (eqv? (edit-visit edit) (visit))))
                   edits)))

(define (clear-edit-log!)
  (set! edits '()))

(add-hook! drop-hook
           (lambda (tick)
             (set! edits (drop-while (lambda (edit) (>= (edit-tick edit) tick)) edits))))
