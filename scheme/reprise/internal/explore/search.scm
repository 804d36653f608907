;;; The explorer's search.  It picks a node that has seldom been seen from the archive,
;;; plays on from it for as long as that shows anything new (a rollout), and repeats.  All
;;; play is on forks, so it makes no sound, and saves nothing.

(define-module (reprise internal explore search)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal explore archive)
  #:use-module (reprise internal explore controls)
  #:use-module (reprise internal explore moves)
  #:use-module (reprise internal explore random)
  #:use-module (reprise internal explore steering)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (new-search
            search-size
            search-visited-points
            search-scene
            search-reads
            search-stride
            player-position
            run-rollout!))

(define-record-type <search>
  (make-search archive root steering probes visited-points scenes reads next-frame)
  search?
  (archive search-archive)
  (root search-root)
  (steering search-steering set-search-steering!) ;or #f
  (probes search-probes)                ;from reads to how often they have been met
  (visited-points visited-points)       ;rounded positions, by their hashes
  (scenes scenes)                       ;from each level to a snapshot of it, for the map
  (reads search-reads set-search-reads!) ;all that the game has read
  (next-frame next-frame set-next-frame!)) ;the ticks to have played before drawing again

(define* (new-search #:key frames?)
  "Return a search from the present world.  If FRAMES?, it draws one now and then."
  (let ((archive (new-archive)))
    (receive (root _) (visit! archive #f '() '() '() #f)
      (make-search archive root #f (make-hash-table) (make-hash-table) (make-hash-table) '()
                   (if frames? 0 +inf.0)))))

(define (search-size search)
  (archive-size (search-archive search)))

;;; The player's position.

(define (probe! search reads)
  "Find out what READS steer: the first time that they are met, and ever less often after."
  (let* ((key (%datum-hash reads))
         (times (+ (hashv-ref (search-probes search) key 0) 1))
         (known (search-steering search)))
    (hashv-set! (search-probes search) key times)
    (when (and (= (logcount times) 1) (odd? (integer-length times))) ;a power of four
      (let ((best (better-steering known (find-steering reads))))
        (set-search-steering! search best)
        (unless (eq? (and=> known steering-kind) (and=> best steering-kind))
          (hash-clear! (visited-points search)))))))

(define (player-position search)
  "Return a list of the level, and the x and the y of what the player steers; or if nothing
is, of the mouse while a button is down; or #f."
  (and=> (match (search-steering search)
           (#f (and (any (lambda (button) (%ledger-ref %keys-down button))
                         '(mouse-left mouse-right))
                    (%ledger-ref %mouse 'position)))
           (steering (steered-point steering)))
         (lambda (point) (cons (note 'level) point))))

(define (search-stride search)
  "Return a distance that is worth telling apart, or #f if nothing is steered."
  (and=> (search-steering search) steering-stride))

(define (search-scene search level)
  (hash-ref (scenes search) level))

(define (record-position! search reads)
  "Record the player's position, and return a pair of integers for its region and square; or
#f."
  (define steering (search-steering search))
  (match (and (or (not steering) (in-control? steering reads)) (player-position search))
    (#f #f)
    ((level . point)
     (let* ((stride (or (search-stride search) 8))
            (snap (lambda (step) (map (lambda (at) (+ 0.0 (* step (round (/ at step)))))
                                      point)))
            (visited (cons level (snap (/ stride 4)))))
       (hashv-set! (visited-points search) (%datum-hash visited) visited)
       ;; Some games take their first moments to build the level.
       (unless (or (search-scene search level) (< (%world-tick #f) (seconds 3)))
         (hash-set! (scenes search) level (snapshot)))
       (and steering
            (cons (%datum-hash (cons level (snap (* 6 stride))))
                  (%datum-hash (cons level (snap stride)))))))))

(define (search-visited-points search)
  "Return a list of whether anything is steered, and (LEVEL X Y) for each point."
  (cons (->bool (search-steering search))
        (hash-map->list (lambda (_ visited) visited) (visited-points search))))

;;; Rollouts.

(define ticks-between-frames 400)
(define patience 4)                     ;in moves that show nothing new
(define most-moves 24)

(define (with-any-frame! search move)
  (cond ((< (ticks-played) (next-frame search)) move)
        (else (set-next-frame! search (+ (ticks-played) ticks-between-frames))
              (make-move (move-ticks move) (acons 'frame #t (move-inputs move))))))

(define (less-idle-frame outcome)
  "Return the move of OUTCOME, less any frame that had no effect on play."
  (let ((move (outcome-move outcome)))
    (if (or (zero? (move-ticks move))
            (any (match-lambda (('emit . _) #t) (_ #f)) (outcome-items outcome)))
        move
        (make-move (move-ticks move) (alist-delete 'frame (move-inputs move))))))

(define (play-on! search start wanted? on-tick)
  (define policy
    (let ((steering (search-steering search)))
      (new-policy (if (and steering (in-control? steering (node-reads start)) (chance? 0.9))
                      (steering-exits steering)
                      '()))))
  (let loop ((from start) (count 1) (stale 0) (found 0.03)) ;surviving is worth a little
    (let* ((move (with-any-frame! search (choose-move! policy (node-reads from))))
           (outcome (play-move! move wanted? on-tick))
           (moves (cons (less-idle-frame outcome) (node-moves from)))
           (reads (outcome-reads outcome)))
      (set-search-reads! search (lset-union equal? (search-reads search) reads))
      (cond ((outcome-failure outcome) (list (outcome-failure outcome) (reverse moves)))
            ((outcome-last? outcome) (score-policy! policy 0) #f)
            (else
             (receive (node novelty)
                 (visit! (search-archive search) from moves reads (outcome-events outcome)
                         (record-position! search (outcome-last-reads outcome)))
               (let ((stale (if (>= novelty 0.5) 0 (+ stale (- 1 (* 2 novelty)))))
                     (found (+ found (* novelty novelty))))
                 (if (and (< stale patience) (< count most-moves))
                     (loop node (+ count 1) stale found)
                     (begin (score-policy! policy (min found 1)) #f)))))))))

(define* (run-rollout! search wanted? #:key (on-start (const #t)) (on-tick (const #t)))
  "Make one rollout.  If that meets a failure that is WANTED?, return a list of it and the
moves that lead to it from the start; otherwise #f.  Call ON-START in the world that it
starts from, and ON-TICK after each tick that is sound."
  (let ((start (or (choose-node! (search-archive search)) (search-root search))))
    (call-on-copy (node-world start)
                  (lambda ()
                    (probe! search (node-reads start))
                    (on-start)
                    (play-on! search start wanted? on-tick)))))
