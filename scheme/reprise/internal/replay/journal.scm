;;; The journal.  Everything that reaches the world from outside a tick passes through here,
;;; on its way to the recording under way and to the items of the last few seconds.

(define-module (reprise internal replay journal)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal replay recent-items)
  #:use-module (reprise internal replay recorder)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world operations)
  #:export (journal!
            submit!
            journal-tick!
            short-hash))

(define (of-play? item)
  "Return true if ITEM comes of playing the game, and so is not marked as an edit."
  (memq (car item) '(input emit repair answer note restart)))

(define (journal! item)
  "Note that ITEM has just come from outside."
  (unless (forked?)
    (drop-future! #:edit? (not (of-play? item)))
    (add-recent! (%world-tick #f) item)
    (record! item)))

(define (submit! operation)
  "Perform OPERATION, and between ticks put it in the journal.  It cannot be undone."
  (perform! operation)
  (when (editing?)
    (journal! operation)))

(define (short-hash)
  (logand (%world-hash #f) #xffffffff))

(define (journal-tick! answers)
  "Note that a tick has run, and was given ANSWERS."
  (unless (forked?)
    (trim-recent!)
    (for-each (lambda (answer) (add-recent! (- (%world-tick #f) 1) answer)) answers)
    (for-each record! answers)
    (record! 'tick)
    (when (recording?)
      (record! (list 'hash (short-hash))))))
