;;; Evidence about rules outside the tick.  What they remember is in no world of the game's,
;;; and a monitor sends only repairs.  But each world has its last tick's events, so the
;;; rules can hear those again here.

(define-module (reprise internal monitor evidence)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal monitor evaluator)
  #:use-module (reprise internal monitor messages)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal timeline answers)
  #:use-module (srfi srfi-1)
  #:export (call-with-hearing
            recent-reports
            rehear
            rules-in-monitor
            monitor-violations))

(define (call-with-hearing proceed)
  "Call PROCEED on a hearing for `rehear!', with what rules print thrown away."
  (let ((hearing (new-hearing)))
    (unwind-protect (parameterize ((current-output-port (%make-void-port "w")))
                      (call-untimed (lambda () (proceed hearing))))
      (close-hearing! hearing))))

(define seconds-reheard 60)

(define (recent-reports names)
  "Return a list of each of the last ticks' reports and of those of the rules NAMES that it
went to, oldest first.  They go back as far as the epoch does, and the timeline has every
tick."
  (define now (%world-tick #f))
  (define epoch (and=> (last-report) report-epoch))
  (define (entry)
    (let ((report (last-report))
          (rules (lset-intersection eq? names (last-rules-outside))))
      (and (pair? rules) (eqv? (report-epoch report) epoch) (list report rules))))
  (let loop ((tick now) (found (entry)) (entries '()))
    (if (and found (< (- now tick) (seconds seconds-reheard)))
        (loop (- tick 1) (any-kept-tick entry (- tick 1) (- tick 1)) (cons found entries))
        entries)))

(define (rehear entries)
  "Return the violations that today's rules have in ENTRIES, from `recent-reports'."
  (call-with-hearing
   (lambda (hearing)
     (concatenate (map-in-order (lambda (entry) (apply rehear! hearing entry)) entries)))))

(define (rules-in-monitor)
  (let ((names (last-rules-outside)))
    (if (and (pair? names) (eq? (last-place (car names)) 'monitor)) names '())))

(define (monitor-violations)
  "Return the recent violations that a monitor with the game's own rules has found."
  (rehear (recent-reports (rules-in-monitor))))
