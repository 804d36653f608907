;;; Shaking the picture.  How far a view is thrown follows from the number of the tick, and
;;; from the shakes in the resource of (reprise cameras).  So it needs no step of the tick
;;; and no random number, and goes on while game time stands still.

(define-module (reprise internal gameplay shakes)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal gameplay rigs)
  #:use-module (reprise internal gameplay viewports)
  #:use-module (srfi srfi-1)
  #:export (shake!
            shake-offset))

(define-derived (shakes-resource)
  (and=> (stock-definition 'camera-shakes) definition-handle))

(define (shakes)
  (if (shakes-resource) (resource-ref (shakes-resource) 'shakes) '()))

(define (strength-now shake)
  (match shake
    ((_ strength start end)
     (* strength (max 0 (/ (- end (%world-tick #f)) (- end start)))))))

(define (hides? shake other)
  "Return true if, from now on, OTHER is never stronger than SHAKE in the same view."
  (match (list shake other)
    (((view _ _ end) (other-view _ _ other-end))
     (and (eq? view other-view)
          (>= end other-end)
          (>= (strength-now shake) (strength-now other))))))

(define* (shake! strength #:key (ticks (max 1 (seconds 0.4))) view)
  "Shake VIEW by STRENGTH pixels, dying away over TICKS.  Without VIEW, shake the main one,
and any other that has a camera rig."
  (unless (and (finite-number? strength) (<= 0 strength 1e6))
    (fail "`shake!' takes a number of pixels from 0 to a million, not ~s" strength))
  (check-option (and (finite-number? ticks) (<= 1 ticks 1e15)) #:ticks
                "a number from 1 to 1e15, such as (seconds 0.5)" ticks)
  (let* ((now (%world-tick #f))
         (new (list (and view (definition-name (require-definition view 'view)))
                    (exact->inexact strength) now (+ now ticks)))
         (going (filter (compose positive? strength-now) (shakes))))
    (unless (any (lambda (old) (hides? old new)) going)
      (resource-set! (definition-handle (require-definition 'camera-shakes 'resource))
                     'shakes (cons new (remove (lambda (old) (hides? new old)) going))))
    *unspecified*))

;; Turning by this in each tick throws the picture to and fro, and never the same way twice.
(define golden-angle 2.399963229728653)

(define (shake-offset view)
  "Return how many pixels VIEW, a definition or #f, is thrown by now, as a vector."
  (define (reaches? shake)
    (match (car shake)
      (#f (or (eq? view (main-view)) (rig-of-view view)))
      (name (and view (eq? name (definition-name view))))))
  (make-polar (fold max 0 (map strength-now (filter reaches? (shakes))))
              (* golden-angle (%world-tick #f))))
