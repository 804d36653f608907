;;; Music and looping sounds, as the world stores them, so that they rewind with it.
;;; Nothing here knows of a file or a device, so gameplay cannot depend on either.
;;;
;;; A channel's key is `music' or (loop NAME).  Its value is a list of voices, the latest
;;; first: at most one that is playing, and any that are fading out.  A voice stores where
;;; it was in its sound at some tick, so the world does not change while it merely plays.

(define-module (reprise internal audio channels)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal replay journal)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (voice-sound
            voice-began
            voice-loop?
            voice-position
            voice-pitch
            voice-scale
            voice-seconds
            voice-volume
            live-channels
            channel-sound
            start-channel!
            stop-channel!))

;; A voice is a list, since the world stores it.  PLAYHEAD is (TICK SECONDS PITCH): at TICK
;; it was SECONDS into its sound.  RAMP is (TICK FROM TO TICKS), for its volume.
(define (make-voice sound began ending? loop? position playhead ramp scaled?)
  (list sound began ending? loop? position playhead ramp scaled?))

(define voice-sound first)
(define voice-began second)
(define voice-ending? third)
(define voice-loop? fourth)
(define voice-position fifth)           ;(X Y) or #f
(define voice-playhead sixth)
(define voice-ramp seventh)
(define voice-scaled? eighth)           ;whether it follows game time

;; The world has that only where it is unusual: most loops follow game time, and music not.
(define (usually-scaled? key) (not (eq? key 'music)))

(define (stored->voice key stored)
  (if (= (length stored) 8) stored (append stored (list (usually-scaled? key)))))

(define (voice->stored key voice)
  (if (eq? (voice-scaled? voice) (usually-scaled? key)) (drop-right voice 1) voice))

(define (voice-scale voice)
  (if (voice-scaled? voice) (%tick-scale) 1))

(define (voice-pitch voice)
  (third (voice-playhead voice)))

(define (voice-seconds voice)
  "Return how many seconds of its sound VOICE has played, ignoring the sound's length."
  (match (voice-playhead voice)
    ((tick seconds pitch)
     (+ seconds (* (%elapsed tick (not (voice-scaled? voice))) (tick-length) pitch)))))

(define (voice-volume voice)
  (match (voice-ramp voice)
    ((tick from to ticks)
     (if (>= (- (current-tick) tick) ticks)
         to
         (+ from (* (- to from) (/ (- (current-tick) tick) ticks)))))))

(define (ramp from to ticks)
  (list (current-tick) (if (zero? ticks) to from) to ticks))

(define (over? voice)
  (and (voice-ending? voice) (zero? (voice-volume voice))))

(define (live-voices key voices)
  "Return the VOICES of the channel KEY that are not over.  A loop ends with its entity."
  (match key
    (('loop (? integer? (not (? %alive?)))) '())
    (_ (remove over? (map (lambda (voice) (stored->voice key voice)) voices)))))

(define (live-channels)
  "Return an alist from the keys of channels to their voices."
  (map (match-lambda ((key . voices) (cons key (live-voices key voices))))
       (%ledger-entries %channels #f)))

(define (voices-of key)
  (live-voices key (or (%ledger-ref %channels key) '())))

(define (channel-sound key)
  "Return the name of the sound that is playing in the channel KEY, or #f."
  (and=> (find (negate voice-ending?) (voices-of key)) voice-sound))

;;; Changing.

(define most-voices 4)

(define (set-voices! key voices)
  (let* ((voices (live-voices key voices))
         (value (and (pair? voices)
                     (map (lambda (voice) (voice->stored key voice))
                          (take voices (min most-voices (length voices)))))))
    (unless (equal? value (%ledger-ref %channels key))
      (submit! (list 'channel key value)))))

;; Looking at every channel whenever one is added would take quadratic time.
(define (sweep-once-a-tick!)
  (unless (eqv? (%ledger-ref %sound-settings 'swept) (current-tick))
    (submit! (list 'sound-setting 'swept (current-tick)))
    (for-each (match-lambda
                ((key) (set-voices! key '()))
                (_ #t))
              (live-channels))))

(define (fade-out voice ticks)
  (match voice
    ((sound began ending? loop? position playhead _ scaled?)
     (if (and ending? (> ticks 0))
         voice
         (make-voice sound began #t loop? position playhead
                     (ramp (voice-volume voice) 0.0 ticks) scaled?)))))

(define (adjust voice volume pitch loop? position fade scaled?)
  (make-voice (voice-sound voice) (voice-began voice) #f loop? position
              (if (and (= pitch (voice-pitch voice)) (eq? scaled? (voice-scaled? voice)))
                  (voice-playhead voice)
                  (list (current-tick) (voice-seconds voice) pitch))
              (if (= volume (third (voice-ramp voice)))
                  (voice-ramp voice)
                  (ramp (voice-volume voice) volume fade))
              scaled?))

(define (start-channel! key sound volume pitch loop? position fade scaled?)
  "Have the channel KEY play SOUND.  Its volume, and that of what it played before, take
FADE ticks to change.  If it is playing SOUND already, that goes on."
  (let ((voices (voices-of key)))
    (when (null? voices)
      (sweep-once-a-tick!))
    (set-voices! key
                 (if (eq? sound (channel-sound key))
                     (cons (adjust (car voices) volume pitch loop? position fade scaled?)
                           (cdr voices))
                     (cons (make-voice sound (current-tick) #f loop? position
                                       (list (current-tick) 0.0 pitch)
                                       (ramp 0.0 volume fade) scaled?)
                           (map (lambda (voice) (fade-out voice fade)) voices))))))

(define (stop-channel! key fade)
  "Have the channel KEY fall silent over FADE ticks."
  (set-voices! key (map (lambda (voice) (fade-out voice fade)) (voices-of key))))
