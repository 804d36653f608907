;;; Drawing between ticks.  The game's drawing runs on a stand-in for the world, in which
;;; what is moving is part of the way back to where it was a tick ago.  Only the main loop
;;; asks for that, so every other picture is of a tick as it is.

(define-module (reprise internal draw interpolation)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline state)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world offsets)
  #:use-module (srfi srfi-1)
  #:export (remember-world!
            forget-worlds!
            wanted-lag
            call-interpolated
            current-lag
            shown-time))

;;; Which fields move.

(define (track-of field)
  "Return a name that FIELD shares with those that it moves with, or else #f."
  (let ((name (symbol->string field)))
    (cond ((memq field '(angle zoom)) field)
          ((memq field '(x y z)) "")
          ((any (lambda (axis) (string-suffix? axis name)) '("-x" "-y" "-z"))
           (string-drop-right name 1))
          (else #f))))

(define (tracks-of owner)
  "Return a list of (SCHEMA ANGLE? FIELD ...) for OWNER, a component or a resource."
  (let ((floats (filter (lambda (field) (memq (field-type owner field) '(f32 f64)))
                        (field-names owner))))
    (map (lambda (track)
           (cons* (schema-of owner) (eq? track 'angle)
                  (filter (lambda (field) (equal? (track-of field) track)) floats)))
         (delete-duplicates (filter-map track-of floats)))))

(define-derived (tracks)
  (append-map (compose tracks-of definition-handle) (definitions 'component 'resource)))

;;; The worlds that the last two ticks began from.

(define-record-type <trail>
  (make-trail worlds jumps)
  trail?
  (worlds trail-worlds set-trail-worlds!) ;handles, the latest first
  (jumps trail-jumps set-trail-jumps!)) ;in time, before those

(define trail (make-trail '() 0))

(define (keep-worlds! count)
  (let ((worlds (trail-worlds trail)))
    (when (> (length worlds) count)
      (set-trail-worlds! trail (take worlds count))
      (for-each %release-world! (drop worlds count)))))

(define (forget-worlds!)
  (keep-worlds! 0))

(define (leading-worlds)
  "Return the worlds of the trail, if the present has come from them by one tick."
  (match (trail-worlds trail)
    ((and worlds (before . _))
     (if (and (= (trail-jumps trail) (timeline-jumps timeline))
              (= (+ (%world-tick before) 1) (%world-tick #f)))
         worlds
         '()))
    (() '())))

(define (remember-world!)
  "Note the present, from which a tick is about to run."
  (keep-worlds! (if (null? (leading-worlds)) 0 1))
  (set-trail-jumps! trail (timeline-jumps timeline))
  (if (game-interpolate? (current-options))
      (set-trail-worlds! trail (cons (%copy-world #f) (trail-worlds trail)))
      (forget-worlds!)))

;;; Drawing.

;; How far behind the present a frame is to be, as a fraction of a tick.
(define wanted-lag (make-parameter 0))

;; The same for what is being drawn, or 0 if that cannot be had.
(define current-lag (make-parameter 0))

(define (call-interpolated draw)
  "Call DRAW in the world as it was `wanted-lag' ago, or failing that, in the present."
  (match (if (or (zero? (wanted-lag)) (paused?)) '() (leading-worlds))
    ((before earlier)
     (%call-interpolated before earlier (tracks) (wanted-lag)
                         (lambda ()
                           (with-fluid* %read-only-reason #f place-children!)
                           (parameterize ((current-lag (wanted-lag)))
                             (draw)))))
    (_ (draw))))

(define (shown-time)
  "Return the game time that the frame shows, in ticks and fractions of one."
  (- (present-time) (* (current-lag) (present-scale))))
