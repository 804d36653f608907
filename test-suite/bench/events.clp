; The baseline of events.scm.  Both joins are hashed, and no fact outlives its use.

(defglobal ?*fired* = 0)

(deftemplate jump (slot who) (slot height) (slot tick))
(deftemplate landing (slot who))
(deftemplate overdue (slot tick))

(defrule too-high
  (jump (height ?height&:(> ?height 9)))
  =>
  (bind ?*fired* (+ ?*fired* 1)))

(defrule landed
  ?landing <- (landing (who ?who))
  ?jump <- (jump (who ?who))
  =>
  (retract ?landing ?jump))

(defrule hovering
  (overdue (tick ?tick))
  ?jump <- (jump (tick ?tick))
  =>
  (bind ?*fired* (+ ?*fired* 1))
  (retract ?jump))

(deffunction play (?count ?ticks)
  (bind ?start (time))
  (loop-for-count (?tick 1 ?ticks)
    (loop-for-count (?i 0 (- ?count 1))
      (bind ?who (+ (* ?tick ?count) ?i))
      (bind ?other (- ?who (* 30 ?count)))
      (assert (jump (who ?who) (height (if (= (mod ?who 500) 0) then 12 else 7)) (tick ?tick)))
      (if (and (> ?tick 30) (<> (mod ?other 500) 1))
       then (assert (landing (who ?other)))))
    (bind ?overdue (assert (overdue (tick (- ?tick 120)))))
    (run)
    (retract ?overdue))
  (- (time) ?start))

(deffunction measure (?count ?ticks)
  (play ?count ?ticks)                  ; to warm up
  (reset)
  (printout t "(" (play ?count ?ticks) " " ?*fired* ")" crlf))
