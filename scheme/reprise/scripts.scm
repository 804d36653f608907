;;; Scripts: procedures that can wait, and that rewind, replay and can be edited meanwhile.

(define-module (reprise scripts)
  #:use-module (reprise)
  #:use-module (reprise internal scripts describe)
  #:use-module (reprise internal scripts restarting)
  #:use-module (reprise internal scripts syntax)
  #:use-module (reprise internal scripts tweens)
  #:use-module (reprise internal scripts waits)
  #:export (running-script)
  #:re-export (define-script
               start-script!
               restart-script!
               wait
               wait-until
               wait-for
               race
               together
               tween!
               script-frames
               scripts-of))

(define-component running-script
  "Is a script that `start-script!' has started.  It is stopped with its OWNER."
  (owner entity #:despawn-with? #t)
  (real-time? bool))
