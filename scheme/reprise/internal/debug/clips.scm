;;; Making a clip (a short recording) that shows a violation, and finding the violations in
;;; a recording.

(define-module (reprise internal debug clips)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal monitor evaluator)
  #:use-module (reprise internal monitor evidence)
  #:use-module (reprise internal monitor placement)
  #:use-module (reprise internal monitor summary)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (recent-ticks
            violations-in
            latest-clip
            violation-clip))

(define (recent-ticks)
  (seconds 5))

(define (replay-violations recording)
  "Return the violations in RECORDING.  Rules that ran outside its ticks are run on its
events."
  (define (left-out evaluator)
    (let ((report (and (not (dry-run-rule)) (last-report))))
      (if report (reevaluate-report! evaluator report (last-rules-outside)) '())))
  (define (play-out evaluator)
    (let loop ((found '()))
      (if (replaying?)
          (receive (violations _) (collect-violations tick!)
            (loop (append-reverse (append violations (left-out evaluator)) found)))
          (reverse! found))))
  (call-on-copy #f
                (lambda ()
                  (call-with-evaluator (lambda (evaluator)
                                         (replay! recording)
                                         (play-out evaluator))))))

(define* (violations-in recording #:optional rule)
  "Return the violations that RECORDING has under the current code, without touching the
game.  Return only those of RULE if it is given, which then runs even if it is switched off,
and has no effect on play."
  (define definition (and=> rule require-rule))
  (recording-start recording)
  (filter (lambda (violation)
            (or (not rule) (eq? (violation-rule violation) (definition-name definition))))
          (parameterize ((dry-run-rule definition)) (replay-violations recording))))

(define (call-after tick thunk)
  "Call THUNK in the earliest world that is at hand from TICK on."
  (let loop ((tick tick))
    (if (>= tick (%world-tick #f))
        (thunk)
        (or (any-kept-tick thunk tick tick) (loop (+ tick 1))))))

(define (clip-between start end)
  (make-recording (any-kept-tick snapshot start start)
                  (list->vector (timeline-items start end))))

(define (violation-clip violation)
  "Return a recording that starts at most five seconds before VIOLATION, and ends with it."
  (define end (violation-tick violation))
  (define (same? other) (same-violation? other violation))
  (define (place) (where-rule-ran (violation-rule violation)))
  (define (shows-it? clip)
    (call-catching (lambda () (any same? (replay-violations clip))) (const #f)))
  (check-not-forked "making a clip")
  (when (monitoring?)
    (fail "a monitor has no world to make a clip of; make it in the game"))
  (unless (or (any same? (call-after end violations))
              (any same? (call-at-timeline-end violations)) ;a thread reports it late
              (any same? (call-after end monitor-violations)))
    (fail "~s is not of this timeline" violation))
  ;; Definitions are not among the journal's items, so a clip has to start after the
  ;; last one that matters.  Try later and later starts.
  (let ((clips (map (lambda (start) (clip-between start end))
                    (starts (- end (recent-ticks)) end))))
    (cond ((find shows-it? clips))
          ((pair? clips)
           (warn-user (if (eq? (call-after end place) 'tick)
                          "under today's code, the clip no longer shows ~s"
                          "the clip does not show ~s: the code has changed, or its rule, \
which ran outside the tick, went by events from before the clip")
                      violation)
           (car clips))
          (else (fail "the timeline no longer has the seconds before ~s; raise \
`timeline-budget'" violation)))))

(define (latest-clip)
  "Return a recording of the last seconds, or if the timeline has none, of the present."
  (let* ((end (%world-tick #f))
         (starts (starts (- end (recent-ticks)) end)))
    (if (null? starts)
        (make-recording (snapshot) #())
        (clip-between (car starts) end))))

(define (starts earliest end)
  "Return ticks that the timeline keeps from EARLIEST on, each about half way to END."
  (let loop ((tick (max earliest 0)))
    (cond ((>= tick end) '())
          ((and (eqv? (%timeline-nearest-tick tick) tick) (timeline-items tick end))
           (cons tick (loop (+ tick (max 1 (quotient (- end tick) 2))))))
          (else (loop (+ tick 1))))))
