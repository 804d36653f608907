;;; Rules that held in good play, from `reprise learn'.  They only report, until you give them
;;; repairs.  Edit, rename or delete them as you like: learning again keeps what you have done.

(use-modules (reprise)
             (reprise rules interruption)
             (reprise rules value)
             (reprise rules state)
             (reprise rules position))
(define lifted (@@ (parts) lifted))
(define emptied (@@ (parts) emptied))
(define wheel (@@ (parts) wheel))

(define-completion-rule lifted-without-emptied () lifted.who emptied.who (seconds 1)
  "In 20 seconds of play, `emptied' followed `lifted' for one `who' 57 times, within 49
ticks."
  #:repair #f)

(define-rule emptied-twice-without-lifted
  "In 20 seconds of play, `emptied' came again 56 times, always with `lifted' between."
  #:category bad-action
  (when (again emptied)
        (latest (once emptied (after again once 0 (seconds 60))))
        (not (between lifted
                      (follows between once) (follows again between))))
  (then))

(define-change-rule paid-by-wrong-amount paid.from paid.to '(5 5)
  "In 20 seconds of play, paid.to less paid.from was 5, 30 times."
  #:repair #f)

(define-rule lifted-too-often
  "In 20 seconds of play, `lifted' came again 59 times, after at least 20 ticks."
  #:category invalid-event-occurrence-over-time
  (when (it lifted)
        (n (count (any lifted (not (follows any it))) #:within 15))
        (test (> n 1)))
  (then))

(define-timeout-rule sack-too-long () sack (seconds 1)
  "In 20 seconds of play, `sack' ended 57 times, after at most 49 ticks."
  #:repair #f)

(define-rule emptied-too-often
  "In 20 seconds of play, `emptied' came again 56 times, after at least 20 ticks."
  #:category invalid-event-occurrence-over-time
  (when (it emptied)
        (n (count (any emptied (not (follows any it))) #:within 15))
        (test (> n 1)))
  (then))

(define-rule emptied-without-lifted
  "In 20 seconds of play, `lifted' followed `emptied' 57 times, within 11 ticks."
  #:category interrupted-event
  (when (it emptied)
        (not (next lifted (after next it 0 15))))
  (then))

(define-bounds-rule wheel-turn-out-of-range ((it wheel)) wheel
  "In 20 seconds of play, wheel.turn was 0 to 19."
  #:turn '(0 25)
  #:repair #f)

(define-bounds-rule sack-out-of-range ((it sack)) sack
  "In 20 seconds of play, sack.weight was 10 to 12 and sack.height was 2 to 98."
  #:weight '(9 13)
  #:height '(-20 120)
  #:repair #f)

(define-rule till-coins-leaps
  "In 20 seconds of play, till.coins changed by 0 to 5 in a tick."
  #:category invalid-value-change
  (when (state ((it till))
               (not (<= 0 (- it.coins (previous it.coins)) 10))))
  (then))

(define-rule wrong-paid-kind
  "In 20 seconds of play, paid.kind was always `cash'."
  #:category bad-information
  (when (it paid (not (memq it.kind '(cash)))))
  (then))

(define-step-rule wheel-leaps ((it wheel)) wheel
  "In 20 seconds of play, wheel.turn changed by -19 to 1, wheel.made changed by 0 to 1
and wheel.stamp changed by 0 to 20 in a tick."
  #:turn '(-inf.0 2)
  #:made '(0 2)
  #:stamp '(0 50)
  #:repair #f)

(define-rule wrong-sack-state
  "In 20 seconds of play, sack.state was always `full' or `high'."
  #:category bad-information
  (when (state ((it sack))
               (not (memq it.state '(full high)))))
  (then))

(define-rule wheel-turn-stuck
  "In 20 seconds of play, wheel.turn stayed the same for at most 1 tick, 1,199 times."
  #:category invalid-context-state-over-time #:for 5
  (when (state ((it wheel))
               (= it.turn (previous it.turn))))
  (then))

(define-step-rule sack-weight-changed ((it sack)) sack
  "In 20 seconds of play, sack.weight never changed."
  #:weight '(0 0)
  #:repair #f)

(define-step-rule sack-height-leaps ((it sack)) sack
  "In 20 seconds of play, sack.height changed by 0 to 2 in a tick."
  #:height '(0 3)
  #:repair #f)

(define-rule too-many-sack
  "In 20 seconds of play, at most 3 had `sack' at once."
  #:category invalid-context-state-over-time
  (when (n (count (state (sack))))
        (test (> n 10)))
  (then))

;;= "What was learnt, for `reprise learn' to go on from."
;;= (learnt 1 (7540838272958442268) (pace till wheel sack lifted paid emptied))
;;= (rule lifted-without-emptied 1200 (delay () ((delay #f (lifted . who) (emptied . who)) 0 49 -inf.0 60 57)))
;;= (rule emptied-twice-without-lifted 1200 (repeat () ((repeat (emptied . #f) (lifted . #f)) 0 0 -inf.0 0 56)))
;;= (rule paid-by-wrong-amount 1200 (difference () ((difference paid from to) 5 5 5 5 30)))
;;= (rule lifted-too-often 1200 (gap () ((gap (lifted . #f)) 20 20 15 +inf.0 59)))
;;= (rule sack-too-long 1200 (lasts () ((lasts #f sack) 0.0 49.0 -inf.0 60 57)))
;;= (rule emptied-too-often 1200 (gap () ((gap (emptied . #f)) 20 20 15 +inf.0 56)))
;;= (rule emptied-without-lifted 1200 (delay () ((delay #f (emptied . #f) (lifted . #f)) 11 11 -inf.0 15 57)))
;;= (rule wheel-turn-out-of-range 1200 (bounds () ((value wheel turn) 0.0 19.0 0 25 1199)))
;;= (rule sack-out-of-range 1200 (bounds () ((value sack weight) 10.0 12.0 9 13 0) ((value sack height) 2.0 98.0 -20 120 2796)))
;;= (rule till-coins-leaps 1200 (step () ((step till coins) 0.0 5.0 0 10 30)))
;;= (rule wrong-paid-kind 1200 (states () ((state paid kind cash) 0 0 -inf.0 +inf.0 30)))
;;= (rule wheel-leaps 1200 (step () ((step wheel turn) -19.0 1.0 -inf.0 2 1199) ((step wheel made) 0.0 1.0 0 2 60) ((step wheel stamp) 0.0 20.0 0 50 60)))
;;= (rule wrong-sack-state 1200 (states () ((state sack state full) 0.0 25.0 -inf.0 +inf.0 58) ((state sack state high) 15.0 24.0 -inf.0 +inf.0 0)))
;;= (rule wheel-turn-stuck 1200 (stays () ((stays #f wheel turn #t) 0.0 1.0 -inf.0 5 1199)))
;;= (rule sack-weight-changed 1200 (steady () ((step sack weight) 0 0 0 0 0)))
;;= (rule sack-height-leaps 1200 (step () ((step sack height) 0.0 2.0 0 3 2796)))
;;= (rule too-many-sack 1200 (population () ((population sack) 1.0 3.0 -inf.0 10 60)))
