;;; Input beyond the keys and the mouse of (reprise): text, gamepads and actions.

(define-module (reprise input)
  #:use-module (reprise internal input actions)
  #:use-module (reprise internal input gamepads)
  #:use-module (reprise internal input state)
  #:re-export (pressed-controls

               ;; Text.
               start-text-input!
               stop-text-input!
               text-input?
               typed-text
               key-typed?
               type-text!

               ;; Gamepads.
               button-down?
               button-pressed?
               button-released?
               axis-value
               pad-connected?
               rumble!
               press-button!
               release-button!
               move-axis!
               connect-pad!
               disconnect-pad!

               ;; Actions.
               define-action
               action-down?
               action-pressed?
               action-released?
               action-value
               action-bindings
               rebind-action!))
