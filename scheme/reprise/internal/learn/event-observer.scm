;;; Taking the measures of evidence.scm that are about the game's own events.
;;;
;;; A trail is what is remembered of one role of one entity; or for a role with no field, of
;;; the whole game.  An entity's trails end when it does.

(define-module (reprise internal learn event-observer)
  #:use-module (ice-9 match)
  #:use-module (ice-9 q)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal learn gauges)
  #:use-module (reprise internal learn limits)
  #:use-module (reprise internal learn owners)
  #:use-module (reprise internal world components)
  #:use-module (srfi srfi-1)
  #:export (make-event-observer
            start-events!
            change-mode!
            observe-events!
            note-open-waits!))

(define-record-type <event-observer>
  (%make-event-observer board types trails time mode-start)
  event-observer?
  (board observer-board)
  (types observer-types)                ;a table from the names of events to <type>s
  (trails observer-trails)              ;a table from entities, and #t, to lists
  (time observer-time set-observer-time!)
  (mode-start observer-mode-start set-observer-mode-start!))

;;; What is measured of each type of event.

(define-record-type <type>
  (make-type whole fields differences)
  type?
  (whole type-whole)                    ;the role with no field
  (fields type-fields)
  (differences type-differences))       ;each (FROM TO GAUGE)

(define-record-type <field>
  (make-field name role entity value had states)
  field?
  (name field-name)
  (role field-role)
  (entity field-entity)                 ;gauges
  (value field-value)
  (had field-had)                       ;a promise of an alist of them, by schema
  (states field-states set-field-states!)) ;an alist of them

(define-record-type <role>
  (make-role name index gap busy burst links least short-gaps)
  role?
  (name role-name)
  (index role-index)                    ;among those that have a field, or those that do not
  (gap role-gap)
  (busy role-busy)
  (burst role-burst)
  (links role-links)                    ;a promise of a vector, with one for each of those
  (least role-least set-role-least!)    ;of its gaps so far
  (short-gaps role-short-gaps))         ;a table of gauges, by ticks

(define-record-type <link>
  (make-link delay delay-in-mode answer answer-in-mode lapse repeat run)
  link?
  (delay link-delay)
  (delay-in-mode link-delay-in-mode)    ;whose measure has #t for the mode
  (answer link-answer)
  (answer-in-mode link-answer-in-mode)  ;likewise
  (lapse link-lapse)
  (repeat link-repeat)
  (run link-run))

(define (make-roles names)
  (define (role name index)
    (define (link other)
      (make-link (gauge 'delay #f name other) (gauge 'delay #t name other)
                 (gauge 'answer #f name other) (gauge 'answer #t name other)
                 (gauge 'lapse name other) (gauge 'repeat name other)
                 (gauge 'run name other)))
    (cons name (make-role name index (gauge 'gap name) (gauge 'busy name)
                          (gauge 'burst name) (delay (list->vector (map link names)))
                          +inf.0 (make-hash-table))))
  (map role names (iota (length names))))

(define (make-event-observer board)
  (define events (own-names 'event))
  (define roles
    (append (make-roles (map (lambda (event) (cons event #f)) events))
            (make-roles (append-map (lambda (event) (map (lambda (field) (cons event field))
                                                         (fields-of event)))
                                    events))))
  (define (type event)
    (define (field name)
      (make-field name (assoc-ref roles (cons event name)) (gauge 'entity (cons event name))
                  (gauge 'value event name)
                  (delay (map (lambda (component)
                                (cons (schema-named component)
                                      (gauge 'had (cons event name) component)))
                              (own-names 'component)))
                  '()))
    (define (differences fields)
      (match fields
        (() '())
        ((from . rest)
         (append (map (lambda (to) (list from to (gauge 'difference event from to))) rest)
                 (differences rest)))))
    (make-type (assoc-ref roles (cons event #f)) (map field (fields-of event))
               (differences (fields-of event))))
  (let ((types (make-hash-table)))
    (for-each (lambda (event) (hashq-set! types event (type event))) events)
    (%make-event-observer board types (make-hash-table) 0 0)))

;;; Trails.

(define-record-type <trail>
  (make-trail role last waits runs recent size)
  trail?
  (role trail-role)
  (last trail-last set-trail-last!)     ;the time of its latest event
  (waits trail-waits)                   ;for each link, its first time since that, or #f
  (runs trail-runs)                     ;and how many have come since
  (recent trail-recent)                 ;a queue of the times in the last second
  (size trail-size set-trail-size!))

(define (note-wait! observer trail index outcome)
  "Note how long TRAIL has waited for the role of INDEX.  OUTCOME is `answered', `open', or
if the entity has gone, `lapsed'."
  (let ((since (vector-ref (trail-waits trail) index)))
    (when since
      (let* ((board (observer-board observer))
             (link (vector-ref (force (role-links (trail-role trail))) index))
             (now (observer-time observer))
             (start (observer-mode-start observer))
             (answered? (eq? outcome 'answered))
             (in-mode? (and answered? (> since start))))
        (when answered?
          (note! board (link-answer link) (- now since) 1))
        (when in-mode?
          (note! board (link-answer-in-mode link) (- now since) 1))
        (when (eq? outcome 'lapsed)
          (note! board (link-lapse link) (- now since) 1))
        (note! board (link-delay link) (- now since) (if answered? 1 0))
        (note! board (link-delay-in-mode link) (- now (max since start))
               (if in-mode? 1 0))))))

(define (note-waits! observer trails outcome)
  (for-each (lambda (trail)
              (do ((index (- (vector-length (trail-waits trail)) 1) (- index 1)))
                  ((< index 0))
                (note-wait! observer trail index outcome)))
            trails))

(define (note-gap! board role gap)
  (note! board (role-gap role) gap 1)
  (note! board (role-busy role) 0 gap)
  (when (< gap (role-least role))
    (set-role-least! role gap))
  (when (near-least? gap (role-least role))
    (let ((ticks (inexact->exact (round gap)))
          (gauges (role-short-gaps role)))
      (note! board
             (or (hashv-ref gauges ticks)
                 (hashv-set! gauges ticks (gauge 'short-gap (role-name role) ticks)))
             gap 1))))

(define (note-rate! observer trail)
  (let ((now (observer-time observer))
        (role (trail-role trail))
        (recent (trail-recent trail)))
    (when (trail-last trail)
      (note-gap! (observer-board observer) role (- now (trail-last trail))))
    (enq! recent now)
    (let ((expired (- now (seconds 1))))
      (let drop ((size (+ (trail-size trail) 1)))
        (if (<= (q-front recent) expired)
            (begin (deq! recent) (drop (- size 1)))
            (set-trail-size! trail size))))
    (note! (observer-board observer) (role-burst role) (trail-size trail) 1)))

(define (note-role! observer key role)
  (define board (observer-board observer))
  (define links (force (role-links role)))
  (define trails (hashv-ref (observer-trails observer) key '()))
  (define trail
    (or (find (lambda (trail) (eq? (trail-role trail) role)) trails)
        (let ((new (make-trail role #f (make-vector (vector-length links) #f)
                               (make-vector (vector-length links) 0) (make-q) 0)))
          (hashv-set! (observer-trails observer) key (cons new trails))
          new)))
  (for-each (lambda (earlier)
              (note-wait! observer earlier (role-index role) 'answered)
              (vector-set! (trail-runs earlier) (role-index role) 0)
              (vector-set! (trail-waits earlier) (role-index role) #f))
            trails)
  (do ((index 0 (+ index 1))) ((= index (vector-length links)))
    (let ((waiting? (vector-ref (trail-waits trail) index))
          (run (+ (vector-ref (trail-runs trail) index) 1)))
      (when (eq? key #t)
        (vector-set! (trail-runs trail) index run)
        (note! board (link-run (vector-ref links index)) run (if waiting? 0 1)))
      (when (trail-last trail)
        (note! board (link-repeat (vector-ref links index)) (if waiting? 1 0)
               (if waiting? 0 1)))
      (unless waiting?
        (vector-set! (trail-waits trail) index (observer-time observer)))))
  (note-rate! observer trail)
  (set-trail-last! trail (observer-time observer)))

(define (end-trails! observer ended? outcome)
  (for-each (lambda (key)
              (note-waits! observer (hashv-ref (observer-trails observer) key) outcome)
              (hashv-remove! (observer-trails observer) key))
            (hash-fold (lambda (key _ keys) (if (ended? key) (cons key keys) keys))
                       '() (observer-trails observer))))

;;; Events.

(define most-states 12)

(define (note-state! board event field value)
  (let* ((states (field-states field))
         (state (if (and (or (symbol? value) (not value))
                         (or (assq value states) (< (length states) most-states)))
                    value
                    #t)))
    (unless (assq state states)
      (set-field-states! field
                         (acons state (gauge 'state event (field-name field) state)
                                states)))
    (note! board (assq-ref (field-states field) state) 0 1)))

(define (note-event! observer event type values entity?)
  (define board (observer-board observer))
  (note-role! observer #t (type-whole type))
  (for-each (lambda (field)
              (let* ((value (assq-ref values (field-name field)))
                     (entity? (entity? value)))
                (note! board (field-entity field) (if entity? 1 0) (if entity? 1 0))
                (note-number! board (field-value field) value)
                (note-state! board event field value)
                (when entity?
                  (for-each (match-lambda
                              ((schema . gauge)
                               (when (%has? value schema) (note! board gauge 0 1))))
                            (force (field-had field)))
                  (note-role! observer value (field-role field)))))
            (type-fields type))
  (for-each (match-lambda
              ((from to gauge)
               (let ((from (assq-ref values from))
                     (to (assq-ref values to)))
                 (note-number! board gauge (and (real? from) (real? to) (- to from))))))
            (type-differences type)))

(define (start-events! observer time)
  "Note that play goes on from another world, whose game time is TIME."
  (end-trails! observer (const #t) 'open)
  (set-observer-time! observer time)
  (change-mode! observer))

(define (change-mode! observer)
  (set-observer-mode-start! observer (observer-time observer)))

(define (observe-events! observer events time entity?)
  "Take in EVENTS, each (NAME . FIELDS), of the tick that has just run.  ENTITY? says what
is one."
  (set-observer-time! observer time)
  (for-each (match-lambda
              ((event . values)
               (and=> (hashq-ref (observer-types observer) event)
                      (lambda (type) (note-event! observer event type values entity?)))))
            events)
  (end-trails! observer (lambda (key) (not (or (eq? key #t) (%alive? key)))) 'lapsed))

(define (note-open-waits! observer)
  "Note the waits that are under way, as long as they are so far."
  (hash-for-each (lambda (_ trails) (note-waits! observer trails 'open))
                 (observer-trails observer)))
