;;; The command line of a packed game, which takes the place of the engine's.

(define-module (reprise internal commands player)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base folders)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal commands run)
  #:use-module (reprise internal debug tiers)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal game game)
  #:use-module (srfi srfi-1)
  #:export (start-pack))

(define (file-option name help)
  (value-option name "FILE" help #:convert (lambda (_ file) (absolute-name file))))

(define options
  (list (flag "headless" "open no window")
        (value-option "ticks" "N" "run N ticks as fast as possible, then exit"
                      #:convert (whole-number))
        (file-option "screenshot" "save the last frame on exit, as a PNG")
        (file-option "record" "record from the start, and save on exit")
        (file-option "replay" "replay a recording")
        (file-option "violations" "log the rules' violations to FILE, as JSON Lines")
        (flag "compile" "fill the folder `compiled', and say how many systems are native")))

(define (compile-game file)
  (load-game file)
  (compile-all!)
  (let ((tiers (map (compose system-tier definition-name) (definitions 'system))))
    (simple-format #t "Native systems: ~a of ~a.~%"
                   (count (lambda (tier) (eq? tier 'native)) tiers) (length tiers))))

(define (start-pack file arguments)
  "Play the game in FILE, with the player's ARGUMENTS."
  (parameterize ((program-name (game-name file)))
    (match (parse-arguments arguments
                            (simple-format #f "Usage: ~a [OPTION]...~%" (program-name))
                            options)
      ((() . keywords)
       (chdir pack-folder)
       (if (memq #:compile keywords)
           (compile-game file)
           (apply exit (apply play file #:release #t keywords))))
      (((operand . _) . _) (usage-error "unexpected `~a'" operand)))))
