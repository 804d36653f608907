;;; Slowing, speeding and freezing game time.  The ledger `%time' has the scale that is
;;; wanted, unless that is 1, and each tick begins by setting the world's clock to it.  From
;;; the start of a freeze to the end of the next tick after it, the ledger also has the last
;;; tick before it.  The entities of `scale-time!' have the `time-factor' of (reprise time).

(define-module (reprise internal gameplay game-time)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal edit edits)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay kept-input)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal world kept-events)
  #:use-module (reprise internal world operations)
  #:use-module (srfi srfi-1)
  #:re-export (game-time
               frozen?
               real-time?
               call-in-time
               present-time)
  #:export (time-scale
            set-time-scale!
            scale-time!
            advance-clock!
            previous-turn
            whole-ticks-passed
            mid-tick?))

(define (time-scale)
  "Return how many ticks of game time pass in each tick, from the next one on."
  (or (%ledger-ref %time 'scale) 1))

(define (set-time-scale! scale)
  "Have SCALE ticks of game time pass in each tick, from the next one on."
  ((if (editing?) edit! perform!) (list 'time-scale (checked-time-scale scale)))
  (when (zero? scale)
    (note-freezer!))
  *unspecified*)

;;; A script that freezes the time that it waits in.  It is judged as the freeze begins,
;;; since until then it may undo that, or start another to.

(define freezer #f)                     ;or a list of its tick, its place and its entity
(define warned (make-hash-table))       ;by place, as a string

(define (note-freezer!)
  (when (and (not (real-time?)) (not (forked?)) (and=> (current-activity) activity-script))
    (set! freezer (list (%world-tick #f) (current-place)
                        (activity-script (current-activity))))))

(define (anything-in-real-time?)
  (define script (definition-handle (lookup 'running-script)))
  (or (any (lambda (system)
             (and (in-real-time? system) (not (draws? system)) (active? system)))
           (definitions 'system))
      (any (lambda (entity) (field-ref entity script 'real-time?)) (entities script))))

(define (warn-of-freezer!)
  (match freezer
    ((tick place script)
     (let ((key (and=> place place->string)))
       (set! freezer #f)
       (when (and (= tick (%world-tick #f)) (zero? (time-scale))
                  (alive? script)
                  (not (hash-ref warned key)) (not (anything-in-real-time?)))
         (hash-set! warned key #t)
         (warn-at place #f "this script has frozen the time that it waits in, and no \
system or script is in real time to thaw it; use (scale-time! 0 ticks), or start it with \
#:real-time? #t"))))))

;;; Factors.

(define-derived (time-factor)
  (let ((definition (lookup 'time-factor)))
    (and definition
         (equal? (module-name (definition-module definition)) '(reprise time))
         (definition-handle definition))))

(define* (scale-time! factor #:optional (ticks +inf.0) #:key owner)
  "Multiply the time scale by FACTOR for the next TICKS ticks.  Return an entity; despawning
it, or its OWNER, ends that sooner."
  (checked-time-scale factor)
  (unless (and (real? ticks) (>= ticks 0))
    (fail "`scale-time!' takes a number of ticks, from 0 up, not ~s" ticks))
  (let* ((component (definition-handle (require-definition 'time-factor 'component)))
         (entity (parameterize ((persist-mode #f))
                   (spawn! (component #:factor factor #:ticks ticks #:owner owner)))))
    (when (and owner (not (alive? owner)))
      (despawn! entity))
    entity))

(define (spend-factors! scale)
  "Return SCALE times the factors, and take a tick from each."
  (define (spend! entity scale)
    (let ((ticks (field-ref entity (time-factor) 'ticks))
          (factor (field-ref entity (time-factor) 'factor)))
      (cond ((> ticks 0)
             (field-set! entity (time-factor) 'ticks (- ticks 1))
             (if (and (> factor 0) (> scale 0)) (* scale factor) 0))
            (else (despawn! entity) scale))))
  (if (time-factor)
      (fold (lambda (entity scale) (if (alive? entity) (spend! entity scale) scale))
            scale (entities (time-factor)))
      scale))

;;; The clock.

(define (next-scale!)
  (let ((scale (* (time-scale) (or (%ledger-ref %modes 'scale) 1))))
    (if (zero? scale) 0 (min 1000 (spend-factors! scale)))))

(define (advance-clock!)
  "Begin a tick, at the time scale times that of the mode, and the factors."
  (if (or freezer (%clock) (time-factor) (not (%ledger-empty? %time))
          (not (%ledger-empty? %modes)))
      (advance-scaled-clock!)
      (%advance!)))

(define (advance-scaled-clock!)
  (when freezer
    (warn-of-freezer!))
  (let ((was (%tick-scale))
        (scale (next-scale!)))
    (unless (or (eq? scale was) (= (exact->inexact scale) was))
      (%rescale! scale))
    (%advance!)
    (let ((frozen? (frozen?)))
      (unless (or (eq? was 0) (and (not frozen?) (%ledger-empty? %time)))
        (%ledger-put! %time 'before-freeze (and frozen? (- (%world-tick #f) 1)))
        (forget-frozen-events!)
        (forget-kept-input!))
      (when frozen?
        (keep-frozen-events!)))))

;;; For a system that counts game time in whole ticks.

(define (previous-turn)
  "Return the last tick before this one in which the running system could have run."
  (or (and (not (real-time?)) (%ledger-ref %time 'before-freeze))
      (- (%world-tick #f) 1)))

(define (whole-ticks-passed)
  "Return how many whole numbers the time has reached in this tick."
  (define (whole time) (inexact->exact (floor (+ time 1e-7))))
  (- (whole (present-time)) (whole (- (present-time) (present-scale)))))

(define (mid-tick?)
  (not (integer? (present-time))))
