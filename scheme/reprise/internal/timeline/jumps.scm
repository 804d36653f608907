;;; A jump in time, step by step.  A jump puts the game in another world by any means but a
;;; tick: a seek, a restore, a restart, or the start of a replay.

(define-module (reprise internal timeline jumps)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal timeline state)
  #:use-module (reprise internal world origins)
  #:export (jump-to!
            after-jump))

;; What is outside the world, and has to follow it.  A fork does none of these.
(define-steps after-jump
  stop-following                        ;replay/following.scm
  restart-recording                     ;replay/recorder.scm, if the jump has left it
  drop-queued-events                    ;replay/input-queue.scm: they were of another time
  trim-undo-history                     ;edit/undo.scm, to the undos that outlast a jump
  resync-input                          ;input/devices.scm, with what the player is holding
  flush-violation-log                   ;rules/log.scm
  end-epoch                             ;monitor/placement.scm: rules outside start afresh
  resync-streams                        ;audio/output.scm
  audit-next-frame)                     ;draw/audit.scm

(define* (jump-to! world #:optional (notes '()))
  "Make WORLD the game's, with the alist NOTES, and use up its handle."
  (%swap-world! world)
  (%release-world! world)
  (for-each (match-lambda ((name . value) (set-note! name value))) notes)
  (update-world!)
  (unless (forked?)
    (set-timeline-jumps! timeline (+ (timeline-jumps timeline) 1))
    (run-steps after-jump)))
