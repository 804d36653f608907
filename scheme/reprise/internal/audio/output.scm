;;; Audio output.  Once a frame, this starts the sound effects that have been queued, and
;;; makes the device's streams match the world's channels.  The device is opened when there
;;; is first something to hear, and again if it is unplugged.

(define-module (reprise internal audio output)
  #:use-module (ice-9 match)
  #:use-module (reprise internal audio channels)
  #:use-module (reprise internal audio mix)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal input player-settings)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal load file-kinds)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:export (open-audio!
            close-audio!
            queue-effect!
            update-audio!))

(define-record-type <output>
  (make-output last-try loaded effects started-tick streams)
  output?
  (device output-device set-output-device!) ;`default', `loopback', or #f for silence
  (open? output-open? set-output-open!)
  (last-try output-last-try set-output-last-try!) ;the time of the last try at opening it
  (loaded output-loaded)                ;the assets that are loaded on it, as keys
  ;; The sound effects for the next frame, as keys, so that equal ones merge.
  (effects output-effects)
  ;; The tick at which the first of those was queued, or #f if there are none.
  (effects-tick output-effects-tick set-output-effects-tick!)
  ;; The tick at which sound effects were last started.
  (started-tick output-started-tick set-output-started-tick!)
  ;; An alist from the ids of sources to the numbers of their streams.
  (streams output-streams set-output-streams!)
  ;; The tick at which the streams last matched the world, or #f after a jump.
  (streams-tick output-streams-tick set-output-streams-tick!))

(define output (make-output -inf.0 (make-hash-table) (make-hash-table) -inf.0 '()))

;;; The device.

(define* (open-audio! #:optional (kind 'default))
  "Let the game be heard.  With the KIND `loopback', only `%render-audio' hears it."
  (set-output-device! output kind)
  (set-output-last-try! output -inf.0))

(define (device-open?)
  "Return true if the device is open.  If it is not, try to open it, at most once a second."
  (when (and (not (output-open? output)) (>= (abs (- (now) (output-last-try output))) 1))
    (set-output-open! output (%open-audio (eq? (output-device output) 'loopback)))
    (set-output-last-try! output (now))
    (unless (output-open? output)
      (warn-once "there is no sound device, so the game is silent")))
  (output-open? output))

(define (close-device!)
  "Close the device, and free all that is loaded on it.  The next sound opens one again, and
streams then start from where the world says that they are."
  (stop-streams! (const #t))
  (hash-for-each (lambda (asset _) (release-asset! asset)) (output-loaded output))
  (hash-clear! (output-loaded output))
  (%close-audio)
  (set-output-open! output #f))

(define (close-audio!)
  (set-output-device! output #f)
  (close-device!))

(define (sound-asset use sound load . free)
  "Return what LOAD makes of the file of SOUND for USE, or #f."
  (let ((file (sound-file sound)))
    (define (load-file)
      (require-file "sound" file)
      (call-naming-kind 'sound file (lambda () (load file))))
    (and (device-open?)
         (let ((asset (apply asset (list use file) load-file free)))
           (hashq-set! (output-loaded output) asset #t)
           (asset-value asset)))))

(define (recent? tick)
  "Return true if TICK may have run in this frame.  An older one has been skipped over."
  (<= 0 (- (current-tick) tick) (* (most-ticks-a-frame) (max 1 (game-speed)))))

(define (mix-at-speed sound volume pitch position listener)
  "Like `mix', but scale PITCH by the game's speed, so that sound keeps step with the game."
  (mix sound volume (* pitch (game-speed)) position listener))

(define (loudness group)
  "Return the product of the game's volumes and the player's, for GROUP."
  (* (group-volume 'all) (group-volume group) (player-volume 'all) (player-volume group)))

(define (loudest count gain items)
  "Return the COUNT of ITEMS that have most GAIN, less those that have none."
  (let ((audible (filter (lambda (item) (> (gain item) 0)) items)))
    (take (stable-sort audible (lambda (a b) (> (gain a) (gain b))))
          (min count (length audible)))))

;;; Sound effects.

(define most-effects-a-frame 8)

(define (forget-effects!)
  (when (output-effects-tick output)
    (hash-clear! (output-effects output))
    (set-output-effects-tick! output #f)))

(define (forget-stale-effects!)
  (unless (and=> (output-effects-tick output) recent?)
    (forget-effects!)))

(define (queue-effect! name volume pitch position scaled?)
  "Have the next frame start the sound NAME."
  (when (output-device output)
    (forget-stale-effects!)
    (unless (output-effects-tick output)
      (set-output-effects-tick! output (current-tick)))
    (hash-set! (output-effects output) (list name volume pitch position scaled?) #t)))

(define (too-soon-for-effects?)
  "At a high tick rate, sounds gather for 1/60 of a second, so that equal ones merge."
  (and (not (paused?))
       (< 0
          (- (current-tick) (output-started-tick output))
          (* (seconds 1/60) (min 1 (game-speed))))))

(define (start-effects! listener)
  (define heard
    (match-lambda
      (((name volume pitch position scaled?) . _)
       (and=> (lookup-value name 'sound)
              (lambda (sound)
                (cons* sound scaled?
                       (mix-at-speed sound volume pitch position listener)))))))
  (forget-stale-effects!)
  (when (output-effects-tick output)
    (set-output-started-tick! output (current-tick)))
  (for-each (match-lambda
              ((sound scaled? . levels)
               (and=> (sound-asset 'clip sound %load-clip %free-clip!)
                      (lambda (clip) (%play-clip! clip levels scaled?)))))
            (loudest most-effects-a-frame third
                     (filter-map heard (hash-map->list cons (output-effects output)))))
  (forget-effects!)
  (when (output-open? output)
    (%set-clip-scale! (%tick-scale))
    (%set-clip-gain! (loudness 'effects))))

;;; Streams.

;; A voice of one of the world's channels, as it should be heard now.
(define-record-type <source>
  (make-source id sound voice mix)
  source?
  (id source-id)                        ;(FILE KEY BEGAN)
  (sound source-sound)
  (voice source-voice)
  (mix source-mix))                     ;(GAIN PITCH PAN)

(define (channel-sources channel listener)
  (match channel
    ((key . voices)
     (let ((master (loudness (if (eq? key 'music) key 'effects))))
       (filter-map
        (lambda (voice)
          (and=> (lookup-value (voice-sound voice) 'sound)
                 (lambda (sound)
                   (make-source (list (sound-file sound) key (voice-began voice))
                                sound voice
                                (mix-at-speed sound (* master (voice-volume voice))
                                              (* (voice-pitch voice) (voice-scale voice))
                                              (voice-position voice) listener)))))
        voices)))))

(define (sources-to-stream listener)
  "Return the loudest sources, one for each stream.  Music has one even while it is silent."
  (loudest %stream-count
           (lambda (source)
             (if (eq? (second (source-id source)) 'music)
                 +inf.0
                 (first (source-mix source))))
           (append-map (lambda (channel) (channel-sources channel listener))
                       (live-channels))))

(define (stop-streams! stop?)
  "Stop the streams whose sources' ids satisfy STOP?."
  (set-output-streams! output
                       (remove (match-lambda
                                 ((id . number)
                                  (and (stop? id) (begin (%stop-stream! number) #t))))
                               (output-streams output))))

(add-hook! asset-hook
           (lambda (files)
             (stop-streams! (lambda (id) (member (car id) files)))))

(define (start-stream! source jumped?)
  (let ((sound (source-sound source))
        (voice (source-voice source)))
    (when (sound-asset 'stream sound %check-stream)
      (let* ((streams (output-streams output))
             (number (find (lambda (number) (not (memv number (map cdr streams))))
                           (iota %stream-count))))
        ;; A frame may come a few ticks late, which must not cut off the start of a sound.
        (%start-stream! number (sound-file sound)
                        (if (and (not jumped?) (recent? (voice-began voice)))
                            0
                            (* (voice-seconds voice) (sound-pitch sound)))
                        (source-mix source) (voice-loop? voice))
        (set-output-streams! output (acons (source-id source) number streams))))))

(define-step (after-jump resync-streams)
  (set-output-streams-tick! output #f))

(define (update-streams! listener)
  "Start, stop and adjust streams to match the world's channels.  If the world has skipped
ahead, they start again where it is.  Those that get ahead of a slow world are left alone:
putting them back would be heard as a stutter."
  (let* ((sources (sources-to-stream listener))
         (ids (map source-id sources))
         (tick (output-streams-tick output))
         (jumped? (not (and tick (if (paused?) (= tick (current-tick)) (recent? tick))))))
    (stop-streams! (lambda (id) (or jumped? (not (member id ids)))))
    (for-each (lambda (source)
                (let* ((voice (source-voice source))
                       (still? (or (paused?) (zero? (voice-scale voice)))))
                  (match (assoc-ref (output-streams output) (source-id source))
                    (#f (unless still? (start-stream! source jumped?)))
                    (number (%set-stream! number (source-mix source) (voice-loop? voice)
                                          still?)))))
              sources)
    (set-output-streams-tick! output (current-tick))))

(define (update-audio!)
  "Make what is heard match the world."
  (when (and (output-open? output) (not (%audio-connected?)))
    (close-device!))
  (when (output-device output)
    (let ((listener (current-listener)))
      (unless (too-soon-for-effects?)
        (start-effects! listener))
      (update-streams! listener))))
