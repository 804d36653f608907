;;; The ways to wait for time and for events.  A script may be resumed before what it awaits
;;; has come, for the sake of another arm of a `race' or a `together', so each of these
;;; looks again.
;;;
;;; A new wait that can test something in every tick is only a macro over `wait-until', in
;;; syntax.scm, with a line in `reprise--forms' (emacs/reprise-syntax.el).  One that sleeps
;;; until it is woken goes here.  It needs a kind of mark in engine/guile/suspensions.h; a
;;; clause in `listings' (sleepers.scm), which decides when the script is resumed, and in
;;; `awaited->text' (describe.scm); and a line at the head of coroutines/suspensions.scm.
;;; Either needs an export from (reprise scripts), and an entry in doc/scripts.texi.

(define-module (reprise internal scripts waits)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal coroutines stacks)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (srfi srfi-1)
  #:export (check-ticks
            wait
            next-tick
            next-events
            past-event-keys))

(define (check-ticks who ticks)
  (unless (and (real? ticks) (>= ticks 0))
    (fail "`~a' takes a number of ticks, from 0 up, not ~s" who ticks)))

(define wait
  (make-intrinsic 'wait
                  (lambda (stack ticks)
                    "(wait ticks): go on so many ticks later, or at once for 0."
                    (check-ticks 'wait ticks)
                    (unless (zero? ticks)
                      (suspend stack
                               (list 'wait (+ (present-time) (exact->inexact ticks))))))
                  (match-lambda*
                    ((stack (and awaited (_ deadline)))
                     (when (< (+ (present-time) %time-tolerance) deadline)
                       (suspend stack awaited))))))

(define next-tick
  (make-intrinsic 'wait-until (lambda (stack) (suspend stack '(wait-until)))
                  (const *unspecified*)))

;; Returns the events of a type, in the tick after the next that has any.  With a FIELD and
;; a list of a VALUE, it may sleep through those in which the one is not the other.
(define next-events
  (make-intrinsic 'wait-for
                  (lambda* (stack type #:optional field value)
                    (handle-value 'event type)
                    (suspend stack
                             (list 'wait-for (handle-name type)
                                   (and value (memq field (event-field-names type))
                                        (event-key field (car value))))))
                  (match-lambda*
                    ((stack (and awaited (_ name _)))
                     (match (past-events (event-type name))
                       (() (suspend stack awaited))
                       (events events))))))

(define (event-type name)
  (definition-handle (require-definition name 'event)))

(define (event-key field value)
  "Return a number for the events whose FIELD is VALUE, or #f if that is no simple one."
  (and (or (real? value) (symbol? value) (boolean? value))
       (%datum-hash (cons field (if (real? value) (+ 0.0 (exact->inexact value)) value)))))

(define (past-event-keys name)
  "Return the keys of the events NAME that a script would see now."
  (let ((type (and=> (lookup name 'event) definition-handle)))
    (append-map (lambda (event)
                  (filter-map (lambda (field) (event-key field (event-ref event field)))
                              (event-field-names type)))
                (if type (past-events type) '()))))
