;;; What the explorer counts as a failure: a rule that fires, an error, or a runaway (code
;;; that the watchdog stopped), in a tick or in a frame.  Failures are plain data, so that
;;; they can go from one process to another.

(define-module (reprise internal explore failures)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal draw audit)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise internal draw window)
  #:use-module (reprise internal replay input-queue)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (failure-kind
            failure-name
            failure-text
            same-failure?
            check-tick!
            check-frame))

;; A failure is (KIND NAME PLACE TEXT).  KIND is `rule', `error' or `runaway'.  NAME is a
;; string that will do for a file.  PLACE tells two errors of one system apart.
(define failure-kind first)
(define failure-name second)
(define failure-text fourth)

(define (same-failure? one other)
  (equal? (take one 3) (take other 3)))

(define (as-file-name text)
  (string-join (string-tokenize text (char-set-adjoin char-set:letter+digit #\- #\_)) "-"))

(define (violation->failure violation)
  (let ((rule (symbol->string (violation-rule violation))))
    (list 'rule (as-file-name rule) rule (violation->string violation))))

(define (fault->failure fault moment)
  (let* ((kind (if (fault-runaway? fault) 'runaway 'error))
         (title (or (and=> (fault-activity fault) activity-title) "a tick"))
         (message (fault-message fault)))
    (list kind
          (as-file-name (simple-format #f "~a in ~a" kind title))
          ;; A runaway is stopped wherever it happens to be.
          (and (eq? kind 'error)
               (string-take message (or (string-contains message title) 0)))
          (string-append moment ": " (string-trim-right (fault->string fault))))))

(define* (faults->failures faults what tick #:optional (allowed? fault-quit?))
  (map (lambda (fault) (fault->failure fault (simple-format #f "~a ~a" what tick)))
       (remove allowed? faults)))

(define* (check-tick! #:optional (allowed? fault-quit?))
  "Run a tick.  Return its failures, and whether play can go on: not after a fault.  One
that is ALLOWED?, as the game's `exit' is by default, is no failure."
  (call-catching (lambda ()
                   (receive (violations _)
                       (call-strictly (lambda () (collect-violations tick!)))
                     (values (map violation->failure violations) #t)))
                 (lambda (fault)
                   (values (faults->failures (list fault) "tick" (+ (%world-tick #f) 1)
                                             allowed?)
                           #f))))

(define (check-frame)
  "Draw a frame off screen, on a fork.  Return its failures, and the operations by which the
engine tells the next tick of what was drawn wrongly."
  (define faults '())
  (define (note! fault) (set! faults (cons fault faults)))
  (ensure-window!)
  (audit-next-frame!)
  (call-on-copy #f (lambda () (draw-frame! note!)))
  (values (faults->failures (reverse faults) "drawing tick" (%world-tick #f))
          (take-queued-events!)))
