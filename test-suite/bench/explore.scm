;;; How long `reprise explore' takes to find each fault of the platformer, and that it finds
;;; nothing in a minute of each game as it is.  This takes about ten minutes.

(use-modules (ice-9 match) (ice-9 popen) (ice-9 regex) (ice-9 textual-ports)
             (support timing))

(define (explore game . options)
  "Return what the command says of GAME."
  (let* ((port (apply open-pipe* OPEN_READ "reprise" "explore"
                      (string-append (getenv "REPRISE_SOURCE") "/games/" game)
                      "--seed" "1" "--out" (in-vicinity (getenv "REPRISE_SCRATCH") game)
                      options))
         (output (get-string-all port)))
    (close-pipe port)
    output))

(define (groups pattern text)
  (and=> (string-match pattern text)
         (lambda (found)
           (map (lambda (index) (match:substring found index))
                (iota (- (match:count found) 1) 1)))))

(heading "Exploring the platformer with one fault on, until the first failure")
(for-each (lambda (fault)
            (let ((output (explore "platformer" "--first" "--enable" fault)))
              (match (list (groups "Found ([^ ]+) after ([0-9.]+) s and ([0-9,]+)" output)
                           (groups "recording \\(([0-9,]+) tick" output))
                (((rule seconds ticks) (clip))
                 (row fault
                      "~5@a s, ~7@a ticks; a clip of ~5@a: ~a" seconds ticks clip rule))
                (_ (row fault "not found in a minute")))))
          '("high-jumps" "double-jumps" "lost-jumps" "hovering" "endless-falls"
            "restless-dead" "wide-pits" "blind-beetles" "long-stuns" "rapid-cannons"
            "double-coins" "garbled-coins" "stale-hints" "jammed-doors"))

(heading "Exploring each game as it is, for a minute")
(for-each (lambda (game)
            (row game "~a" (car (groups "\n([^\n]*)\n$" (explore game)))))
          '("platformer" "tower-defense" "island" "swarm" "boxes"))
