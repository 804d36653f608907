;;; The rules' memory (engine/world/rule-memory.h), which forks and rewinds with the world.
;;;
;;; A memory goes by one time.  So once game time has been scaled, the rules that are in
;;; real time have another.  The primitives know that one as #t, and the first as #f.

(define-module (reprise internal rules memory)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal rules plans)
  #:use-module (srfi srfi-1)
  #:export (memories
            present-memory
            waiting-deadlines))

(define memories '(#f #t))

(define (present-memory)
  (and (real-time?) (%clock) #t))

(define (waiting-deadlines plans)
  "Return the deadline of each match of PLANS that is waiting."
  (filter-map (match-lambda
                ((owner _ _ _ #(deadline _ _) _ #t)
                 (and (memv owner (map plan-owner plans)) deadline))
                (_ #f))
              (%memory-items (present-memory))))
