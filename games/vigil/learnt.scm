;;; Rules that held in good play, from `reprise learn'.  They only report, until you give
;;; them repairs.  Edit, rename or delete them as you like: learning again keeps all that.

(use-modules (reprise) (reprise rules motion))

(define-speed-rule hero-too-fast (hero) velocity 500
  "In 30 minutes of play, velocity.x and velocity.y together came to at most 420 with
`hero'."
  #:repair #f)

(define-speed-rule hex-too-fast (hex) velocity 100
  "In 30 minutes of play, velocity.x and velocity.y together came to at most 80 with
`hex'."
  #:repair #f)

(define-rule hero-wrong-sprite-animation
  "In 30 minutes of play, sprite.animation was always `idle', `run' or `struck' with
`hero'."
  #:category bad-information
  (when (state (hero (it sprite))
               (not (memq it.animation '(idle run struck)))))
  (then))

;;= "What was learnt, for `reprise learn' to go on from."
;;= (learnt 1 (809624633402749481 1131039674941279863 638568916609358115 (explorer 0)) (sky offer sprite position obstacle lamp brazier orbit hero velocity caption fleeting foe chaser spark figure ember shockwave bolt firefly caster hex queen omen attacked slain wounded))
;;= (rule hero-too-fast 53949 (length (hero) ((length velocity x y) 0.0 420.0 -inf.0 500 46108)))
;;= (rule hex-too-fast 53949 (length (hex) ((length velocity x y) 69.99999999999999 80.00000000000001 -inf.0 100 3201)))
;;= (rule hero-wrong-sprite-animation 53949 (states (hero) ((state sprite animation idle) 0.0 419.0 -inf.0 +inf.0 318) ((state sprite animation run) 0.0 702.0 -inf.0 +inf.0 407) ((state sprite animation struck) 0.0 2.0 -inf.0 +inf.0 97)))
