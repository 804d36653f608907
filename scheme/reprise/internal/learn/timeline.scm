;;; Learning from the play that the timeline keeps.

(define-module (reprise internal learn timeline)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal learn learning)
  #:use-module (reprise internal learn observer)
  #:use-module (reprise internal learn rule-file)
  #:use-module (reprise internal learn written-rules)
  #:use-module (reprise internal rules log)
  #:use-module (reprise internal rules violations)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (learn-from-timeline!))

(define (kept? tick)
  (eqv? (%timeline-nearest-tick tick) tick))

(define (doubts learnt)
  "Return a paragraph about the rules that have fired along the timeline, but for those
named LEARNT, in a list; or an empty one."
  (define start (receive (start _) (timeline-extent) start))
  (define (fired rule)
    (- (times-fired rule)
       (or (any-kept-tick (lambda () (times-fired rule)) start start) 0)))
  (define (account rule)
    (match (filter (lambda (violation) (eq? (violation-rule violation) rule)) (violations))
      (() (symbol->string rule))
      ((earliest . _) (violation->string earliest))))
  (match (filter (lambda (rule) (and (not (memq rule learnt)) (positive? (fired rule))))
                 (map definition-name (definitions 'rule)))
    (() '())
    (rules (list (string-join (cons "The timeline may not be good play:"
                                    (map account rules))
                              "\n    ")))))

(define (learn-from-timeline! file module)
  "Do as `learn!' with the ticks before the present.  Only one that the timeline keeps with
the tick before it counts."
  (define (evidence)
    (receive (start _) (timeline-extent)
      (let ((ticks (filter kept? (iota (- (current-tick) start) start))))
        (gather-evidence (count (lambda (tick next) (= (+ tick 1) next)) ticks (cdr* ticks))
                         (lambda (start! observe!)
                           (for-each (lambda (tick)
                                       (any-kept-tick (lambda () (observe!) #t) tick tick))
                                     ticks)
                           (observe!))))))
  (define (cdr* items) (if (null? items) '() (cdr items)))
  (let ((doubts (doubts (learnt-names (read-rule-file file)))))
    (append doubts
            (call-untimed
             (lambda () (learn! file (evidence) (list (world-hash)) module))))))
