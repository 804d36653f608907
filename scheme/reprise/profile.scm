;;; Measurements of the running game, for tools: its frames, its timeline and its rules.

(define-module (reprise profile)
  #:use-module (reprise internal futures)
  #:use-module (reprise internal handles)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal marks)
  #:use-module (reprise internal meter)
  #:use-module (reprise internal registry)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal rules waiting)
  #:use-module (reprise internal snapshots)
  #:use-module (reprise internal systems)
  #:re-export (recent-frames
               timeline-extent
               timeline-marks
               recorder-state
               last-recording
               trace-entity!)
  #:export (current-tier
            timeline-violations
            violation-count
            waiting-matches))

(define (current-tier system)
  "Return how SYSTEM runs just now: `native', `unboxed' or `generic'."
  (running-tier (require-definition system 'system)))

(define (timeline-violations)
  "Return what `violations' would at the end of the timeline."
  (call-at-timeline-end violations))

(define (violation-count rule)
  "Return how many times RULE has fired on the way to the present."
  (times-fired (definition-name (require-rule rule))))

(define (waiting-matches rule)
  "Return the last tick of each match of RULE that is waiting for an event not to come."
  (waiting-deadlines (rule-plan (rule-of (require-rule rule)))))
