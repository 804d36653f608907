;;; What can be built, what it costs, and where it may stand.  A plan is a template.

(define-module (games island plans)
  #:use-module (games island assets)
  #:use-module (games island chart)
  #:use-module (games island world)
  #:use-module (ice-9 match)
  #:use-module (reprise game)
  #:use-module (srfi srfi-1)
  #:export (town-hall house plan-ref plans-on-offer town-reach
            lacking? shortage refusal))

(define-component about
  (title value "")
  (purpose value "")
  (cost value '())                      ;((goods amount) ...)
  (needs value #f))                     ;(complaint ground ...) to be next to

(define-template structure position building (sprite #:image buildings-sheet))

(define-template town-hall structure (sprite #:animation 'town-hall)
  (home #:beds 4) (workplace #:goods 'wood #:batch 1)
  (about #:title "Town hall"
         #:purpose "Found your town close to forest, rocks and the coast."))

(define-template house structure (sprite #:animation 'house) (home #:beds 4)
  (about #:title "House" #:cost '((wood 8))
         #:purpose "Has beds for 4 settlers, who each eat 1 food a day."))

(define-template farm structure (sprite #:animation 'farm)
  (workplace #:goods 'food #:batch 4 #:workers 2)
  (about #:title "Farm" #:cost '((wood 10)) #:needs '("Must be by grass" grass meadow)
         #:purpose "2 workers grow 8 food a day."))

(define-template lumber-hut structure (sprite #:animation 'lumber-hut)
  (workplace #:goods 'wood #:batch 3 #:workers 2)
  (about #:title "Lumber hut" #:cost '((wood 6)) #:needs '("Must be by a forest" forest)
         #:purpose "2 workers cut 6 wood a day, by a forest."))

(define-template quarry structure (sprite #:animation 'quarry)
  (workplace #:goods 'stone #:batch 2 #:workers 4)
  (about #:title "Quarry" #:cost '((wood 20))
         #:needs '("Must be by rocks" rock mountain snow)
         #:purpose "4 workers hew 4 stone a day, by rocks."))

(define-template lighthouse structure (sprite #:animation 'lighthouse) beacon
  (about #:title "Lighthouse" #:cost '((wood 120) (stone 180))
         #:needs '("Must be on the coast" surf)
         #:purpose "Build it on the coast to bring the fleet home."))

(define (plan-ref plan field)
  (template-ref plan about field))

(define (plans-on-offer)
  (if (founded?) (list house farm lumber-hut quarry lighthouse) (list town-hall)))

(define (town-reach)
  "Return how many tiles from its hall the town may build.  It grows with the settlers."
  (+ 7 (/ (resource-ref town 'settlers) 5)))

(define (in-town? column row)
  (with-entity (resource-ref town 'hall) ((hall building))
    (<= (distance (vec column row) (vec hall.column hall.row)) (town-reach))))

(define (lacking? goods amount)
  (< (resource-ref stock goods) amount))

(define (shortage plan)
  "Return what the town lacks to pay for PLAN, in words, or #f."
  (any (match-lambda
         ((goods amount) (and (lacking? goods amount) (format #f "Not enough ~a" goods))))
       (plan-ref plan 'cost)))

(define (refusal plan column row)
  "Return why PLAN cannot be built at COLUMN and ROW, in words, or #f if it can."
  (or (match (ground-at column row)
        ((or 'sea 'shallows 'surf) "Cannot build on water")
        ((or 'rock 'mountain 'snow) "Too steep")
        ('forest "Trees are in the way")
        (_ #f))
      (and (only-entity ((b building)) (and (= b.column column) (= b.row row)))
           "Something stands here")
      (and (founded?) (not (in-town? column row)) "Too far from the town hall")
      (match (plan-ref plan 'needs)
        ((complaint . grounds) (and (zero? (count-near grounds column row 1)) complaint))
        (#f #f))
      (shortage plan)))
