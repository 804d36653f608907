;;; Why two events did not go together, for ,why-not.  The matcher never sees such a pair:
;;; it forgets an event that is too old, and looks up only those with the right key.  So the
;;; missing one is searched for on the timeline.

(define-module (reprise internal debug joins)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal rules patterns)
  #:use-module (reprise internal rules plans)
  #:use-module (reprise internal rules relations)
  #:use-module (reprise internal rules times)
  #:use-module (reprise internal timeline answers)
  #:use-module (srfi srfi-1)
  #:export (yet-to-come?
            gap-hint
            join-on-timeline))

(define (limits-in timing slots)
  (timing-limits timing (ranges-of timing (lambda (term) (try-range term slots))
                                   (lambda (term) (try-range term slots)))))

(define (point-slot point)
  (quotient point 2))

(define (filled? slots slot)
  (not (eq? (vector-ref slots slot) unfilled)))

(define (yet-to-come? plan pattern slots)
  "Return true if a time relation puts the event of PATTERN after one in SLOTS."
  (define (later? x y least)
    (and (= (point-slot x) (pattern-slot pattern)) (filled? slots (point-slot y))
         (>= least 0)))
  (any (match-lambda ((x y least most) (or (later? x y least) (later? y x (- most)))))
       (append-map (lambda (timing) (limits-in timing slots))
                   (meanings timing? (plan-positives plan)))))

(define (gap-hint guard slots)
  "If GUARD is a time relation that is false of SLOTS, return words for by how much."
  (define (event-at point) (vector-ref slots (point-slot point)))
  (define (words gap bound limit)
    (simple-format #f ": the gap was ~a tick~a~a, and ~a ~a" gap (if (= gap 1) "" "s")
                   (if (scaled?) " of game time" "") bound limit))
  (define hint
    (match-lambda
      ((x y least most)
       (let ((gap (distance (event-at x) (odd? x) (event-at y) (odd? y))))
         (cond ((< gap least) (words gap "must be at least" least))
               ((> gap most) (words gap "may be at most" most))
               (else #f))))))
  (let ((timing (guard-meaning guard)))
    (or (and (timing? timing) (any hint (limits-in timing slots))) "")))

(define (last-events type)
  "Return the events of TYPE of the tick that has just ended, in order."
  (let ((entries (%ledger-entries %past-events #f))
        (timed (with-game-time)))
    (filter-map (lambda (entry serial)
                  (and (eq? (car entry) (handle-name type))
                       (content->event type serial (timed (cdr entry)))))
                entries (iota (length entries) (first-serial (%world-tick #f))))))

(define (holds? meaning slots)
  (define (values-of terms) (map (lambda (term) (evaluate term slots)) terms))
  (if (timing? meaning)
      (timing-holds? meaning (values-of (timing-ranges meaning)) slots)
      (apply (equality-test meaning) (values-of (equality-terms meaning)))))

(define (join-on-timeline plan pattern slots latest earliest)
  "Look from the tick LATEST back to EARLIEST for an event that would fill PATTERN in SLOTS,
but for a time relation or an equality.  Return a pair of that guard and the slots, or #f."
  (define guards (filter guard-meaning (append-map pattern-guards (plan-positives plan))))
  (define (try event)
    (let ((joined (vector-copy slots)))
      (define (false? guard)            ;one that reads a slot with nothing in it raises
        (false-if-exception (not (holds? (guard-meaning guard) joined))))
      (fill! joined pattern event)
      (and (not (any (lambda (other)
                       (and (filled? slots (pattern-slot other))
                            (= (event-serial (filling slots other)) (event-serial event))))
                     (plan-positives plan)))
           (and=> (find false? guards) (lambda (guard) (cons guard joined))))))
  (define (try-tick)
    (any try (reverse (last-events (pattern-subject pattern)))))
  (or (and (= latest (%world-tick #f)) (try-tick))
      (any-kept-tick try-tick latest earliest)))
