;;; Lantern Hill: run with the arrows, jump with space, and get your friend back.
;;;
;;; Change anything while it runs, starting with `gravity'.  This file has the running
;;; and the jumping.  Escape pauses, B opens the level builder, and F a panel of faults for
;;; the rules to repair.

(define-module (games platformer main)
  #:use-module (games platformer assets)
  #:use-module (games platformer builder)
  #:use-module (games platformer controls)
  #:use-module (games platformer dangers)
  #:use-module (games platformer faults)
  #:use-module (games platformer panel)
  #:use-module (games platformer prizes)
  #:use-module (games platformer rules)
  #:use-module (games platformer story)
  #:use-module (games platformer view)
  #:use-module (games platformer world)
  #:use-module (reprise game))

(define-game #:title "Lantern Hill" #:size (list width height) #:scaling 'pixels
  #:level "levels/meadow.scm" #:unexplored '(work-panel take-a-break))

(define gravity 1000.0)
(define fastest-fall 420.0)
(define run-speed 115.0)
(define grip 1100.0)
(define jump-speed 340.0)

;; A jump may be asked for this many ticks before landing, or after leaving a ledge.
(define grace 5)

(define-system steer (hero (v velocity) (b body) (not dying)) #:set playing
  (let ((most (* grip dt)))
    (set! v.x (clamp (- v.x most) (* run-speed (action-value run)) (+ v.x most))))
  (set! b.dropping? (action-down? descend)))

(define-system land () #:set playing
  (for-each-event (c collision)
    (when (and (has? c.who hero) (< c.normal-y -0.7))
      (emit! (landing #:who c.who))
      (when (> c.speed 150) (puff! dust c.who land-sound)))))

(define-system take-off ((h hero) (v velocity) (b body) (not dying)) #:set playing
  (define (lately? tick) (<= (age tick) grace))
  (when b.ground (set! h.grounded (current-tick)))
  (when (and (lately? h.grounded) (lately? h.asked))
    (set! h.grounded -99)
    (set! h.asked -99)
    (set! v.y (- jump-speed))
    (emit! (jump #:who h #:speed jump-speed))
    (puff! dust h jump-sound)))

(define-system cut-jump (hero (v velocity) (not dying)) #:set playing
  "Letting go early makes a lower jump."
  (when (and (action-released? leap) (< v.y 0))
    (set! v.y (* v.y 0.45))))

(define-system fall ((h heavy) (v velocity)) #:set playing
  (set! v.y (min fastest-fall (+ v.y (* h.weight gravity dt)))))

(define-system shuttle ((l lift) (v velocity)) #:set playing
  (when (>= l.gone l.period)
    (set! l.gone 0)
    (set! v.xy (- v.xy)))
  (set! l.gone (+ l.gone 1)))

(define-system move () #:set playing
  (move-bodies!))

(define-system confine (hero (p position)) #:set playing
  (set! p.x (clamp 5 p.x (- (level-width) 5)))
  (set-listener! p.xy #:range 360))

(define-system pose (hero (s sprite) (v velocity) (b body) (not dying)) #:set playing
  (unless (zero? v.x) (set! s.flip-x? (< v.x 0)))
  (set! s.animation (cond ((not b.ground) (if (< v.y 0) 'jump 'fall))
                          ((zero? v.x) 'idle)
                          (else 'run))))
