;;; Recordings.  One is a snapshot, its replay point, and a vector of items:
;;;
;;;   OPERATION               as in operations.scm
;;;   tick                    a tick ran
;;;   (hash NUMBER [NUMBER])  and left a world, and objects, with these 32 bits of a hash;
;;;                           with #f for the second, the first holds if it held none
;;;   (restart CHOICE SEED)   in format 1, with no seed
;;;   (load-level FILE)
;;;   (level ...)             as in recorded-levels.scm, with (level-seen ...)

(define-module (reprise internal replay recording)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (make-recording
            make-streamed-recording
            recording-start
            recording-items
            recording-item
            recording-thunks
            recording-length
            recording-ticks
            level-item?
            recording-level-items
            recording-edit-slots))

(define-record-type <recording>
  (%make-recording start items length thunks summary)
  recording-object?
  (start %recording-start)
  (items recording-items)               ;or if it is streamed, a procedure of a position
  (length recording-length)
  (thunks recording-thunks)             ;of the promises that were unforced at first, or #f
  (summary recording-summary))          ;a promise of (TICKS EDIT-SLOTS LEVEL-ITEMS)

(define level-item?
  (match-lambda (((or 'level 'level-seen) _ _) #t) (_ #f)))

(define (summarize length item-at)
  (let loop ((position 0) (ticks 0) (slots 0) (levels '()))
    (define next (+ position 1))
    (match (and (< position length) (item-at position))
      (#f (list ticks slots (reverse levels)))
      ('tick (loop next (+ ticks 1) slots levels))
      (('spawn (? pair? ids) _)
       (loop next ticks (max slots (+ (%entity-slot (last ids)) 1)) levels))
      ((? level-item? item) (loop next ticks slots (acons position item levels)))
      (_ (loop next ticks slots levels)))))

(define* (make-recording start items #:optional thunks)
  (%make-recording start items (vector-length items) thunks
                   (delay (summarize (vector-length items)
                                     (lambda (position) (vector-ref items position))))))

(define (make-streamed-recording start length open)
  "Return a recording that can be replayed once, and does not keep its LENGTH items.  The
thunk OPEN returns a procedure that gives those in turn, by their positions."
  (%make-recording start (open) length #f (delay (summarize length (open)))))

(define (recording-start object)
  (unless (recording-object? object)
    (fail "expected a recording, but got ~s" object))
  (%recording-start object))

(define (recording-item recording position)
  (let ((items (recording-items recording)))
    (if (vector? items)
        (vector-ref items position)
        (items position))))

(define (recording-ticks recording)
  (first (force (recording-summary recording))))

(define (recording-edit-slots recording)
  "Return how many slots of the range for edits RECORDING takes."
  (second (force (recording-summary recording))))

(define (recording-level-items recording)
  "Return an alist from positions in RECORDING to its items about levels."
  (third (force (recording-summary recording))))

(set-record-type-printer! <recording>
  (lambda (recording port)
    (simple-format port "#<recording of ~a ticks>" (recording-ticks recording))))
