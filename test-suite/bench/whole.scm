;;; Whole games, written without a thought for speed, beside their twins in LuaJIT.  Each is
;;; timed in its first second, in the next five and after three minutes, with default
;;; settings.  The twins draw other random numbers, so a count of their work shows that they
;;; are alike.

(use-modules (ice-9 match) (ice-9 popen) (reprise) (support harness) (support timing))

(define (file-of name type)
  (in-source (string-append "test-suite/bench/whole/" name type)))

(define (measure name)
  (define game (load-game (file-of name ".scm")))
  (define lua (open-pipe* OPEN_BOTH "luajit" (file-of "play" ".lua") (file-of name ".lua")))
  (define their-work 0)
  (define (ours ticks)
    (/ (nanoseconds (lambda () (step! ticks))) ticks))
  (define (theirs ticks)
    (simple-format lua "~a~%" ticks)
    (force-output lua)
    (let ((time (read lua)))
      (set! their-work (read lua))
      time))
  (define (our-second)
    "The compiler gets the rest of the second, as it would in play."
    (let ((time (ours 60)))
      (usleep (max 0 (inexact->exact (round (- 1e6 (* time 60 1e-3))))))
      time))
  (define (compare title count)
    (match (take-turns count our-second (lambda () (theirs 60)))
      ((ours theirs)
       (row (string-append name ", " title) "~6,2f ms~a; work ~a and ~a" (/ ours 1e6)
            (beside "LuaJIT" ours theirs 1e6 "ms") ((module-ref game 'work-done))
            their-work))))
  (compare "first second" 1)
  (compare "next five" 5)
  (let ((ticks (- (seconds 180) (current-tick))))
    (theirs ticks)
    (ours ticks))
  (compare "after three minutes" 5)
  (close-pipe lua))

(heading "A tick of a whole game")
(if (search-path (parse-path (getenv "PATH")) "luajit")
    (for-each measure '("arena" "cabs" "colony" "sand"))
    (row "LuaJIT" "not installed"))
