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
            recording-start
            recording-items
            recording-thunks
            recording-length
            level-item?
            recording-level-items
            recording-edit-slots))

(define-record-type <recording>
  (%make-recording start items thunks edit-slots level-items)
  recording-object?
  (start %recording-start)
  (items recording-items)
  (thunks recording-thunks)             ;of the promises that were unforced at first, or #f
  (edit-slots %recording-edit-slots)    ;promises
  (level-items %recording-level-items))

(define level-item?
  (match-lambda (((or 'level 'level-seen) _ _) #t) (_ #f)))

(define* (make-recording start items #:optional thunks)
  (%make-recording start items thunks
                   (delay (fold (match-lambda*
                                  ((('spawn (? pair? ids) _) slots)
                                   (max slots (+ (%entity-slot (last ids)) 1)))
                                  ((_ slots) slots))
                                0 (vector->list items)))
                   (delay (filter-map (lambda (position)
                                        (let ((item (vector-ref items position)))
                                          (and (level-item? item) (cons position item))))
                                      (iota (vector-length items))))))

(define (recording-start object)
  (unless (recording-object? object)
    (fail "expected a recording, but got ~s" object))
  (%recording-start object))

(define (recording-length recording)
  (vector-length (recording-items recording)))

(define (recording-edit-slots recording)
  "Return how many slots of the range for edits RECORDING takes."
  (force (%recording-edit-slots recording)))

(define (recording-level-items recording)
  "Return an alist from positions in RECORDING to its items about levels."
  (force (%recording-level-items recording)))

(set-record-type-printer! <recording>
  (lambda (recording port)
    (simple-format port "#<recording of ~a ticks>"
                   (count (lambda (item) (eq? item 'tick))
                          (vector->list (recording-items recording))))))
