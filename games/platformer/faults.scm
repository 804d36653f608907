;;; Bugs, put in on purpose for rules.scm to catch.  Each is a set, to be switched.

(define-module (games platformer faults)
  #:use-module (games platformer assets)
  #:use-module (games platformer controls)
  #:use-module (games platformer dangers)
  #:use-module (games platformer prizes)
  #:use-module (games platformer terrain)
  #:use-module (games platformer world)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1))

(define-syntax-rule (define-fault set system terms body ...)
  (begin (define-set set #:enabled? #f)
         (define-system system terms #:set set body ...)))

;;; The hero.

(define-fault high-jumps boost ()
  (for-each-event (j jump)
    (with-entity j.who ((v velocity))
      (set! v.y (* v.y 1.7)))))

(define-fault double-jumps tread-air ((h hero) (not dying))
  (set! h.grounded (current-tick)))

(define-fault lost-jumps mishear ((h hero)) #:after heed
  (when (action-pressed? leap)
    (set! h.asked -99)))

(define-fault restless-dead haunt (hero dying (v velocity))
  (set! v.x (* 115 (action-value run))))

(define-component adrift "Has had its weight taken by a fault.")

(define-fault hovering hang (hero (h heavy) (v velocity) (b body) (not dying))
  (when (and (not b.ground) (< -40 v.y 0))
    (set! v.y 0)
    (set! h.weight 0)
    (attach! h adrift)))

(define-fault endless-falls slip-past (hero heavy (p position) (not dying))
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

(define-fault blind-beetles overlook-walls (patrol (b body)) #:before walk
  (set! b.side 0))

(define-fault long-stuns oversleep ((s stunned))
  (set! s.ticks 0))

(define-fault rapid-cannons overload ((g gun))
  (set! g.loaded (+ g.loaded 4)))

;;; Coins and doors.

(define-fault double-coins inflate () #:before collect
  (for-each-touch (who thing coin)
    (field-set! thing coin 'worth 2)))

(define-fault garbled-coins garble (hero (p position))
  (when (zero? (modulo (current-tick) (seconds 2)))
    (for-each (lambda (thing) (attach! thing (sprite #:animation #f #:frame 9)))
              (entities-near p.x p.y 200 #:with (list coin)))))

(define-fault stale-hints insist ()
  (for-each-event (k key-taken)
    (for-each-entity (lock (h hint))
      (set! h.text "Locked."))))

(define-fault jammed-doors jam (lock (s sprite))
  (when (eq? s.animation 'opening)
    (set! s.since (max s.since (- (current-tick) (seconds 0.2))))))

;;; The ground.

(define (spiked? column)
  (eq? (terrain-at column (- (surface column) 1)) 'spikes))

(define-fault wide-pits crumble (hero (p position))
  "Past the first screen, spikes fall in as the hero nears them, with the ground beyond."
  (let ((edge (find spiked? (iota 8 (inexact->exact (ceiling (/ p.x tile)))))))
    (when (and edge (> p.x width) (not (spiked? (- edge 1))))
      (spawn! (landslip #:column edge))
      (for-each (lambda (column)
                  (emit-particles! smoke (* tile (+ column 1/2)) (* tile (surface column)))
                  (set-column! column (- (surface column) 1) #f))
                (iota 8 edge)))))
