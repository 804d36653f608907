;;; The drawing audit.  A few times a second, it checks that every sprite and tile map was
;;; drawn, and emits an event for each that was not, which rules can match.

(define-module (reprise internal draw audit)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal draw renderer)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (audit-next-frame!
            call-auditing
            auditing?
            note-drawn!))

(define most-flaws 64)

(define (audit-next-frame!)
  (set-renderer-last-audit! renderer #f))

(define-step (after-jump audit-next-frame)
  (audit-next-frame!))

;; During an audit, a list of what each `draw-entities' has returned.
(define %results (make-fluid #f))

(define (auditing?)
  (->bool (fluid-ref %results)))

(define (note-drawn! results)
  "Note RESULTS, an alist from entities to `drawn', `missing-image' or `missing-frame'."
  (when (auditing?)
    (fluid-set! %results (cons results (fluid-ref %results)))))

(define (field-of entity component field)
  (and (lookup component 'component)
       (%has? entity (schema-named component))
       (%field-ref entity (schema-named component) field #f)))

(define (flaws results)
  "Return a list of the name and the fields of each event to emit."
  (define seen (make-hash-table))
  (define flawed
    (filter-map (match-lambda
                  ((entity . result)
                   (and (not (hashv-ref seen entity))
                        (hashv-set! seen entity result)
                        (not (eq? result 'drawn))
                        (list result #:who entity
                              #:image (or (field-of entity 'sprite 'image)
                                          (field-of entity 'tilemap 'image))))))
                results))
  (append flawed
          (filter-map (lambda (entity)
                        (and (not (hashv-ref seen entity))
                             (not (field-of entity 'sprite 'hidden?))
                             (list 'undrawn #:who entity)))
                      (if (lookup 'sprite 'component)
                          (%matches (list (schema-named 'sprite)) '())
                          '()))))

(define (call-auditing thunk)
  "Call THUNK, which draws a frame, and if it is time, emit events for its flaws."
  (define now (%world-tick #f))
  (define last-audit (renderer-last-audit renderer))
  (if (and (lookup 'undrawn 'event)
           (or (not last-audit) (>= (- now last-audit) (seconds 1/4))))
      (with-fluids ((%results '()))
        (thunk)
        (set-renderer-last-audit! renderer now)
        (unless (null? (fluid-ref %results)) ;as on a screen with no entities
          (let ((all (flaws (concatenate (fluid-ref %results)))))
            (for-each (lambda (flaw) (apply emit-engine-event! flaw))
                      (take all (min most-flaws (length all)))))))
      (thunk)))
