;;; Plays the platformer from its title to its end, and saves the recording.  Each leg of
;;; the way is found by trying moves on snapshots, nearest to the goal first.

(use-modules (ice-9 match) (reprise) (reprise modes) (reprise physics) (srfi srfi-1))

(load-game (in-vicinity (getenv "REPRISE_SOURCE") "games/platformer"))
(use-modules (games platformer world))

;; A move is some ticks, and the keys that are held for them.
(define moves
  '((8 right) (8 left) (12) (22 right space) (22 left space) (22 space) (8 right space)))

(define (make! move)
  (for-each (lambda (key) ((if (memq key (cdr move)) press-key! release-key!) key))
            '(left right space))
  (step! (car move)))

(define (hero-field component field) (field-ref (named 'hero) component field))

(define (search x y done?)
  "Return the moves that bring DONE? about, somewhere near X, Y, at no cost in lives."
  (define lives (resource-ref score 'lives))
  (define start (current-tick))
  (define seen (make-hash-table))
  (define (new?)
    (let ((key (list (quotient (- (current-tick) start) 24)
                     (round (/ (hero-field position 'x) 6))
                     (round (/ (hero-field position 'y) 6))
                     (round (/ (hero-field velocity 'y) 150)))))
      (and (not (hash-ref seen key)) (hash-set! seen key #t))))
  (define (promise)
    (+ (abs (- x (hero-field position 'x))) (abs (- y (hero-field position 'y)))
       (* 0.5 (- (current-tick) start))))
  (let loop ((open (list (list 0 (snapshot) '()))))
    (match open
      (((_ world way) . rest)
       (let try ((moves moves) (open rest))
         (match moves
           (() (loop open))
           ((move . others)
            (restore! world)
            (make! move)
            (cond ((done?) (reverse (cons move way)))
                  ((and (= lives (resource-ref score 'lives)) (mode-on? 'playing) (new?))
                   (try others
                        (merge open (list (list (promise) (snapshot) (cons move way)))
                               (lambda (a b) (< (car a) (car b))))))
                  (else (try others open))))))))))

(define (play! x y done?)
  (for-each make! (call-with-fork (lambda () (search x y done?)))))

(define (go! . places)
  "Stand on each of PLACES, which are columns and rows."
  (for-each (match-lambda
              ((column row)
               (let ((x (* tile (+ column 1/2))) (y (* tile (+ row 1))))
                 (play! x y (lambda ()
                              (and (< (abs (- x (hero-field position 'x))) 10)
                                   (= y (hero-field position 'y))
                                   (not (has? (named 'hero) dying))))))))
            places))

(define (stomp! name)
  (let ((enemy (named name)))
    (play! (field-ref enemy position 'x) (- (field-ref enemy position 'y) 12)
           (lambda () (has? enemy stunned)))))

(define (until! done? . keys)
  (while (not (done?))
    (make! (cons 1 keys))))

(start-recording!)
(step! 60)
(press-key! 'return)
(release-key! 'return)
(until! (lambda () (mode-on? 'playing)))

(go! '(12 13) '(16 9) '(21 6) '(22 12))
(until! (lambda () (has? (named 'hero) dying)) 'right) ;into the first pit
(until! (lambda () (not (has? (named 'hero) dying))))
(go! '(22 12) '(28 13) '(30 12))
(stomp! 'beetle-1)
(go! '(35 10) '(44 11) '(56 12) '(69 13) '(81 12) '(90 12) '(100 11))
(make! '(60))                           ;at the locked door
(go! '(90 12) '(80 11) '(77 10) '(81 7) '(86 5) '(91 4) '(97 11))
(until! (lambda () (mode-on? 'leaving)) 'right)
(until! (lambda () (mode-on? 'playing)))

(go! '(12 13) '(16 12) '(26 11) '(30 9) '(35 9) '(39 10) '(43 12) '(54 11) '(59 5) '(70 5)
     '(79 13) '(83 10) '(87 7) '(90 12) '(101 12) '(107 12))
(until! (lambda () (mode-on? 'leaving)) 'right)
(make! '(300))

(save-recording (stop-recording!) (cadr (command-line)))
