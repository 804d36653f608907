;;; From starting a process to its first frame, beside LÖVE, on the same OpenGL.

(use-modules (ice-9 match) (ice-9 popen) (ice-9 rdelim) (srfi srfi-1) (support timing))

(define here (dirname (canonicalize-path (car (command-line)))))
(define (beside name) (canonicalize-path (in-vicinity here name)))

(define (first-frame . command)
  "Return the milliseconds until COMMAND says that it has shown a frame."
  (let* ((pipe #f)
         (time (nanoseconds
                (lambda ()
                  (set! pipe (with-input-from-file "/dev/null"
                               (lambda ()
                                 (with-error-to-file "/dev/null"
                                   (lambda () (apply open-pipe* OPEN_READ command))))))
                  (let wait ()
                    (let ((line (read-line pipe)))
                      (cond ((eof-object? line) (error "no frame was shown" command))
                            ((not (string-suffix? "shown" line)) (wait)))))))))
    (kill (hashq-ref port/pid-table pipe) SIGTERM)
    (close-pipe pipe)
    (inexact->exact (round (/ time 1e6)))))

(define (love)
  (first-frame "love" (beside "start") (beside "../../games/platformer/assets/coin.png")))

(define (small-game) (first-frame "reprise" "run" (beside "start")))
(define (platformer) (first-frame "reprise" "run" (beside "start/platformer.scm")))

(define (uncached start)
  "Return START with our cache emptied first, but not the driver's."
  (lambda ()
    (system* "rm" "-rf" (in-vicinity (getenv "XDG_CACHE_HOME") "reprise"))
    (start)))

(define (medians-of rounds . starts)
  "Return the median time of each of STARTS, which take turns, after a round to warm up."
  (define (take-turns _) (map-in-order (lambda (start) (start)) starts))
  (take-turns #f)
  (apply map (lambda times (median times)) (list-tabulate rounds take-turns)))

(setenv "SDL_VIDEODRIVER" "offscreen")
(setenv "XDG_CACHE_HOME" (mkdtemp (in-vicinity (getenv "REPRISE_SCRATCH") "XXXXXX")))

(define names '("a small game" "the platformer"))

(heading "From the start of the process to the first frame, off screen")
(if (search-path (parse-path (getenv "PATH")) "love")
    (match (medians-of 11 love small-game platformer)
      ((theirs . ours)
       (row "the small game in LÖVE" "~5d ms" theirs)
       (for-each (lambda (name time) (row name "~5d ms  ~,2f × LÖVE" time (/ time theirs)))
                 names ours)))
    (for-each (lambda (name time) (row name "~5d ms  (install love to compare)" time))
              names (medians-of 11 small-game platformer)))
(for-each (lambda (name time) (row (string-append name ", not cached") "~5d ms" time))
          names (medians-of 3 (uncached small-game) (uncached platformer)))
