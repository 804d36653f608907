;;; Shortening a long list of moves that leads to a failure, by cutting out its detours.
;;;
;;; To cut blindly costs a replay for each guess, and most guesses are wrong.  But where the
;;; player comes back to a position with nothing gained, the moves between are likely to be
;;; useless; and if they were not, the player soon strays from the old route, so the replay
;;; can stop early.

(define-module (reprise internal explore detours)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal explore archive)
  #:use-module (reprise internal explore failures)
  #:use-module (reprise internal explore moves)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (cut-detours))

;; How things stand before a move.
(define-record-type <waypoint>
  (make-waypoint move tick position facts snapshot)
  waypoint?
  (move waypoint-move)
  (tick waypoint-tick)
  (position waypoint-position)          ;(LEVEL X Y), or #f
  (facts waypoint-facts)
  (snapshot waypoint-snapshot))

(define (within? distance one other)
  (match (list one other)
    (((level x y) (level* x* y*))
     (and (equal? level level*) (<= (abs (- x x*)) distance) (<= (abs (- y y*)) distance)))
    (_ #f)))

(define (follow failure moves positions locate leeway)
  "Play MOVES, and return their waypoints up to FAILURE; or #f if that does not come, or the
thunk LOCATE is further than LEEWAY from the one of POSITIONS for any move that has one."
  (define (it? other) (same-failure? failure other))
  (let loop ((moves moves) (positions positions) (route '()))
    (let ((here (locate)))
      (and (pair? moves)
           (or (not (car positions)) (within? leeway here (car positions)))
           (let* ((route (cons (make-waypoint (car moves) (%world-tick #f) here
                                              (exact-facts)
                                              (snapshot))
                               route))
                  (outcome (play-move! (car moves) it?)))
             (cond ((outcome-failure outcome) (reverse route))
                   ((outcome-last? outcome) #f)
                   (else (loop (cdr moves) (cdr positions) route))))))))

(define (stages route)
  "Return ROUTE in pieces, parted wherever something begins that holds to the end."
  (let loop ((earlier (reverse route)) (lasting (waypoint-facts (last route)))
             (stages '(())))
    (match earlier
      (() stages)
      ((point . earlier)
       (let ((held (lset-intersection eqv? lasting (waypoint-facts point))))
         (loop earlier held
               (if (= (length held) (length lasting))
                   (cons (cons point (car stages)) (cdr stages))
                   (cons (list point) stages))))))))

(define (detours route distance)
  "Return the pairs of points in a stage of ROUTE that are within DISTANCE, longest first."
  (define (length-of detour)
    (- (waypoint-tick (cdr detour)) (waypoint-tick (car detour))))
  (define (add points detours)
    (match points
      ((from . later)
       (append (filter-map (lambda (to)
                             (and (within? distance (waypoint-position from)
                                           (waypoint-position to))
                                  (cons from to)))
                           later)
               detours))))
  (stable-sort (append-map (lambda (stage) (pair-fold add '() stage)) (stages route))
               (lambda (one other) (> (length-of one) (length-of other)))))

(define (cut-detours failure moves locate stride give-up?)
  "Return MOVES, which lead from the present world to FAILURE, less the detours that can be
cut before the thunk GIVE-UP? returns true.  The thunk LOCATE gives the player's position,
and STRIDE is a distance that is worth telling apart."
  (define tried (make-hash-table))      ;from a move to those that cannot take its place
  (define (cut route detour)
    (match detour
      ((from . to)
       (let ((rest (memq to route))
             (failed (hashq-ref tried (waypoint-move from) '())))
         (and (not (memq (waypoint-move to) failed))
              (not (give-up?))
              (hashq-set! tried (waypoint-move from) (cons (waypoint-move to) failed))
              (and=> (call-on-copy (snapshot-world (waypoint-snapshot from))
                                   (lambda ()
                                     (follow failure (map waypoint-move rest)
                                             (map waypoint-position rest) locate
                                             (* 2 stride))))
                     (lambda (rest)
                       (append (take-while (lambda (point) (not (eq? point from))) route)
                               rest))))))))
  (define (shorten route)
    (match (any (lambda (detour) (cut route detour)) (detours route (/ stride 2)))
      (#f (map waypoint-move route))
      (shorter (shorten shorter))))
  (match (call-on-copy #f (lambda ()
                            (follow failure moves (map (const #f) moves) locate 0)))
    (#f moves)
    (route (shorten route))))
