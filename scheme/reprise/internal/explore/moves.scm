;;; Moves: what the explorer's player does.  A move holds some inputs for some ticks, and
;;; lets go of all others.  So any list of moves can be played, whatever is cut out of it.

(define-module (reprise internal explore moves)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal explore failures)
  #:use-module (reprise internal input reads)
  #:use-module (reprise internal input state)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:export (make-move
            move-ticks
            move-inputs
            total-ticks
            outcome-move
            outcome-items
            outcome-reads
            outcome-last-reads
            outcome-events
            outcome-failure
            outcome-last?
            ticks-played
            play-move!))

;; The inputs are an alist, with the names and values of (reprise internal input state).
;; With (frame . #t) among them the move begins by drawing a frame, and with (afresh . #t)
;; it presses again what is already held.
(define-record-type <move>
  (make-move ticks inputs)
  move?
  (ticks move-ticks)
  (inputs move-inputs))

(define (total-ticks moves)
  (fold + 0 (map move-ticks moves)))

(define-record-type <outcome>
  (make-outcome move items reads last-reads events failure last?)
  outcome?
  (move outcome-move)                   ;as far as it was played
  (items outcome-items)                 ;the same, as in a recording
  (reads outcome-reads)                 ;the inputs that the game asked about
  (last-reads outcome-last-reads)       ;those of its last tick
  (events outcome-events)               ;a fact for each that there was
  (failure outcome-failure)             ;or #f
  (last? outcome-last?))                ;whether play has ended, or left this timeline

;; How many ticks this worker process has played.  Budgets are measured in these, which
;; unlike real time are the same in every run.
(define played 0)
(define (ticks-played) played)

;; A runaway takes as long as a good many ticks.
(define ticks-of-a-runaway 2000)

(define (changes inputs)
  "Return the operations that make INPUTS be all that is held."
  (define (kept? name)
    (match name
      (('pad _) #t)
      (('axis . _) (assoc name inputs))
      (_ (and (assoc name inputs) (not (assq 'afresh inputs))))))
  (define let-go (remove kept? (held-inputs)))
  (append (map (match-lambda
                 ((and name ('axis . _)) (list 'input name 0.0))
                 (name (list 'input name #f)))
               let-go)
          (filter-map (match-lambda
                        (((or 'frame 'afresh) . _) #f)
                        ((name . value)
                         (and (or (member name let-go)
                                  (not (equal? value (input-value name))))
                              (list 'input name value))))
                      inputs)))

(define (wanted-failure! failures wanted?)
  "Return the first of FAILURES that is WANTED?, or #f.  Count the time of any runaway."
  (when (any (lambda (failure) (eq? (failure-kind failure) 'runaway)) failures)
    (set! played (+ played ticks-of-a-runaway)))
  (find wanted? failures))

(define (hold! move operations wanted? on-tick)
  "Perform OPERATIONS, run the ticks of MOVE, and return the outcome."
  (define start (%world-tick #f))
  (for-each perform! operations)
  (let loop ((ticks 1) (all-reads '()) (events '()))
    (receive (reads failures alive?) (call-noting-reads check-tick!)
      (let ((all-reads (lset-union equal? all-reads reads))
            (events (%ledger-facts %past-events events))
            (failure (wanted-failure! failures wanted?))
            (last? (not (and alive? (= (%world-tick #f) (+ start ticks))))))
        (set! played (+ played 1))
        (when (and alive? (not failure))
          (on-tick))
        (if (or failure last? (>= ticks (move-ticks move)))
            (make-outcome (make-move ticks (move-inputs move))
                          (append operations (make-list ticks 'tick))
                          all-reads reads events failure last?)
            (loop (+ ticks 1) all-reads events))))))

(define* (play-move! move wanted? #:optional (on-tick (const #t)))
  "Play MOVE, on a fork, up to any failure that is WANTED?, and return the outcome.  Call
ON-TICK after each tick before that."
  (receive (failures flaws)
      (if (assq 'frame (move-inputs move)) (check-frame) (values '() '()))
    (match (wanted-failure! failures wanted?)
      (#f (hold! move (append flaws (changes (move-inputs move))) wanted? on-tick))
      (failure (make-outcome (make-move 0 '((frame . #t))) '() '() '() '() failure #t)))))
