;;; Checking, a few times a second, that every entity was drawn as it asked to be.

(define-module (reprise internal draw audit)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (audit-next-frame!
            call-auditing
            auditing?
            note-drawn!))

(define most-reports 64)

(define last-audit #f)                  ;a tick
(define (audit-next-frame!) (set! last-audit #f))

(define-step (after-jump audit-next-frame)
  (audit-next-frame!))

;; During an audit, a list of what each `draw-entities' has returned.
(define %findings (make-fluid #f))

(define (auditing?)
  (->bool (fluid-ref %findings)))

(define (note-drawn! findings)
  "Note FINDINGS, an alist from entities to `drawn', `missing-image' or `missing-frame'."
  (when (auditing?)
    (fluid-set! %findings (cons findings (fluid-ref %findings)))))

(define (field-of entity component field)
  (and (lookup component 'component)
       (%has? entity (schema-named component))
       (%field-ref entity (schema-named component) field #f)))

(define (reports findings)
  "Return a list of the name and the fields of each event to report."
  (define seen (make-hash-table))
  (define flawed
    (filter-map (match-lambda
                  ((entity . verdict)
                   (and (not (hashv-ref seen entity))
                        (hashv-set! seen entity verdict)
                        (not (eq? verdict 'drawn))
                        (list verdict #:who entity
                              #:image (or (field-of entity 'sprite 'image)
                                          (field-of entity 'tilemap 'image))))))
                findings))
  (append flawed
          (filter-map (lambda (entity)
                        (and (not (hashv-ref seen entity))
                             (not (field-of entity 'sprite 'hidden?))
                             (list 'undrawn #:who entity)))
                      (if (lookup 'sprite 'component)
                          (%matches (list (schema-named 'sprite)) '())
                          '()))))

(define (call-auditing thunk)
  "Call THUNK, which draws a frame, and if it is time, report what was wrong with that."
  (define now (%world-tick #f))
  (if (and (lookup 'undrawn 'event)
           (or (not last-audit) (>= (- now last-audit) (seconds 1/4))))
      (with-fluids ((%findings '()))
        (thunk)
        (set! last-audit now)
        (unless (null? (fluid-ref %findings)) ;as on a screen with no entities
          (let ((all (reports (concatenate (fluid-ref %findings)))))
            (for-each (lambda (report) (apply report! report))
                      (take all (min most-reports (length all)))))))
      (thunk)))
