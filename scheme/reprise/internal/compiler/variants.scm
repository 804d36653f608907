;;; Plans: what the background has made of a system, each for premises of its own.
;;;
;;; A system keeps its last few plans for a tier, so that a variable which goes back and
;;; forth between two types, or two procedures, costs no further compiling.

(define-module (reprise internal compiler variants)
  #:use-module (ice-9 match)
  #:use-module (reprise internal compiler assumptions)
  #:use-module (reprise internal compiler background)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (make-planner
            planned
            doubt!))

(define-record-type <planner>
  (%make-planner compile job plans sure? rest)
  planner?
  (compile planner-compile)
  (job planner-job set-planner-job!)    ;the one under way, or #f
  (plans planner-plans set-planner-plans!) ;each (product . premises), the last used first
  (sure? planner-sure? set-planner-sure!) ;that the first one's firm premises hold
  (rest planner-rest set-planner-rest!)) ;runs before it may compile again

(define (make-planner compile)
  "COMPILE is a thunk that returns a product and its premises."
  (%make-planner compile #f '() #f 0))

(define (doubt! planner)
  "Have PLANNER check all its premises the next time."
  (set-planner-sure! planner #f))

(define most-plans 8)

;; Premises that never last must not keep the compiler busy.
(define runs-of-rest 60)

(define (collect! planner result)
  (let ((plans (planner-plans planner)))
    (set-planner-job! planner #f)
    (when (= (length plans) most-plans)
      (set-planner-rest! planner runs-of-rest))
    (set-planner-plans! planner
                        (cons (if (string? result) (cons result (make-premises)) result)
                              (take plans (min (length plans) (- most-plans 1)))))))

(define (search planner wait?)
  (doubt! planner)
  (and=> (and=> (planner-job planner) job-result)
         (lambda (result) (collect! planner result)))
  (match (find (compose premises-all-hold? cdr) (planner-plans planner))
    ((and plan (product . _))
     (set-planner-plans! planner (cons plan (delq plan (planner-plans planner))))
     (set-planner-sure! planner #t)
     product)
    (#f (set-planner-rest! planner (if wait? 0 (max 0 (- (planner-rest planner) 1))))
        (when (and (not (planner-job planner)) (zero? (planner-rest planner)))
          (set-planner-job! planner (start-job (compose cons (planner-compile planner)))))
        (and wait?
             (begin (wait-for-job (planner-job planner))
                    (search planner #t))))))

(define (planned planner wait?)
  "Return the product for things as they are, which is a string if compiling failed.  If
there is none yet, see that one is on its way, and return #f unless WAIT?."
  (match (planner-plans planner)
    (((product . premises) . _)
     (if (and (planner-sure? planner) (not wait?) (premises-hold? premises))
         product
         (search planner wait?)))
    (() (search planner wait?))))
