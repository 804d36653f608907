;;; Finding the violations of rules that ran outside the tick, for ,why and clips.
;;;
;;; Those rules' memory is in none of the game's worlds, and a monitor sends back only
;;; repairs.  But each world on the timeline has its last tick's events, so the rules can be
;;; run on those again here.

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
  #:export (call-with-evaluator
            recent-reports
            reevaluate
            rules-in-monitor
            monitor-violations))

(define (call-with-evaluator proceed)
  "Call PROCEED on an evaluator for `reevaluate-report!', with what rules print thrown
away."
  (let ((evaluator (new-evaluator)))
    (unwind-protect (parameterize ((current-output-port (%make-void-port "w")))
                      (call-untimed (lambda () (proceed evaluator))))
      (close-evaluator! evaluator))))

(define seconds-reevaluated 60)

(define (recent-reports names)
  "Return a list of (REPORT RULES) for the last ticks, oldest first, where RULES are those
of NAMES that ran outside that tick.  It stops at the start of the epoch, or where the
timeline lacks a tick."
  (define now (%world-tick #f))
  (define epoch (and=> (last-report) report-epoch))
  (define (entry)
    (let ((report (last-report))
          (rules (lset-intersection eq? names (last-rules-outside))))
      (and (pair? rules) (eqv? (report-epoch report) epoch) (list report rules))))
  (let loop ((tick now) (found (entry)) (entries '()))
    (if (and found (< (- now tick) (seconds seconds-reevaluated)))
        (loop (- tick 1) (any-kept-tick entry (- tick 1) (- tick 1)) (cons found entries))
        entries)))

(define (reevaluate entries)
  "Return the violations that the current rules have in ENTRIES, from `recent-reports'."
  (call-with-evaluator
   (lambda (evaluator)
     (concatenate (map-in-order (lambda (entry) (apply reevaluate-report! evaluator entry))
                                entries)))))

(define (rules-in-monitor)
  (let ((names (last-rules-outside)))
    (if (and (pair? names) (eq? (where-rule-ran (car names)) 'monitor)) names '())))

(define (monitor-violations)
  "Return the recent violations that a monitor with the game's own rules has found."
  (reevaluate (recent-reports (rules-in-monitor))))
