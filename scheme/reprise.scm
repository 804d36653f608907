;;; The Reprise language.  The manual documents every name here.

(define-module (reprise)
  #:use-module (reprise internal components)
  #:use-module (reprise internal differences)
  #:use-module (reprise internal edits)
  #:use-module (reprise internal entities)
  #:use-module (reprise internal events)
  #:use-module (reprise internal futures)
  #:use-module (reprise internal game)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal hindsight)
  #:use-module (reprise internal input)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal progress)
  #:use-module (reprise internal queries)
  #:use-module (reprise internal random)
  #:use-module (reprise internal recording-file)
  #:use-module (reprise internal registry)
  #:use-module (reprise internal release)
  #:use-module (reprise internal rules clips)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules mending)
  #:use-module (reprise internal rules repairs)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal sets)
  #:use-module (reprise internal settings)
  #:use-module (reprise internal snapshots)
  #:use-module (reprise internal systems)
  #:use-module (reprise internal templates)
  #:use-module (reprise internal tick)
  #:use-module (reprise internal time)
  #:use-module (reprise internal undo)
  #:use-module (reprise internal watches watch)
  #:re-export-and-replace (random)
  #:re-export (;; Definitions.
               define-game
               define-component
               define-resource
               define-template
               template-has?
               template-ref
               define-system
               define-set
               undefine!
               enable!
               disable!
               enabled?
               load-game

               ;; Entities and queries.
               spawn!
               spawn-many!
               despawn!
               alive?
               attach!
               detach!
               has?
               field-ref
               field-set!
               resource-ref
               resource-set!
               entities
               named
               for-each-entity
               with-entity

               ;; Keys and the mouse.
               key-down?
               key-pressed?
               key-released?
               press-key!
               release-key!
               mouse-position
               move-mouse!
               mouse-wheel
               move-wheel!

               ;; Watches.
               watch

               ;; Speed.
               system-tier
               explain

               ;; Time.
               dt
               seconds
               current-tick
               pause!
               resume!
               paused?
               game-speed
               step!
               restart!
               snapshot
               restore!
               world-hash
               time-limit
               seek!
               rewind!
               timeline-budget
               call-with-fork
               forked?
               future-path
               show-future!
               hide-future!
               diff-worlds
               check-determinism

               ;; Recordings.
               start-recording!
               stop-recording!
               replay!
               save-recording
               load-recording
               auto-restart

               ;; Progress.
               save-progress!
               load-progress!

               ;; Levels and edits.
               load-level!
               save-level!
               editing
               persisting
               persistable?
               persist-mode
               undo!
               redo!

               ;; Events, rules and repairs.
               define-event
               emit!
               for-each-event
               event-ref
               event-start
               event-end
               define-rule
               violations
               violation-rule
               violation-tick
               violation-category
               violation-bindings
               violation-events
               violation-repairs
               violation-chain
               violation-cut-off?
               define-repair
               repair!
               try-repairs!
               trial-budget
               look-back
               violation-log
               violation-clip
               violations-in
               release-mode))
