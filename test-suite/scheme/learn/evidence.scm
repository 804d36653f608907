;;; The evidence of random play is what looking at every entity in every tick gives.

(use-modules (ice-9 match) (reprise) (reprise internal learn evidence)
             (reprise internal learn invariants) (reprise internal learn observer)
             (reprise questions)
             (srfi srfi-1) (srfi srfi-64) (support harness))

(define-component mover (x f64) (gear i32) (mood symbol) (y i32))
(define-component cold (depth f32))
(define-component crowd)
(define-resource purse (gold i32))

(define-system begin-play () #:set start
  (spawn-many! (if (= (current-tick) 1) 1100 0) mover crowd))

(define-system meddle ((p purse))
  (define (anyone) (random-choice (cons (spawn! mover) (entities mover))))
  (set! p.gold (+ p.gold (random 7) -3))
  (do ((left (random 3) (- left 1))) ((zero? left))
    (match (random 12)
      (0 (despawn! (anyone)))
      (1 (attach! (anyone) (cold #:depth (random 9))))
      (2 (for-each-entity ((c cold)) (when (zero? (random 3)) (detach! c cold))))
      (3 (for-each-entity ((m mover) (not crowd)) (set! m.x (+ m.x (random 2.0)))))
      (4 (for-each-entity ((m mover) cold) (set! m.gear (- (random 40) 20))))
      (5 (field-set! (last (entities crowd)) mover 'x (- (random 50.0))))
      (6 (for-each-entity ((m mover) cold) (set! m.mood (random-choice '(calm cross)))))
      (7 (for-each-entity ((m mover)) (when (zero? (random 3)) (set! m.y (random 9)))))
      (_ #t))))

(define (picture)
  "Return an alist from each entity to its x, gear and mood, whether it is cold, and its y."
  (map (lambda (who)
         (cons who (append (map (lambda (field) (field-ref who mover field)) '(x gear mood))
                           (list (has? who cold) (field-ref who mover 'y)))))
       (entities mover)))

(define pictures '())
(define golds '())
(define evidence
  (gather-evidence 150
                   (lambda (start! observe!)
                     (restart!)
                     (start!)
                     (do ((left 150 (- left 1))) ((zero? left))
                       (step!)
                       (observe!)
                       (set! golds (cons (resource-ref purse 'gold) golds))
                       (set! pictures (cons (picture) pictures))))))

;; For each entity, what it was in each tick of its life.
(define lives
  (let ((table (make-hash-table)))
    (for-each (lambda (picture)
                (for-each (match-lambda
                            ((who . row)
                             (hashv-set! table who (cons row (hashv-ref table who '())))))
                          picture))
              pictures)
    (hash-map->list (lambda (_ life) life) table)))

(define (ends numbers)
  (map exact->inexact (list (reduce min #f numbers) (reduce max #f numbers))))

(define (found measure . terms)
  (let ((all (total-spread (spreads-of evidence measure (matching terms)))))
    (list (spread-low all) (spread-high all))))

(define (steps field wanted?)
  (append-map (lambda (life)
                (filter-map (lambda (before now)
                              (and (wanted? now) (not (= (field before) (field now)))
                                   (- (field now) (field before))))
                            life (cdr life)))
              lives))

(define (longest-streak holds?)
  "Return the most ticks from when HOLDS? became true of an entity to when it no longer
was."
  (reduce max 0 (map (lambda (life)
                       (let loop ((life life) (run 0) (best 0))
                         (match life
                           (() best)
                           ((row . rest)
                            (let ((run (if (holds? row) (+ run 1) 0)))
                              (loop rest run (max best run)))))))
                     lives)))

(test-begin "evidence")

(test-equal "the values of a field" (ends (map first (concatenate lives)))
  (found '(value mover x)))
(test-equal "in those with a tag" (ends (map second (filter fourth (concatenate lives))))
  (found '(value mover gear) 'cold))
(test-equal "of a resource" (ends golds) (found '(value purse gold)))
(test-equal "its steps, as rows come and go" (ends (steps first identity))
  (found '(step mover x)))
(test-equal "how many there were" (length (steps first identity))
  (count-of evidence '(step mover x)))
(test-equal "those without a tag" (ends (steps first (negate fourth)))
  (found '(step mover x) '(not cold)))
(test-equal "their sizes" (ends (map abs (steps first identity))) (found '(size mover x)))
(let* ((place (lambda (row) (make-rectangular (first row) (fifth row))))
       (near (lambda (numbers) (map (lambda (number) (round (* number 1e9))) numbers))))
  (test-equal "the lengths of two fields together"
    (near (ends (map (compose magnitude place) (concatenate lives))))
    (near (found '(length mover x y))))
  (test-equal "and of their steps"
    (near (ends (map magnitude (steps place identity))))
    (near (found '(stride mover x y)))))
(test-approximate "how long a component was kept" (longest-streak fourth)
  (second (found '(lasts #f cold))) 1)
(test-approximate "and a symbol" (longest-streak (lambda (row) (eq? (third row) 'cross)))
  (second (found '(stays #f mover mood cross))) 1)
(test-equal "which symbols there were" '("#f" "calm" "cross")
  (sort (filter-map (match-lambda ((_ 'mover 'mood state) (object->string state)) (_ #f))
                    (measures evidence 'state))
        string<?))
(test-equal "populations" (ends (map length pictures)) (found '(population mover)))
(test-equal "it is in a dozen folds" 12 (length (spreads-of evidence '(value mover x))))

(test-end)
