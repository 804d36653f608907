;;; The explorer's archive: which kinds of game state it has seen, each with a snapshot to
;;; play on from, as in the Go-Explore algorithm.
;;;
;;; A state is described by its facts, which are hashes of what is true in the world, and by
;;; the player's position: a coarse region, which counts as one more fact, and a fine square
;;; within that.  The archive is made of cells, and each cell keeps one node: a snapshot,
;;; and the moves that led to it.  A region has a cell for each square.  A fact that lasts,
;;; such as having a key, makes each region worth another visit, so it has a cell for each
;;; region.  A fact that comes and goes, such as a timer's value, has just one.  The less
;;; that a fact and then a cell have been seen and tried, the more often they are chosen.

(define-module (reprise internal explore archive)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base notes)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal explore object-facts)
  #:use-module (reprise internal explore random)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (node-world
            node-moves
            node-reads
            new-archive
            archive-size
            exact-facts
            visit!
            choose-node!))

(define-record-type <node>
  (make-node snapshot tick moves reads facts earlier)
  node?
  (snapshot node-snapshot)
  (tick node-tick)
  (moves node-moves)                    ;that led here, the latest first
  (reads node-reads)                    ;the inputs that the game read in the last move
  (facts node-facts)                    ;the exact ones, which might last
  (earlier node-earlier))               ;the last few nodes on the way, without their own

(define (nodes-up-to node)
  (cons (set-field node (node-earlier) '())
        (take (node-earlier node) (min 3 (length (node-earlier node))))))

(define (node-world node)
  "Return the world of NODE, or #f if there was no room for it."
  (snapshot-world (node-snapshot node)))

(define-record-type <cell>
  (make-cell first-visit node seen tried)
  cell?
  (first-visit cell-first-visit)
  (node cell-node set-cell-node!)
  (seen cell-seen set-cell-seen!)
  (tried cell-tried set-cell-tried!))

(define-record-type <fact>
  (%make-fact name first-visit visit seen ended tried positions cells)
  fact?
  (name fact-name)
  (first-visit fact-first-visit)        ;the first visit in which it held
  (visit fact-visit set-fact-visit!)    ;the last in which it held
  (seen fact-seen set-fact-seen!)
  (ended fact-ended set-fact-ended!)    ;how many moves have put an end to it
  (tried fact-tried set-fact-tried!)
  (positions fact-positions)            ;a table of its cells, by square, by region or #f
  (cells fact-cells set-fact-cells!))   ;the same, as a list

(define (make-fact name first-visit)
  (%make-fact name first-visit #f 0 0 0 (make-hash-table) '()))

(define (fact-initial? fact)
  "Return true if FACT held from the start."
  (= (fact-first-visit fact) 1))

(define (exact? fact)
  "Return true if FACT gives a value exactly, and not a range that it is in."
  (odd? (fact-name fact)))

(define (lasting? fact)
  (and (exact? fact) (< (* 16 (fact-ended fact)) (+ (fact-seen fact) 1))))

(define-record-type <archive>
  (make-archive table regions initial gained latest visits size)
  archive?
  (table archive-table)                 ;of facts, by name
  (regions archive-regions set-archive-regions!) ;the facts of being in each
  (initial archive-initial set-archive-initial!) ;the facts that held from the start
  (gained archive-gained set-archive-gained!) ;all the other facts
  (latest archive-latest set-archive-latest!) ;the node that is furthest on in time
  (visits archive-visits set-archive-visits!)
  (size archive-size set-archive-size!))      ;in cells

(define (new-archive)
  (make-archive (make-hash-table) '() '() '() #f 0 0))

;;; Visiting.

(define (present-facts events)
  (cons (logior 1 (or (%datum-hash (list (note 'level))) 0))
        (%ledger-facts %switches (add-object-facts (append! (%facts) events)))))

(define (exact-facts)
  "Return the names of the facts of the present world that tell a value exactly."
  (filter odd? (present-facts '())))

(define (note-facts! archive names)
  "Count the facts NAMES as holding now.  Return those that did not from the start, with the
absence of each that did."
  (define visit (archive-visits archive))
  (define (learn! name)
    (let ((fact (make-fact name visit)))
      (if (fact-initial? fact)
          (set-archive-initial! archive (cons fact (archive-initial archive)))
          (set-archive-gained! archive (cons fact (archive-gained archive))))
      (hashv-set! (archive-table archive) name fact)))
  (define (note! name gained)
    (let ((fact (or (hashv-ref (archive-table archive) name) (learn! name))))
      (cond ((eqv? (fact-visit fact) visit) gained)
            (else (set-fact-visit! fact visit)
                  (set-fact-seen! fact (+ (fact-seen fact) 1))
                  (if (fact-initial? fact) gained (cons fact gained))))))
  (fold (lambda (fact gained)
          (if (and (exact? fact) (not (eqv? (fact-visit fact) visit)))
              (note! (- (fact-name fact)) gained)
              gained))
        (fold note! '() names)
        (archive-initial archive)))

(define (better? node cell)
  "Return true if CELL should keep NODE: it is sooner, or the old one has been tried
enough."
  (let ((old (cell-node cell)))
    (or (< (node-tick node) (node-tick old))
        (not (node-world old))
        (and (>= (cell-tried cell) 2) (chance? 0.2)))))

(define (enter! archive fact position node)
  "Note that NODE has FACT at POSITION, and return how often that has been so."
  (match (hashv-ref (fact-positions fact) position)
    (#f (let ((cell (make-cell (archive-visits archive) node 1 0)))
          (hashv-set! (fact-positions fact) position cell)
          (set-fact-cells! fact (cons cell (fact-cells fact)))
          (set-archive-size! archive (+ (archive-size archive) 1))
          1))
    (cell (set-cell-seen! cell (+ (cell-seen cell) 1))
          (when (better? node cell)
            (set-cell-node! cell node))
          (cell-seen cell))))

(define (region-fact! archive name)
  (or (hashv-ref (archive-table archive) name)
      (let ((fact (make-fact name (archive-visits archive))))
        (set-archive-regions! archive (cons fact (archive-regions archive)))
        (hashv-set! (archive-table archive) name fact))))

(define (enter-region! archive where node)
  "Note that NODE is at WHERE, a pair of a region and a square, and return how new that is."
  (let ((region (region-fact! archive (car where))))
    (set-fact-seen! region (+ (fact-seen region) 1))
    (if (= (enter! archive region (cdr where) node) 1)
        (+ 0.2 (* 0.8 (min 1 (/ 4 (fact-seen region)))))
        0)))

(define (visit! archive from moves reads events where)
  "Add the present world to ARCHIVE.  WHERE is #f, or a pair of integers for the player's
region and square.  MOVES led to it, the last from the node FROM, with READS and EVENTS.
Return its node, and how new it is, from 0 to 1."
  (set-archive-visits! archive (+ (archive-visits archive) 1))
  (let* ((facts (note-facts! archive (present-facts events)))
         (node (make-node (snapshot) (%world-tick #f) moves reads (filter exact? facts)
                          (if from (nodes-up-to from) '())))
         (latest (archive-latest archive)))
    (define (novelty fact)
      (cond ((> (enter! archive fact (and where (lasting? fact) (car where)) node) 1) 0)
            ((lasting? fact) (* 0.5 (min 1 (/ 4 (fact-seen fact)))))
            (else 0.1)))
    (for-each (lambda (fact)
                (unless (eqv? (fact-visit fact) (archive-visits archive))
                  (set-fact-ended! fact (+ (fact-ended fact) 1))))
              (if from (node-facts from) '()))
    (unless (and latest (node-world latest) (>= (node-tick latest) (node-tick node)))
      (set-archive-latest! archive node))
    (values node
            (fold (lambda (fact most) (max most (novelty fact)))
                  (if where (enter-region! archive where node) 0)
                  facts))))

;;; Choosing.

(define (rarity first-visit seen tried)
  "Return the weight of something that is first seen in FIRST-VISIT.  What took long to
find is worth more effort."
  (let ((familiarity (+ 1.0 (* 0.4 seen) tried)))
    (/ first-visit (* familiarity familiarity))))

(define (choose-fact! facts)
  (define (weight fact)
    (rarity (fact-first-visit fact) (fact-seen fact) (fact-tried fact)))
  (let ((fact (weighted-choice weight facts)))
    (when fact
      (set-fact-tried! fact (+ (fact-tried fact) 1)))
    fact))

(define (choose-cell! fact)
  (let ((cell (weighted-choice (lambda (cell)
                                 (if (node-world (cell-node cell))
                                     (rarity (cell-first-visit cell) (cell-seen cell)
                                             (cell-tried cell))
                                     0))
                               (fact-cells fact))))
    (when cell
      (set-cell-tried! cell (+ (cell-tried cell) 1)))
    cell))

(define bytes-allowed (* 512 1024 1024))

(define (make-room! archive)
  "If the nodes take too much memory, let go of the worlds of half, but never the first."
  (define done (make-hash-table))
  (define (thin! node)
    (unless (hashq-ref done (node-snapshot node))
      (hashq-set! done (node-snapshot node) #t)
      (when (and (pair? (node-moves node)) (chance? 0.5))
        (release-snapshot! (node-snapshot node)))))
  (when (> (%store-bytes) bytes-allowed)
    (for-each (lambda (node) (for-each thin! (cons node (node-earlier node))))
              (map cell-node (append-map fact-cells (append (archive-regions archive)
                                                            (archive-gained archive)))))))

(define (choose-node! archive)
  "Return a node to play on from, or #f if the one chosen has no world."
  (define (node-of fact) (and=> (choose-cell! fact) cell-node))
  (define (among facts) (and=> (choose-fact! facts) node-of))
  (make-room! archive)
  (let ((node (cond ((chance? 0.03) (archive-latest archive))
                    ((and (chance? 0.6) (among (archive-regions archive))))
                    ((chance? 0.8) (among (filter lasting? (archive-gained archive))))
                    (else (among (archive-gained archive))))))
    ;; A rare node may be hopeless, as half way down a pit, so sometimes go back a little.
    (and=> (and node (if (and (pair? (node-earlier node)) (chance? 0.4))
                         (any-of (node-earlier node))
                         node))
           (lambda (node) (and (node-world node) node)))))
