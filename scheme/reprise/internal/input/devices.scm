;;; Polling the real keyboard, mouse and gamepads, and queueing their input for the next
;;; tick.
;;;
;;; A jump in time changes which keys the world thinks are held, but not which really are.
;;; So the real state of each input is kept here, and is queued again after a jump.

(define-module (reprise internal input devices)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal input gamepads)
  #:use-module (reprise internal input state)
  #:use-module (reprise internal replay input-queue)
  #:use-module (reprise internal replay player)
  #:use-module (reprise internal replay session)
  #:use-module (reprise internal timeline jumps)
  #:use-module (srfi srfi-1)
  #:export (add-input-filter!
            offer-input!
            text-wanted?
            take-player-input!
            resync-input-after-jump!
            resync-input-after-replays!))

(define-record-type <devices>
  (make-devices state filters jumped?)
  devices?
  (state devices-state)                 ;the real value of each input so far used, by name
  (filters devices-filters set-devices-filters!) ;the latest first
  (jumped? devices-jumped? set-devices-jumped!)) ;since the state was last queued

(define devices (make-devices (make-hash-table) '() #f))

(define (at-rest name)
  (match name
    (('axis . _) 0.0)
    (_ #f)))

(define (real-value name)
  (hash-ref (devices-state devices) name (at-rest name)))

(define (used-inputs)
  (hash-map->list (lambda (name _) name) (devices-state devices)))

(define (accept-input! name value)
  (queue-input! name value)
  (unless (memq name '(wheel text))
    (hash-set! (devices-state devices) name value))
  (match (cons name value)
    ((('axis axis player) . _)
     (for-each (match-lambda
                 ((name . down?)
                  (unless (eq? down? (real-value name))
                    (accept-input! name down?))))
               (axis-button-inputs axis player value real-value)))
    ((('pad player) . #f)
     (for-each (lambda (name)
                 (when (and (pair? name) (= (last name) player))
                   (hash-set! (devices-state devices) name (at-rest name))))
               (used-inputs)))
    (_ #t)))

(define (add-input-filter! filter)
  "Show the name and the value of each of the player's inputs to FILTER, before the filters
that were added earlier.  If it returns false, they and the game do not get it."
  (set-devices-filters! devices (cons filter (devices-filters devices))))

(define (offer-input! name value)
  "Queue the input NAME with VALUE as the player's, unless a filter takes it."
  (when (every (lambda (filter) (filter name value)) (devices-filters devices))
    (accept-input! name value)))

;; True while a tool needs text, whether or not the game does.
(define text-wanted? (make-parameter #f))

(define (take-player-input!)
  "Queue all that the player has done, or exit if that was to close the window."
  (%want-text! (or (text-input?) (text-wanted?)))
  (let loop ()
    (match (%poll-input)
      (#f #t)
      ('quit (exit 0))
      ((name . value)
       ;; Text and key repeats that were turned on only for a tool are not passed on.
       (when (or (text-input?)
                 (not (or (eq? name 'text) (and (eq? value #t) (real-value name)))))
         (offer-input! name value))
       (loop)))))

(define (resync-inputs! names)
  "Queue what it takes to give the inputs NAMES their real values in the world."
  (define waiting (map second (waiting-input)))
  (for-each (lambda (name)
              (let ((value (real-value name)))
                (unless (or (equal? value (input-value name)) (member name waiting))
                  (queue-input! name (if (eq? value #t) 'held value)))))
            names))

(define-step (after-jump resync-input)
  (set-devices-jumped! devices #t))

(define (resync-input-after-jump!)
  (when (and (devices-jumped? devices) (not (replaying?)))
    (set-devices-jumped! devices #f)
    (resync-inputs! (used-inputs))))

(define (resync-input-after-replays!)
  "From now on, let go of what a replay leaves held, unless the player is holding it."
  (add-hook! replay-end-hook (lambda () (resync-inputs! (held-inputs)))))
