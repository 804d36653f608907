;;; What the timeline has besides its worlds, which engine/time/timeline.c keeps.

(define-module (reprise internal timeline state)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal timeline items)
  #:export (timeline
            timeline-branches set-timeline-branches!
            timeline-history set-timeline-history!
            timeline-end-history set-timeline-end-history!
            timeline-retracing? set-timeline-retracing!
            timeline-mark-lists
            timeline-jumps set-timeline-jumps!
            timeline-snapshot-bytes set-timeline-snapshot-bytes!))

(define-record-type <timeline>
  (make-timeline branches history end-history retracing? mark-lists jumps snapshot-bytes)
  timeline?
  ;; The ticks at which it has branched, the latest first.  Two timelines have the same past
  ;; up to the earliest branch that they do not share.
  (branches timeline-branches set-timeline-branches!)
  ;; What has led to the present; and to the latest world, or #f if that is the present.
  (history timeline-history set-timeline-history!)
  (end-history timeline-end-history set-timeline-end-history!)
  ;; True while ticks only do again what the timeline has, which therefore stays.
  (retracing? timeline-retracing? set-timeline-retracing!)
  ;; An alist from the kinds of mark to their ticks, the latest first.
  (mark-lists timeline-mark-lists)
  ;; How many jumps in time there have been.
  (jumps timeline-jumps set-timeline-jumps!)
  ;; The bytes that snapshots held after the collector last looked for unreachable ones.
  (snapshot-bytes timeline-snapshot-bytes set-timeline-snapshot-bytes!))

(define timeline
  (make-timeline (list 0) no-history #f #f (map list '(violation definition edit)) 0 0))
