;;; The main loop: input, ticks at a fixed rate, a frame, and the REPL's jobs.

(define-module (reprise internal loop)
  #:use-module (ice-9 match)
  #:use-module (reprise internal core)
  #:use-module (reprise internal draw frame)
  #:use-module (reprise internal faults)
  #:use-module (reprise internal guard)
  #:use-module (reprise internal input)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal mailbox)
  #:use-module (reprise internal settings)
  #:use-module (reprise internal snapshots)
  #:use-module (reprise internal time)
  #:use-module (srfi srfi-1)
  #:export (report-fault!
            run-in-real-time
            run-ticks))

(define (report-fault! fault)
  "Show FAULT and pause for it, or if it is a call to `exit', let that go on."
  (when (fault-quit? fault)
    (raise-fault fault))
  (display (fault-report fault) (current-error-port))
  (force-output (current-error-port))
  (unless (current-fault)
    (halt! fault)))

(define (try-tick!)
  (call-catching step! report-fault!))

;; The keys that the player has touched, and whether each is down now.
(define keyboard (make-hash-table))

(define (take-player-input!)
  (match (%poll-input)
    (#f #t)
    ('quit (exit 0))
    ((name . value)
     (unless (eq? name 'mouse)
       (hashq-set! keyboard name value))
     (queue-input! name value)
     (take-player-input!))))

(define (follow-fingers! keys)
  "Queue what it takes to make KEYS be as the player is holding them."
  (for-each (lambda (key)
              (let ((down? (hashq-ref keyboard key)))
                (unless (or (eq? down? (key-down? key)) (input-waiting? key))
                  (queue-input! key (and down? 'held)))))
            keys))

(define (input-waiting? key)
  (any (match-lambda (('input name _) (eq? name key))) (waiting-input)))

;; The player's fingers do not travel in time with the world.
(define jumped? #f)
(add-hook! jump-hook (lambda () (set! jumped? #t)))

(define (play-tick!)
  (when (and jumped? (not (replaying?)))
    (set! jumped? #f)
    (follow-fingers! (hash-map->list (lambda (key _) key) keyboard)))
  (try-tick!))

;; A game that is further behind than this slows down instead of catching up.
(define most-ticks-a-frame 8)

(define (run-in-real-time window?)
  "Run the game until something calls `exit'."
  (when window?
    (add-hook! replay-end-hook
               (lambda () (follow-fingers! (map car (%ledger-entries %keys-down #f))))))
  (let frame ((due (now)))
    (when window?
      (take-player-input!))
    (let* ((start (now))
           (owed (max 1 (+ 1 (inexact->exact (floor (/ (- start due) dt))))))
           (next (if (and (<= owed most-ticks-a-frame) (< due (+ start dt)))
                     (+ due (* owed dt))
                     (+ start dt))))
      (do ((left (min owed most-ticks-a-frame) (- left 1)))
          ((or (= left 0) (paused?) (> (- (now) start) (* most-ticks-a-frame dt))))
        (play-tick!))
      (when window?
        (draw-frame! report-fault!))
      (force-output (current-output-port))
      (serve-mailbox! next)
      (frame next))))

(define (run-ticks count window?)
  "Run COUNT ticks as fast as possible, or until one fails."
  (let loop ((left count) (next-frame 0))
    (when (and (> left 0) (not (current-fault)))
      (try-tick!)
      (if (< (now) next-frame)
          (loop (- left 1) next-frame)
          (begin
            (when window?
              (take-player-input!)
              (draw-frame! report-fault!))
            (serve-mailbox! 0)
            (loop (- left 1) (+ (now) 0.1)))))))
