;;; The explorer's random numbers, which are separate from the game's.

(define-module (reprise internal explore random)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (seed-explorer!
            roll
            chance?
            any-of
            weighted-choice))

;; The generator of this process.
(define state (seed->random-state 0))

(define (seed-explorer! seed)
  "Start again from SEED, a number or a string."
  (set! state (seed->random-state seed)))

(define (roll limit)
  (random limit state))

(define (chance? probability)
  (< (roll 1.0) probability))

(define (any-of items)
  (list-ref items (roll (length items))))

(define (weighted-choice weight items)
  "Return one of ITEMS, each as often as its WEIGHT says; or #f if none has any."
  (let* ((weights (map weight items))
         (total (fold + 0.0 weights)))
    (and (> total 0)
         (let loop ((left (roll total)) (items items) (weights weights))
           (match items
             ((item) item)
             ((item . items) (if (< left (car weights))
                                 item
                                 (loop (- left (car weights)) items (cdr weights)))))))))
