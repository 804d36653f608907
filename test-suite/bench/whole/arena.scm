;;; An arena: a thousand foes close in on a hero, whose turrets fill the air with bullets.
;;; arena.lua is the same game.

(use-modules (ice-9 match) (ice-9 receive) (reprise) (reprise physics) (reprise questions)
             (reprise vectors) (srfi srfi-1) (srfi srfi-9))

(define size 2000.0)
(define middle (vec (/ size 2) (/ size 2)))
(define crowd 1000)
(define turn 6.283185307179586)

(define-record-type <stats> (stats speed health worth) stats?
  (speed stats-speed) (health stats-health) (worth stats-worth))

(define kinds (make-hash-table))
(hashq-set! kinds 'rat (stats 70.0 2 1))
(hashq-set! kinds 'ghoul (stats 45.0 6 3))
(hashq-set! kinds 'ogre (stats 25.0 20 10))

(define-component hero)
(define-component foe (kind symbol) (health f64))
(define-component bullet (effect symbol) (life f64 1.45))
(define-component slowed (left f64 2))
(define-component burning (left f64 3))
(define-resource score (kills i32) (gold i32) (wounds f64) (threat f64))
(define-event struck who effect)

(define (spawn-foe!)
  (let ((kind (weighted-choice '((rat . 6) (ghoul . 3) (ogre . 1)))))
    (spawn! (foe #:kind kind #:health (stats-health (hashq-ref kinds kind)))
            (position #:xy (+ middle (make-polar (+ 500 (random 400.0)) (random turn))))
            velocity (hitbox #:x -6 #:y -6 #:width 12 #:height 12))))

(define (toward from to)
  "Return the direction from one point to another, and the distance."
  (let ((gap (- to from)))
    (values (normalize gap) (magnitude gap))))

(define-system enter () #:set start
  (spawn! hero (position #:xy middle)))

(define-system reinforce ()
  (do ((count (entity-count (foe)) (+ count 1))) ((>= count crowd))
    (spawn-foe!)))

(define-system stroll (hero (p position))
  (set! p.xy (+ middle (make-polar 200 (* 0.01 (current-tick))))))

(define-system fire (hero (p position))
  (do ((barrel 0 (+ barrel 1))) ((= barrel 18))
    (spawn! (bullet #:effect (match (modulo barrel 6) (0 'ice) (1 'fire) (_ 'plain)))
            (position #:xy p.xy)
            (velocity #:xy (make-polar 300
                                       (+ (* barrel turn 1/18) (* 0.05 (current-tick))))))))

(define-system forget-threat ((s score))
  (set! s.threat 0))

(define-system chase ((f foe) (p position) (v velocity) (optional (ice slowed)) (s score))
  (with-entity (only-entity (hero)) ((h position))
    (receive (way far) (toward p.xy h.xy)
      (let ((apart (fold (lambda (other sum)
                           (with-entity other ((o position))
                             (+ sum (normalize (- p.xy o.xy)))))
                         0 (entities-near p.x p.y 10 #:with (list foe))))
            (speed (stats-speed (hashq-ref kinds f.kind))))
        (set! v.xy (* speed (if ice 0.4 1) (+ way (* 0.5 apart))))
        (set! s.threat (+ s.threat (/ f.health (+ far 1))))
        (when (< far 20)
          (set! s.wounds (+ s.wounds dt)))))))

(define-system move ((p position) (v velocity))
  (set! p.xy (+ p.xy (* dt v.xy))))

(define-system strike ((b bullet) (p position))
  (set! b.life (- b.life dt))
  (match (entities-near p.x p.y 2 #:with (list foe))
    (() (when (<= b.life 0) (despawn! b)))
    ((victim . _) (emit! (struck #:who victim #:effect b.effect))
                  (despawn! b))))

(define-system suffer ()
  (for-each-event (hit struck)
    (with-entity hit.who ((f foe))
      (set! f.health (- f.health 1))
      (match hit.effect
        ('ice (attach! f (slowed #:left 2)))
        ('fire (attach! f (burning #:left 3)))
        ('plain #t)))))

(define-system thaw ((ice slowed))
  (set! ice.left (- ice.left dt))
  (when (<= ice.left 0)
    (detach! ice slowed)))

(define-system burn ((flame burning) (f foe))
  (set! f.health (- f.health (* 2 dt)))
  (set! flame.left (- flame.left dt))
  (when (<= flame.left 0)
    (detach! flame burning)))

(define-system die ((f foe) (s score))
  (when (<= f.health 0)
    (set! s.kills (+ s.kills 1))
    (set! s.gold (+ s.gold (stats-worth (hashq-ref kinds f.kind))))
    (despawn! f)))

(define (work-done) (resource-ref score 'kills))
