;;; Trying learnt rules on the example games: players that play at random, and faults.

(define-module (support learning)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (ice-9 regex)
  #:use-module (reprise)
  #:use-module (reprise internal explore clips)
  #:use-module (reprise internal explore controls)
  #:use-module (reprise internal explore moves)
  #:use-module (reprise internal explore random)
  #:use-module (reprise internal load loader)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise modes)
  #:use-module (srfi srfi-1)
  #:use-module (support harness)
  #:use-module (support process)
  #:export (copy-without-rules
            record-runner!
            record-anyone!
            learn
            load-rules!
            rules-fired
            platformer-faults
            plant-faults!
            caught?))

(define (copy-without-rules name)
  "Return the folder of a copy of the example NAME that has no rules of its own."
  (let ((games (in-scratch "games")))
    (run "mkdir" "-p" games)
    (run "cp" "-r" (in-source (string-append "games/" name)) games)
    (when (file-exists? (string-append games "/" name "/rules.scm"))
      (write-file (string-append "games/" name "/rules.scm")
                  `(define-module (games ,(string->symbol name) rules)
                     #:use-module (reprise) #:export (rules))
                  '(define-set rules)))
    (in-vicinity games name)))

;;; Players.  Each plays the game that is loaded, and returns the file of its recording.

(define (saved recording seed)
  (let ((file (in-scratch (simple-format #f "play-~a.recording" seed))))
    (save-recording recording file)
    file))

(define (record-runner! seed ticks)
  "Play the platformer, mostly running to the right."
  (define state (seed->random-state seed))
  (define (roll sides) (random sides state))
  (define (hold! key down?) ((if down? press-key! release-key!) key))
  (restart!)
  (start-recording!)
  (do ((tick 0 (+ tick 1))) ((= tick ticks))
    (when (and (zero? (roll 90)) (not (mode-on? 'playing)))
      (press-key! 'return)
      (release-key! 'return))
    (when (zero? (roll 14))
      (hold! 'space (< (roll 10) 6)))
    (when (zero? (roll 30))
      (let ((way (roll 20)))
        (hold! 'right (< way 14))
        (hold! 'left (> way 16))
        (hold! 'down (zero? (roll 12)))))
    (step!))
  (saved (stop-recording!) seed))

(define (record-anyone! seed ticks)
  "Play any game, pressing and clicking at random whatever it reads."
  (define (play)
    (let loop ((left ticks) (moves 0) (policy #f) (reads '()) (outcomes '()))
      (if (positive? left)
          (let* ((policy (if (zero? (modulo moves 20)) (new-policy '()) policy))
                 (outcome (play-move! (choose-move! policy reads) (const #f))))
            (loop (- left (move-ticks (outcome-move outcome))) (+ moves 1) policy
                  (outcome-reads outcome) (cons outcome outcomes)))
          (reverse! outcomes))))
  (restart!)
  (seed-explorer! (number->string seed))
  (saved (outcomes->clip '() (with-tier 'bytecode (call-with-fork play))) seed))

;;; Rules.

(define (learn game recordings out . options)
  "Run `reprise learn', and return a list of its status and its output, less the lines of
progress that a slow machine has."
  (match (apply run "reprise" "learn" game "--out" out (append recordings options))
    ((status output)
     (list status
           (regexp-substitute/global #f " *[0-9]+ s  \\[[# ]+\\] [0-9]+%\n" output
                                     'pre 'post)))))

(define (load-rules! file module)
  (load-file file module))

(define* (rules-fired file #:optional fault)
  "Return the rules that fire in the recording FILE.  With the set FAULT on, stop at the
first."
  (call-with-fork
   (lambda ()
     (replay! (load-recording file))
     (let loop ((rules '()))
       (if (and (replaying?) (not (and fault (pair? rules))))
           (begin (when (and fault (not (enabled? fault)))
                    (enable! fault))
                  (receive (violations _) (collect-violations tick!)
                    (loop (apply lset-adjoin eq? rules (map violation-rule violations)))))
           rules)))))

(define (caught? fault recordings)
  "Return a rule that the set FAULT fires in one of RECORDINGS, or #f."
  (any (lambda (file) (match (rules-fired file fault) (() #f) ((rule . _) rule)))
       recordings))

;;; Faults.

(define platformer-faults
  '(high-jumps double-jumps lost-jumps restless-dead hovering endless-falls blind-beetles
               long-stuns rapid-cannons double-coins garbled-coins stale-hints jammed-doors
               wide-pits))

;; For each game, each fault's name, its module, and the terms and body of its system.
(define planted
  '(("tower-defense"
     (endless-chill enemies ((f chill)) (set! f.time 2))
     (chill-speeds-up enemies ((f chill) (c course)) (set! f.share -3))
     (rusting-armor enemies ((e enemy)) (when (> e.wounds 10) (set! e.armor 0)))
     (healing enemies ((e enemy)) (set! e.wounds (- e.wounds 0.01)))
     (leaping-walkers enemies (walker (p position) (c course))
                      (when (zero? (modulo (current-tick) 300)) (set! p.xy c.xy)))
     (frozen-flyers enemies (flyer (c course)) (set! c.speed 0))
     (lost-shots towers ((s shot) (c course)) (set! s.target #f) (set! c.x (+ c.x 5)))
     (no-reloading towers ((t tower)) (set! t.wait 0))
     (debts world ((r realm)) (when (< r.gold 10) (set! r.gold (- r.gold 10))))
     (extra-lives world ((r realm))
                  (when (zero? (modulo (current-tick) 600)) (set! r.lives (+ r.lives 20)))))
    ("island"
     (hasty-work economy ((w workplace)) (set! w.ticks (+ w.ticks 5)))
     (growing-batches economy ((w workplace)) (when (= w.ticks 100) (set! w.batch 50)))
     (lost-beds economy ((h home)) (when (= (current-tick) 3000) (set! h.beds 0)))
     (overdrawn-wood economy ((s stock)) (when (< s.wood 5) (set! s.wood -5)))
     (overstaffing economy ((t town)) (set! t.idle (- t.idle 1)))
     (crowds economy ((t town)) (when (= (current-tick) 3000) (set! t.settlers 200)))
     (drifting-buildings economy ((b building))
                         (when (= (current-tick) 3000) (set! b.column (+ b.column 1))))
     (days-going-back economy ((c calendar)) (when (= c.day 5) (set! c.day 2)))
     (racing-ships scenery (ship (p position)) (set! p.x (+ p.x 20)))
     (still-clouds scenery ((c cloud)) (set! c.speed 0)))))

(define (plant-faults! game)
  "Give the example GAME, which is loaded, a set for each of its faults.  Return their
names."
  (map (match-lambda
         ((name module terms . body)
          (eval `(begin (define-set ,name #:enabled? #f)
                        (define-system ,(symbol-append name '-system) ,terms #:set ,name
                          ,@body))
                (resolve-module `(games ,(string->symbol game) ,module)))
          name))
       (assoc-ref planted game)))
