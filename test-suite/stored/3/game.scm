;;; A game as it was written for recordings of format 3, and for levels and progress of
;;; format 2.  Nothing in this folder may change.

(use-modules (reprise) (srfi srfi-9))

(define-game #:level "level.scm")

(define-record-type <item> (item name use) item? (name item-name) (use item-use))
(define (heal) 'healed)
(define sword (item 'sword #f))
(define (charges left) (lambda () (set! left (- left 1)) left))

(define-component bag (items value))
(define-resource best (items value))
(define turns 0)
(define uses (make-hash-table))
(define wand #f)

(define (carried) (field-ref (named 'hero) bag 'items))

(define-system arm () #:set start
  (set! wand (item 'wand (charges 10)))
  (field-set! (named 'hero) bag 'items (cons wand (carried))))

(define-system zap ()
  (set! turns (+ turns 1))
  (hashq-set! uses wand ((item-use wand))))
