;;; Positions in the next tick, which are found by running it on forks.  One is a pair of
;;; the number of a row, and of how many expressions that has come to.

(define-module (reprise internal debug positions)
  #:use-module (ice-9 control)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug breakpoints)
  #:use-module (reprise internal debug frames)
  #:use-module (reprise internal debug instrumentation)
  #:use-module (reprise internal debug past)
  #:use-module (reprise internal debug tracing)
  #:use-module (reprise internal tick holding)
  #:use-module (reprise internal tick tick)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (row-position
            survey-tick
            first-step
            last-step
            next-hit
            call-at-position
            call-at-error))

(define (row-position row)
  (cons (row-number row) (or (row-steps row) 0)))

(define (position<? a b)
  (or (< (car a) (car b)) (and (= (car a) (car b)) (< (cdr a) (cdr b)))))

;; Instrumented code is slow.
(define patience 10)

(define* (rerun #:key (patient? #t) #:allow-other-keys #:rest options)
  "Run the next tick on a fork, as `call-tracing' does with OPTIONS.  Return its fault, or
#f."
  (define (run!)
    (parameterize ((time-limit (* (time-limit) (if patient? patience 1))))
      (call-keeping-tapes tick!))
    #f)
  (call-on-copy #f (lambda ()
                     (call-as-rerun (lambda () (apply call-tracing run! options))
                                    identity))))

(define (survey-tick)
  "Return a vector of the rows of the next tick, and its fault or #f."
  (define rows '())
  (let ((fault (rerun #:patient? #f
                      #:trace? (lambda (row) (set! rows (cons row rows)) #f))))
    (values (list->vector (reverse! rows)) fault)))

(define (first-step after accept?)
  "Return the first position past AFTER at which ACCEPT? is true of the row, or #f."
  (let/ec return
    (rerun #:trace? (lambda (row) (>= (row-number row) (car after)))
           #:on-step (lambda (row)
                       (when (and (position<? after (row-position row)) (accept? row))
                         (return (row-position row)))))
    #f))

(define (last-step number before accept?)
  "Return the last position of the row NUMBER, short of BEFORE, at which ACCEPT? is true."
  (define found #f)
  (let/ec return
    (rerun #:trace? (lambda (row)
                      (when (> (row-number row) number)
                        (return #f))
                      (= (row-number row) number))
           #:on-step (lambda (row)
                       (cond ((not (position<? (row-position row) before)) (return #f))
                             ((accept? row) (set! found (row-position row)))))))
  found)

(define (next-hit after)
  "Return the first position past AFTER that has a breakpoint, paired with the fault of its
condition or #f; or #f if there is none."
  (define (search traced)
    (let/ec return
      (define depth (+ (fork-depth) 1))
      (define (called)
        (let ((row (current-row)))
          (cond ((not (and row (= (fork-depth) depth) (>= (row-number row) (car after))))
                 #f)
                ((not (row-steps row)) (return (row-number row)))
                ((position<? after (row-position row))
                 (return (list (row-position row)))))))
      (define (stepped row)
        (and=> (and (position<? after (row-position row)) (breaks? row identity))
               (lambda (hit)
                 (return (cons (row-position row) (if (fault? hit) (list hit) '()))))))
      (with-fluids ((on-breakpoint called))
        (rerun #:trace? (lambda (row)
                          (and (>= (row-number row) (car after))
                               (or (memv (row-number row) (list traced (car after)))
                                   (may-break? row))))
               #:on-step stepped))
      #f))
  (match (match (search #f)
           ((? integer? number) (search number))
           (found found))
    ((position) (cons position #f))
    ((position fault) (cons position fault))
    (_ #f)))

(define (call-at-position position proceed)
  "Return the value of PROCEED on the row at POSITION, in the world as it then is; or #f if
the tick does not come there."
  (let/ec return
    (define (check row)
      (when (equal? (row-position row) position)
        (return (with-fluids ((listener #f)) (proceed row)))))
    (rerun #:trace? (lambda (row) (check row) (= (row-number row) (car position)))
           #:on-step check)
    #f))

(define steps-into-a-runaway 10000)

(define (call-at-error number runaway? proceed discard)
  "Return the value of PROCEED on the row NUMBER as an error leaves it, or well into a
RUNAWAY; or #f.  Call DISCARD on its values for the errors that were caught."
  (define found #f)
  (define (note! row)
    (and=> found discard)
    (set! found (with-fluids ((listener #f)) (proceed row))))
  (let/ec return
    (rerun #:patient? (not runaway?)
           #:trace? (lambda (row) (= (row-number row) number))
           #:on-step (lambda (row)
                       (when (and runaway? (= (row-steps row) steps-into-a-runaway))
                         (return (note! row))))
           #:on-error note!))
  found)
