;;; `reprise learn': starting the worker process that plays the game, and showing how far it
;;; has come.

(define-module (reprise internal commands learn)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base workers)
  #:use-module (reprise internal commands learning-job)
  #:use-module (reprise internal commands options)
  #:use-module (reprise internal explore progress)
  #:export (main))

(define usage "\
Usage: reprise learn GAME RECORDING... --out FILE [OPTION]...
Write rules that held all through the RECORDINGs, which are of good play.  If FILE
has such rules already, widen them, and keep your edits.
")

(define options
  (list (value-option "out" "FILE" "the file of rules")
        (value-option "explore" "N" "learn from N minutes of the explorer's play too"
                      #:convert (whole-number 1 1000))
        (value-option "seed" "S" "the seed of the explorer's choices (0)"
                      #:convert (whole-number))
        (value-option "rules" "N" "add rules until FILE has N (50)"
                      #:convert (whole-number 1 1000))))

(define bar-width 30)

(define (show-bar share)
  (let ((filled (floor (* (min share 1) bar-width))))
    (show-progress "[~a~a] ~d%" (make-string filled #\#)
                   (make-string (- bar-width filled) #\space)
                   (floor (* 100 (min share 1))))))

(define (learn job)
  (let ((worker (start-worker "learn" job)))
    (let loop ()
      (match (hear-worker worker)
        (('progress share) (show-bar share) (loop))
        (('say text) (announce "~a" text) (loop))
        (('done) (dismiss-worker! worker))
        (('unloadable text)
         (dismiss-worker! worker)
         (learn (append job (list #:failure text))))
        (('broken text) (clear-progress!) (display text (current-error-port)) (exit 1))
        (#f (clear-progress!)
            (fail "the game's process ~a before it was done" (dismiss-worker! worker)))))))

(define (main arguments)
  (match arguments
    (("--worker") (serve-as-worker learn-from-play))
    (_ (match (parse-arguments arguments usage options)
         ((() . _) (usage-error "`learn' takes a game, and recordings of it"))
         (((game . recordings) . keywords)
          (unless (memq #:out keywords)
            (usage-error "give the file for the rules, with --out"))
          (unless (or (pair? recordings) (memq #:explore keywords))
            (usage-error "give recordings of good play, or --explore"))
          (learn (cons* game recordings keywords)))))))
