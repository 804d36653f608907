;;; `define-game', whose options are the game's title, size and tick rate among others; and
;;; the length of a tick.

(define-module (reprise internal definitions game-options)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base kept-trees)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal definitions syntax)
  #:export (define-game
            current-options
            game-title
            game-size
            game-scaling
            game-cursor?
            game-tick-rate
            game-interpolate?
            game-seed
            game-first-level
            game-unexplored
            tick-length
            dt
            current-dt
            call-expecting-tick-rate
            current-tick-rate
            seconds))

(define-record-type <options>
  (make-options title size scaling cursor? tick-rate interpolate? seed level unexplored)
  options?
  (title game-title)
  (size game-size)
  (scaling game-scaling)
  (cursor? game-cursor?)
  (tick-rate game-tick-rate)
  (interpolate? game-interpolate?)
  (seed game-seed)
  (level game-first-level)              ;an absolute name, or #f
  (unexplored game-unexplored))         ;names of what `reprise explore' switches off

(define* (checked-options #:key (title "Reprise") (size '(640 360)) (scaling 'fit)
                          (cursor? #t) (tick-rate 60) (seed 0) level (unexplored '())
                          (interpolate? (and (real? tick-rate) (>= tick-rate 20))))
  (define (side? side)
    (and (exact-integer? side) (<= 1 side 8192)))
  (check-option (string? title) #:title "a string" title)
  (check-option (match size (((? side?) (? side?)) #t) (_ #f))
                #:size "a list of a width and a height, each from 1 to 8192" size)
  (check-option (memq scaling '(fit pixels)) #:scaling "fit or pixels" scaling)
  (check-option (and (real? tick-rate) (<= 1 tick-rate 1000))
                #:tick-rate "a number from 1 to 1000" tick-rate)
  (check-option (exact-integer? seed) #:seed "an exact integer" seed)
  (check-option (or (not level) (string? level)) #:level "the name of a file" level)
  (check-option (and (list? unexplored) (and-map symbol? unexplored))
                #:unexplored "a list of the names of sets, systems or rules" unexplored)
  (make-options title size scaling cursor? tick-rate interpolate? (modulo seed (expt 2 64))
                (and level
                     (absolute-name (file-beside (activity-place (current-activity))
                                                 level)))
                unexplored))

(define-syntax define-game
  (lambda (form)
    "(define-game #:title s #:size '(w h) #:tick-rate 60 #:seed 0 #:level file option ...)"
    (syntax-case form ()
      ((_ option ...)
       (receive (documentation options)
           (only-options form #'(option ...)
                         '(#:title #:size #:scaling #:cursor? #:tick-rate #:seed #:level
                           #:interpolate? #:unexplored))
         #`(define game
             (install! 'game 'define-game
                       '#,(datum->syntax form (syntax-source form))
                       #,documentation
                       (lambda () (checked-options #,@(option-arguments options))))))))))

(define default-options (checked-options))

(define-derived (defined-options)
  (lookup-value 'define-game 'game))

(define (current-options)
  (or (defined-options) default-options))

(define (call-expecting-tick-rate rate thunk)
  "Call THUNK, which loads a game whose `define-game' is going to set the tick RATE.  What
comes before that, such as an imported module, may already use `seconds' and `dt'."
  (define (use! options)
    (set! default-options options)
    (update-tick-length!))
  (use! (checked-options #:tick-rate rate))
  (unwind-protect (thunk)
    (use! (checked-options))))

;; Kept apart from the options, since any thread may ask for it, and often.
(define (tick-length)
  "Return the real length of a tick, in seconds."
  %tick-length)

(define (current-dt)
  (* %tick-length (present-scale)))

(define-syntax dt (identifier-syntax (current-dt)))

(define (update-tick-length!)
  (set! %tick-length (/ 1.0 (game-tick-rate (current-options)))))

(update-tick-length!)

(define-step (commit-steps set-tick-length)
  (let ((old %tick-length))
    (on-rollback (lambda () (set! %tick-length old)))
    (update-tick-length!)))

(define (current-tick-rate)
  (game-tick-rate (current-options)))

(define-helper (seconds duration)
  "Return the whole number of ticks nearest to DURATION, in seconds."
  (unless (and (real? duration) (< -1e300 duration 1e300))
    (fail "expected a number of seconds, but got ~s" duration))
  (inexact->exact (round (* duration (current-tick-rate)))))
