;;; The assumptions that compiled code depends on, and checking that they still hold.
;;;
;;; Systems are compiled on another thread, which sees variables and components as they are
;;; at some moment.  It records everything that it relies on, and the game's thread checks
;;; that before it runs the code.

(define-module (reprise internal compiler assumptions)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions registry)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (make-assumptions
            until-redefinition
            assume-value!
            assume!
            assume-once!
            assume-stable!
            assumed?
            assumptions-hold?
            assumptions-all-hold?))

(define-record-type <assumptions>
  (%make-assumptions values flat keys tests stable-tests)
  assumptions?
  (values assumptions-values set-assumptions-values!) ;(variable . value)
  (flat assumptions-flat set-assumptions-flat!) ;those in one vector, to check fast; or #f
  (keys assumptions-keys set-assumptions-keys!) ;see `assume-once!'
  (tests assumptions-tests set-assumptions-tests!) ;thunks
  (stable-tests assumptions-stable-tests set-assumptions-stable-tests!))

(define (make-assumptions)
  (%make-assumptions '() #f '() '() '()))

(define (assume-value! assumptions variable value)
  "Assume that VARIABLE keeps VALUE."
  (unless (assq variable (assumptions-values assumptions))
    (set-assumptions-values! assumptions
                             (acons variable value (assumptions-values assumptions)))))

(define (assume! assumptions test)
  "Add TEST, a thunk that is called before each run."
  (set-assumptions-tests! assumptions (cons test (assumptions-tests assumptions))))

(define (assume-once! assumptions key test)
  "Do as `assume!', unless that has been done for KEY."
  (unless (memq key (assumptions-keys assumptions))
    (set-assumptions-keys! assumptions (cons key (assumptions-keys assumptions)))
    (assume! assumptions test)))

(define (assume-stable! assumptions test)
  "Add TEST, a thunk whose answer seldom changes.  It is called only after a definition, or
when there is another reason to check everything again."
  (set-assumptions-stable-tests! assumptions
                                 (cons test (assumptions-stable-tests assumptions))))

(define (until-redefinition)
  "Return assumptions that hold until any definition changes."
  (let ((assumptions (make-assumptions)) (then (edition)))
    (assume-stable! assumptions (lambda () (eqv? (edition) then)))
    assumptions))

(define (assumed? assumptions variable)
  (or (assq variable (assumptions-values assumptions))
      (memq variable (assumptions-keys assumptions))))

(define (flat-values assumptions)
  (unless (assumptions-flat assumptions)
    (set-assumptions-flat! assumptions
                           (list->vector (append-map (lambda (it) (list (car it) (cdr it)))
                                                     (assumptions-values assumptions)))))
  (assumptions-flat assumptions))

(define (values-hold? assumptions)
  (%variables-hold? (flat-values assumptions)))

(define (all-pass? tests)
  (or (null? tests)
      (and ((car tests)) (all-pass? (cdr tests)))))

(define (assumptions-hold? assumptions)
  "Return true if ASSUMPTIONS hold, without trying the stable tests."
  (and (values-hold? assumptions) (all-pass? (assumptions-tests assumptions))))

(define (assumptions-all-hold? assumptions)
  (and (assumptions-hold? assumptions) (all-pass? (assumptions-stable-tests assumptions))))
