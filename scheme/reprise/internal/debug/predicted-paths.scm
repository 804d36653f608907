;;; The path of an entity, for drawing over the game: where it is going, found by running
;;; ahead on a fork, and where it has been, from the timeline.

(define-module (reprise internal debug predicted-paths)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base watchdog)
  #:use-module (reprise internal debug labels)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay entities)
  #:use-module (reprise internal replay input-queue)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay recording)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline answers)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (reprise internal world components)
  #:use-module (reprise internal world specs)
  #:use-module (srfi srfi-1)
  #:export (future-path
            show-future!
            hide-future!
            invalidate-future!
            pin-future!
            unpin-futures!
            pinned-points
            trace-entity!
            take-shown-paths!))

(define* (walk-future entity component ticks visit #:key recording (fields '(x y)))
  "Call VISIT on the FIELDS of ENTITY in each tick of its future that it has them."
  (define (look)
    (when (has? entity component)
      (visit (map (lambda (field) (field-ref entity component field)) fields))))
  (call-with-fork
   (lambda ()
     (when recording
       (replay! recording))
     (parameterize ((current-output-port (%make-void-port "w")))
       (do ((done 0 (+ done 1))) ((= done ticks))
         (step!)
         (look))))))

(define* (check-request entity component ticks #:key recording (fields '(x y)))
  (has? entity component)
  (check-option (list? fields) #:fields "a list of fields" fields)
  (for-each (lambda (field) (%default (component-schema component) field)) fields)
  (and=> recording recording-start)
  (check-ticks ticks))

(define (path-so-far request on-fault)
  (define path '())
  (match request
    ((entity component ticks . options)
     (call-catching (lambda ()
                      (apply walk-future entity component ticks
                             (lambda (point) (set! path (cons point path)))
                             options))
                    on-fault)))
  (reverse path))

(define* (future-path entity component ticks #:key recording (fields '(x y)) #:rest options)
  "Return a list of the FIELDS of ENTITY's COMPONENT after each of the next TICKS.  They
follow RECORDING from its start, or the replay under way, or the input now held."
  (apply check-request entity component ticks options)
  (path-so-far (cons* entity component ticks options) raise-fault))

;;; The overlay.

(define-record-type <paths>
  (make-paths request traced future future-key next-refresh past past-key pinned)
  paths?
  (request paths-request set-paths-request!) ;the arguments of `show-future!', or #f
  (traced paths-traced set-paths-traced!) ;those of `trace-entity!' in this frame, or #f
  (future paths-future set-paths-future!) ;the points last predicted
  (future-key paths-future-key set-paths-future-key!) ;their (REQUEST HASH INPUT), or #f
  (next-refresh paths-next-refresh set-paths-next-refresh!) ;the earliest time for that
  (past paths-past set-paths-past!)     ;each (TICK . POINT), the latest first
  (past-key paths-past-key set-paths-past-key!) ;their (ENTITY COMPONENT BRANCH)
  (pinned paths-pinned set-paths-pinned!)) ;the points of all that `pin-future!' has kept

(define paths (make-paths #f #f '() #f 0 '() '() '()))

(define (invalidate-future!)
  (set-paths-future-key! paths #f))

(define (coordinate? component field)
  (and (memq field (field-names component))
       (number-type? (field-type component field))))

(define* (show-future! entity component #:optional (ticks 90)
                       #:key recording (fields '(x y)))
  "Draw the `future-path' of ENTITY over the game, and keep it up to date."
  (let ((arguments (list entity component ticks #:recording recording #:fields fields)))
    (apply check-request arguments)
    (unless (and (= (length fields) 2)
                 (every (lambda (field) (coordinate? component field)) fields))
      (fail "a path is drawn from two fields of numbers, not ~s" fields))
    (set-paths-request! paths arguments)
    (invalidate-future!)))

(define (hide-future!)
  "Stop drawing the path of `show-future!'."
  (set-paths-request! paths #f))

(add-hook! code-hook invalidate-future!)

(define (future-of request)
  "Return the path for REQUEST, running ahead again if anything has changed.  In a running
game, that takes at most a fifth of the time."
  (let ((start (now))
        (known (paths-future-key paths)))
    (when (or (paused?) (not known) (not (equal? (car known) request))
              (>= start (paths-next-refresh paths)))
      (let ((key (list request (%world-hash #f) (%edit-count) (waiting-input))))
        (unless (equal? key known)
          ;; A future that fails is drawn up to there.  The game may never get to it.
          (set-paths-future! paths (path-so-far request (const #f)))
          (set-paths-future-key! paths key)))
      (set-paths-next-refresh! paths (+ start (* 5 (- (now) start))))))
  (paths-future paths))

;;; The past.

(define (past-of entity component ticks)
  "Return the x and y of ENTITY's COMPONENT now, and in each of the last TICKS still kept."
  (define (point)
    (and (has? entity component)
         (let ((point (list (field-ref entity component 'x)
                            (field-ref entity component 'y))))
           (and (every finite? point) point))))
  (define key (list entity component (timeline-branch)))
  (define earliest (max 0 (- (current-tick) ticks)))
  ;; The last frame's points are reused, so while a game runs only the first is new.
  (define points
    (let loop ((tick (- (current-tick) 1))
               (known (if (list= eqv? key (paths-past-key paths)) (paths-past paths) '())))
      (cond ((< tick earliest) '())
            ((or (null? known) (< (caar known) tick))
             (acons tick (any-kept-tick point tick tick) (loop (- tick 1) known)))
            ((> (caar known) tick) (loop tick (cdr known)))
            (else (cons (car known) (loop (- tick 1) (cdr known)))))))
  (set-paths-past! paths points)
  (set-paths-past-key! paths key)
  (filter identity (cons (point) (map cdr points))))

;;; Both, for one frame.

(define longest-trace 3600)

(define (check-trace ticks)
  (check-ticks ticks)
  (when (> ticks longest-trace)
    (fail "a trace has at most ~a ticks, not ~a" longest-trace ticks)))

(define (trace-entity! entity past future)
  "In the next frame, draw where ENTITY was in the last PAST ticks, and will be in the next
FUTURE."
  (alive? entity)                       ;which refuses what is no entity
  (for-each check-trace (list past future))
  (set-paths-traced! paths (list entity past future)))

(define (position-component entity)
  "Return ENTITY's `position', or else another of its components with an x and a y; or #f."
  (define (position? component)
    (every (lambda (field) (coordinate? component field)) '(x y)))
  (let ((positions (filter position? (filter-map owner-named (%components entity)))))
    (or (find (lambda (component) (eq? (handle-name component) 'position)) positions)
        (and (pair? positions) (car positions)))))

(define (take-shown-paths!)
  "Return a list of the past and the future that are to be drawn in this frame."
  (define trace (paths-traced paths))
  (define request (paths-request paths))
  (set-paths-traced! paths #f)
  (match trace
    (((? alive? entity (= position-component (? identity component))) past future)
     (list (past-of entity component past)
           (cond (request (future-of request))
                 ((> future 0) (future-of (list entity component future)))
                 (else '()))))
    (_ (list '() (if request (future-of request) '())))))

;;; Pinning.

(define* (pin-future! entity #:optional (ticks 90))
  "Draw the path of ENTITY's next TICKS, as it is now, until `unpin-futures!'."
  (let ((component (and (alive? entity) (position-component entity))))
    (unless component
      (if entity
          (fail "~a has no x and y, and so no path" (entity->string entity))
          (fail "expected an entity, but got #f")))
    (check-trace ticks)
    (set-paths-pinned! paths
                       (append (filter (lambda (point) (every finite? point))
                                       (path-so-far (list entity component ticks)
                                                    (const #f)))
                               (paths-pinned paths)))))

(define (unpin-futures!)
  "Stop drawing all the paths of `pin-future!'."
  (set-paths-pinned! paths '()))

(define (pinned-points)
  (paths-pinned paths))
