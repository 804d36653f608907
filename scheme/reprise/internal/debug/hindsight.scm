;;; The samples of a watch up to the present tick.  Those that it has not seen itself, since
;;; it is new or the game has jumped, come of running the ticks before again.

(define-module (reprise internal debug hindsight)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base clocks)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal debug watch)
  #:use-module (reprise internal debug watch-history)
  #:use-module (reprise internal edit selection)
  #:use-module (reprise internal load watch-sites)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (samples-of
            plot-points))

;; From ticks to lists of (WATCH ENTITY VALUE), the latest first; and what those depend on.
(define known (make-hash-table))
(define known-for '())

(define (forget-outdated!)
  (let ((now (list (timeline-branch) (all-watches) (selected-entity))))
    (unless (and (list= eqv? now known-for)
                 (< (hash-count (const #t) known) (* 8 ticks-kept)))
      (hash-clear! known)
      (set! known-for now))))

(define (rerun! from to)
  "Find out what the watches see in the ticks after FROM, up to TO."
  (define depth (+ (fork-depth) 1))
  (define (samples-of-tick! tick!)
    (define counts (make-hash-table))
    (define samples '())
    (define (listen watch entity value)
      (when (= (fork-depth) depth)
        (set! samples (cons (list watch entity value) samples))))
    (define (worth-keeping? sample)
      (let ((count (+ (hashq-ref counts (first sample) 0) 1)))
        (hashq-set! counts (first sample) count)
        (or (<= count values-a-tick)
            (and (second sample) (eqv? (second sample) (selected-entity))))))
    (with-fluid* fork-listener listen tick!)
    (filter worth-keeping? samples))
  (define ticks (iota (- to from) (+ from 1)))
  (for-each (lambda (tick) (hashv-set! known tick '())) ticks)
  (call-rerunning from to
                  (lambda (tick!)
                    (for-each (lambda (tick)
                                (hashv-set! known tick (samples-of-tick! tick!)))
                              ticks))))

(define (samples-in tick)
  (unless (hashv-ref known tick)
    (let ((from (kept-before tick)))
      (if (and from (<= (- tick from) ticks-kept))
          (rerun! from tick)
          (hashv-set! known tick '()))))
  (hashv-ref known tick))

(define (sample-of watch entity)
  (match-lambda
    ((its whose _)
     (and (eq? its watch) (or (not entity) (not whose) (eqv? whose entity))))))

(define (past-samples watch entity most start)
  "Return MOST samples of WATCH from the tick START back, as `samples-of' does."
  (define wanted? (sample-of watch entity))
  (let loop ((tick start) (most most))
    (if (or (<= most 0) (<= tick (max 0 (- (%world-tick #f) ticks-kept))))
        '()
        (let ((found (filter wanted? (samples-in tick))))
          (append (map (lambda (sample) (cons tick (cdr sample)))
                       (take found (min most (length found))))
                  (loop (- tick 1) (- most (length found))))))))

(define (samples-of watch entity most)
  "Return the MOST latest samples of WATCH.  Take only those of ENTITY, unless that is #f or
the watch is about no entities."
  (let* ((history (history-for watch entity))
         (seen (match (history-samples history #f 1)
                 (((_ #f _)) (history-samples history #f most))
                 (_ (history-samples history entity most)))))
    (if (or (= (length seen) most) (forked?) (not (memq (current-phase) '(edit draw))))
        seen
        (begin (forget-outdated!)
               (append seen (past-samples watch entity (- most (length seen))
                                          (history-start history)))))))

;;; Along the whole timeline.

(define most-points 240)
(define time-a-frame (quotient internal-time-units-per-second 200))

(define (plot-points watch entity from to)
  "Return (TICK . NUMBER) for the values of WATCH in a sample of the ticks from FROM to TO.
Only a few that are not yet known are found in each call."
  (define deadline (+ (get-internal-real-time) time-a-frame))
  (define stride (ash 1 (integer-length (quotient (- to from) most-points))))
  (define wanted? (sample-of watch entity))
  (define (point before)
    (let ((tick (+ before 1)))
      (when (and (not (hashv-ref known tick)) (< (get-internal-real-time) deadline))
        (rerun! before tick))
      (match (find wanted? (hashv-ref known tick '()))
        ((_ _ (? boolean? value)) (cons tick (if value 1 0)))
        ((_ _ (? real? (? finite? value))) (cons tick value))
        (_ #f))))
  (forget-outdated!)
  (filter-map point
              (delete-duplicates
               (filter-map (lambda (index) (kept-until (* index stride)))
                           (iota (- (ceiling-quotient to stride) (quotient from stride))
                                 (quotient from stride))))))
