;;; Taking the measures of evidence.scm that are about the game's own events.
;;;
;;; A trail is what is remembered of one role of one entity; or for a role with no field, of
;;; the whole game.  An entity's trails end when it does.

(define-module (reprise internal learn event-observer)
  #:use-module (ice-9 match)
  #:use-module (ice-9 q)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions handles)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal learn evidence)
  #:use-module (reprise internal learn owners)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (make-event-observer
            start-events!
            change-mode!
            observe-events!
            drain-events!))

;;; Gauges: spreads that change in place.

(define-record-type <gauge>
  (make-gauge measure low high low-tick high-tick count)
  gauge?
  (measure gauge-measure)
  (low gauge-low set-gauge-low!)        ;#f until it has a number
  (high gauge-high set-gauge-high!)
  (low-tick gauge-low-tick set-gauge-low-tick!)
  (high-tick gauge-high-tick set-gauge-high-tick!)
  (count gauge-count set-gauge-count!))

(define-record-type <event-observer>
  (%make-event-observer types gauges trails time tick mode-start)
  event-observer?
  (types observer-types)                ;a table from the names of events to <type>s
  (gauges observer-gauges set-observer-gauges!) ;those that have a number
  (trails observer-trails)              ;a table from entities, and #t, to lists
  (time observer-time set-observer-time!)
  (tick observer-tick set-observer-tick!)
  (mode-start observer-mode-start set-observer-mode-start!))

(define (gauge . measure)
  (make-gauge measure #f #f 0 0 0))

(define (note! observer gauge number count)
  (let ((new? (not (gauge-low gauge))))
    (when new?
      (set-observer-gauges! observer (cons gauge (observer-gauges observer))))
    (when (or new? (< number (gauge-low gauge)))
      (set-gauge-low! gauge number)
      (set-gauge-low-tick! gauge (observer-tick observer)))
    (when (or new? (> number (gauge-high gauge)))
      (set-gauge-high! gauge number)
      (set-gauge-high-tick! gauge (observer-tick observer)))
    (set-gauge-count! gauge (+ count (if new? 0 (gauge-count gauge))))))

;;; What is measured of each type of event.

(define-record-type <type>
  (make-type whole fields differences)
  type?
  (whole type-whole)                    ;the role with no field
  (fields type-fields)
  (differences type-differences))       ;each (FROM TO GAUGE)

(define-record-type <field>
  (make-field name role entity value states)
  field?
  (name field-name)
  (role field-role)
  (entity field-entity)                 ;gauges
  (value field-value)
  (states field-states set-field-states!)) ;an alist of them

(define-record-type <role>
  (make-role index gap busy burst links)
  role?
  (index role-index)                    ;among those that have a field, or those that do not
  (gap role-gap)
  (busy role-busy)
  (burst role-burst)
  (links role-links))                   ;a promise of a vector, with one for each of those

(define-record-type <link>
  (make-link delay delay-in-mode answer repeat)
  link?
  (delay link-delay)
  (delay-in-mode link-delay-in-mode)    ;whose measure has #t for the mode
  (answer link-answer)
  (repeat link-repeat))

(define (make-roles names)
  (define (role name index)
    (define (link other)
      (make-link (gauge 'delay #f name other) (gauge 'delay #t name other)
                 (gauge 'answer name other) (gauge 'repeat name other)))
    (cons name (make-role index (gauge 'gap name) (gauge 'busy name) (gauge 'burst name)
                          (delay (list->vector (map link names))))))
  (map role names (iota (length names))))

(define (make-event-observer)
  (define events (filter games-own? (map definition-name (definitions 'event))))
  (define (fields-of event) (event-field-names (definition-handle (lookup event))))
  (define roles
    (append (make-roles (map (lambda (event) (cons event #f)) events))
            (make-roles (append-map (lambda (event) (map (lambda (field) (cons event field))
                                                         (fields-of event)))
                                    events))))
  (define (type event)
    (define (field name)
      (make-field name (assoc-ref roles (cons event name)) (gauge 'entity (cons event name))
                  (gauge 'value event name) '()))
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
    (%make-event-observer types '() (make-hash-table) 0 0 0)))

;;; Trails.

(define-record-type <trail>
  (make-trail role last waits recent size)
  trail?
  (role trail-role)
  (last trail-last set-trail-last!)     ;the time of its latest event
  (waits
   trail-waits)                   ;for each link, the earliest since that role's, or #f
  (recent trail-recent)                 ;a queue of the times in the last second
  (size trail-size set-trail-size!))

(define (note-wait! observer trail index ended)
  "Note how long TRAIL has waited for the role of INDEX.  ENDED is 1 if that has come."
  (let ((since (vector-ref (trail-waits trail) index)))
    (when since
      (let ((link (vector-ref (force (role-links (trail-role trail))) index))
            (now (observer-time observer))
            (start (observer-mode-start observer)))
        (when (= ended 1)
          (note! observer (link-answer link) (- now since) 1))
        (note! observer (link-delay link) (- now since) ended)
        (note! observer (link-delay-in-mode link) (- now (max since start))
               (if (<= since start) 0 ended))))))

(define (note-waits! observer trails)
  (for-each (lambda (trail)
              (do ((index (- (vector-length (trail-waits trail)) 1) (- index 1)))
                  ((< index 0))
                (note-wait! observer trail index 0)))
            trails))

(define (note-rate! observer trail)
  (let ((now (observer-time observer))
        (role (trail-role trail))
        (recent (trail-recent trail)))
    (when (trail-last trail)
      (note! observer (role-gap role) (- now (trail-last trail)) 1)
      (note! observer (role-busy role) 0 (- now (trail-last trail))))
    (enq! recent now)
    (let ((expired (- now (seconds 1))))
      (let drop ((size (+ (trail-size trail) 1)))
        (if (<= (q-front recent) expired)
            (begin (deq! recent) (drop (- size 1)))
            (set-trail-size! trail size))))
    (note! observer (role-burst role) (trail-size trail) 1)))

(define (note-role! observer key role)
  (define links (force (role-links role)))
  (define trails (hashv-ref (observer-trails observer) key '()))
  (define trail
    (or (find (lambda (trail) (eq? (trail-role trail) role)) trails)
        (let ((new (make-trail role #f (make-vector (vector-length links) #f) (make-q) 0)))
          (hashv-set! (observer-trails observer) key (cons new trails))
          new)))
  (for-each (lambda (earlier)
              (note-wait! observer earlier (role-index role) 1)
              (vector-set! (trail-waits earlier) (role-index role) #f))
            trails)
  (do ((index 0 (+ index 1))) ((= index (vector-length links)))
    (let ((waiting? (vector-ref (trail-waits trail) index)))
      (when (trail-last trail)
        (note! observer (link-repeat (vector-ref links index)) (if waiting? 1 0)
               (if waiting? 0 1)))
      (unless waiting?
        (vector-set! (trail-waits trail) index (observer-time observer)))))
  (note-rate! observer trail)
  (set-trail-last! trail (observer-time observer)))

(define (end-trails! observer ended?)
  (for-each (lambda (key)
              (note-waits! observer (hashv-ref (observer-trails observer) key))
              (hashv-remove! (observer-trails observer) key))
            (hash-fold (lambda (key _ keys) (if (ended? key) (cons key keys) keys))
                       '() (observer-trails observer))))

;;; Events.

(define most-states 12)

(define (note-state! observer event field value)
  (let* ((states (field-states field))
         (state (if (and (or (symbol? value) (not value))
                         (or (assq value states) (< (length states) most-states)))
                    value
                    #t)))
    (unless (assq state states)
      (set-field-states! field
                         (acons state (gauge 'state event (field-name field) state)
                                states)))
    (note! observer (assq-ref (field-states field) state) 0 1)))

(define (note-number! observer gauge value)
  "What is no number, or a NaN, is in no range."
  (if (and (real? value) (not (nan? value)))
      (note! observer gauge value 1)
      (begin (note! observer gauge -inf.0 0) (note! observer gauge +inf.0 0))))

(define (note-event! observer event type values entity?)
  (note-role! observer #t (type-whole type))
  (for-each (lambda (field)
              (let* ((value (assq-ref values (field-name field)))
                     (entity? (entity? value)))
                (note! observer (field-entity field) (if entity? 1 0) (if entity? 1 0))
                (note-number! observer (field-value field) value)
                (note-state! observer event field value)
                (when entity?
                  (note-role! observer value (field-role field)))))
            (type-fields type))
  (for-each (match-lambda
              ((from to gauge)
               (let ((from (assq-ref values from))
                     (to (assq-ref values to)))
                 (note-number! observer gauge (and (real? from) (real? to) (- to from))))))
            (type-differences type)))

(define (start-events! observer time)
  "Note that play goes on from another world, whose game time is TIME."
  (end-trails! observer (const #t))
  (set-observer-time! observer time)
  (change-mode! observer))

(define (change-mode! observer)
  (set-observer-mode-start! observer (observer-time observer)))

(define (observe-events! observer time entity?)
  "Take in the events of the tick that has just run.  ENTITY? says what is one."
  (set-observer-time! observer time)
  (set-observer-tick! observer (%world-tick #f))
  (for-each (match-lambda
              ((event _ _ . values)
               (and=> (hashq-ref (observer-types observer) event)
                      (lambda (type) (note-event! observer event type values entity?)))))
            (%ledger-entries %past-events #f))
  (end-trails! observer (lambda (key) (not (or (eq? key #t) (%alive? key))))))

(define (drain-events! observer mode take!)
  "Call TAKE! on each measure and its spread since the last call, all of which was in MODE."
  (hash-for-each (lambda (_ trails) (note-waits! observer trails))
                 (observer-trails observer))
  (for-each (match-lambda
              ((and gauge ($ <gauge> measure low high low-tick high-tick count))
               (let ((spread (make-spread low high low-tick high-tick count)))
                 (match measure
                   (('delay #t . roles) (when mode (take! `(delay ,mode ,@roles) spread)))
                   (_ (take! measure spread))))
               (set-gauge-low! gauge #f)))
            (reverse (observer-gauges observer)))
  (set-observer-gauges! observer '()))
