;;; Choosing a limit for a measure, from the greatest number that it had in each fold.
;;;
;;; Where several folds reach the same number, the game has a limit of its own there, and a
;;; small margin will do.  Elsewhere more play would go further, by about as much as the
;;; folds differ.  A limit stands only if the other folds alone give one that the greatest
;;; keeps to.

(define-module (reprise internal learn limits)
  #:use-module (ice-9 match)
  #:use-module (reprise internal learn evidence)
  #:use-module (srfi srfi-1)
  #:export (significance
            roundest
            past
            firm?
            reached-by
            pinned?
            near-least?
            upper-limit
            highs
            negated-lows
            rises?
            sinks?
            grows?))

;; How likely it may be that chance alone would have made an invariant hold.
(define significance 1e-3)

(define (roundest low high unit)
  "Return the multiple of UNIT from LOW to HIGH that takes the fewest digits to write, or if
there is none, the next.  UNIT is 1, or 0 for any decimal."
  (let ((low (inexact->exact low))
        (high (inexact->exact high)))
    (let loop ((step (expt 10 (string-length (number->string (ceiling (abs high)))))))
      (let ((next (lambda (step) (* step (ceiling (/ low step))))))
        (cond ((= low high) (if (zero? unit) low (ceiling low)))
              ((or (<= (next step) high) (<= step unit)) (next step))
              ((<= (next (/ step 2)) high) (next (/ step 2)))
              (else (loop (/ step 10))))))))

(define (past number margin unit)
  "Return a round number that is greater than NUMBER by MARGIN, or by up to 2.5 times that."
  (roundest (+ number margin) (+ number (* 5/2 margin)) unit))

(define (highs spreads) (sort (map spread-high spreads) >))
(define (negated-lows spreads) (sort (map (compose - spread-low) spreads) >))

(define (firm? extremes scale)
  "Return true if the first three of EXTREMES agree, or all of them if there are fewer, or
three after one that is not far beyond.  SCALE is how large a difference would be."
  (define (agree? numbers) (<= (- (first numbers) (last numbers)) (* 1/50 scale)))
  (match extremes
    ((a b c d . _)
     (or (agree? (list a c)) (and (agree? (list b d)) (<= (- a b) (/ scale 6)))))
    (_ (agree? extremes))))

(define (reached-by extremes)
  "Return how many of EXTREMES are exactly the first."
  (count (lambda (number) (= number (first extremes))) extremes))

(define (pinned? extremes)
  "Return true if all but every fold reaches just the same number.  Were the next one
possible, and not far rarer, some fold would have reached that."
  (>= (reached-by extremes) (max 6 (* 5/6 (length extremes)))))

(define (near-least? time least)
  (<= time (* 5/4 least)))

(define fewest-loose-folds 6)

(define (reach extremes scale)
  "Return how far more play may go by chance, or #f if EXTREMES do not tell."
  (cond ((firm? extremes scale) (first extremes))
        ((< (length extremes) (- fewest-loose-folds 1)) #f)
        (else (let ((middle (list-ref extremes (quotient (length extremes) 2))))
                (+ (first extremes) (* 4 (- (first extremes) middle)))))))

(define* (upper-limit extremes scale unit #:key (share 15/100) (least 0))
  "Return a limit for the numbers EXTREMES, the greatest first; or #f.  Its margin is at
least SHARE of SCALE, and at least LEAST.  A firm limit of zero has none."
  (define margin (max least (* share scale)))
  (match extremes
    (((? finite? greatest) . (and others (_ . _)))
     (let ((all (reach extremes scale))
           (held-out (if (firm? extremes scale) (first others) (reach others scale))))
       (and all held-out (finite? scale)
            (<= greatest (+ held-out (* 5/4 margin)))
            (<= (- all greatest) (* 2 scale))
            (if (and (zero? all) (zero? least))
                0
                (past all margin unit)))))
    (_ #f)))

(define (late? evidence spreads end tick)
  (let* ((all (total-spread spreads))
         (near (/ (- (spread-high all) (spread-low all)) 5)))
    (every (lambda (spread)
             (or (> (abs (- (end spread) (end all))) near)
                 (> (tick spread) (/ (evidence-age evidence) 2))))
           spreads)))

(define (rises? evidence spreads)
  "Return true if only worlds that have run for long come near the high end of SPREADS."
  (late? evidence spreads spread-high spread-high-tick))

(define (sinks? evidence spreads)
  (late? evidence spreads spread-low spread-low-tick))

(define (grows? evidence spreads)
  (or (rises? evidence spreads) (sinks? evidence spreads)))
