;;; Cutting the detours out of a long way to a failure.
;;;
;;; To cut blindly costs a replay for each guess, and most guesses are wrong.  But where the
;;; player comes back to a place with nothing to show for it, the moves between are likely
;;; to be idle; and if they were not, the player soon strays from the old way.

(define-module (reprise internal explore detours)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal explore archive)
  #:use-module (reprise internal explore failures)
  #:use-module (reprise internal explore moves)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (cut-detours))

;; How things stand before a move.
(define-record-type <waypoint>
  (make-waypoint move tick place facts snapshot)
  waypoint?
  (move waypoint-move)
  (tick waypoint-tick)
  (place waypoint-place)                ;(LEVEL X Y), or #f
  (facts waypoint-facts)
  (snapshot waypoint-snapshot))

(define (within? distance one other)
  (match (list one other)
    (((level x y) (level* x* y*))
     (and (equal? level level*) (<= (abs (- x x*)) distance) (<= (abs (- y y*)) distance)))
    (_ #f)))

(define (follow failure moves places locate leeway)
  "Play MOVES, and return their waypoints up to FAILURE; or #f if that does not come, or the
thunk LOCATE is further than LEEWAY from the one of PLACES for any move that has one."
  (define (it? other) (same-failure? failure other))
  (let loop ((moves moves) (places places) (way '()))
    (let ((here (locate)))
      (and (pair? moves)
           (or (not (car places)) (within? leeway here (car places)))
           (let* ((way (cons (make-waypoint (car moves) (%world-tick #f) here (exact-facts)
                                            (snapshot))
                             way))
                  (outcome (play-move! (car moves) it?)))
             (cond ((outcome-failure outcome) (reverse way))
                   ((outcome-last? outcome) #f)
                   (else (loop (cdr moves) (cdr places) way))))))))

(define (stages way)
  "Return WAY in pieces, parted wherever something begins that holds to the end."
  (let loop ((earlier (reverse way)) (lasting (waypoint-facts (last way))) (stages '(())))
    (match earlier
      (() stages)
      ((point . earlier)
       (let ((held (lset-intersection eqv? lasting (waypoint-facts point))))
         (loop earlier held
               (if (= (length held) (length lasting))
                   (cons (cons point (car stages)) (cdr stages))
                   (cons (list point) stages))))))))

(define (detours way distance)
  "Return the pairs of points in a stage of WAY that are within DISTANCE, longest first."
  (define (length-of detour)
    (- (waypoint-tick (cdr detour)) (waypoint-tick (car detour))))
  (define (add points detours)
    (match points
      ((from . later)
       (append (filter-map (lambda (to)
                             (and (within? distance (waypoint-place from)
                                           (waypoint-place to))
                                  (cons from to)))
                           later)
               detours))))
  (stable-sort (append-map (lambda (stage) (pair-fold add '() stage)) (stages way))
               (lambda (one other) (> (length-of one) (length-of other)))))

(define (cut-detours failure moves locate stride give-up?)
  "Return MOVES, which lead from the present world to FAILURE, less the detours that can be
cut before the thunk GIVE-UP? returns true.  The thunk LOCATE gives the player's place, and
STRIDE is a distance that is worth telling apart."
  (define tried (make-hash-table))      ;from a move to those that cannot take its place
  (define (cut way detour)
    (match detour
      ((from . to)
       (let ((rest (memq to way))
             (failed (hashq-ref tried (waypoint-move from) '())))
         (and (not (memq (waypoint-move to) failed))
              (not (give-up?))
              (hashq-set! tried (waypoint-move from) (cons (waypoint-move to) failed))
              (and=> (call-on-copy (snapshot-world (waypoint-snapshot from))
                                   (lambda ()
                                     (follow failure (map waypoint-move rest)
                                             (map waypoint-place rest) locate
                                             (* 2 stride))))
                     (lambda (rest)
                       (append (take-while (lambda (point) (not (eq? point from))) way)
                               rest))))))))
  (define (shorten way)
    (match (any (lambda (detour) (cut way detour)) (detours way (/ stride 2)))
      (#f (map waypoint-move way))
      (shorter (shorten shorter))))
  (match (call-on-copy #f (lambda ()
                            (follow failure moves (map (const #f) moves) locate 0)))
    (#f moves)
    (way (shorten way))))
