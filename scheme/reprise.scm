;;; The Reprise language.  The manual documents every name here.

(define-module (reprise)
  #:use-module ((reprise internal base phase) #:select ((looking-ahead? . forked?)))
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug clips)
  #:use-module (reprise internal debug predicted-paths)
  #:use-module (reprise internal debug watch)
  #:use-module (reprise internal debug tiers)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal edit undo)
  #:use-module (reprise internal game game)
  #:use-module (reprise internal game progress)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal gameplay game-time)
  #:use-module (reprise internal gameplay previous)
  #:use-module (reprise internal gameplay queries)
  #:use-module (reprise internal gameplay random)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal input state)
  #:use-module (reprise internal level play)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recorder)
  #:use-module (reprise internal replay recording-file)
  #:use-module (reprise internal rules definition)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules repair-queue)
  #:use-module (reprise internal rules repairs)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal systems release)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal tick attempt)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline diff)
  #:use-module (reprise internal timeline recorded)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world templates)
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
               reseed!

               ;; Keys and the mouse.
               key-down?
               key-pressed?
               key-released?
               press-key!
               release-key!
               mouse-position
               mouse-point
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
               game-time
               time-scale
               set-time-scale!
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
               recorded
               outside-world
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
               previous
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
