;;; What is remembered of the edits that have been made, and those that are waiting to be.

(define-module (reprise internal edit history)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:export (history
            history-undos set-history-undos!
            history-redos set-history-redos!
            history-open? set-history-open!
            history-log set-history-log!
            history-deferred set-history-deferred!
            count-edit!))

;; Each list has the latest first.
(define-record-type <history>
  (make-history undos redos open? log deferred count)
  history?
  (undos history-undos set-history-undos!) ;see undo.scm
  (redos history-redos set-history-redos!)
  (open? history-open? set-history-open!) ;whether the latest undo can be continued
  (log history-log set-history-log!)    ;edits: see log.scm
  (deferred history-deferred set-history-deferred!) ;thunks, from drawing: see edits.scm
  (count history-count set-history-count!)) ;of the edits ever made

(define history (make-history '() '() #f '() '() 0))

(define undos-kept 1000)
(define edits-kept 10000)

(define (count-edit!)
  "Note that an edit has been made, and now and then forget the oldest."
  (define (at-most count items) (take items (min count (length items))))
  (set-history-count! history (+ (history-count history) 1))
  (when (zero? (modulo (history-count history) undos-kept))
    (set-history-undos! history (at-most undos-kept (history-undos history)))
    (set-history-log! history (at-most edits-kept (history-log history)))))
