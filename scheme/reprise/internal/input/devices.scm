;;; The player's real keyboard, mouse and pads.  What they do is queued for the
;;; next tick; and since fingers do not travel in time with the world, where they
;;; are is kept here, to be told again after a jump.

(define-module (reprise internal input devices)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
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

;; The inputs that the player has touched, by name, and the value that each has now.
(define fingers (make-hash-table))

(define (at-rest name)
  (match name
    (('axis . _) 0.0)
    (_ #f)))

(define (finger name)
  (hash-ref fingers name (at-rest name)))

(define (touched)
  (hash-map->list (lambda (name _) name) fingers))

(define (take! name value)
  (queue-input! name value)
  (unless (memq name '(wheel text))
    (hash-set! fingers name value))
  (match (cons name value)
    ((('axis axis player) . _)
     (for-each (match-lambda
                 ((name . down?) (unless (eq? down? (finger name)) (take! name down?))))
               (end-inputs axis player value finger)))
    ((('pad player) . #f)
     (for-each (lambda (name)
                 (when (and (pair? name) (= (last name) player))
                   (hash-set! fingers name (at-rest name))))
               (touched)))
    (_ #t)))

(define filters '())

(define (add-input-filter! filter)
  "Show the name and the value of each of the player's inputs to FILTER, before the filters
that were added earlier.  If it returns false, they and the game do not get it."
  (set! filters (cons filter filters)))

(define (offer-input! name value)
  (when (every (lambda (filter) (filter name value)) filters)
    (take! name value)))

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
       ;; Text and repeats that came only for a tool's sake are not the game's.
       (when (or (text-input?)
                 (not (or (eq? name 'text) (and (eq? value #t) (finger name)))))
         (offer-input! name value))
       (loop)))))

(define (follow-fingers! names)
  "Queue what it takes to make the inputs NAMES be as the player is holding them."
  (define waiting (map second (waiting-input)))
  (for-each (lambda (name)
              (let ((value (finger name)))
                (unless (or (equal? value (input-value name)) (member name waiting))
                  (queue-input! name (if (eq? value #t) 'held value)))))
            names))

(define jumped? #f)

(define-step (after-jump resync-input)
  (set! jumped? #t))

(define (resync-input-after-jump!)
  (when (and jumped? (not (replaying?)))
    (set! jumped? #f)
    (follow-fingers! (touched))))

(define (resync-input-after-replays!)
  "From now on, let go of what a replay leaves held, unless the player is holding it."
  (add-hook! replay-end-hook (lambda () (follow-fingers! (held-inputs)))))
