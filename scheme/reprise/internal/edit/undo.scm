;;; The history of edits, as steps that can be undone and redone.

(define-module (reprise internal edit undo)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal edit changes)
  #:use-module (reprise internal edit log)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal timeline snapshots)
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

;;; Steps.

(define-record-type <step>
  (make-step changes edits)
  step?
  (changes step-changes)                ;in the order that they are to be made
  (edits step-edits))                   ;in the log

(define (add-change change changes)
  (match (and (pair? changes) (join-changes change (car changes)))
    (#f (cons change changes))
    (both (cons both (cdr changes)))))

(define undos '())
(define redos '())
(define undo-count 0)                   ;at least their number
(define undos-kept 1000)

(define open? #f)                       ;whether the last step can be continued

(define (remember-step! changes operations continue?)
  (for-each journal! operations)
  (set! redos '())
  (let ((edit (log-edit! operations)))
    (match (and continue? open? undos)
      ((($ <step> earlier edits) . rest)
       (set! undos
             (cons (make-step (fold-right add-change earlier changes) (cons edit edits))
                   rest)))
      (_ (set! undos (cons (make-step changes (list edit)) undos))
         (set! undo-count (+ undo-count 1)))))
  (set! open? #t)
  (when (> undo-count (* 2 undos-kept))
    (set! undos (take undos (min undos-kept (length undos))))
    (set! undo-count undos-kept)))

(define (take-step! step)
  "Make the changes of STEP, and return the step that takes them back."
  (for-each toggle-edit! (step-edits step))
  (make-step (reverse (filter identity
                              (map-in-order (lambda (change) (apply-change! change journal!))
                                            (step-changes step))))
             (step-edits step)))

(define-syntax-rule (move-step! what from to)
  (call-as-edit
   (lambda ()
     (check-not-forked what)
     (match from
       (() #f)
       ((step . rest)
        (set! open? #f)
        (set! from rest)
        (let ((inverse (take-step! step)))
          (set! to (cons inverse to)))
        #t)))))

(define (undo!)
  "Take back the last edit, or `editing' or `persisting' form.  Return #f if there is none."
  (move-step! "`undo!'" undos redos))

(define (redo!)
  "Make again the edit that `undo!' last took back.  Return #f if there is none."
  (move-step! "`redo!'" redos undos))

(define (forget-edits!)
  (clear-edit-log!)
  (set! open? #f)
  (set! undos '())
  (set! redos '()))

;; After a jump in time, only what persisted, and changes of definitions, are there to undo.
(add-hook! jump-hook
           (lambda ()
             (define (lasting steps)
               (filter-map (match-lambda
                             (($ <step> changes edits)
                              (match (filter outlasts-jumps? changes)
                                (() #f)
                                (changes (make-step changes edits)))))
                           steps))
             (set! open? #f)
             (set! undos (lasting undos))
             (set! redos (lasting redos))))

;;; Making several edits one step.

(define-record-type <group>
  (make-group changes operations)
  group?
  (changes group-changes set-group-changes!)
  (operations group-operations set-group-operations!)) ;for the journal, the latest first

(define %group (make-fluid #f))         ;of the `editing' form under way

(define (remember! change operations)
  "Note that CHANGE takes back an edit, and that the journal is to have OPERATIONS."
  (match (fluid-ref %group)
    (#f (remember-step! (list change) operations #f))
    (group (set-group-changes! group (add-change change (group-changes group)))
           (set-group-operations! group
                                  (append-reverse operations (group-operations group))))))

(define (grouping?)
  (->bool (fluid-ref %group)))

(define (call-with-group continue? thunk)
  "Call THUNK, whose edits are one step; or if CONTINUE?, more of the step before."
  (define group (make-group '() '()))
  (define (keep!)
    (match (group-changes group)
      (() (set! open? (and open? continue?)))
      (changes (remember-step! changes (reverse (group-operations group)) continue?))))
  (define (take-back! restored?)
    (for-each (lambda (change)
                (cond ((outlasts-jumps? change) (apply-change! change (const #t)))
                      ((not restored?)
                       (perform-all! (change-operations change) (const #t)))))
              (group-changes group)))
  (call-all-or-none (lambda ()
                      (with-fluids ((%group group)) (call-inside "`editing'" thunk)))
                    keep! take-back!))
