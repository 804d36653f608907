;;; Two futures of the present on the same input, side by side: under today's definitions,
;;; and under others.

(define-module (reprise internal debug futures)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal debug on-screen)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise internal timeline diff)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal timeline state)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (default-ticks
            compare-futures
            comparison-lines
            show-comparison!
            shown-comparison))

(define (default-ticks) (seconds 3))

(define-record-type <future>
  (make-future hashes paths end fault)
  future?
  (hashes future-hashes)                ;after each tick, the earliest first
  (paths future-paths)                  ;a table from entities to lists of (X Y)
  (end future-end)                      ;a snapshot
  (fault future-fault))                 ;of the tick after that, or #f

(define most-followed 200)

(define (note-positions! paths)
  (let ((position (and=> (lookup 'position 'component) definition-handle)))
    (define (note! entity)
      (match (map (lambda (field) (field-ref entity position field)) '(x y))
        ((and point ((? finite-number?) ...))
         (hashv-set! paths entity (cons point (hashv-ref paths entity '()))))
        (_ #t)))
    (when (and position (has-fields? position))
      (let ((all (entities position)))
        (for-each note! (take all (min most-followed (length all))))))))

(define (has-fields? component) (lset<= eq? '(x y) (field-names component)))

(define (played-items ticks)
  "Return the items that were played in the next TICKS, if the present is in the past; or
#f."
  (let ((now (%world-tick #f)))
    (and (> (timeline-end) now) (not (replaying?))
         (timeline-items now (min (timeline-end) (+ now ticks))))))

(define (run-ahead ticks items)
  (define paths (make-hash-table))
  (define hashes '())
  (define (run!)
    (do ((done 0 (+ done 1))) ((= done ticks) #f)
      (tick!)
      (note-positions! paths)
      (set! hashes (cons (world-hash) hashes))))
  (call-with-fork
   (lambda ()
     (call-keeping-fork-replay
      (lambda ()
        (when items
          (replay! (make-recording (snapshot) (list->vector items))))
        (let ((fault (call-as-rerun run! identity)))
          (make-future (reverse hashes) paths (snapshot) fault)))))))

(define-record-type <comparison>
  (make-comparison jumps lines paths)
  comparison?
  (jumps comparison-jumps)
  (lines comparison-lines)              ;of text
  (paths comparison-paths))             ;of the entities that go another way: (OURS THEIRS)

(define most-lines 8)
(define most-paths 24)

(define (describe ours theirs)
  (define now (%world-tick #f))
  (define (failure future words)
    (match (future-fault future)
      (#f '())
      (fault (list (simple-format #f "~a, tick ~a fails: ~a" words
                                  (+ now (length (future-hashes future)) 1)
                                  (fault-message fault))))))
  (define failures (append (failure ours "As it is") (failure theirs "Staged")))
  (define last-tick (+ now (length (future-hashes theirs))))
  (append
   failures
   (if (and (future-fault ours) (not (future-fault theirs)))
       (list (simple-format #f "Staged, it runs to tick ~a with no error." last-tick))
       '())
   (match (list-index (negate =) (future-hashes ours) (future-hashes theirs))
     (#f (list (simple-format #f "The two are the same up to tick ~a."
                              (min last-tick (+ now (length (future-hashes ours)))))))
     (index
      (cons (simple-format #f "The two part in tick ~a." (+ now index 1))
            (if (pair? failures)
                '()
                (let* ((all (diff-with-labels (future-end ours) (future-end theirs)
                                              origin->string))
                       (more (- (length all) most-lines)))
                  `(,(simple-format #f "In tick ~a, first as it is, and second as staged:"
                                    last-tick)
                    ,@(map (lambda (line) (string-append "  " line))
                           (if (> more 0) (take all most-lines) all))
                    ,@(if (> more 0) (list (simple-format #f "  and ~a more" more))
                          '())))))))))

(define (differing-paths ours theirs)
  (let ((all (filter-map (match-lambda
                           ((entity . path)
                            (let ((other (hashv-ref (future-paths theirs) entity '())))
                              (and (not (equal? path other)) (list path other)))))
                         (sort (hash-map->list cons (future-paths ours))
                               (lambda (a b) (< (car a) (car b)))))))
    (take all (min most-paths (length all)))))

(define (compare-futures ticks call-under-others)
  "Return a comparison of the next TICKS.  CALL-UNDER-OTHERS calls a thunk under the other
definitions.  The input is what was played, or the replay's, or else what is now held."
  (let* ((items (played-items ticks))
         (ours (run-ahead ticks items)))
    (unwind-protect
        (call-under-others
         (lambda ()
           (let ((theirs (run-ahead ticks items)))
             (unwind-protect (make-comparison (timeline-jumps timeline)
                                              (describe ours theirs)
                                              (differing-paths ours theirs))
               (release-snapshot! (future-end theirs))))))
      (release-snapshot! (future-end ours)))))

;;; The one that is drawn.

(define shown #f)

(define (show-comparison! comparison)
  (set! shown comparison)
  comparison)

(add-hook! code-hook (lambda () (set! shown #f)))

(define (shown-comparison)
  "Return the comparison that was last made, or #f if the game has jumped since."
  (and shown (= (comparison-jumps shown) (timeline-jumps timeline)) shown))

(variable-set! compared-paths
               (lambda () (or (and=> (shown-comparison) comparison-paths) '())))
