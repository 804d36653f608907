;;; Snapshots, and the timeline: the worlds of past ticks, which the game can go back to.

(define-module (reprise internal timeline snapshots)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base settings)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal objects hash)
  #:use-module (reprise internal timeline branches)
  #:use-module (reprise internal timeline items)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal timeline marks)
  #:use-module (reprise internal timeline state)
  #:use-module (reprise internal tracking pruning)
  #:use-module (reprise internal world object-edits)
  #:use-module (reprise internal world origins)
  #:use-module (srfi srfi-9 gnu)
  #:export (current-tick
            world-hash
            snapshot
            world->snapshot
            timeline-snapshot
            snapshot-world
            release-snapshot!
            timeline-budget
            timeline-branch
            timeline-extent
            timeline-end
            timeline-items
            note-item!
            call-at-timeline-end
            pass-tick!
            drop-future!
            enter-snapshot!
            enter-world!
            enter-tick!
            enter-branch!
            call-on-copy))

(define (current-tick)
  "Return the number of the tick that is running, or that ran last."
  (%world-tick #f))

(define (world-hash)
  "Return an integer that is the same for equal worlds, in any process."
  (let ((objects (call-untimed objects-hash)))
    (if objects (%mix (%world-hash #f) objects) (%world-hash #f))))

;;; The timeline.

(define-setting timeline-budget 256
  (lambda (megabytes)
    (unless (and (real? megabytes) (<= 0 megabytes 1e6))
      (fail "the budget is a number of megabytes, not ~s" megabytes))
    megabytes))

(define (budget-in-bytes)
  (let ((bytes (* (timeline-budget) 1048576)))
    (if (exact-integer? bytes) bytes (inexact->exact (round bytes)))))

(define (timeline-branch)
  "Return an object that stays the same for as long as the timeline only grows or thins."
  (timeline-branches timeline))

(define (timeline-end)
  (max (%world-tick #f) (or (%timeline-nearest-tick most-positive-fixnum) 0)))

(define (timeline-extent)
  "Return the first and the last tick that `seek!' can reach."
  (let ((now (%world-tick #f)))
    (values (min now (or (%timeline-nearest-tick 0) now))
            (timeline-end))))

(define (call-at-timeline-end thunk)
  "Call THUNK, which only reads ledgers, in the latest world of the timeline."
  (if (> (timeline-end) (%world-tick #f))
      (let ((world (%timeline-nearest most-positive-fixnum)))
        (%share-objects! world)
        (unwind-protect (call-in-world world thunk)
          (%release-world! world)))
      (thunk)))

(define (after tick) (* 2 tick))        ;moments, as items.scm has them
(define (inside tick) (max 0 (- (after tick) 1)))

(define (with-item moment item)
  (history-add (timeline-history timeline) moment item (quotient (budget-in-bytes) 16)))

(define* (note-item! item #:key in-tick?)
  "Keep the journal's ITEM, which has come after the last tick, or if IN-TICK?, in it."
  (set-timeline-history! timeline
                         (with-item ((if in-tick? inside after) (%world-tick #f)) item)))

(define (timeline-items from to)
  "Return the items of a recording from the kept tick FROM to TO, or #f if any are lost."
  (history-items (or (and (> to (%world-tick (own-world))) (timeline-end-history timeline))
                     (timeline-history timeline))
                 from to))

(define (cut-from! tick)
  "Drop the worlds from TICK on, and return true if there were any."
  (keep-future! tick (budget-in-bytes))
  (set-timeline-end-history! timeline #f)
  (%timeline-drop! tick))

(define (drop-from! tick)
  (when (cut-from! tick)
    (set-timeline-branches! timeline (cons tick (timeline-branch))))
  (drop-marks! (+ tick 1)))

(define* (drop-future! #:key (edit? #t))
  "Note that the present has been changed from outside: if EDIT?, not by play."
  (set-timeline-retracing! timeline #f)
  (drop-from! (%world-tick #f))
  (when edit?
    (add-mark! 'edit (%world-tick #f))))

(define (pass-tick! before)
  "Note that a tick has run from the world BEFORE, whose handle is used up."
  (if (or (forked?) (timeline-retracing? timeline))
      (%release-world! before)
      (let ((budget (budget-in-bytes)))
        (drop-from! (%world-tick before))
        (%timeline-record! before (max 0 (- budget left-bytes
                                            (history-bytes (timeline-history timeline)))))
        (bound-history! budget))))

(define (shared-past ours theirs limit)
  "Return the first tick, up to LIMIT, at which two lists of branches may differ."
  (let loop ((ours ours) (theirs theirs) (lead (- (length ours) (length theirs)))
             (tick limit))
    (cond ((eq? ours theirs) tick)
          ((> lead 0) (loop (cdr ours) theirs (- lead 1) (min tick (car ours))))
          (else (loop ours (cdr theirs) (+ lead 1) (min tick (car theirs)))))))

;;; Snapshots.

(define-record-type <snapshot>
  (make-snapshot world tick branches history)
  snapshot?
  (world %snapshot-world set-snapshot-world!)
  (tick snapshot-tick)
  (branches snapshot-branches)
  (history snapshot-history))

(set! %snapshot-type <snapshot>)        ;so that a field refuses one

(set-record-type-printer! <snapshot>
  (lambda (snapshot port)
    (simple-format port "#<snapshot of tick ~a>" (snapshot-tick snapshot))))

(define (snapshot-world object)
  (unless (snapshot? object)
    (fail "expected a snapshot, but got ~s" object))
  (%snapshot-world object))

(define (release-snapshot! snapshot)
  (and=> (%snapshot-world snapshot) %release-world!)
  (set-snapshot-world! snapshot #f))

;; The collector sees a few words of each snapshot, not the megabytes behind
;; them, so it has to be told when they are worth a collection.
(define unreachable (make-guardian))
(define headroom (* 128 1024 1024))

(define (release-unreachable!)
  (define (held) (- (%store-bytes) (%timeline-bytes)))
  (let ((collect? (> (held) (+ (timeline-snapshot-bytes timeline) headroom))))
    (when collect?
      (gc))
    (let loop ()
      (and=> (unreachable) (lambda (snapshot) (release-snapshot! snapshot) (loop))))
    (when collect?
      (set-timeline-snapshot-bytes! timeline (held)))))

(define* (world->snapshot world #:optional (branches (list 0)) (history no-history))
  "Return a snapshot that takes over the handle WORLD."
  (let ((snapshot (make-snapshot world (%world-tick world) branches history)))
    (release-unreachable!)
    (unreachable snapshot)
    snapshot))

(define (timeline-snapshot world)
  "Return a snapshot that takes over the handle WORLD, which is of a tick of the timeline."
  (world->snapshot world (timeline-branch)
                   (history-until (or (timeline-end-history timeline)
                                      (timeline-history timeline))
                                  (%world-tick world))))

(define (snapshot)
  "Return the whole world as it is now, for `restore!'."
  (seal-edits!)
  (cond ((forked?) (world->snapshot (%copy-world #f)))
        (else (world->snapshot (%copy-world #f) (timeline-branch)
                               (if (editing?)
                                   (timeline-history timeline)
                                   (with-item (inside (%world-tick #f)) #f))))))

;;; Jumping.

(define (part-from! branches tick)
  "Drop the past that the timeline does not share with a world of TICK that has BRANCHES."
  (let ((parting (shared-past (timeline-branch) branches tick)))
    (cut-from! parting)
    (drop-marks! parting)))

(define* (enter-world! world notes #:optional (branches (list 0)) (history no-history))
  "Make WORLD the game's, with the alist NOTES, and use up its handle.  The timeline
keeps the past that it shares with BRANCHES, those of WORLD, to which HISTORY has led."
  (seal-edits!)
  (unless (forked?)
    (part-from! branches (%world-tick world))
    (set-timeline-history! timeline history)
    (set-timeline-branches! timeline (cons (%world-tick world) branches)))
  (jump-to! world notes))

(define (enter-snapshot! snapshot notes)
  (enter-world! (%copy-world (snapshot-world snapshot)) notes (snapshot-branches snapshot)
                (snapshot-history snapshot)))

(define (leave-present!)
  (seal-edits!)
  (unless (forked?)
    (%timeline-keep-present!)
    (unless (timeline-end-history timeline)
      (set-timeline-end-history! timeline (timeline-history timeline)))))

(define* (enter-tick! tick #:optional made)
  "Move to the tick on the timeline that is nearest to TICK; or to the world MADE, whose
handle is used up, if that has been made for TICK by running the ticks before it again."
  (leave-present!)
  (and=> (or made (%timeline-nearest (max 0 (min tick most-positive-fixnum))))
         (lambda (world)
           (unless (forked?)
             (set-timeline-history! timeline (history-until (timeline-end-history timeline)
                                                            (%world-tick world))))
           (jump-to! world '((rewound? . #t))))))

(define (enter-branch! branch notes)
  "Go to the end of BRANCH, which was left, with the alist NOTES.  That leaves this one."
  (define ancestry (branch-ancestry branch))
  (leave-present!)
  (guard-future!)
  (let ((world (put-back-branch! branch
                                 (lambda () (part-from! ancestry (branch-end branch)))
                                 (budget-in-bytes))))
    (set-timeline-history! timeline (branch-history branch))
    (set-timeline-branches! timeline (cons (branch-end branch) ancestry))
    (jump-to! world notes)))

(define (call-on-copy world thunk)
  "Call THUNK on a copy of WORLD, or of the present if that is #f, which has caught up
with today's definitions and is then thrown away."
  (let ((copy (%copy-world world)))
    (unwind-protect (call-in-world copy (lambda () (update-world!) (thunk)))
      (%release-world! copy))))
