;;; Cab City: 800 cabs, traffic lights, roadworks and impatient fares.  cabs.lua is the
;;; same game.  It was written from the manual alone, with no knowledge of the compiler.

(define-module (cabs)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1) #:use-module (srfi srfi-9) #:use-module (srfi srfi-26)
  #:use-module (ice-9 match) #:use-module (ice-9 format)
  #:export (work-done))

(define-game #:title "Cab City" #:size '(960 600) #:seed 7)
(define cols 20)
(define rows 12)
(define block 46)
(define gap 6)
(define fleet 800)

;;; The map.  A junction is a list (column row).
(define-record-type <road> (make-road from to axis cars dug?) road?
  (from road-from) (to road-to) (axis road-axis)
  (cars road-cars set-road-cars!) (dug? road-dug? set-road-dug!))
(define-record-type <fare> (make-fare kind from to since) fare?
  (kind fare-kind) (from fare-from) (to fare-to) (since fare-since))

(define junctions (append-map (lambda (c) (map (cut list c <>) (iota rows))) (iota cols)))
(define (point j) (match j ((c r) (vec (+ 40 (* c block)) (+ 70 (* r block))))))
(define (blocks-between a b) (apply + (map (lambda (p q) (abs (- p q))) a b)))
(define (roads-out-of j)
  (filter-map (match-lambda
                ((dc dr axis)
                 (let ((to (map + j (list dc dr))))
                   (and (< -1 (first to) cols) (< -1 (second to) rows)
                        (make-road j to axis '() #f)))))
              '((1 0 across) (-1 0 across) (0 1 down) (0 -1 down))))
(define exits (make-hash-table))
(for-each (lambda (j) (hash-set! exits j (roads-out-of j))) junctions)
(define roads (append-map (cut hash-ref exits <>) junctions))
(define green 'across)

;;; Routes: A* over a leftist heap, (rank key item left right).
(define (rank h) (if (null? h) 0 (car h)))
(define (meld a b)
  (match (list a b)
    ((() h) h)
    ((h ()) h)
    (((_ ka item l r) (_ kb . _))
     (if (> ka kb)
         (meld b a)
         (let ((r (meld r b)))
           (if (< (rank l) (rank r))
               (list (+ (rank l) 1) ka item r l)
               (list (+ (rank r) 1) ka item l r)))))))
(define (heap-add h key item) (meld h (list 1 key item '() '())))

(define (plan from to cost)
  (let ((seen (make-hash-table)))
    (let search ((open (heap-add '() 0 (list from 0 '()))))
      (match open
        ((_ _ (here spent path) l r)
         (cond ((equal? here to) (reverse path))
               ((hash-ref seen here) (search (meld l r)))
               (else
                (hash-set! seen here #t)
                (search (fold (lambda (road open)
                                (let ((spent (+ spent (cost road))) (next (road-to road)))
                                  (heap-add open (+ spent (blocks-between next to))
                                            (list next spent (cons road path)))))
                              (meld l r)
                              (remove (lambda (road) (hash-ref seen (road-to road)))
                                      (hash-ref exits here)))))))))))

(define (make-driver nerves)            ;what a road costs, in this driver's mind
  (lambda (road) (+ 1 (* nerves (length (road-cars road))) (if (road-dug? road) 4 0))))

;;; Cabs and fares.
(define-component cab (road value) (along f64) (speed f64) (route value '()) (driver value)
  (job symbol 'idle) (fare value) (stuck i32))
(define-event delivered fare)
(define waiting '())
(define takings (make-hash-table))
(define trips 0)
(define (work-done) trips)
(define tariffs `((commuter . ,(lambda (n) (+ 2 n))) (tourist . ,(lambda (n) (* 3 n)))
                  (doctor . ,(const 20))))

(define (enter! who road)
  (with-entity who ((c cab))
    (when c.road (set-road-cars! c.road (delete who (road-cars c.road))))
    (set-road-cars! road (append (road-cars road) (list who)))
    (set! c.road road) (set! c.along 0) (set! c.stuck 0)))
(define (room? road)
  (every (lambda (other) (>= (field-ref other cab 'along) gap)) (road-cars road)))
(define (send! who job to)
  (with-entity who ((c cab))
    (set! c.job job)
    (set! c.route (plan (road-to c.road) to c.driver))))

(define-script lights ()
  (while #t (for-each (lambda (axis) (set! green axis) (wait (seconds 1))) '(across down))))
(define-script roadworks ()
  (while #t
    (let ((road (random-choice roads)))
      (set-road-dug! road #t)
      (wait (seconds (+ 3 (random 5))))
      (set-road-dug! road #f))))

(define-system open-city () #:set start
  (for-each (lambda (road)
              (enter! (spawn! position (cab #:speed (+ 70 (random 50.0))
                                            #:driver (make-driver (random 0.5))))
                      road))
            (take (shuffle roads) fleet))
  (start-script! (lights))
  (do ((i 0 (+ i 1))) ((= i 12)) (start-script! (roadworks))))

(define-system hail ()
  (let ((kind (weighted-choice '((commuter . 6) (tourist . 3) (doctor . 1)))))
    (set! waiting
          (cons (make-fare kind (random-choice junctions) (random-choice junctions)
                           (current-tick))
                (filter (lambda (f) (< (- (current-tick) (fare-since f)) (seconds 3)))
                        waiting)))))

(define (urgency f) (- (if (eq? (fare-kind f) 'doctor) 1000 0) (fare-since f)))
(define-system dispatch ()
  (when (zero? (modulo (current-tick) 5))
    (for-each (lambda (f)
                (let ((who (nearest-entity (point (fare-from f)) ((c cab)) #:within 150
                                           (eq? c.job 'idle))))
                  (when who
                    (set! waiting (delq f waiting))
                    (field-set! who cab 'fare f)
                    (send! who 'fetching (fare-from f)))))
              (sort waiting (lambda (a b) (> (urgency a) (urgency b)))))))

(define-system drive ((c cab))
  (let* ((ahead (take-while (lambda (other) (not (eqv? other c))) (road-cars c.road)))
         (limit (if (null? ahead) block (- (field-ref (last ahead) cab 'along) gap)))
         (speed (if (road-dug? c.road) (/ c.speed 8) c.speed)))
    (set! c.along (max c.along (min limit (+ c.along (* speed dt)))))
    (when (>= c.along block)
      (set! c.stuck (+ c.stuck 1))
      (match (cons c.job c.route)
        (('idle) (set! c.route (list (random-choice (hash-ref exits (road-to c.road))))))
        (('fetching) (send! c 'carrying (fare-to c.fare)))
        (('carrying) (emit! (delivered #:fare c.fare)) (set! c.job 'idle) (set! c.fare #f))
        ((_ next . rest)
         (when (and (eq? green (road-axis c.road)) (room? next))
           (set! c.route rest)
           (enter! c next)))))))

(define-system place ((c cab) (p position))
  (let ((a (point (road-from c.road))) (b (point (road-to c.road))))
    (set! p.xy (+ (lerp a b (/ c.along block)) (* 3 +i (normalize (- b a)))))))

(define-system pay ()
  (for-each-event (d delivered)
    (match d.fare
      (($ <fare> kind from to)
       (set! trips (+ trips 1))
       (hashq-set! takings kind (+ (hashq-ref takings kind 0)
                                   ((assq-ref tariffs kind) (blocks-between from to))))))))

(define-repair tow (who) #:valid? (alive? who)
  (enter! who (random-choice (filter (lambda (road) (null? (road-cars road))) roads)))
  (with-entity who ((c cab))
    (match c.job
      ('idle (set! c.route '()))
      ('fetching (send! who 'fetching (fare-from c.fare)))
      ('carrying (send! who 'carrying (fare-to c.fare))))))
(define-rule gridlock
  (when (state ((c cab)) (> c.stuck (seconds 3))))
  (then (repair! tow c)))

(define-system show () #:set draw
  (for-each (lambda (road)
              (draw-line (point (road-from road)) (point (road-to road))
                         (cond ((road-dug? road) #xaa5500)
                               ((eq? green (road-axis road)) #x2c3c30) (else #x3c2c2c))
                         #:width 11))
            (append (remove road-dug? roads) (filter road-dug? roads)))
  (for-each (lambda (f) (draw-circle (point (fare-from f)) 6 #xffffff #:outline 1)) waiting)
  (for-each-entity ((c cab) (p position))
    (draw-circle p.xy 2.5
                 (case c.job ((idle) #x8899aa) ((fetching) #x4fabe8) (else #xffd23f))))
  (draw-text (format #f "~a trips   ~{~a~^   ~}" trips
                     (map (match-lambda ((kind . sum) (format #f "~a $~:d" kind sum)))
                          (sort (hash-map->list cons takings)
                                (lambda (a b) (> (cdr a) (cdr b))))))
             36 20 #xffffff))
