;;; Violations and recordings: a short one that shows a violation, and where in one a rule
;;; would fire.

(define-module (reprise internal rules clips)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal hindsight)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal snapshots)
  #:use-module (reprise internal tick)
  #:use-module (reprise internal trail)
  #:use-module (srfi srfi-1)
  #:export (violations-in
            violation-clip))

(define (replay-violations recording)
  (define (play-out)
    (let loop ((found '()))
      (if (replaying?)
          (receive (violations _) (witness-tick tick!)
            (loop (append-reverse violations found)))
          (reverse! found))))
  (call-on-copy #f
                (lambda ()
                  (parameterize ((current-output-port (%make-void-port "w")))
                    (replay! recording)
                    (call-unhurried play-out)))))

(define* (violations-in recording #:optional rule)
  "Return the violations that RECORDING has under today's code, without touching the game.
Return only those of RULE if it is given, which then runs even if it is switched off, and
has no effect on play."
  (define definition (and=> rule require-rule))
  (recording-start recording)
  (filter (lambda (violation)
            (or (not rule) (eq? (violation-rule violation) (definition-name definition))))
          (with-fluid* %trying-out definition (lambda () (replay-violations recording)))))

(define (call-after tick thunk)
  "Call THUNK in the earliest world that is at hand from TICK on."
  (let loop ((tick tick))
    (if (>= tick (%world-tick #f))
        (thunk)
        (or (any-kept-tick thunk tick tick) (loop (+ tick 1))))))

(define (violation-clip violation)
  "Return a recording that starts at most five seconds before VIOLATION, and ends with it."
  (define end (violation-tick violation))
  (define (clip-from start)
    (make-recording (any-kept-tick snapshot start start)
                    (list->vector (trail-items start end))))
  (define (same? other)
    (every (lambda (reader) (equal? (reader other) (reader violation)))
           (list violation-rule violation-tick violation-bindings)))
  (define (shows-it? clip)
    (call-catching (lambda () (any same? (replay-violations clip))) (const #f)))
  (check-not-forked "making a clip")
  (unless (any same? (call-after end violations))
    (fail "~s is not of this timeline" violation))
  ;; An edit that persisted, or a definition, is in no trail: a clip has to start after it.
  (let ((clips (call-after end
                           (lambda ()
                             (map clip-from
                                  (starts (- (%world-tick #f) (trail-ticks)) end))))))
    (cond ((find shows-it? clips))
          ((pair? clips)
           (warn-user "under today's code, the clip no longer shows ~s" violation)
           (car clips))
          (else (fail "the timeline no longer has the seconds before ~s; raise \
`timeline-budget'" violation)))))

(define (starts earliest end)
  "Return ticks that the timeline keeps from EARLIEST on, each about half way to END."
  (let loop ((tick (max earliest 0)))
    (cond ((>= tick end) '())
          ((any-kept-tick (const #t) tick tick)
           (cons tick (loop (+ tick (max 1 (quotient (- end tick) 2))))))
          (else (loop (+ tick 1))))))
