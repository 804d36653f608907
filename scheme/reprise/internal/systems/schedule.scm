;;; Running the update systems of a tick.  Which they are is worked out only when that may
;;; have changed, and engine/guile/schedule.c goes through those that are native by itself.

(define-module (reprise internal systems schedule)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler tiers)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay sets)
  #:use-module (reprise internal systems systems)
  #:use-module (reprise internal world kept-events)
  #:use-module (srfi srfi-1)
  #:export (run-schedule!))

(define-record-type <schedule>
  (%make-schedule stamp systems entries names)
  schedule?
  (stamp schedule-stamp)
  (systems schedule-systems)            ;these two are vectors
  (entries schedule-entries)            ;as C takes them
  (names schedule-names))               ;the last first

(define no-code (make-variable #f))

(define (entry system)
  (vector (if (keeps-events? (definition-name system))
              no-code
              (runner-box (definition-runner system)))
          (definition-activity system)
          (in-real-time? system)))

(define-inlinable (present-stamp)
  (+ (switches-stamp) (%ledger-stamp %kept-ticks)))

(define (make-schedule candidates)
  (let ((systems (filter (lambda (system)
                           (and (active? system)
                                (or (not (frozen?)) (in-real-time? system))))
                         candidates)))
    (%make-schedule (present-stamp) (list->vector systems)
                    (list->vector (map entry systems))
                    (reverse (map definition-name systems)))))

(define known (vector #f #f))           ;for a tick that is not frozen, and for one that is

(define (present-schedule)
  (let* ((index (if (frozen?) 1 0))
         (schedule (vector-ref known index)))
    (unless (and schedule (eqv? (schedule-stamp schedule) (present-stamp)))
      (vector-set! known index (make-schedule (systems-of-stage 'update))))
    (vector-ref known index)))

(define (run-natively! schedule index)
  (with-fluids ((%real-time #f))
    (with-activity #f
      (%run-systems! (%make-trace) (schedule-entries schedule) index activity-fluids))))

(define (run-from! schedule run-system! native?)
  "Run SCHEDULE, and return the names of the systems that ran, the last first.  Where one
changes a switch, the rest are worked out again."
  (define systems (schedule-systems schedule))
  (define count (vector-length systems))
  (define stamp (switches-stamp))
  (let next ((index 0) (native-next? native?))
    (cond ((and (> index 0) (not (eqv? (switches-stamp) stamp)))
           (append (run-from! (make-schedule (cdr (memq (vector-ref systems (- index 1))
                                                        (systems-of-stage 'update))))
                              run-system! native?)
                   (take-right (schedule-names schedule) index)))
          ((= index count) (schedule-names schedule))
          (native-next? (next (run-natively! schedule index) #f))
          (else (let ((system (vector-ref systems index)))
                  (call-with-kept-events (definition-name system)
                                         (lambda () (run-system! system)))
                  (next (+ index 1) native?))))))

(define (run-schedule! run-system! plain?)
  "Call RUN-SYSTEM! on each update system that is to run.  If it is PLAIN?, it does no more
than run one, and may be left out."
  (define (held? name)
    (and=> (lookup name 'system) (negate in-real-time?)))
  (poll-assumptions!)
  (let ((names (run-from! (present-schedule) run-system!
                          (and plain? (eq? (highest-tier) 'native)))))
    ;; To a system that a freeze holds, all of that is a part of its last tick.
    (note-systems-run! (if (frozen?) (append names (filter held? (systems-run))) names))))
