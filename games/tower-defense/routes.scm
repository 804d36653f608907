;;; How walkers find their way to the keep, and find it again when the ground changes.

(define-module (games tower-defense routes)
  #:use-module (games tower-defense motion)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise tiles)
  #:use-module (srfi srfi-1)
  #:export (walker next-spot route-from main-route
            reroute! reroute-all! way-open? trodden?))

(define-component walker
  "ROUTE is the spots to go through once its `course' is run."
  (route value '()))

(define* (route-from spot #:key (cost frame-cost) (diagonal? #t))
  "Return the spots on the quickest way from SPOT to the keep, or #f if there is none."
  (match (list spot (spot-of (named 'keep)))
    (((column row) (keep-column keep-row))
     (find-path (named 'ground) column row keep-column keep-row
                #:cost cost #:diagonal? diagonal?))))

(define (main-route)
  (route-from (spot-of (named 'gate))))

(define (next-spot who)
  "Return the spot that the walker WHO is stepping onto."
  (with-entity who ((c course))
    (spot-at c.x c.y)))

(define (reroute! who)
  "Give the walker WHO the quickest route from its next spot.  With none, it waits there."
  (field-set! who walker 'route (or (route-from (next-spot who)) '())))

(define (reroute-all!)
  (for-each reroute! (entities walker)))

(define (way-open?)
  "Return true if the keep can be reached from the gate, and by every walker."
  (let ((route (main-route)))
    (and route
         (every (lambda (spot) (or (member spot route) (route-from spot)))
                (map next-spot (entities walker))))))

(define (trodden? spot)
  "Return true if a walker is on SPOT, or is stepping onto it."
  (any (lambda (who) (member spot (list (spot-of who) (next-spot who))))
       (entities walker)))

(define-system follow-route ((w walker) (c course)) #:set battle
  (when (and (arrived? w) (pair? w.route))
    (match (spot->point (car w.route))
      ((x y)
       (set! c.x x)
       (set! c.y y)
       (set! w.route (cdr w.route))))))
