;;; Marks: the ticks of the timeline at which something of note happened.  They are outside
;;; the world, so that those of the future can still be seen after seeking back.

(define-module (reprise internal timeline marks)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal timeline state)
  #:use-module (srfi srfi-1)
  #:export (add-mark!
            drop-marks!
            drop-hook
            marks-from
            timeline-marks))

(define most-marks 200)

(define (entry-of kind)
  (or (assq kind (timeline-mark-lists timeline))
      (fail "a mark is a `violation', a `definition' or an `edit', not ~s" kind)))

(define (timeline-marks kind)
  "Return the ticks of the timeline that had a KIND, the latest first.  That is `violation',
`definition' or `edit'."
  (cdr (entry-of kind)))

(define (marks-from tick)
  "Return a list of (KIND . TICK) for the marks of TICK and those after it."
  (append-map (match-lambda
                ((kind . ticks)
                 (filter-map (lambda (mark) (and (>= mark tick) (cons kind mark))) ticks)))
              (timeline-mark-lists timeline)))

(define (thin ticks)
  "Return half as many as `most-marks' of TICKS, or fewer, by leaving out close neighbours."
  (let ((gap (/ (- (first ticks) (last ticks)) (quotient most-marks 2))))
    (fold-right (lambda (tick kept)
                  (if (and (pair? kept) (< (- tick (car kept)) gap)) kept (cons tick kept)))
                '() ticks)))

(define (add-mark! kind tick)
  (let ((ticks (timeline-marks kind)))
    (unless (memv tick ticks)
      (set-cdr! (entry-of kind)
                (let insert ((ticks (if (< (length ticks) most-marks) ticks (thin ticks))))
                  (if (and (pair? ticks) (> (car ticks) tick))
                      (cons (car ticks) (insert (cdr ticks)))
                      (cons tick ticks)))))))

;; Run on a tick, when it and those after it are no longer on the timeline.  edit/log.scm is
;; the one listener.
(define drop-hook (make-hook 1))

(define (drop-marks! tick)
  "Drop the marks of TICK and those after it."
  (define (later? mark) (>= mark tick))
  (let loop ((entries (timeline-mark-lists timeline)))
    (match entries
      (() #t)
      ((entry . others)
       (when (and (pair? (cdr entry)) (later? (cadr entry)))
         (set-cdr! entry (drop-while later? (cdr entry))))
       (loop others))))
  (run-hook drop-hook tick))
