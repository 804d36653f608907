;;; What can be built, what it costs, and where it may stand.

(define-module (games island plans)
  #:use-module (games island assets)
  #:use-module (games island chart)
  #:use-module (games island world)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise sprites)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (plan-name plan-title plan-purpose plan-cost
            hall-plan plans-on-offer
            town-reach
            lacking? shortage refusal))

(define-template structure position building (sprite #:image buildings-sheet))

(define-template town-hall structure (sprite #:animation 'town-hall)
  (home #:beds 4) (workplace #:goods 'wood #:batch 1))
(define-template house structure (sprite #:animation 'house)
  (home #:beds 4))
(define-template farm structure (sprite #:animation 'farm)
  (workplace #:goods 'food #:batch 4 #:workers 2))
(define-template lumber-hut structure (sprite #:animation 'lumber-hut)
  (workplace #:goods 'wood #:batch 3 #:workers 2))
(define-template quarry structure (sprite #:animation 'quarry)
  (workplace #:goods 'stone #:batch 2 #:workers 4))
(define-template lighthouse structure (sprite #:animation 'lighthouse)
  beacon)

(define-record-type <plan>
  (plan name title cost needs purpose)
  plan?
  (name plan-name)                      ;of its template, and of its animation
  (title plan-title)
  (cost plan-cost)                      ;((goods amount) ...)
  (needs plan-needs)                    ;(complaint ground ...) to be next to, or #f
  (purpose plan-purpose))

(define hall-plan
  (plan 'town-hall "Town hall" '() #f
        "Found your town close to forest, rocks and the coast."))

(define town-plans
  (list (plan 'house "House" '((wood 8)) #f
              "Has beds for 4 settlers, who each eat 1 food a day.")
        (plan 'farm "Farm" '((wood 10)) '("Must be by grass" grass meadow)
              "2 workers grow 8 food a day.")
        (plan 'lumber-hut "Lumber hut" '((wood 6)) '("Must be by a forest" forest)
              "2 workers cut 6 wood a day, by a forest.")
        (plan 'quarry "Quarry" '((wood 20)) '("Must be by rocks" rock mountain snow)
              "4 workers hew 4 stone a day, by rocks.")
        (plan 'lighthouse "Lighthouse" '((wood 120) (stone 180))
              '("Must be on the coast" surf)
              "Build it on the coast to bring the fleet home.")))

(define (plans-on-offer)
  (if (founded?) town-plans (list hall-plan)))

(define (town-reach)
  "Return how many tiles from its hall the town may build.  It grows with the settlers."
  (+ 7 (/ (resource-ref town 'settlers) 5)))

(define (in-town? column row)
  (with-entity (resource-ref town 'hall) ((hall building))
    (<= (+ (expt (- column hall.column) 2) (expt (- row hall.row) 2))
        (expt (town-reach) 2))))

(define (taken? column row)
  (any (lambda (other)
         (with-entity other ((b building))
           (and (= b.column column) (= b.row row))))
       (entities building)))

(define (lacking? goods amount)
  (< (resource-ref stock goods) amount))

(define (shortage plan)
  "Return what the town lacks to pay for PLAN, in words, or #f."
  (any (match-lambda
         ((goods amount) (and (lacking? goods amount) (format #f "Not enough ~a" goods))))
       (plan-cost plan)))

(define (bad-ground column row)
  (match (ground-at column row)
    ((or 'sea 'shallows 'surf) "Cannot build on water")
    ((or 'rock 'mountain 'snow) "Too steep")
    ('forest "Trees are in the way")
    (_ #f)))

(define (bad-neighbours plan column row)
  (match (plan-needs plan)
    ((complaint . grounds) (and (zero? (count-near grounds column row 1)) complaint))
    (#f #f)))

(define (refusal plan column row)
  "Return why PLAN cannot be built at COLUMN and ROW, in words, or #f if it can."
  (or (bad-ground column row)
      (and (taken? column row) "Something stands here")
      (and (founded?) (not (in-town? column row)) "Too far from the town hall")
      (bad-neighbours plan column row)
      (shortage plan)))
