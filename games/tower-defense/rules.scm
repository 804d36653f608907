;;; What must never be so in Mossy Keep, whatever has brought it about.

(define-module (games tower-defense rules)
  #:use-module (games tower-defense building)
  #:use-module (games tower-defense enemies)
  #:use-module (games tower-defense motion)
  #:use-module (games tower-defense terrain)
  #:use-module (games tower-defense world)
  #:use-module (reprise))

(define (breaking-cost frame)
  (or (frame-cost frame)
      (and (memq (frame-terrain frame) '(wall footing)) 1000)))

(define-repair clear-way (from)
  "Pull down as little as it takes for there to be a way FROM a spot."
  (for-each (lambda (spot)
              (cond ((cost-at spot) #t)
                    ((building-at spot) => sell!)
                    (else (lay-terrain! spot 'grass))))
            (route-from from (way-to-keep #:cost breaking-cost #:diagonal? #f))))

(define-rule blocked-path #:category bad-action #:set combat #:every (seconds 1)
  "There is always a way from the gate to the keep."
  (when (test (null? (main-route))))
  (then (repair! clear-way (spot-of (named 'gate)))))

(define-rule stuck-walker #:category artificial-stupidity #:set combat
  #:for (seconds 1) #:every (seconds 1)
  "No walker stands about with nowhere to go."
  (when (state (walker (c course)) (arrived? c)))
  (then (repair! clear-way c.xy)))
