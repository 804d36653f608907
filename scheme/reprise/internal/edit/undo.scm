;;; Undo and redo.  An undo is what one `undo!' takes back: an edit, or a group of them.

(define-module (reprise internal edit undo)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal edit changes)
  #:use-module (reprise internal edit history)
  #:use-module (reprise internal edit log)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal world object-edits)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-26)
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

;;; Undos.

(define-record-type <undo>
  (make-undo changes edits)
  undo?
  (changes undo-changes)                ;in the order that they are to be made
  (edits undo-edits))                   ;in the log

(define (add-change change changes)
  (match (and (pair? changes) (join-changes change (car changes)))
    (#f (cons change changes))
    (both (cons both (cdr changes)))))

(define (remember-undo! changes operations continue?)
  (for-each journal! operations)
  (let ((edit (log-edit! operations)))
    (match (and continue? (history-open? history) (history-undos history))
      ((($ <undo> earlier edits) . rest)
       (set-history-undos! history (cons (make-undo (fold-right add-change earlier changes)
                                                    (cons edit edits))
                                         rest)))
      (_ (set-history-undos! history (cons (make-undo changes (list edit))
                                           (history-undos history))))))
  (count-edit!)
  (set-history-redos! history '())
  (set-history-open! history #t))

(define (apply-undo! undo)
  "Make the changes of UNDO, and return the undo that takes them back."
  (for-each toggle-edit! (undo-edits undo))
  (make-undo (reverse (filter identity
                              (map-in-order (cut apply-change! <> journal!)
                                            (undo-changes undo))))
             (undo-edits undo)))

(define (move-undo! what from set-from! to set-to!)
  "Take the first undo of the history's list FROM, and put its inverse on the list TO."
  (call-as-edit
   (lambda ()
     (check-not-forked what)
     (seal-edits!)
     (match (from history)
       (() #f)
       ((undo . rest)
        (set-history-open! history #f)
        (set-from! history rest)
        (let ((inverse (apply-undo! undo)))
          (set-to! history (cons inverse (to history))))
        #t)))))

(define (undo!)
  "Take back the last edit, or `editing' or `persisting' form.  Return #f if there is none."
  (move-undo! "`undo!'" history-undos set-history-undos! history-redos set-history-redos!))

(define (redo!)
  "Make again the edit that `undo!' last took back.  Return #f if there is none."
  (move-undo! "`redo!'" history-redos set-history-redos! history-undos set-history-undos!))

(define (keep-undos! select)
  (set-history-open! history #f)
  (set-history-undos! history (filter-map select (history-undos history)))
  (set-history-redos! history (filter-map select (history-redos history))))

(define (forget-edits!)
  (clear-edit-log!)
  (keep-undos! (const #f)))

;; After a jump in time, only what persisted, and changes of definitions, are there to undo.
(define-step (after-jump trim-undo-history)
  (keep-undos! (match-lambda
                 (($ <undo> changes edits)
                  (match (filter outlasts-jumps? changes)
                    (() #f)
                    (changes (make-undo changes edits)))))))

;;; Making several edits one undo.

(define-record-type <group>
  (make-group changes operations)
  group?
  (changes group-changes set-group-changes!)
  (operations group-operations set-group-operations!)) ;for the journal, the latest first

(define %group (make-fluid #f))         ;of the `editing' form under way

(define (remember! change operations)
  "Note that CHANGE takes back an edit, and that the journal is to have OPERATIONS."
  (match (fluid-ref %group)
    (#f (remember-undo! (list change) operations #f))
    (group (set-group-changes! group (add-change change (group-changes group)))
           (set-group-operations! group
                                  (append-reverse operations (group-operations group))))))

(define (grouping?)
  (->bool (fluid-ref %group)))

(define (call-with-group continue? thunk)
  "Call THUNK, whose edits are one undo; or if CONTINUE?, more of the one before."
  (define group (make-group '() '()))
  (define (keep!)
    (match (group-changes group)
      (() (unless continue? (set-history-open! history #f)))
      (changes (remember-undo! changes (reverse (group-operations group)) continue?))))
  (define (take-back! restored?)
    (for-each (lambda (change)
                (cond ((outlasts-jumps? change) (apply-change! change (const #t)))
                      ((not restored?)
                       (perform-all! (change-operations change) (const #t)))))
              (group-changes group)))
  (define (edit-all!)
    (call-with-values thunk (lambda results (seal-edits!) (apply values results))))
  (seal-edits!)
  (call-all-or-none (lambda ()
                      (with-fluids ((%group group)) (call-inside "`editing'" edit-all!)))
                    keep! take-back!))
