;;; Whole ticks of 5,000 bodies, of as many queries, and paths across a large map.

(use-modules (reprise) (reprise physics) (reprise tiles) (support timing))

(define count 5000)
(define side 512)                       ;tiles
(define (anywhere) (+ 16 (random 4000.0)))

(define ground (spawn! position tilemap solid))
(fill-tiles! ground 0 0 side side (lambda (column row) (and (zero? (random 8)) 0)))
(fill-tiles! ground 0 0 2 2 #f)
(fill-tiles! ground (- side 2) (- side 2) 2 2 #f)

(do ((i 0 (+ i 1))) ((= i count))
  (spawn! (position #:x (anywhere) #:y (anywhere)) (hitbox #:width 10 #:height 14) velocity
          body))

(define-system wander ((p position) (v velocity))
  (when (= v.x 0.0) (set! v.x (* 90.0 (sin p.y))))
  (when (= v.y 0.0) (set! v.y (* 90.0 (cos p.x)))))
(define-system move () (move-bodies!))

(define (report label runs thunk)
  (row label "~8,2f ms" (/ (car (medians 1 runs thunk)) 1e6)))

(define (report-tick label system)
  (system-tier system)
  (step! 5)
  (report label 40 step!))

(define (scatter! many . parts)
  (do ((i 0 (+ i 1))) ((= i many))
    (apply spawn! (position #:x (anywhere) #:y (anywhere)) hitbox parts)))

(heading "A tick of 5,000 bodies among 512 by 512 tiles")
(report-tick "against tiles" wander)
(for-each (lambda (entity) (attach! entity solid)) (entities body))
(report-tick "and each other" wander)
(scatter! 100 solid (velocity #:x 30))
(scatter! 1000 trigger)
(report-tick "and 100 lifts, 1,000 triggers" wander)
(undefine! 'move)
(undefine! 'wander)

(heading "A tick in which each of them asks once")
(define-system ask ((p position) body) (entities-near p.x p.y 50 #:with (list body)))
(report-tick "entities-near" ask)
(define-system ask ((p position) body) (overlapping p))
(report-tick "overlapping" ask)
(define-system ask ((p position) body) (cast-ray p.x p.y (+ p.x 300.0) (+ p.y 200.0)))
(report-tick "cast-ray" ask)
(define-system ask ((p position) body)
  (set! p.x (+ p.x 1.0))
  (set! p.y (+ p.y 1.0))
  (entities-near p.x p.y 50 #:with (list body)))
(report-tick "moves, then entities-near" ask)

(heading "A path across 512 by 512 tiles")
(define (report-path label far diagonal? cost)
  (report label 9 (lambda ()
                    (or (find-path ground 0 0 far far #:cost cost #:diagonal? diagonal?)
                        (error "no path")))))
(define (around-tiles frame) (and (not frame) 1))
(report-path "to a neighbour" 1 #f around-tiles)
(report-path "corner to corner" (- side 1) #f around-tiles)
(report-path "diagonally" (- side 1) #t around-tiles)
(report-path "searching nearly every tile" (- side 1) #t (lambda (frame) (if frame 1 9)))
