;;; The journal's items of the last few seconds, which are kept whether or not anything is
;;; being recorded.  With a world from the timeline, they make a recording after the fact.

(define-module (reprise internal replay recent-items)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal replay session)
  #:use-module (srfi srfi-1)
  #:export (recent-ticks
            add-recent!
            trim-recent!
            of-play?
            edited-since-tick?
            recent-items))

(define (recent-ticks)
  (seconds 5))

(define (add-recent! tick item)
  "Note that the journal's ITEM came after TICK, unless it is too large for a world."
  (catch 'reprise-error
    (lambda ()
      (%agenda-put! %recent-items 0 0 0 (new-serial!) (cons tick item)
                    (+ tick (recent-ticks) 1) #f))
    (const #f)))

(define (trim-recent!)
  (%agenda-expire! %recent-items (%world-tick #f)))

(define (of-play? item)
  "Return true if ITEM comes of playing the game, and so is no edit."
  (memq (car item) '(input emit repair answer note restart)))

(define (kept-items)
  (map cdr (%agenda-range %recent-items 0 0 0 0 most-positive-fixnum)))

(define (edited-since-tick?)
  "Return true if this world has been edited since its last tick."
  (any (match-lambda ((after . item) (and (= after (%world-tick #f)) (not (of-play? item)))))
       (kept-items)))

(define (recent-items from to)
  "Return the items of a recording from the timeline's world at the tick FROM to TO.
That world has all that came after FROM, but for the answers that the next tick was given."
  (define kept (kept-items))
  (define (items-after tick)
    (filter-map (match-lambda
                  ((after . item)
                   (and (= after tick) (or (> tick from) (eq? (car item) 'answer)) item)))
                kept))
  (append-map (lambda (tick) (append (items-after tick) '(tick))) (iota (- to from) from)))
