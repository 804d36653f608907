;;; Shrinking: from moves that lead to a failure, to fewer and plainer ones that still do.
;;;
;;; A pass goes through the moves from first to last, trying simpler ones in their place.
;;; It keeps the world that it has come to, so a try plays only what comes after.

(define-module (reprise internal explore shrink)
  #:use-module (ice-9 match)
  #:use-module (reprise internal explore failures)
  #:use-module (reprise internal explore moves)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (play-until
            shrink))

(define (play-until failure moves)
  "Play MOVES on a fork.  Return their outcomes up to FAILURE, or #f if it does not come."
  (define (it? other) (same-failure? failure other))
  (define (play moves outcomes)
    (and (pair? moves)
         (let ((outcome (play-move! (car moves) it?)))
           (cond ((outcome-failure outcome) (reverse (cons outcome outcomes)))
                 ((outcome-last? outcome) #f)
                 (else (play (cdr moves) (cons outcome outcomes)))))))
  (call-on-copy #f (lambda () (play moves '()))))

(define (without name move)
  (make-move (move-ticks move) (alist-delete name (move-inputs move))))

(define (input-names moves)
  (delete-duplicates (map car (append-map move-inputs moves))))

(define (joined moves)
  "Return MOVES, with each run that holds the same inputs as one."
  (fold-right (lambda (move rest)
                (if (and (pair? rest) (equal? (move-inputs move) (move-inputs (car rest))))
                    (cons (make-move (total-ticks (list move (car rest)))
                                     (move-inputs move))
                          (cdr rest))
                    (cons move rest)))
              '() moves))

;;; Simplifications.  Each takes the moves that are to come, and returns others to try.

(define (dropping-moves count)
  (lambda (moves)
    (if (> (length moves) count) (list (drop moves count)) '())))

(define (releasing-input moves)
  (map (lambda (name) (cons (without name (car moves)) (cdr moves)))
       (input-names (list (car moves)))))

(define (nearly ticks)
  "Return TICKS less a quarter, less an eighth, and so on to less one."
  (unfold zero? (lambda (cut) (- ticks cut)) (lambda (cut) (quotient cut 2))
          (quotient ticks 4)))

(define (frame-next? moves)
  (and (pair? moves) (assq 'frame (move-inputs (car moves)))))

;; What a frame shows may have been there well before it was drawn, so the move that leads
;; up to one is cut more finely.
(define (shortening-move moves)
  (match moves
    ((move . rest)
     (filter-map (lambda (ticks)
                   (and (< 0 ticks (move-ticks move))
                        (cons (make-move ticks (move-inputs move)) rest)))
                 (delete-duplicates
                  (cons* 1 (quotient (move-ticks move) 2)
                         (if (frame-next? rest) (nearly (move-ticks move)) '())))))))

;; Shrinking stops after this many ticks with no gain.
(define patience 12000)

(define (shrink failure moves out-of-time?)
  "Return the simplest moves that can be found to lead from the present world to FAILURE, as
MOVES do, before the thunk OUT-OF-TIME? returns true."
  (define last-gain (ticks-played))
  (define (give-up?)
    (or (out-of-time?) (> (- (ticks-played) last-gain) patience)))
  (define (try moves)
    (and (not (give-up?))
         (and=> (play-until failure moves)
                (lambda (outcomes)
                  (set! last-gain (ticks-played))
                  (map outcome-move outcomes)))))
  (define (pass simplify step moves)
    (call-on-copy
     #f (lambda ()
          (let loop ((done '()) (moves moves))
            (cond ((any try (simplify moves)) => (lambda (simpler) (loop done simpler)))
                  ((or (<= (length moves) step) (give-up?)) (append-reverse done moves))
                  (else (let ((passed (take moves step)))
                          (for-each (lambda (move) (play-move! move (const #f))) passed)
                          (loop (append-reverse passed done) (drop moves step)))))))))
  (define (cut moves)
    (let halve ((count (quotient (length moves) 2)) (moves moves))
      (if (= count 0)
          moves
          (halve (quotient count 2) (pass (dropping-moves count) count moves)))))
  (define (drop-inputs moves)
    (fold (lambda (name moves)
            (or (try (map (lambda (move) (without name move)) moves)) moves))
          moves (input-names moves)))
  (define (join moves)
    (or (try (joined moves)) moves))
  (let again ((moves moves))
    (let* ((fewer (cut (join (drop-inputs moves))))
           (simpler (pass shortening-move 1 (join (pass releasing-input 1 fewer)))))
      (if (equal? simpler moves) moves (again simpler)))))
