;;; The list of the monitors on a channel, and which of them has each game.
;;;
;;; A game keeps this list too, and sends its reports to its own monitor.  One that does not
;;; sends them to all.  All monitors get all heartbeats, departures and such reports from
;;; the broker in the same order, their own too.  So at each of those reports they have the
;;; same list, and need no further agreement.

(define-module (reprise internal monitor membership)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (srfi srfi-1)
  #:export (add-member
            remove-member
            monitor-of
            silent-since))

;; MEMBERS is an alist from the names of monitors to what is known of their last heartbeats,
;; which in a monitor is their rounds.

(define most-monitors 256)

(define (remove-member members name)
  (alist-delete name members string=?))

(define (add-member members name known)
  (let ((others (remove-member members name)))
    (if (< (length others) most-monitors) (acons name known others) others)))

(define (monitor-of members game)
  "Return the name of the monitor that has GAME, or #f.  This is rendezvous hashing, so a
monitor that comes or goes moves only its own games."
  (define (weight name) (%datum-hash (cons name game)))
  (reduce (lambda (name best) (if (> (weight name) (weight best)) name best))
          #f (map car members)))

(define (silent-since members round)
  (filter-map (match-lambda ((name . last) (and (< last round) name))) members))
