;;; Evidence: what some play has shown, in a space that does not grow with its length.
;;;
;;; The play is cut into a dozen folds.  For each, and for each archetype, the evidence has
;;; the spread of each of these measures.  An OWNER is as owners.scm has it, and a ROLE is
;;; (EVENT . FIELD) for a field that names an entity, or (EVENT . #f).
;;;
;;;   measure                           its numbers                   what it counts
;;;   (value OWNER FIELD)               its values                    changes, or events
;;;   (fresh OWNER FIELD)               those that it was just given  those
;;;   (step OWNER FIELD)                its changes in a tick         those
;;;   (size OWNER FIELD)                those, without their signs
;;;   (pause OWNER FIELD)               the times between those
;;;   (rest OWNER FIELD)                values that it kept a while
;;;   (length OWNER X Y)                that of two fields together   changes
;;;   (stride OWNER X Y)                and that of their steps       those
;;;   (state OWNER FIELD STATE)         any, if it was ever that      times it was left
;;;   (stays MODE OWNER FIELD STATE)    for how long it stayed so     times it was left
;;;   (lasts MODE COMPONENT)            for how long it was kept      times it was lost
;;;   (population COMPONENT)            how many had it               times that rose
;;;   (rows)                            how many had the archetype    each, in every tick
;;;   (arrivals)                        how many came to it           ticks with any
;;;   (modes)                           any                           changes of mode
;;;   (difference EVENT FROM TO)        one field less another        events
;;;   (entity ROLE)                     1 if it named one, or else 0  events
;;;   (had ROLE COMPONENT)              any, if that entity had it    events
;;;   (gap ROLE)                        the time since the last       gaps
;;;   (short-gap ROLE TICKS)            gaps of about TICKS           those near the least
;;;   (busy ROLE)                       the sum of those gaps, as its count
;;;   (burst ROLE)                      how many came in a second     events
;;;   (delay MODE ROLE NEXT)            the wait for NEXT             waits that ended
;;;   (answer MODE ROLE NEXT)           just the waits that ended     those
;;;   (lapse ROLE NEXT)                 and those whose entity went   those
;;;   (repeat ROLE BETWEEN)             1 if it came twice without    times it did not
;;;   (run ROLE BETWEEN)                how many came without that    runs
;;;   (together EVENT OTHER)            any                           ticks with both
;;;   (effect ROLE OWNER FIELD LAG AMOUNT)  its step, over AMOUNT     ticks
;;;
;;; That step is LAG ticks after the events.  AMOUNT is a sum over those of one tick: of 1
;;; if it is (), of a field if it is (FIELD), or of TO less FROM if it is (FROM TO).
;;;
;;; A STATE of #t is any number, or a symbol past those that there is room for.  A MODE of
;;; #f is all of play.  Measures of events, variables and populations have the archetype ().

(define-module (reprise internal learn evidence)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (srfi srfi-1)
  #:export (make-spread
            spread-low
            spread-high
            spread-low-tick
            spread-high-tick
            spread-count
            join-spreads
            total-spread
            fold-count
            new-evidence
            evidence-ticks
            evidence-age
            add-tick!
            add-sample!
            measures
            archetypes-of
            spreads-of
            count-of))

(define-record-type <spread>
  (make-spread low high low-tick high-tick count)
  spread?
  (low spread-low)
  (high spread-high)
  (low-tick spread-low-tick)            ;the earliest that had it
  (high-tick spread-high-tick)
  (count spread-count))

(define (join-spreads a b)
  "Return the spread of both A and B.  Either may be #f, for none."
  (define (first-tick beyond? end tick)
    (cond ((beyond? (end a) (end b)) (tick a))
          ((beyond? (end b) (end a)) (tick b))
          (else (min (tick a) (tick b)))))
  (if (and a b)
      (make-spread (min (spread-low a) (spread-low b)) (max (spread-high a) (spread-high b))
                   (first-tick < spread-low spread-low-tick)
                   (first-tick > spread-high spread-high-tick)
                   (+ (spread-count a) (spread-count b)))
      (or a b)))

(define (total-spread spreads)
  (reduce join-spreads #f spreads))

(define fold-count 12)

(define-record-type <evidence>
  (make-evidence table order ticks age)
  evidence?
  (table evidence-table)                ;by measure: an alist from archetypes to their folds
  (order evidence-order set-evidence-order!) ;the measures, the latest first
  (ticks evidence-ticks set-evidence-ticks!)
  (age evidence-age set-evidence-age!)) ;the latest tick of any of its worlds

(define (new-evidence)
  (make-evidence (make-hash-table) '() 0 0))

(define (add-tick! evidence tick)
  (set-evidence-ticks! evidence (+ (evidence-ticks evidence) 1))
  (set-evidence-age! evidence (max tick (evidence-age evidence))))

(define (entries evidence measure)
  (hashv-ref (evidence-table evidence) (%datum-hash measure) '()))

(define (add-sample! evidence fold archetype measure spread)
  (let* ((known (entries evidence measure))
         (folds (or (assoc-ref known archetype)
                    (let ((folds (make-vector fold-count #f)))
                      (when (null? known)
                        (set-evidence-order! evidence
                                             (cons measure (evidence-order evidence))))
                      (hashv-set! (evidence-table evidence) (%datum-hash measure)
                                  (acons archetype folds known))
                      folds))))
    (vector-set! folds fold (join-spreads (vector-ref folds fold) spread))))

(define (measures evidence kind)
  "Return the measures in EVIDENCE that begin with the symbol KIND."
  (reverse! (filter (lambda (measure) (eq? (car measure) kind)) (evidence-order evidence))))

(define (archetypes-of evidence measure)
  (map car (entries evidence measure)))

(define* (spreads-of evidence measure #:optional (wanted? (const #t)))
  "Return a spread of MEASURE for each fold that has any in the archetypes that are
WANTED?."
  (let ((folds (filter-map (lambda (entry) (and (wanted? (car entry)) (cdr entry)))
                           (entries evidence measure))))
    (filter-map (lambda (index)
                  (fold (lambda (folds all) (join-spreads (vector-ref folds index) all))
                        #f folds))
                (iota fold-count))))

(define* (count-of evidence measure #:optional (wanted? (const #t)))
  (apply + (map spread-count (spreads-of evidence measure wanted?))))
