;;; Channels: the sounds that last, as the world keeps them.  Nothing here knows of
;;; a file or a device, so play cannot depend on either.
;;;
;;; A channel's key is `music' or (loop NAME).  It has a list of plays, the latest
;;; first: at most one that goes on, and those that are fading away.  A play says
;;; where it was at some tick, so the world does not change while it merely plays.

(define-module (reprise internal audio channels)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal replay journal)
  #:use-module (srfi srfi-1)
  #:export (play-sound
            play-began
            play-loop?
            play-place
            play-pitch
            play-seconds
            play-volume
            live-channels
            channel-sound
            start-channel!
            stop-channel!))

;; A play is plain data.  COURSE is (TICK SECONDS PITCH): at TICK it was SECONDS into
;; its sound.  RAMP is (TICK FROM TO TICKS), for its volume.
(define (make-play sound began ending? loop? place course ramp)
  (list sound began ending? loop? place course ramp))

(define play-sound first)
(define play-began second)
(define play-ending? third)
(define play-loop? fourth)
(define play-place fifth)               ;(X Y) or #f
(define play-course sixth)
(define play-ramp seventh)

(define (now) (%world-tick #f))

(define (play-pitch play)
  (third (play-course play)))

(define (play-seconds play)
  "Return how far into its sound PLAY is, were that endless."
  (match (play-course play)
    ((tick seconds pitch) (+ seconds (* (- (now) tick) dt pitch)))))

(define (play-volume play)
  (match (play-ramp play)
    ((tick from to ticks)
     (if (>= (- (now) tick) ticks)
         to
         (+ from (* (- to from) (/ (- (now) tick) ticks)))))))

(define (ramp from to ticks)
  (list (now) (if (zero? ticks) to from) to ticks))

(define (over? play)
  (and (play-ending? play) (zero? (play-volume play))))

(define (live-plays key plays)
  "Return those of the channel KEY's PLAYS that are not over.  A loop ends with its entity."
  (match key
    (('loop (? integer? (not (? %alive?)))) '())
    (_ (remove over? plays))))

(define (live-channels)
  "Return an alist from the keys of channels to their plays."
  (map (match-lambda ((key . plays) (cons key (live-plays key plays))))
       (%ledger-entries %channels #f)))

(define (plays-of key)
  (live-plays key (or (%ledger-ref %channels key) '())))

(define (channel-sound key)
  "Return the name of the sound that goes on in the channel KEY, or #f."
  (and=> (find (negate play-ending?) (plays-of key)) play-sound))

;;; Changing.

(define most-plays 4)

(define (set-plays! key plays)
  (let* ((plays (live-plays key plays))
         (value (and (pair? plays) (take plays (min most-plays (length plays))))))
    (unless (equal? value (%ledger-ref %channels key))
      (submit! (list 'channel key value)))))

;; Looking at every channel whenever one is added would take the square of their number.
(define (sweep-once-a-tick!)
  (unless (eqv? (%ledger-ref %sound-settings 'swept) (now))
    (submit! (list 'sound-setting 'swept (now)))
    (for-each (match-lambda
                ((key) (set-plays! key '()))
                (_ #t))
              (live-channels))))

(define (fade-out play ticks)
  (match play
    ((sound began ending? loop? place course _)
     (if (and ending? (> ticks 0))
         play
         (make-play sound began #t loop? place course
                    (ramp (play-volume play) 0.0 ticks))))))

(define (adjust play volume pitch loop? place fade)
  (make-play (play-sound play) (play-began play) #f loop? place
             (if (= pitch (play-pitch play))
                 (play-course play)
                 (list (now) (play-seconds play) pitch))
             (if (= volume (third (play-ramp play)))
                 (play-ramp play)
                 (ramp (play-volume play) volume fade))))

(define (start-channel! key sound volume pitch loop? place fade)
  "Have the channel KEY play SOUND.  Its volume, and that of what it played before, take
FADE ticks to change.  If it is playing SOUND already, that goes on."
  (let ((plays (plays-of key)))
    (when (null? plays)
      (sweep-once-a-tick!))
    (set-plays! key
                (if (eq? sound (channel-sound key))
                    (cons (adjust (car plays) volume pitch loop? place fade) (cdr plays))
                    (cons (make-play sound (now) #f loop? place (list (now) 0.0 pitch)
                                     (ramp 0.0 volume fade))
                          (map (lambda (play) (fade-out play fade)) plays))))))

(define (stop-channel! key fade)
  "Have the channel KEY fall silent over FADE ticks."
  (set-plays! key (map (lambda (play) (fade-out play fade)) (plays-of key))))
