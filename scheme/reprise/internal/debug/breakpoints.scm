;;; Breakpoints on lines.  They change no code: while there is one, each tick is first tried
;;; on a fork, with the rows that may come to it instrumented.

(define-module (reprise internal debug breakpoints)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base places)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug frames)
  #:use-module (reprise internal debug instrumentation)
  #:use-module (reprise internal debug tracing)
  #:use-module (reprise internal definitions registry)
  #:use-module (srfi srfi-1)
  #:export (line-breakpoints
            breakpoint-place
            breakpoint-entity
            breakpoint-condition
            add-breakpoint!
            remove-breakpoint!
            breakpoint-at
            may-break?
            breaks?))

(define-record-type <breakpoint>
  (make-breakpoint place entity condition test title)
  breakpoint?
  (place breakpoint-place)              ;which follows its code through saves
  (entity breakpoint-entity)            ;or #f
  (condition breakpoint-condition)      ;a form, or #f
  (test breakpoint-test)                ;from `expression-maker'
  ;; That of the rows whose own code has the line, once one has been seen.
  (title breakpoint-title set-breakpoint-title!))

(define breakpoints '())

(define (line-breakpoints) breakpoints)

(define (same-line? a b)
  (and (= (place-line a) (place-line b)) (string=? (place-file a) (place-file b))))

(define (breakpoint-at place)
  (find (lambda (breakpoint) (same-line? (breakpoint-place breakpoint) place)) breakpoints))

(define (remove-breakpoint! breakpoint)
  (set! breakpoints (delq breakpoint breakpoints)))

(define* (add-breakpoint! place module #:key entity condition)
  "Hold ticks at the line of PLACE, in place of any breakpoint there: only in the rows of
ENTITY, and only where the form CONDITION is true, if those are given.  MODULE is for that,
if the file has none."
  (set! breakpoints
        (append (delq (breakpoint-at place) breakpoints)
                (list (make-breakpoint place entity condition
                                       (if condition
                                           (expression-maker condition
                                                             (place-module place module))
                                           (const #t))
                                       #f)))))

(add-hook! code-hook
           (lambda ()
             (for-each (lambda (breakpoint) (set-breakpoint-title! breakpoint #f))
                       breakpoints)))

(define (for? breakpoint row)
  (memv (breakpoint-entity breakpoint) (list #f (row-entity row))))

(define (may-break? row)
  (define (in-system? breakpoint)
    (and (string-prefix? "system" (row-title row))
         (any (lambda (place) (same-line? place (breakpoint-place breakpoint)))
              (row-places row))))
  (any (lambda (breakpoint)
         (when (and (not (breakpoint-title breakpoint)) (in-system? breakpoint))
           (set-breakpoint-title! breakpoint (row-title row)))
         (and (for? breakpoint row)
              (member (breakpoint-title breakpoint) (list #f (row-title row)))))
       breakpoints))

(define (breaks? row on-fault)
  "Return true if ROW has just come to the line of a breakpoint that holds.  If a condition
fails, return the value of ON-FAULT on its fault."
  (define frame (row-frame row))
  (define (holds? breakpoint)
    (and (for? breakpoint row)
         (same-line? (frame-place frame) (breakpoint-place breakpoint))
         (first-on-line? (frame-expression frame))
         (call-catching (lambda ()
                          (with-fluids ((listener #f))
                            (with-phase 'rule
                              ((breakpoint-test breakpoint) (frame-locals frame)))))
                        on-fault)))
  (any holds? breakpoints))

(define (first-on-line? expression)
  (let ((parent (expression-parent expression)))
    (not (and parent
              (same-line? (expression-place parent) (expression-place expression))))))
