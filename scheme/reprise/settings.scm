;;; The player's settings, which outlast a restart and the run.

(define-module (reprise settings)
  #:use-module ((reprise internal game settings-file) #:select ()) ;which saves them
  #:use-module (reprise internal input actions)
  #:use-module (reprise internal input player-settings)
  #:re-export (player-setting
               set-player-setting!
               set-player-bindings!))
