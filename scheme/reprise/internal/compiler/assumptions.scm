;;; The assumptions that compiled code depends on, and checking that they still hold.
;;;
;;; Systems are compiled on another thread, which sees variables and components as they are
;;; at some moment.  It records everything that it relies on, and the game's thread checks
;;; that before it runs the code.

(define-module (reprise internal compiler assumptions)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-9)
  #:export (make-assumptions
            assume-value!
            assume!
            assume-stable!
            assumed-field-type
            values-hold?
            assumptions-hold?
            assumptions-all-hold?))

(define-record-type <assumptions>
  (%make-assumptions values tests stable-tests)
  assumptions?
  (values assumptions-values set-assumptions-values!) ;(variable . value)
  (tests assumptions-tests set-assumptions-tests!) ;thunks
  (stable-tests assumptions-stable-tests set-assumptions-stable-tests!))

(define (make-assumptions)
  (%make-assumptions '() '() '()))

(define (assume-value! assumptions variable value)
  "Assume that VARIABLE keeps VALUE."
  (unless (assq variable (assumptions-values assumptions))
    (set-assumptions-values! assumptions
                             (acons variable value (assumptions-values assumptions)))))

(define (assume! assumptions test)
  "Add TEST, a thunk that is called before each run."
  (set-assumptions-tests! assumptions (cons test (assumptions-tests assumptions))))

(define (assume-stable! assumptions test)
  "Add TEST, a thunk whose answer seldom changes.  It is called only after a definition, or
when there is another reason to check everything again."
  (set-assumptions-stable-tests! assumptions
                                 (cons test (assumptions-stable-tests assumptions))))

(define (assumed-field-type assumptions owner name)
  "Return the type of OWNER's field NAME, or #f if either is not defined."
  (define (type-now)
    (false-if-exception (field-type owner name)))
  (let ((type (type-now)))
    (assume-stable! assumptions (lambda () (eq? (type-now) type)))
    type))

(define (values-hold? assumptions)
  (let check ((known (assumptions-values assumptions)))
    (or (null? known)
        (and (eq? (variable-ref (caar known)) (cdar known))
             (check (cdr known))))))

(define (all-pass? tests)
  (or (null? tests)
      (and ((car tests)) (all-pass? (cdr tests)))))

(define (assumptions-hold? assumptions)
  "Return true if ASSUMPTIONS hold, without trying the stable tests."
  (and (values-hold? assumptions) (all-pass? (assumptions-tests assumptions))))

(define (assumptions-all-hold? assumptions)
  (and (assumptions-hold? assumptions) (all-pass? (assumptions-stable-tests assumptions))))
