;;; The assumptions that compiled code depends on, and checking that they still hold.
;;;
;;; Systems are compiled on another thread, which sees variables and components as they are
;;; at some moment.  It records everything that it relies on, and the game's thread checks
;;; that before it runs the code.

(define-module (reprise internal compiler assumptions)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions registry)
  #:use-module (srfi srfi-1)
  #:export (make-assumptions
            until-redefinition
            assume-value!
            assume-class!
            assume-while!
            assume!
            assume-stable!
            assumed?
            polled-variable
            poll-assumptions!
            assumptions-guard
            assumptions-hold?
            assumptions-all-hold?))

(define-record-type <assumptions>
  (%make-assumptions values classes watched tests stable-tests guard)
  assumptions?
  (values assumptions-values set-assumptions-values!) ;these three are alists by variable
  (classes assumptions-classes set-assumptions-classes!)
  (watched assumptions-watched set-assumptions-watched!)
  (tests assumptions-tests set-assumptions-tests!) ;thunks
  (stable-tests assumptions-stable-tests set-assumptions-stable-tests!)
  (guard %assumptions-guard set-assumptions-guard!))

(define (make-assumptions)
  (%make-assumptions '() '() '() '() '() #f))

(define (adjoin alist variable value)
  (if (assq variable alist) alist (acons variable value alist)))

(define (assume-value! assumptions variable value)
  "Assume that VARIABLE keeps VALUE."
  (set-assumptions-values! assumptions
                           (adjoin (assumptions-values assumptions) variable value)))

(define (assume-class! assumptions variable value)
  "Assume that VARIABLE goes on holding what is of the same type as VALUE."
  (set-assumptions-classes! assumptions (adjoin (assumptions-classes assumptions) variable
                                                (%class-of value))))

(define (assume-while! assumptions variable test)
  "Add TEST, a thunk whose answer changes only when VARIABLE does, unless that has one."
  (set-assumptions-watched! assumptions
                            (adjoin (assumptions-watched assumptions) variable test)))

(define (assume! assumptions test)
  "Add TEST, a thunk that is called before each run."
  (set-assumptions-tests! assumptions (cons test (assumptions-tests assumptions))))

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
      (assq variable (assumptions-classes assumptions))))

;;; What Guile gives no notice of is looked at before native code is run, and once for all
;;; the systems of a tick.

(define polled '())

(define (polled-variable thunk)
  "Return a variable that follows what THUNK gives."
  (let ((variable (make-variable (thunk))))
    (set! polled (acons variable thunk polled))
    variable))

(define (poll-assumptions!)
  (do ((rest polled (cdr rest))) ((null? rest))
    (variable-set! (caar rest) ((cdar rest)))))

;;; Checking.  A guard is what engine/guile/linked.c checks before each run: a vector of
;;; variables, each followed by its value; one of variables and their classes; and the
;;; tests.

(define (assumptions-guard assumptions)
  (define (flat alist)
    (list->vector (append-map (match-lambda ((key . value) (list key value))) alist)))
  (unless (%assumptions-guard assumptions)
    (set-assumptions-guard! assumptions
                            (vector (flat (append (assumptions-watched assumptions)
                                                  (assumptions-values assumptions)))
                                    (flat (assumptions-classes assumptions))
                                    (assumptions-tests assumptions))))
  (%assumptions-guard assumptions))

(define (assumptions-hold? assumptions)
  "Return true if ASSUMPTIONS hold, as far as their guard can tell."
  (%guard-holds? (assumptions-guard assumptions)))

(define (assumptions-all-hold? assumptions)
  (define values (vector-ref (assumptions-guard assumptions) 0))
  (define (renew! watched index)
    (match watched
      ((variable . test)
       (and (test) (begin (vector-set! values index (variable-ref variable)) #t)))))
  (let ((watched (assumptions-watched assumptions)))
    (and (every renew! watched (iota (length watched) 1 2))
         (assumptions-hold? assumptions)
         (every (lambda (test) (test)) (assumptions-stable-tests assumptions)))))
