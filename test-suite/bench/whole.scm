;;; Whole games, written without a thought for speed, beside their twins in LuaJIT.  Each is
;;; timed in its first seconds and after three minutes, with default settings.  The twins
;;; draw other random numbers, so a count of their work shows that they are alike.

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
  (define (compare title)
    (match (take-turns 5 (lambda () (ours 60)) (lambda () (theirs 60)))
      ((ours theirs)
       (row (string-append name ", " title) "~6,2f ms~a; work ~a and ~a" (/ ours 1e6)
            (beside "LuaJIT" ours theirs 1e6 "ms") ((module-ref game 'work-done))
            their-work))))
  (compare "at first")
  (let ((ticks (- (seconds 180) (current-tick))))
    (theirs ticks)
    (ours ticks))
  (compare "after three minutes")
  (close-pipe lua))

(heading "A tick of a whole game")
(if (search-path (parse-path (getenv "PATH")) "luajit")
    (for-each measure '("arena" "cabs" "colony" "sand"))
    (row "LuaJIT" "not installed"))
