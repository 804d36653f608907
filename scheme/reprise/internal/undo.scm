;;; The history of edits, as steps that can be undone and redone.

(define-module (reprise internal undo)
  #:use-module (ice-9 match)
  #:use-module (reprise internal changes)
  #:use-module (reprise internal effects)
  #:use-module (reprise internal errors)
  #:use-module (reprise internal journal)
  #:use-module (reprise internal phase)
  #:use-module (reprise internal snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (call-as-edit
            undo!
            redo!
            forget-edits!
            remember!
            grouping?
            call-with-group))

(define (call-as-edit thunk)
  "Call THUNK now, or in a tick, as if from outside once that has succeeded.  A replay
already has what came of it, and does not call it again."
  (cond ((not (eq? (current-phase) 'tick)) (thunk))
        ((replaying?) *unspecified*)
        (else (let ((activity (current-activity)))
                (effect! (lambda () (with-activity activity (thunk))))))))

;;; Steps.  One is a list of changes, in the order that they are to be made.

(define (add-to-step change step)
  (match (and (pair? step) (join-changes change (car step)))
    (#f (cons change step))
    (both (cons both (cdr step)))))

(define undos '())
(define redos '())
(define undo-count 0)                   ;at least their number
(define undos-kept 1000)

(define open? #f)                       ;whether the last step can be continued

(define (remember-step! step continue?)
  (set! redos '())
  (if (and continue? open?)
      (set! undos (cons (fold-right add-to-step (car undos) step) (cdr undos)))
      (begin (set! undos (cons step undos))
             (set! undo-count (+ undo-count 1))))
  (set! open? #t)
  (when (> undo-count (* 2 undos-kept))
    (set! undos (take undos (min undos-kept (length undos))))
    (set! undo-count undos-kept)))

(define-syntax-rule (move-step! what from to)
  (call-as-edit
   (lambda ()
     (check-not-forked what)
     (match from
       (() #f)
       ((step . rest)
        (set! open? #f)
        (set! to (cons (reverse (map-in-order carry-out! step)) to))
        (set! from rest)
        #t)))))

(define (undo!)
  "Take back the last edit, or `editing' or `persisting' form.  Return #f if there is none."
  (move-step! "`undo!'" undos redos))

(define (redo!)
  "Make again the edit that `undo!' last took back.  Return #f if there is none."
  (move-step! "`redo!'" redos undos))

(define (forget-edits!)
  (set! open? #f)
  (set! undos '())
  (set! redos '()))

;; After a jump in time, only what persisted is there to undo.
(add-hook! jump-hook
           (lambda ()
             (define (lasting steps)
               (remove null? (map (lambda (step) (filter change-level step)) steps)))
             (set! open? #f)
             (set! undos (lasting undos))
             (set! redos (lasting redos))))

;;; Making several edits one step.

(define-record-type <group>
  (make-group step operations)
  group?
  (step group-step set-group-step!)
  (operations group-operations set-group-operations!)) ;for the journal, the latest first

(define %group (make-fluid #f))         ;of the `editing' form under way

(define (remember! change . operations)
  "Note that CHANGE takes back an edit, and that the journal is to have OPERATIONS."
  (match (fluid-ref %group)
    (#f (for-each journal! operations)
        (remember-step! (list change) #f))
    (group (set-group-step! group (add-to-step change (group-step group)))
           (set-group-operations! group
                                  (append-reverse operations (group-operations group))))))

(define (grouping?)
  (->bool (fluid-ref %group)))

(define (call-with-group continue? thunk)
  "Call THUNK, whose edits are one step; or if CONTINUE?, more of the step before."
  (define group (make-group '() '()))
  (define (keep!)
    (for-each journal! (reverse (group-operations group)))
    (match (group-step group)
      (() (set! open? (and open? continue?)))
      (step (remember-step! step continue?))))
  (define (take-back! restored?)
    (for-each (lambda (change)
                (cond ((change-level change) (carry-out! change))
                      ((not restored?)
                       (perform-all! (change-operations change) (const #t)))))
              (group-step group)))
  (call-all-or-none (lambda ()
                      (with-fluids ((%group group)) (call-inside "`editing'" thunk)))
                    keep! take-back!))
