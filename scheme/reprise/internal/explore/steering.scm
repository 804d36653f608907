;;; Finding out which entity the player steers, by experiment.  Each control is held for a
;;; moment, on a fork, and the entity that ends up in the most different positions is the
;;; one.  A control after which the game stops reading the others is an exit from play, as
;;; to a menu.

(define-module (reprise internal explore steering)
  #:use-module (ice-9 match)
  #:use-module (ice-9 receive)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal explore controls)
  #:use-module (reprise internal explore moves)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:use-module (srfi srfi-9 gnu)
  #:export (find-steering
            better-steering
            steering-kind
            steering-exits
            steering-stride
            in-control?
            steered-point))

(define-record-type <steering>
  (make-steering ways reads exits locator kind distances)
  steering?
  (ways steering-ways)                  ;how many positions the experiment left it in
  (reads steering-reads)                ;one for each control that moved it
  (exits steering-exits)                ;the controls that lead out of play
  (locator steering-locator)            ;the component or resource with its x and y
  (kind steering-kind)                  ;its rarest component, or that resource
  (distances steering-distances))       ;how far controls have moved it

(define (steering-stride steering)
  "Return a distance that is worth telling apart.  As a power of two, it seldom changes."
  (let* ((distances (steering-distances steering))
         (modest (list-ref distances (quotient (length distances) 3))))
    (expt 2.0 (round (/ (log modest) (log 2))))))

(define (locators)
  "Return the names of the components and resources that have an x and a y.  If there is a
`position', no other component says where an entity is."
  (define (locates? definition)
    (and (or (eq? (definition-kind definition) 'resource)
             (eq? (definition-name definition) 'position)
             (not (lookup 'position 'component)))
         (every (lambda (field)
                  (number-type? (field-type (definition-handle definition) field)))
                '(x y))))
  (map definition-name (filter locates? (definitions 'component 'resource))))

(define most-watched 256)

(define (holders . names)
  "Return some entities that have the components NAMES; or for a resource, a list of #f."
  (if (lookup (first names) 'resource)
      '(#f)
      (let ((all (%matches (map schema-named (delete-duplicates names)) '())))
        (take all (min most-watched (length all))))))

(define (point-of locator entity)
  (define schema (schema-named locator))
  (and (or (not entity) (and (%alive? entity) (%has? entity schema)))
       (let ((point (map (lambda (field) (%field-ref entity schema field #f)) '(x y))))
         (and (every finite? point) point))))

(define (rarest-component entity)
  (define (count name) (length (holders name)))
  (reduce (lambda (name best) (if (< (count name) (count best)) name best)) #f
          (lset-intersection eq? (map definition-name (definitions 'component))
                             (%components entity))))

(define (distance from to)
  (apply max (map (compose abs -) from to)))

(define-record-type <probe>
  (make-probe read control reads points)
  probe?
  (read probe-read)
  (control probe-control)
  (reads probe-reads)                   ;what the game then read
  (points probe-points))                ;where each candidate then was

(define (run-probe candidates read control)
  "Hold CONTROL, which is of READ, on a fork; or if they are #f, hold nothing."
  (define move (make-move (max 2 (seconds 1/5)) (if control (control-inputs control) '())))
  (call-on-copy #f (lambda ()
                     (let ((outcome (play-move! move (const #f))))
                       (make-probe read control (outcome-last-reads outcome)
                                   (map (lambda (candidate) (apply point-of candidate))
                                        candidates))))))

(define (steering-of probes exits candidate at-rest points)
  "Return how CANDIDATE is steered, which PROBES leave at POINTS; or #f if it is not."
  (define (moved? point) (and at-rest point (not (every = point at-rest))))
  (match (cons (delete-duplicates (filter moved? points)) candidate)
    ((() . _) #f)
    ((positions locator entity)
     (make-steering (length positions)
                    (filter-map (lambda (probe point)
                                  (and (moved? point) (probe-read probe)))
                                probes points)
                    (map probe-control exits)
                    locator
                    (if entity (rarest-component entity) locator)
                    (sort (map (lambda (position) (distance at-rest position))
                               positions) <)))))

(define (find-steering reads)
  "Return what the controls of READS steer in this world, or #f if they move nothing."
  (define candidates
    (append-map (lambda (locator)
                  (map (lambda (entity) (list locator entity)) (holders locator)))
                (locators)))
  (define rest (delay (run-probe candidates #f #f)))
  (define (try read)
    (map-in-order (lambda (control) (run-probe candidates read control))
                  (controls-of (list read))))
  (define (exit? probe)
    (>= (length (lset-difference equal? (probe-reads (force rest)) (probe-reads probe))) 2))
  (receive (exits probes)
      (partition exit? (concatenate (map-in-order try (if (null? candidates) '() reads))))
    (and (pair? probes)
         (reduce (lambda (next best)
                   (if (> (steering-ways next) (steering-ways best)) next best))
                 #f
                 (apply filter-map
                        (lambda (candidate at-rest . points)
                          (steering-of probes exits candidate at-rest points))
                        candidates (map probe-points (cons (force rest) probes)))))))

(define (better-steering known found)
  "Return what to believe, of KNOWN and of what has just been FOUND.  Either may be #f."
  (cond ((not (and known found)) (or known found))
        ((eq? (steering-kind known) (steering-kind found))
         (set-field (if (> (steering-ways found) (steering-ways known)) found known)
                    (steering-distances)
                    (merge (steering-distances known) (steering-distances found) <)))
        ((or (> (steering-ways found) (steering-ways known)) (not (steered-point known)))
         found)
        (else known)))

(define (in-control? steering reads)
  "Return true if a game that makes READS is listening to the controls of STEERING, as it
might not be in a menu, or while the hero dies."
  (let ((wanted (steering-reads steering)))
    (>= (* 2 (count (lambda (read) (member read reads)) wanted)) (length wanted))))

(define (steered-point steering)
  "Return a list of the x and the y of what STEERING is about, or #f if that is nowhere."
  (match (holders (steering-locator steering) (steering-kind steering))
    (() #f)
    ((entity . _) (point-of (steering-locator steering) entity))))
