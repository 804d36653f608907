;;; Counters of the messages between games and rules outside the tick: how many this process
;;; has dealt with, and how many it has dropped for each reason.

(define-module (reprise internal monitor counts)
  #:use-module (ice-9 atomic)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (count!
            message-counts
            counts->string
            dropped->string))

(define dealt-with '(ticks events repairs gaps))
(define dropped '(malformed oversized repeated stale unknown unwelcome overflowed failed))

(define boxes
  (map (lambda (name) (cons name (make-atomic-box 0))) (append dealt-with dropped)))

(define* (count! name #:optional (more 1))
  "Add MORE to the count NAME, from any thread."
  (let ((box (assq-ref boxes name)))
    (let retry ((old (atomic-box-ref box)))
      (let ((seen (atomic-box-compare-and-swap! box old (+ old more))))
        (unless (eq? seen old)
          (retry seen))))))

(define (message-counts)
  "Return an alist of how many messages between games and rules this process has dealt
with, and has dropped for each reason."
  (map (match-lambda ((name . box) (cons name (atomic-box-ref box)))) boxes))

(define (describe counts)
  (string-join (map (match-lambda ((name . count) (simple-format #f "~a ~a" count name)))
                    counts)
               ", "))

(define (counts->string)
  (describe (take (message-counts) (length dealt-with))))

(define (dropped->string)
  "Return the counts of what has been dropped, or #f if nothing has."
  (match (remove (compose zero? cdr) (drop (message-counts) (length dealt-with)))
    (() #f)
    (counts (describe counts))))
