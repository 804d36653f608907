;;; Reading the packed body of a recording's file (recording-file.scm) an item at a time, so
;;; that the memory is the same for any length of play.  Hashes are left out.

(define-module (reprise internal replay item-streams)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal objects graph)
  #:use-module (reprise internal world recorded-objects)
  #:use-module (srfi srfi-1)
  #:export (scan-body
            open-items))

(define (open-body body)
  "Return the contents in BODY, its count of items, and an unpacker that is at the first."
  (let* ((unpacker (%make-unpacker body))
         (contents (begin (%enter-pair! unpacker) (%unpack-next! unpacker))))
    (%enter-pair! unpacker)
    (values contents (%enter-vector! unpacker) unpacker)))

(define hash-item? (match-lambda (('hash . _) #t) (_ #f)))

(define (scan-body body)
  "Read BODY through.  Return its contents, how many items `open-items' gives, a vector of
those that have lost an object, and the list of its graphs."
  (define-values (contents count unpacker) (open-body body))
  (let loop ((count count) (length 0) (lossy '()))
    (if (zero? count)
        (values contents length (list->vector (reverse lossy)) (%unpack-next! unpacker))
        (let ((item (%unpack-next! unpacker)))
          (loop (- count 1)
                (if (hash-item? item) length (+ length 1))
                (if (any (compose pair? graph-losses) (item-graphs item))
                    (cons item lossy)
                    lossy))))))

(define (open-items body)
  "Return a procedure that gives the items of BODY by their positions.  A replay looks ahead
only to its next tick, so it keeps them only since the last tick but two."
  (define-values (contents count unpacker) (open-body body))
  (define kept (make-hash-table))
  (define first 0)
  (define end 0)
  (define ticks 0)                      ;among those that are kept
  (define (drop-tick!)
    (let ((item (hashv-ref kept first)))
      (hashv-remove! kept first)
      (set! first (+ first 1))
      (unless (eq? item 'tick)
        (drop-tick!))))
  (define (keep! item)
    (hashv-set! kept end item)
    (set! end (+ end 1))
    (when (eq? item 'tick)
      (if (= ticks 2)
          (drop-tick!)
          (set! ticks (+ ticks 1)))))
  (lambda (position)
    (while (<= end position)
      (let ((item (%unpack-next! unpacker)))
        (unless (hash-item? item)
          (keep! item))))
    (hashv-ref kept position)))
