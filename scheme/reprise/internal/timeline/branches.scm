;;; The branches that the user has left: what came after some tick, until the game went on
;;; from there in another way.  Each keeps a sample of its worlds, and can be put back.
;;;
;;; Only a future that a tool has guarded is kept, so a game that rewinds pays nothing.

(define-module (reprise internal timeline branches)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal timeline marks)
  #:use-module (reprise internal timeline state)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9 gnu)
  #:export (guard-future!
            keep-future!
            left-branches
            left-bytes
            branch?
            branch-parting
            branch-end
            branch-ancestry
            branch-history
            put-back-branch!))

(define-record-type <branch>
  (make-branch parting end worlds bytes ancestry history marks)
  branch?
  (parting branch-parting)              ;the tick at which it was left
  (end branch-end)
  (worlds branch-worlds)                ;handles, the earliest first
  (bytes branch-bytes)
  (ancestry branch-ancestry)            ;these are as the timeline had them
  (history branch-history)
  (marks branch-marks))

(set-record-type-printer! <branch>
  (lambda (branch port)
    (simple-format port "#<branch of ticks ~a to ~a>" (branch-parting branch)
                   (branch-end branch))))

(define most-branches 8)
(define most-worlds 240)
(define share-of-budget 1/32)           ;for each

(define guarded? #f)
(define branches '())

(define (left-branches)
  "Return the branches that can be returned to, the last that was left first."
  branches)

(define left-bytes 0)

(define (set-branches! new)
  (set! branches new)
  (set! left-bytes (apply + (map branch-bytes new))))

(define (guard-future!)
  "Have the next ticks that the timeline drops kept as a branch."
  (set! guarded? #t))

(define (bytes-between from to)
  (let* ((worlds (map %timeline-nearest (list from to)))
         (bytes (apply %world-bytes (reverse worlds))))
    (for-each %release-world! worlds)
    bytes))

(define (sample-ticks parting end count)
  "Return at most COUNT kept ticks from PARTING on, evenly spaced, of which END is the
last."
  (fold (lambda (index ticks)
          (let ((tick (%timeline-nearest-tick
                       (- end (quotient (* index (- end parting)) (max 1 (- count 1)))))))
            (if (or (< tick parting) (and (pair? ticks) (= tick (car ticks))))
                ticks
                (cons tick ticks))))
        '() (iota count)))

(define (make-room! bytes budget)
  (when (and (pair? branches)
             (or (>= (length branches) most-branches)
                 (> (+ left-bytes bytes) (* most-branches share-of-budget budget))))
    (for-each %release-world! (branch-worlds (last branches)))
    (set-branches! (drop-right branches 1))
    (make-room! bytes budget)))

(define (keep-future! parting budget)
  "The ticks from PARTING on are about to be dropped.  If they are guarded, keep them, in a
part of BUDGET bytes."
  (when guarded?
    (set! guarded? #f)
    (let ((end (%timeline-nearest-tick most-positive-fixnum)))
      (when (and end (> end parting))
        (let* ((each (+ 1 (bytes-between parting end)))
               (ticks (sample-ticks parting end
                                    (max 1 (min most-worlds
                                                (floor (/ (* share-of-budget budget)
                                                          each))))))
               (bytes (* each (length ticks))))
          (make-room! bytes budget)
          (set-branches! (cons (make-branch parting end (map %timeline-nearest ticks) bytes
                                            (timeline-branches timeline)
                                            (or (timeline-end-history timeline)
                                                (timeline-history timeline))
                                            (marks-from parting))
                               branches)))))))

(define (put-back-branch! branch drop! budget)
  "Call DROP! to clear the timeline for BRANCH, and put its worlds and marks there.  Return
a handle on its last world."
  (set-branches! (delq branch branches))
  (drop!)
  (for-each (lambda (world) (%timeline-record! world budget))
            (drop-right (branch-worlds branch) 1))
  (for-each (match-lambda ((kind . tick) (add-mark! kind tick))) (branch-marks branch))
  (last (branch-worlds branch)))
