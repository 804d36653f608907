;;; The archive: what has been seen, and a way back to it.
;;;
;;; A world is known by the facts that it has, and by where what the player steers is: its
;;; region, which counts as one more fact, and its place in that.  A region has a cell for
;;; each place.  A fact that lasts, such as having a key, makes each region worth another
;;; visit, so it has a cell for each.  A fact that comes and goes, such as a timer's, has
;;; just one.  A cell keeps a spot to play on from.  The less that a fact and then a cell
;;; have been seen and tried, the more they are chosen.

(define-module (reprise internal explore archive)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal explore random)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (spot-world
            spot-moves
            spot-reads
            new-archive
            archive-size
            exact-facts
            visit!
            choose-spot!))

(define-record-type <spot>
  (make-spot snapshot tick moves reads facts earlier)
  spot?
  (snapshot spot-snapshot)
  (tick spot-tick)
  (moves spot-moves)                    ;that led here, the latest first
  (reads spot-reads)                    ;of the last
  (facts spot-facts)                    ;that might last
  (earlier spot-earlier))               ;the last few spots on the way, which have none

(define (spots-up-to spot)
  (cons (set-field spot (spot-earlier) '())
        (take (spot-earlier spot) (min 3 (length (spot-earlier spot))))))

(define (spot-world spot)
  "Return the world of SPOT, or #f if there was no room for it."
  (snapshot-world (spot-snapshot spot)))

(define-record-type <cell>
  (make-cell birth spot seen tried)
  cell?
  (birth cell-birth)
  (spot cell-spot set-cell-spot!)
  (seen cell-seen set-cell-seen!)
  (tried cell-tried set-cell-tried!))

(define-record-type <fact>
  (%make-fact name birth visit seen ended tried places cells)
  fact?
  (name fact-name)
  (birth fact-birth)                    ;the first visit in which it held
  (visit fact-visit set-fact-visit!)    ;the last in which it held
  (seen fact-seen set-fact-seen!)
  (ended fact-ended set-fact-ended!)    ;how many moves have put an end to it
  (tried fact-tried set-fact-tried!)
  (places fact-places)                  ;a table of its cells; #f is for no place
  (cells fact-cells set-fact-cells!))   ;the same, as a list

(define (make-fact name birth)
  (%make-fact name birth #f 0 0 0 (make-hash-table) '()))

(define (fact-given? fact)
  "Return true if FACT held from the start."
  (= (fact-birth fact) 1))

(define (exact? fact)
  (odd? (fact-name fact)))

(define (lasting? fact)
  (and (exact? fact) (< (* 16 (fact-ended fact)) (+ (fact-seen fact) 1))))

(define-record-type <archive>
  (make-archive table regions given gained latest visits size)
  archive?
  (table archive-table)                 ;of facts, by name
  (regions archive-regions set-archive-regions!) ;the facts of being in each
  (given archive-given set-archive-given!)
  (gained archive-gained set-archive-gained!) ;all the other facts
  (latest archive-latest set-archive-latest!) ;the spot that is furthest on in time
  (visits archive-visits set-archive-visits!)
  (size archive-size set-archive-size!))      ;in cells

(define (new-archive)
  (make-archive (make-hash-table) '() '() '() #f 0 0))

;;; Visiting.

(define (present-facts events)
  (cons (logior 1 (or (%datum-hash (list (note 'level))) 0))
        (%ledger-facts %switches (append! (%facts) events))))

(define (exact-facts)
  "Return the names of the facts of the present world that tell a value exactly."
  (filter odd? (present-facts '())))

(define (note-facts! archive names)
  "Count the facts NAMES as holding now.  Return those that did not from the start, with the
absence of each that did."
  (define visit (archive-visits archive))
  (define (learn! name)
    (let ((fact (make-fact name visit)))
      (if (fact-given? fact)
          (set-archive-given! archive (cons fact (archive-given archive)))
          (set-archive-gained! archive (cons fact (archive-gained archive))))
      (hashv-set! (archive-table archive) name fact)))
  (define (note! name gained)
    (let ((fact (or (hashv-ref (archive-table archive) name) (learn! name))))
      (cond ((eqv? (fact-visit fact) visit) gained)
            (else (set-fact-visit! fact visit)
                  (set-fact-seen! fact (+ (fact-seen fact) 1))
                  (if (fact-given? fact) gained (cons fact gained))))))
  (fold (lambda (fact gained)
          (if (and (exact? fact) (not (eqv? (fact-visit fact) visit)))
              (note! (- (fact-name fact)) gained)
              gained))
        (fold note! '() names)
        (archive-given archive)))

(define (better? spot cell)
  "Return true if CELL should keep SPOT: it is sooner, or the other has had its chances."
  (let ((old (cell-spot cell)))
    (or (< (spot-tick spot) (spot-tick old))
        (not (spot-world old))
        (and (>= (cell-tried cell) 2) (chance? 0.2)))))

(define (enter! archive fact place spot)
  "Note that SPOT has FACT at PLACE, and return how often that has been so."
  (match (hashv-ref (fact-places fact) place)
    (#f (let ((cell (make-cell (archive-visits archive) spot 1 0)))
          (hashv-set! (fact-places fact) place cell)
          (set-fact-cells! fact (cons cell (fact-cells fact)))
          (set-archive-size! archive (+ (archive-size archive) 1))
          1))
    (cell (set-cell-seen! cell (+ (cell-seen cell) 1))
          (when (better? spot cell)
            (set-cell-spot! cell spot))
          (cell-seen cell))))

(define (region-fact! archive name)
  (or (hashv-ref (archive-table archive) name)
      (let ((fact (make-fact name (archive-visits archive))))
        (set-archive-regions! archive (cons fact (archive-regions archive)))
        (hashv-set! (archive-table archive) name fact))))

(define (enter-region! archive where spot)
  "Note that SPOT is at WHERE, a pair of a region and a place, and return how new that is."
  (let ((region (region-fact! archive (car where))))
    (set-fact-seen! region (+ (fact-seen region) 1))
    (if (= (enter! archive region (cdr where) spot) 1)
        (+ 0.2 (* 0.8 (min 1 (/ 4 (fact-seen region)))))
        0)))

(define (visit! archive from moves reads events where)
  "Take in the present world, which is at WHERE: #f, or a pair of integers for a region and
a place.  MOVES led to it, the last from the spot FROM, with READS and EVENTS.  Return its
spot, and how new it is, from 0 to 1."
  (set-archive-visits! archive (+ (archive-visits archive) 1))
  (let* ((facts (note-facts! archive (present-facts events)))
         (spot (make-spot (snapshot) (%world-tick #f) moves reads (filter exact? facts)
                          (if from (spots-up-to from) '())))
         (latest (archive-latest archive)))
    (define (novelty fact)
      (cond ((> (enter! archive fact (and where (lasting? fact) (car where)) spot) 1) 0)
            ((lasting? fact) (* 0.5 (min 1 (/ 4 (fact-seen fact)))))
            (else 0.1)))
    (for-each (lambda (fact)
                (unless (eqv? (fact-visit fact) (archive-visits archive))
                  (set-fact-ended! fact (+ (fact-ended fact) 1))))
              (if from (spot-facts from) '()))
    (unless (and latest (spot-world latest) (>= (spot-tick latest) (spot-tick spot)))
      (set-archive-latest! archive spot))
    (values spot
            (fold (lambda (fact most) (max most (novelty fact)))
                  (if where (enter-region! archive where spot) 0)
                  facts))))

;;; Choosing.

(define (rarity birth seen tried)
  "Return the weight of something that is first seen in the visit BIRTH.  What took long to
find is worth more effort."
  (let ((familiarity (+ 1.0 (* 0.4 seen) tried)))
    (/ birth (* familiarity familiarity))))

(define (choose-fact! facts)
  (define (weight fact)
    (rarity (fact-birth fact) (fact-seen fact) (fact-tried fact)))
  (let ((fact (weighted-choice weight facts)))
    (when fact
      (set-fact-tried! fact (+ (fact-tried fact) 1)))
    fact))

(define (choose-cell! fact)
  (let ((cell (weighted-choice (lambda (cell)
                                 (if (spot-world (cell-spot cell))
                                     (rarity (cell-birth cell) (cell-seen cell)
                                             (cell-tried cell))
                                     0))
                               (fact-cells fact))))
    (when cell
      (set-cell-tried! cell (+ (cell-tried cell) 1)))
    cell))

(define bytes-allowed (* 512 1024 1024))

(define (make-room! archive)
  "If the spots take too much memory, let go of the worlds of half, but never the first."
  (define done (make-hash-table))
  (define (thin! spot)
    (unless (hashq-ref done (spot-snapshot spot))
      (hashq-set! done (spot-snapshot spot) #t)
      (when (and (pair? (spot-moves spot)) (chance? 0.5))
        (release-snapshot! (spot-snapshot spot)))))
  (when (> (%store-bytes) bytes-allowed)
    (for-each (lambda (spot) (for-each thin! (cons spot (spot-earlier spot))))
              (map cell-spot (append-map fact-cells (append (archive-regions archive)
                                                            (archive-gained archive)))))))

(define (choose-spot! archive)
  "Return a spot to play on from, or #f if the one chosen has no world."
  (define (spot-of fact) (and=> (choose-cell! fact) cell-spot))
  (define (among facts) (and=> (choose-fact! facts) spot-of))
  (make-room! archive)
  (let ((spot (cond ((chance? 0.03) (archive-latest archive))
                    ((and (chance? 0.6) (among (archive-regions archive))))
                    ((chance? 0.8) (among (filter lasting? (archive-gained archive))))
                    (else (among (archive-gained archive))))))
    ;; A rare spot may be a doomed one, half way down a pit: go back a little at times.
    (and=> (and spot (if (and (pair? (spot-earlier spot)) (chance? 0.4))
                         (any-of (spot-earlier spot))
                         spot))
           (lambda (spot) (and (spot-world spot) spot)))))
