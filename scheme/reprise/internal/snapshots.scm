;;; Snapshots: worlds that the user holds, for as long as they like.

(define-module (reprise internal snapshots)
  #:use-module (reprise internal components)
  #:use-module (reprise internal core)
  #:use-module (reprise internal errors)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (snapshot
            snapshot-world
            enter-world!
            entry-hook))

(define-record-type <snapshot>
  (make-snapshot world)
  snapshot?
  (world %snapshot-world))

(set-record-type-printer! <snapshot>
  (lambda (snapshot port)
    (display "#<snapshot>" port)))

(define (snapshot-world object)
  (unless (snapshot? object)
    (fail "expected a snapshot, but got ~s" object))
  (%snapshot-world object))

;; The collector sees a few words of each snapshot, not the megabytes behind
;; them, so it has to be told when they are worth a collection.
(define unreachable (make-guardian))
(define headroom (* 128 1024 1024))
(define next-collection headroom)

(define (release-unreachable!)
  (let ((snapshot (unreachable)))
    (when snapshot
      (%release-world! (%snapshot-world snapshot))
      (release-unreachable!))))

(define (snapshot)
  "Return the whole world as it is now, for `restore!'."
  (let ((snapshot (make-snapshot (%copy-world #f)))
        (collect? (> (%store-bytes) next-collection)))
    (when collect?
      (gc))
    (release-unreachable!)
    (when collect?
      (set! next-collection (+ (%store-bytes) headroom)))
    (unreachable snapshot)
    snapshot))

;; Run when the game has jumped to another world.
(define entry-hook (make-hook))

(define (enter-world! world)
  "Make WORLD the game's, migrated to today's definitions.  Its handle is used up."
  (conform-components! world)
  (%swap-world! world)
  (%release-world! world)
  (run-hook entry-hook))
