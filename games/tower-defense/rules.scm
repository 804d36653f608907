;;; What must never be so in Mossy Keep, whatever has brought it about.

(define-module (games tower-defense rules)
  #:use-module (games tower-defense building)
  #:use-module (games tower-defense motion)
  #:use-module (games tower-defense routes)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (reprise))

(define (cost-of-breaking-through frame)
  (or (frame-cost frame)
      (and (memq (frame-terrain frame) '(wall footing)) 1000)))

(define-repair clear-way (from)
  "Pull down as little as it takes for there to be a way FROM a spot, and send everyone on."
  (for-each (lambda (spot)
              (cond ((cost-at spot) #t)
                    ((building-at spot) => sell!)
                    (else (lay-terrain! spot 'grass))))
            (or (route-from from #:cost cost-of-breaking-through #:diagonal? #f) '()))
  (reroute-all!))

(define-rule blocked-path #:category bad-action #:set battle #:every (seconds 1)
  "There is always a way from the gate to the keep."
  (when (test (not (main-route))))
  (then (repair! clear-way (spot-of (named 'gate)))))

(define-rule stuck-walker #:category artificial-stupidity #:set battle
  #:for (seconds 1) #:every (seconds 1)
  "No walker stands about with nowhere to go."
  (when (state ((w walker) course) (null? w.route) (arrived? w)))
  (then (repair! clear-way (next-spot w))))
