;;; What compiled code takes for granted, and whether that is still so.
;;;
;;; Compiling happens on another thread, and sees variables and components as they are
;;; at some moment.  It notes all that it relies on, and the game's thread checks it.

(define-module (reprise internal compiler assumptions)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-9)
  #:export (make-premises
            assume-value!
            assume!
            assume-firmly!
            assumed-field-type
            values-hold?
            premises-hold?
            premises-all-hold?))

(define-record-type <premises>
  (%make-premises values tests firm-tests)
  premises?
  (values premises-values set-premises-values!) ;an alist, by variable
  (tests premises-tests set-premises-tests!)
  (firm-tests premises-firm-tests set-premises-firm-tests!))

(define (make-premises)
  (%make-premises '() '() '()))

(define (assume-value! premises variable value)
  (unless (assq variable (premises-values premises))
    (set-premises-values! premises (acons variable value (premises-values premises)))))

(define (assume! premises test)
  "Add TEST, a thunk that is to be asked before each run."
  (set-premises-tests! premises (cons test (premises-tests premises))))

(define (assume-firmly! premises test)
  "Add TEST, a thunk that is to be asked only after a definition, or when in doubt."
  (set-premises-firm-tests! premises (cons test (premises-firm-tests premises))))

(define (assumed-field-type premises owner name)
  "Return the type of OWNER's field NAME, or #f if either is not defined."
  (define (type-now)
    (false-if-exception (field-type owner name)))
  (let ((type (type-now)))
    (assume-firmly! premises (lambda () (eq? (type-now) type)))
    type))

(define (values-hold? premises)
  (let check ((known (premises-values premises)))
    (or (null? known)
        (and (eq? (variable-ref (caar known)) (cdar known))
             (check (cdr known))))))

(define (all-pass? tests)
  (or (null? tests)
      (and ((car tests)) (all-pass? (cdr tests)))))

(define (premises-hold? premises)
  "Return true if all but the firm PREMISES hold."
  (and (values-hold? premises) (all-pass? (premises-tests premises))))

(define (premises-all-hold? premises)
  (and (premises-hold? premises) (all-pass? (premises-firm-tests premises))))
