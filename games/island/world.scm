;;; The state that the island's modules share, and the modes of the game.

(define-module (games island world)
  #:use-module (reprise)
  #:export (charting scouting title playing over
            switch-mode!
            stock town calendar
            building home workplace beacon
            founded? day-length fleet-day))

;; The map is charted, and a landing scouted, behind the title.
(define-set charting)
(define-set scouting #:enabled? #f)
(define-set title #:enabled? #f)
(define-set playing #:enabled? #f)
(define-set over #:enabled? #f)

(define (switch-mode! from to)
  (disable! from)
  (enable! to))

(define day-length 12)                  ;seconds
(define fleet-day 26)

(define-resource stock (wood i32 30) (stone i32) (food i32 24))

(define-resource town
  (hall entity)
  (settlers i32)
  (idle i32)
  (beds i32))

(define-resource calendar
  "The days are counted from the founding of the town."
  (day i32 1)
  (ticks i32))

(define-component building (column i32) (row i32))
(define-component home (beds i32))
(define-component beacon)

(define-component workplace
  "Makes a BATCH of GOODS in each shift that it has its WORKERS."
  (goods symbol)
  (batch i32)
  (workers i32)
  (staffed? bool)
  (ticks i32))

(define (founded?)
  (alive? (resource-ref town 'hall)))
