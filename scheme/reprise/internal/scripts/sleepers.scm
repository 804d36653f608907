;;; The scripts that are waiting, and finding those that an event wakes.
;;;
;;; A script has a serial, which counts those that were started before it.  Its state is
;;; kept under that, among the world's sleepers (engine/world/sleepers.h), which know when
;;; each is due.  An agenda has its serial under its entity, and lists it under each event
;;; that it awaits.  Despawning leaves all that behind, to be dropped when it is next met.

(define-module (reprise internal scripts sleepers)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal coroutines suspensions)
  #:use-module (reprise internal gameplay events)
  #:use-module (reprise internal scripts waits)
  #:use-module (srfi srfi-1)
  #:export (sleeper-serial
            sleeper-real-time?
            sleeper-suspension
            find-sleeper
            all-sleepers
            add-sleeper!
            update-sleeper!
            remove-sleeper!
            retire-sleeper!
            restore-revived!
            sweep-sleepers!
            requests
            take-requests!
            relist!
            listened-to?
            listening-sleepers))

;; The agenda's owners.
(define requested 0)                    ;by the operation `script'
(define serials 1)
(define retired 2)                      ;the states of those that an undo could bring back
(define counts 3)

(define (listeners real-time? event keyed?)
  (+ 8 (logand (%datum-hash event) -4) (if keyed? 2 0) (if real-time? 1 0)))

(define (listeners? owner) (>= owner 8))

(define (put! owner number value) (%agenda-put! %scripts owner 0 0 number value #f #f))
(define (forget! owner number) (%agenda-remove! %scripts owner 0 0 number))
(define (items owner) (%agenda-range %scripts owner 0 0 0 most-positive-fixnum))

(define (item owner number)
  (match (%agenda-range %scripts owner 0 0 number number)
    (((_ . value)) value)
    (() #f)))

;; A state is a list of these.
(define sleeper-serial first)
(define sleeper-real-time? second)
(define sleeper-suspension third)

(define (find-sleeper entity) (and=> (item serials entity) %sleeper-ref))

(define (all-sleepers)
  "Return an alist from entities, some of which may be dead, to their states."
  (append (%sleepers) (items retired)))

(define (requests)
  "Return an alist from the entities of scripts to their requests: to be started, as
starting.scm asks between ticks, or to be restarted, as restarting.scm does."
  (items requested))

(define (take-requests! restarts?)
  (let ((taken (filter (match-lambda ((_ kind . _) (eq? (eq? kind 'restart) restarts?)))
                       (requests))))
    (for-each (lambda (request) (forget! requested (car request))) taken)
    taken))

;;; Listing.

(define (listings state)
  "Return a list of the agenda, the owner, the group, the key and the value of each item
that lists a script with STATE.  Its entity is their order."
  (match state
    (#f '())
    ((serial real-time? suspension)
     (fold (lambda (awaited found)
             (match awaited
               (('wait-for name key)
                (cons (list %scripts (listeners real-time? name key) (or key 0) serial #f)
                      found))
               (('tween! bytes) (cons (list %tweens 0 serial (length found) bytes) found))
               (_ found)))
           '() (all-awaited suspension)))))

(define (relist! entity old new)
  (let ((old (listings old))
        (new (listings new)))
    (for-each (match-lambda
                ((and listing (agenda owner group key _))
                 (unless (member listing new)
                   (%agenda-remove! agenda owner group key entity))))
              old)
    (for-each (match-lambda
                ((and listing (agenda owner group key value))
                 (unless (member listing old)
                   (%agenda-put! agenda owner group key entity value #f #f))))
              new)))

;;; Changing.

(define (count! started kept)
  "Add to the counts of the scripts that have been STARTED and of the states that are KEPT.
Return the first as it was."
  (match (or (item counts 0) '(0 . 0))
    ((all-started . all-kept)
     (put! counts 0 (cons (+ all-started started) (+ all-kept kept)))
     all-started)))

(define (keep! entity state)
  (put! serials entity (sleeper-serial state))
  (apply %put-sleeper! entity state)
  (relist! entity #f state))

(define (add-sleeper! entity real-time? suspension)
  (keep! entity (list (count! 1 1) real-time? suspension)))

(define (update-sleeper! entity old suspension)
  "Give ENTITY, whose state is OLD, the stored SUSPENSION."
  (let ((new (list (sleeper-serial old) (sleeper-real-time? old) suspension)))
    (cond ((item retired entity) (put! retired entity new))
          (else (apply %put-sleeper! entity new)
                (relist! entity old new)))))

(define (remove-sleeper! entity state)
  (cond ((item retired entity) (forget! retired entity))
        (else (forget! serials entity)
              (%remove-sleeper! (sleeper-serial state))
              (relist! entity state #f)
              (count! 0 -1))))

(define (retire-sleeper! entity state)
  "Drop the dead ENTITY, whose state is STATE, but not past the reach of `undo!'."
  (remove-sleeper! entity state)
  (when (%revivable? entity)
    (put! retired entity state)))

(define (restore-revived!)
  (for-each (match-lambda
              ((entity . state)
               (when (%alive? entity)
                 (forget! retired entity)
                 (count! 0 1)
                 (keep! entity state))))
            (items retired)))

(define (sweep-sleepers! living)
  "Drop the dead, if they outnumber the LIVING, a count."
  (match (item counts 0)
    ((_ . kept)
     (when (> kept (* 2 living))
       (for-each (match-lambda
                   ((entity . state)
                    (unless (%alive? entity) (retire-sleeper! entity state))))
                 (%sleepers))))
    (#f #t)))

;;; Finding.

(define (listened-to?)
  "Return true if there may be an event that a script awaits."
  (and (any-past-events?) (any listeners? (%agenda-owners %scripts))))

(define (listening-sleepers real-time?)
  "Return an alist from serials to entities, of those that await any of the events that they
would see now."
  (define owners (filter listeners? (%agenda-owners %scripts)))
  (define (listed name keys-of keyed?)
    (let ((owner (listeners real-time? name keyed?)))
      (if (memv owner owners)
          (append-map (lambda (key) (%agenda-keys %scripts owner key key))
                      (distinct (sort! (keys-of name) <)))
          '())))
  (append-map (lambda (name)
                (append! (listed name (lambda (_) (list 0)) #f)
                         (listed name past-event-keys #t)))
              (if (null? owners) '() (past-event-names))))

(define (distinct sorted)
  (fold (lambda (key keys) (if (and (pair? keys) (= key (car keys))) keys (cons key keys)))
        '() sorted))
