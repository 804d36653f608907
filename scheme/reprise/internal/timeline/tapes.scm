;;; Tapes: the outcomes of what one tick has read from outside, each reader's in order.
;;;
;;; Each run of the tick reads them from the start, and only past a tape's end does it look
;;; outside.  A whole tape is one answer (answers.scm), so a loop that polls a clock costs
;;; the journal one item.  An outcome is one of:
;;;
;;;   (value DATUM)   (throw KEY ARGUMENT ...)   (raise DATUM)   (error TEXT)

(define-module (reprise internal timeline tapes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (srfi srfi-1)
  #:export (make-tape
            rewind-tape!
            read-tape!
            tape-outcomes
            tape-grown?
            tape-before-errors))

(define-record-type <tape>
  (%make-tape start position grown?)
  tape?
  (start tape-start)                    ;a pair, whose cdr is the list of outcomes
  (position tape-position set-tape-position!) ;the pair before the next outcome
  (grown? tape-grown? set-tape-grown!)) ;beyond what a recording has of it

(define* (make-tape outcomes #:optional grown?)
  (let ((start (cons #f outcomes)))
    (%make-tape start start grown?)))

(define (tape-outcomes tape)
  (cdr (tape-start tape)))

(define (rewind-tape! tape)
  (set-tape-position! tape (tape-start tape)))

(define (tape-before-errors tape)
  "Return a new tape with the outcomes of TAPE up to its first error."
  (make-tape (take-while (match-lambda ((kind . _) (eq? kind 'value))) (tape-outcomes tape))
             (tape-grown? tape)))

(define (advance! tape)
  (set-tape-position! tape (cdr (tape-position tape)))
  (car (tape-position tape)))

(define (extend! tape outcome)
  (set-cdr! (tape-position tape) (list outcome))
  (set-tape-grown! tape #t)
  (advance! tape))

(define (exception->outcome exception)
  "Return the outcome that raises the like of EXCEPTION, or #f if no plain data can."
  (cond ((reprise-error? exception) `(error ,(reprise-error-text exception)))
        ((exception? exception)
         (false-if-exception
          (%plain `(throw ,(exception-kind exception) ,@(exception-args exception)))))
        (else (false-if-exception (%plain `(raise ,exception))))))

(define (reenact outcome place)
  (match (%plain outcome)               ;a copy, which the game is free to change
    (('value datum) datum)
    (('throw key . arguments) (apply throw key arguments))
    (('raise datum) (raise-exception datum))
    (('error text) (fail-at place "~a" text))))

(define (read-tape! tape place read)
  "Return the next value on TAPE, or raise its next error at PLACE, which may be #f.  At the
end of TAPE, first add the outcome of the thunk READ, which returns new plain data."
  (define (fault->outcome fault)
    (match (exception->outcome (fault-exception fault))
      (#f `(error ,(exception-text (fault-exception fault))))
      (outcome (extend! tape outcome)
               (raise-fault fault))))   ;which has the backtrace
  (reenact (if (pair? (cdr (tape-position tape)))
               (advance! tape)
               (extend! tape (call-catching (lambda () `(value ,(read))) fault->outcome)))
           place))
