;;; Sound: effects, which happen; and music and loops, which are part of the world.

(define-module (reprise sound)
  #:use-module (ice-9 match)
  #:use-module (reprise internal audio channels)
  #:use-module (reprise internal audio mix)
  #:use-module (reprise internal audio output)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base game-clock)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base point-arguments)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal replay journal)
  #:export (define-sound
            play-sound!
            play-music!
            stop-music!
            current-music
            play-loop!
            stop-loop!
            set-listener!
            listener-position
            master-volume
            set-master-volume!))

;;; Arguments.  They are checked here, where it is not known whether there is a device.

(define (checked-real what wanted valid? value)
  (let ((real (and (real? value) (exact->inexact value))))
    (if (and real (finite? real) (valid? real))
        real
        (fail "~a is ~a, not ~s" what wanted value))))

;; The speakers have narrower limits.  These keep products of volumes or pitches finite.
(define (checked-volume volume)
  (min 1e3 (checked-real "a volume" "a number from 0 up" (negate negative?) volume)))

(define (checked-pitch pitch)
  (min 1e3 (checked-real "a pitch" "a positive number" positive? pitch)))

(define (checked-point x y)
  (map (lambda (what value) (checked-real what "a finite number" real? value))
       '("x" "y") (list x y)))

(define (checked-place xy x y)
  (let ((x (or x (vector-option real-part xy #f)))
        (y (or y (vector-option imag-part xy #f))))
    (cond ((and x y) (checked-point x y))
          ((or x y) (fail "a sound's place takes both #:x and #:y"))
          (else #f))))

(define (checked-fade ticks)
  (if (and (exact-integer? ticks) (>= ticks 0))
      ticks
      (fail "#:fade takes a number of ticks, such as (seconds 1.5), not ~s" ticks)))

(define (checked-sound sound)
  (unless (symbol? sound)
    (fail "expected a sound, as `define-sound' makes, but got ~s" sound))
  (require-definition sound 'sound)
  sound)

(define (loop-key channel)
  (if (or (symbol? channel)
          (and (exact-integer? channel) (< 0 channel most-positive-fixnum)))
      (list 'loop channel)
      (fail "a channel is a symbol or an entity, not ~s" channel)))

(define (checked-group group)
  (if (memq group '(all music effects))
      group
      (fail "there are master volumes for `all', `music' and `effects', not for ~s" group)))

;;; Sounds.

(define* (sound file #:key (volume 1) (pitch 1))
  (make-sound file (checked-volume volume) (checked-pitch pitch)))

(define-syntax define-sound
  (lambda (form)
    "(define-sound name [doc] file [#:volume 1] [#:pitch 1])"
    (asset-form form 'sound '(#:volume #:pitch) #'sound)))

(define* (play-sound! sound #:key (volume 1) (pitch 1) x y xy game-time?)
  "Play SOUND once, at X, Y if they are given, when this tick has succeeded."
  (when (eq? (current-phase) 'draw)
    (fail "drawing cannot play a sound, which every frame would start again; play it in \
another set"))
  (let ((effect (list (checked-sound sound) (checked-volume volume) (checked-pitch pitch)
                      (checked-place xy x y) (->bool game-time?))))
    (effect! (lambda () (apply queue-effect! effect)))))

(define* (play-music! sound #:key (volume 1) (pitch 1) (loop? #t) (fade 0) game-time?)
  "Make SOUND the music, over FADE ticks.  If it is that already, it goes on."
  (start-channel! 'music (checked-sound sound) (checked-volume volume) (checked-pitch pitch)
                  (->bool loop?) #f (checked-fade fade) (->bool game-time?))
  *unspecified*)

(define* (stop-music! #:key (fade 0))
  "Stop the music, over FADE ticks."
  (stop-channel! 'music (checked-fade fade))
  *unspecified*)

(define (current-music)
  "Return the sound that is the music, or #f."
  (channel-sound 'music))

(define* (play-loop! sound #:key (channel sound) (volume 1) (pitch 1) x y xy (fade 0)
                     (game-time? (not (real-time?))))
  "Play SOUND over and over on CHANNEL, a symbol or an entity.  If it is playing there
already, it goes on, with this VOLUME, PITCH and place."
  (start-channel! (loop-key channel) (checked-sound sound) (checked-volume volume)
                  (checked-pitch pitch) #t (checked-place xy x y) (checked-fade fade)
                  (->bool game-time?))
  *unspecified*)

(define* (stop-loop! channel #:key (fade 0))
  "Stop the loop on CHANNEL, over FADE ticks."
  (stop-channel! (loop-key channel) (checked-fade fade))
  *unspecified*)

;;; The mix.

(define (set-setting! key value)
  (submit! (list 'sound-setting key value))
  *unspecified*)

(define-with-points (set-listener! (x y) #:key range)
  "Hear from X, Y those sounds that have a place within RANGE, or the game's width."
  (set-setting! 'listener
                `(,@(checked-point x y)
                  ,(and range
                        (checked-real "a range" "a positive number" positive? range)))))

(define (listener-position)
  "Return the x and the y of the listener, as two values."
  (match (current-listener)
    ((x y _) (values x y))))

(define* (master-volume #:optional (group 'all))
  "Return the master volume of GROUP: `all', `music' or `effects'."
  (group-volume (checked-group group)))

(define* (set-master-volume! volume #:optional (group 'all))
  "Scale the sounds of GROUP by VOLUME."
  (set-setting! (checked-group group) (checked-volume volume)))
