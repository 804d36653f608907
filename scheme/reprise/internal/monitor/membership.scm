;;; The monitors on a channel, and which of them has each game.
;;;
;;; All monitors get all greetings, farewells and reports from the broker in the same order,
;;; their own too.  So at each report they have the same roster, and need not confer.

(define-module (reprise internal monitor membership)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (srfi srfi-1)
  #:export (enrol
            strike
            monitor-of
            silent-since))

;; A roster is an alist from the names of monitors to the rounds when they last greeted.

(define most-monitors 256)

(define (strike roster name)
  (alist-delete name roster string=?))

(define (enrol roster name round)
  (let ((others (strike roster name)))
    (if (< (length others) most-monitors) (acons name round others) others)))

(define (monitor-of roster game)
  "Return the name of the monitor that has GAME, or #f.  Each bids a hash of the two names,
so one that comes or goes moves only the games that are its own."
  (define (bid name) (%datum-hash (cons name game)))
  (reduce (lambda (name best) (if (> (bid name) (bid best)) name best))
          #f (map car roster)))

(define (silent-since roster round)
  (filter-map (match-lambda ((name . last) (and (< last round) name))) roster))
