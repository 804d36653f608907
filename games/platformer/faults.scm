;;; Bugs, put in on purpose for rules.scm to catch.  Each is a set, to be switched.

(define-module (games platformer faults)
  #:use-module (games platformer controls)
  #:use-module (games platformer dangers)
  #:use-module (games platformer effects)
  #:use-module (games platformer prizes)
  #:use-module (games platformer terrain)
  #:use-module (games platformer world)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise input)
  #:use-module (reprise physics)
  #:use-module (reprise sprites)
  #:use-module (srfi srfi-1))

;;; The hero.

(define-set high-jumps #:enabled? #f)
(define-system boost () #:set high-jumps
  (for-each-event (j jump)
    (with-entity j.who ((v velocity))
      (set! v.y (* v.y 1.7)))))

(define-set double-jumps #:enabled? #f)
(define-system tread-air ((h hero) (not dying)) #:set double-jumps
  (set! h.grounded (current-tick)))

(define-set lost-jumps #:enabled? #f)
(define-system mishear ((h hero)) #:set lost-jumps #:after heed
  (when (action-pressed? leap)
    (set! h.asked -99)))

(define-set restless-dead #:enabled? #f)
(define-system haunt (hero dying (v velocity)) #:set restless-dead
  (set! v.x (* 115 (action-value run))))

(define-component adrift "Has had its weight taken by a fault.")

(define-set hovering #:enabled? #f)
(define-system hang (hero (h heavy) (v velocity) (b body) (not dying)) #:set hovering
  (when (and (not b.ground) (< -40 v.y 0))
    (set! v.y 0)
    (set! h.weight 0)
    (attach! h adrift)))

(define-set endless-falls #:enabled? #f)
(define-system slip-past (hero heavy (p position) (not dying)) #:set endless-falls
  #:before fall-out
  "Only what is heavy falls out of the level."
  (when (> p.y abyss)
    (detach! p heavy)
    (attach! p adrift)))

(define-system regain-weight ((entity who) adrift)
  "Those two end with the hero's life, or when they are switched off."
  (when (or (has? who dying) (not (or (enabled? hovering) (enabled? endless-falls))))
    (attach! who (heavy #:weight 1))
    (detach! who adrift)))

;;; Beetles and cannons.

(define-set blind-beetles #:enabled? #f)
(define-system overlook-walls (patrol (b body)) #:set blind-beetles #:before walk
  (set! b.side 0))

(define-set long-stuns #:enabled? #f)
(define-system oversleep ((s stunned)) #:set long-stuns
  (set! s.since (current-tick)))

(define-set rapid-cannons #:enabled? #f)
(define-system overload ((g gun)) #:set rapid-cannons
  (set! g.loaded (+ g.loaded 4)))

;;; Coins and doors.

(define-set double-coins #:enabled? #f)
(define-system inflate () #:set double-coins #:before collect
  (for-each-touch (who thing coin from-above?)
    (field-set! thing coin 'worth 2)))

(define-set garbled-coins #:enabled? #f)
(define-system garble (hero (p position)) #:set garbled-coins
  (when (zero? (modulo (current-tick) (seconds 2)))
    (for-each (lambda (thing) (attach! thing (sprite #:animation #f #:frame 9)))
              (entities-near p.x p.y 200 #:with (list coin)))))

(define-set stale-hints #:enabled? #f)
(define-system insist () #:set stale-hints
  (for-each-event (k key-taken)
    (for-each-entity (lock (h hint))
      (set! h.text "Locked."))))

(define-set jammed-doors #:enabled? #f)
(define-system jam (lock (s sprite)) #:set jammed-doors
  (when (eq? s.animation 'opening)
    (set! s.since (max s.since (- (current-tick) (seconds 0.2))))))

;;; The ground.

(define (spiked? column)
  (eq? (terrain-at column (- (surface column) 1)) 'spikes))

(define-set wide-pits #:enabled? #f)
(define-system crumble (hero (p position)) #:set wide-pits
  "Past the first screen, spikes fall in as the hero nears them, with the ground beyond."
  (let ((edge (find spiked? (iota 8 (inexact->exact (ceiling (/ p.x tile)))))))
    (when (and edge (> p.x width) (not (spiked? (- edge 1))))
      (spawn! (landslip #:column edge))
      (for-each (lambda (column)
                  (emit-particles! smoke (* tile (+ column 1/2)) (* tile (surface column)))
                  (set-column! column (- (surface column) 1) #f))
                (iota 8 edge)))))
