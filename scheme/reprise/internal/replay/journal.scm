;;; The journal.  Everything that reaches the world from outside a tick passes through here,
;;; on its way to the recording under way and to the timeline.

(define-module (reprise internal replay journal)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal objects hash)
  #:use-module (reprise internal replay recorder)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal timeline state)
  #:use-module (reprise internal world operations)
  #:use-module (reprise internal world recorded-objects)
  #:export (journal!
            journal-replayed!
            submit!
            journal-tick!
            hash-holds?))

(define (of-play? item)
  "Return true if ITEM comes of playing the game, and so is no edit."
  (memq (car item) '(input emit repair answer note restart)))

(define (journal-replayed! item)
  "Note that a replay has just played ITEM."
  (unless (forked?)
    (unless (timeline-retracing? timeline)
      (drop-future! #:edit? (not (of-play? item))))
    (let ((item (as-recorded item)))
      (note-item! item)
      (record! item))))

(define (journal! item)
  "Note that ITEM has just come from outside."
  (unless (forked?)
    (set-timeline-retracing! timeline #f)
    (set-session-edited! session #t)
    (journal-replayed! item)))

(define (submit! operation)
  "Perform OPERATION, and between ticks put it in the journal.  It cannot be undone."
  (cond ((editing?) (call-describing operation (lambda () (perform! operation)))
                    (journal! operation))
        (else (perform! operation))))

;;; The hashes of recorded ticks.  That of the objects takes a walk over them all, so where
;;; there are many it is taken only now and then, and where there are very many, never.

(define parts-a-tick 200)
(define most-parts 20000)

(define (short hash)
  (logand (or hash 0) #xffffffff))

(define (hash-item)
  (define (with-objects)
    (receive (hash parts) (objects-hash most-parts)
      (set-session-hash-wait! session (quotient parts parts-a-tick))
      (if hash (list (short hash)) '())))
  (cons* 'hash (short (%world-hash #f))
         (cond ((> (session-hash-wait session) 0)
                (set-session-hash-wait! session (- (session-hash-wait session) 1))
                '())
               (else (set-session-hash-wait! session most-parts)
                     (catch 'too-many-objects with-objects (const '()))))))

(define (hash-holds? item)
  (match item
    (('hash tables #f) (or (pair? (%held-objects)) (hash-holds? (list 'hash tables))))
    (('hash tables . objects)
     (and (eqv? tables (short (%world-hash #f)))
          (or (null? objects) (equal? objects (list (short (objects-hash)))))))))

(define (journal-tick! answers)
  "Note that a tick has run, and was given ANSWERS."
  (unless (forked?)
    (unless (null? answers)
      (for-each (lambda (answer) (note-item! answer #:in-tick? #t)) answers))
    (when (recording?)
      (for-each record! answers)
      (record! 'tick)
      (record! (hash-item)))))
