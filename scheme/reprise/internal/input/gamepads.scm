;;; Reading gamepads in a tick, simulating them from code, and rumble.  Each end of an axis
;;; is also a button, so that a stick can work a menu and a trigger can fire.
;;;
;;; One more button that SDL knows needs only its name in engine/media/pads.c and in
;;; doc/input.texi.  A new kind of input needs:
;;;
;;;   engine/media/input-event.h   its kind of event, which pads.c makes and pads.h declares
;;;   engine/guile/input.c         that event as a name and a value
;;;   devices.scm                  its value at rest, and any inputs that follow from it
;;;   replay/input-queue.scm       a case, if only its latest value counts
;;;   state.scm                    its place in the world, and its reset on unplugging
;;;   this file                    its reader, which notes a read (reads.scm), and a way to
;;;                                simulate it
;;;   (reprise input)              exports of those two, with entries in doc/input.texi
;;;   compiler/inputs.scm          the reader's name, so that a kernel can call it
;;;   explore/controls.scm         the values to try; and moves.scm, the one to let go to

(define-module (reprise internal input gamepads)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base spelling)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal input reads)
  #:use-module (reprise internal input state)
  #:use-module (srfi srfi-1)
  #:export (axes
            buttons
            axis-ends
            check-player
            button-value
            axis-button-inputs
            button-down?
            button-pressed?
            button-released?
            axis-value
            pad-connected?
            press-button!
            release-button!
            move-axis!
            connect-pad!
            disconnect-pad!
            rumble!))

;; Each axis, with the buttons at its negative and its positive end.
(define axes
  '((pad-left-x pad-left-stick-left pad-left-stick-right)
    (pad-left-y pad-left-stick-up pad-left-stick-down)
    (pad-right-x pad-right-stick-left pad-right-stick-right)
    (pad-right-y pad-right-stick-up pad-right-stick-down)
    (pad-left-trigger #f pad-left-trigger)
    (pad-right-trigger #f pad-right-trigger)))

;; Each of those buttons, with its axis and its sign.
(define axis-buttons
  (filter car (append-map (match-lambda
                            ((axis low high) `((,low ,axis -1) (,high ,axis 1))))
                          axes)))

(define buttons (append (%button-names) (map car axis-buttons)))

(define (checked button)
  (if (memq button buttons)
      button
      (fail "~s is not the name of a pad's button~a" button (suggestion button buttons))))

(define (axis-ends axis)
  "Return a list of the negative button of AXIS, or #f, and the positive one."
  (or (assq-ref axes axis)
      (fail "~s is not the name of a pad's axis~a" axis (suggestion axis (map car axes)))))

(define (check-player player)
  (if (and (exact-integer? player) (<= 1 player %most-players))
      player
      (fail "a player is a number from 1 to ~a, not ~s" %most-players player)))

;;; Reading.  With no player, any pad will do.

(define* (button-down? button #:optional player)
  "Return true if BUTTON, a symbol such as `pad-a', is held in this tick."
  (note-read! (list 'button button player))
  (input-flag %keys-down (checked button) (and=> player check-player)))

(define* (button-pressed? button #:optional player)
  "Return true if BUTTON went down for this tick."
  (note-read! (list 'button button player))
  (input-change %keys-pressed (checked button) (and=> player check-player)))

(define* (button-released? button #:optional player)
  "Return true if BUTTON came up for this tick."
  (note-read! (list 'button button player))
  (input-change %keys-released (checked button) (and=> player check-player)))

(define* (pad-connected? #:optional player)
  "Return true if PLAYER's pad is plugged in."
  (note-read! (list 'button 'pad-start player)) ;pressing any plugs it in
  (input-flag %pads 'connected (and=> player check-player)))

(define* (axis-value axis #:optional player)
  "Return where AXIS is in this tick: from -1 to 1, or for a trigger from 0 to 1."
  (axis-ends axis)
  (note-read! (list 'axis axis player))
  (axis-position axis player))

(define (axis-position axis player)
  (if player
      (input-value (list 'axis axis (check-player player)))
      (fold (lambda (value furthest) (if (> (abs value) (abs furthest)) value furthest))
            0.0
            (map cdr (axis-values axis)))))

(define (button-value name player)
  "Return how far the key or button NAME is pushed, from 0 to 1."
  (let ((tilt (match (assq-ref axis-buttons name)
                ((axis sign) (* sign (axis-position axis player)))
                (#f 0.0))))
    (cond ((> tilt 0) tilt)
          ((input-flag %keys-down name player) 1.0)
          (else 0.0))))

;;; Simulating.

(define (axis-button-inputs axis player value held?)
  "Return an alist of the inputs for PLAYER's buttons at the ends of AXIS, when that is at
VALUE.  A button whose name satisfies HELD? has a lower threshold, so that it cannot
flutter."
  (filter-map (lambda (button sign)
                (let ((name (list 'button button player)))
                  (and button (cons name (>= (* sign value) (if (held? name) 0.4 0.5))))))
              (axis-ends axis)
              '(-1 1)))

(define* (press-button! button #:optional (player 1))
  "Press BUTTON of PLAYER's pad for the next tick, and hold it until `release-button!'."
  (send-input! (list 'button (checked button) (check-player player)) #t))

(define* (release-button! button #:optional (player 1))
  "Let go of BUTTON of PLAYER's pad for the next tick."
  (send-input! (list 'button (checked button) (check-player player)) #f))

(define* (move-axis! axis value #:optional (player 1))
  "Put AXIS of PLAYER's pad at VALUE for the next tick."
  (let ((least (if (first (axis-ends axis)) -1 0)))
    (unless (and (real? value) (<= least value 1))
      (fail "`~a' goes from ~a to 1, and cannot be at ~s" axis least value)))
  (send-input! (list 'axis axis (check-player player)) (exact->inexact value))
  (for-each (match-lambda ((name . down?) (send-input! name down?)))
            (axis-button-inputs axis player value input-value)))

(define* (connect-pad! #:optional (player 1))
  "Plug in PLAYER's pad for the next tick."
  (send-input! (list 'pad (check-player player)) #t))

(define* (disconnect-pad! #:optional (player 1))
  "Unplug PLAYER's pad for the next tick, which lets go of all that it holds."
  (send-input! (list 'pad (check-player player)) #f))

(define longest-rumble 65535)           ;SDL's limit, in milliseconds

(define* (rumble! strength ticks #:optional player)
  "Shake PLAYER's pad, or every pad, for TICKS.  STRENGTH is from 0 to 1, or a list of
two such, for the low motor and the high."
  (define (level? object) (and (real? object) (>= object 0)))
  (define levels
    (match strength
      ((? level?) (list strength strength))
      (((? level?) (? level?)) strength)
      (_ (fail "a rumble's strength is a number from 0 to 1, or a list of two, not ~s"
               strength))))
  (define players (if player (list (check-player player)) (iota %most-players 1)))
  (unless (and (exact-integer? ticks) (> ticks 0))
    (fail "a rumble lasts a number of ticks, such as (seconds 0.2), not ~s" ticks))
  (let ((milliseconds
         (inexact->exact (ceiling (min longest-rumble (* 1000 ticks (tick-length)))))))
    (effect! (lambda ()
               (for-each (lambda (player)
                           (%rumble! player (min 1 (first levels)) (min 1 (second levels))
                                     milliseconds))
                         players)))))
