;;; Measurements of the running game, for tools: its frames, its timeline and its rules.
;;; They are outside the world, so what a tick is told of them goes through the journal.

(define-module (reprise profile)
  #:use-module (reprise internal debug predicted-paths)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module ((reprise internal replay player) #:prefix player:)
  #:use-module ((reprise internal replay session) #:select (last-recording))
  #:use-module ((reprise internal replay session) #:prefix session:)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules memory)
  #:use-module (reprise internal rules violations)
  #:use-module ((reprise internal systems profiler) #:prefix profiler:)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal timeline answers)
  #:use-module ((reprise internal timeline marks) #:prefix marks:)
  #:use-module ((reprise internal timeline snapshots) #:prefix timeline:)
  #:re-export (last-recording
               trace-entity!)
  #:export (recent-frames
            timeline-extent
            timeline-marks
            recorder-state
            replay-divergence
            current-tier
            timeline-violations
            violation-count
            waiting-matches))

(define (recent-frames)
  "Return the frames that have been measured, the latest first, and measure the next 120.
Each is a list of (KIND NAME SECONDS BYTES)."
  (observing recent-frames (profiler:recent-frames)))

(define (timeline-extent)
  "Return the first and the last tick that `seek!' can reach."
  (apply values
         (observing timeline-extent (call-with-values timeline:timeline-extent list))))

(define (timeline-marks kind)
  "Return the ticks of the timeline that had a KIND, the latest first.  That is `violation',
`definition' or `edit'."
  (observing timeline-marks (marks:timeline-marks kind)))

(define (recorder-state)
  "Return `recording', `replaying', `looping' or #f."
  (observing recorder-state (session:recorder-state)))

(define (replay-divergence)
  "Return the first tick of the replay that did not come out as it was recorded, or #f."
  (observing replay-divergence (player:replay-divergence)))

(define (current-tier system)
  "Return how SYSTEM runs just now: `native', or `generic' for bytecode."
  (observing current-tier (running-tier (require-definition system 'system))))

(define (timeline-violations)
  "Return what `violations' would at the end of the timeline."
  (timeline:call-at-timeline-end violations))

(define (violation-count rule)
  "Return how many times RULE has fired on the way to the present."
  (observing violation-count (times-fired (definition-name (require-rule rule)))))

(define (waiting-matches rule)
  "Return the deadline of each match of RULE that is waiting for an event not to come."
  (let ((rule (require-rule rule)))
    (call-in-rule-time rule (lambda () (waiting-deadlines (rule-plans (rule-of rule)))))))
