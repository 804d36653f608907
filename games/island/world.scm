;;; The state that the island's modules share.

(define-module (games island world)
  #:use-module (reprise)
  #:export (town-life controls hud
            stock town calendar
            building home workplace beacon
            founded? days fleet-day))

;; These are on in the mode `playing', of story.scm.
(define-set town-life)
(define-set controls)
(define-set hud #:draw? #t)

(define (days count)
  (seconds (* 12 count)))

(define fleet-day 26)

(define-resource stock (wood i32 30) (stone i32) (food i32 24))

(define-resource town
  (hall entity)
  (settlers i32)
  (idle i32)
  (beds i32))

(define-resource calendar
  "The days are counted from the founding of the town, as is the fleet's VOYAGE, up to 1."
  (day i32 1)
  (voyage f64))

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
