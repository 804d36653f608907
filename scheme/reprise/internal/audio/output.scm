;;; The speakers.  Once a frame they start the effects that have been asked for,
;;; and their streams are brought into line with the world's channels.  The device
;;; is opened when there is first something to hear, and again if it is unplugged.

(define-module (reprise internal audio output)
  #:use-module (ice-9 match)
  #:use-module (reprise internal audio channels)
  #:use-module (reprise internal audio mix)
  #:use-module (reprise internal base mailbox)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base steps)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal definitions registry)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal tick controls)
  #:use-module (reprise internal timeline jumps)
  #:use-module (reprise internal timeline snapshots)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-9)
  #:export (open-audio!
            close-audio!
            queue-effect!
            update-audio!))

;;; The device.

;; What to open, `default' or `loopback'; or #f where the game is silent.
(define device #f)
(define open? #f)

;; When the device was last tried.  One that is missing is tried again every second.
(define last-try -inf.0)

;; The assets that have been loaded on the open device, as keys.
(define loaded (make-hash-table))

(define* (open-audio! #:optional (kind 'default))
  "Let the game be heard.  With the KIND `loopback', only `%render-audio' hears it."
  (set! device kind)
  (set! last-try -inf.0))

(define (device-open?)
  "Open the device if it is time to try, and return true if it is open."
  (when (and (not open?) (>= (abs (- (now) last-try)) 1))
    (set! open? (%open-audio (eq? device 'loopback)))
    (set! last-try (now))
    (unless open?
      (warn-once "there is no sound device, so the game is silent")))
  open?)

(define (close-device!)
  "Let go of the device and of all that is on it.  The next sound opens one again, and
streams then start at the places that the world gives them."
  (stop-streams! (const #t))
  (hash-for-each (lambda (asset _) (release-asset! asset)) loaded)
  (hash-clear! loaded)
  (%close-audio)
  (set! open? #f))

(define (close-audio!)
  (set! device #f)
  (close-device!))

(define (sound-asset use sound load . free)
  "Return what LOAD makes of the file of SOUND for USE, or #f."
  (let ((file (sound-file sound)))
    (define (load-file) (load (require-file "sound" file)))
    (and (device-open?)
         (let ((asset (apply asset (list use file) load-file free)))
           (hashq-set! loaded asset #t)
           (asset-value asset)))))

(define (recent? tick)
  "Return true if TICK can be of this frame.  What is older has been skipped over."
  (<= 0 (- (current-tick) tick) (* (most-ticks-a-frame) (max 1 (game-speed)))))

(define (tone-at-speed sound volume pitch place listener)
  "Like a tape, sound goes up and down with the game's speed, and so keeps step with it."
  (tone sound volume (* pitch (game-speed)) place listener))

(define (loudest count gain items)
  "Return the COUNT of ITEMS that have most GAIN, less those that have none."
  (let ((audible (filter (lambda (item) (> (gain item) 0)) items)))
    (take (stable-sort audible (lambda (a b) (> (gain a) (gain b))))
          (min count (length audible)))))

;;; Effects.

(define most-effects-a-frame 8)

;; The effects for the next frame, as keys, so that equal ones merge; and the tick of
;; the first of them.
(define effects (make-hash-table))
(define effects-tick #f)

(define (forget-effects!)
  (when effects-tick
    (hash-clear! effects)
    (set! effects-tick #f)))

(define (forget-stale-effects!)
  (unless (and effects-tick (recent? effects-tick))
    (forget-effects!)))

(define (queue-effect! name volume pitch place)
  "Have the next frame start the sound NAME."
  (when device
    (forget-stale-effects!)
    (set! effects-tick (or effects-tick (current-tick)))
    (hash-set! effects (list name volume pitch place) #t)))

;; The tick at which effects were last started.
(define started-tick -inf.0)

(define (too-soon-for-effects?)
  "At a high tick rate, effects gather for 1/60 of a second, so that equal ones merge."
  (and (not (paused?))
       (< 0 (- (current-tick) started-tick) (* (seconds 1/60) (min 1 (game-speed))))))

(define (start-effects! listener)
  (define heard
    (match-lambda
      (((name volume pitch place) . _)
       (and=> (lookup-value name 'sound)
              (lambda (sound)
                (cons sound (tone-at-speed sound volume pitch place listener)))))))
  (forget-stale-effects!)
  (when effects-tick
    (set! started-tick (current-tick)))
  (for-each (match-lambda
              ((sound . tone)
               (and=> (sound-asset 'clip sound %load-clip %free-clip!)
                      (lambda (clip) (%play-clip! clip tone)))))
            (loudest most-effects-a-frame second
                     (filter-map heard (hash-map->list cons effects))))
  (forget-effects!)
  (when open?
    (%set-clip-gain! (* (group-volume 'all) (group-volume 'effects)))))

;;; Streams.

;; A play of the world, as it should be heard now.
(define-record-type <wish>
  (make-wish identity sound play tone)
  wish?
  (identity wish-identity)              ;(FILE KEY BEGAN)
  (sound wish-sound)
  (play wish-play)
  (tone wish-tone))

(define (channel-wishes channel listener)
  (match channel
    ((key . plays)
     (let ((master (* (group-volume 'all)
                      (group-volume (if (eq? key 'music) key 'effects)))))
       (filter-map
        (lambda (play)
          (and=> (lookup-value (play-sound play) 'sound)
                 (lambda (sound)
                   (make-wish (list (sound-file sound) key (play-began play)) sound play
                              (tone-at-speed sound (* master (play-volume play))
                                             (play-pitch play) (play-place play)
                                             listener)))))
        plays)))))

(define (wishes listener)
  "Return the plays that deserve a stream.  Music does even while it is silent."
  (loudest %stream-count
           (lambda (wish)
             (if (eq? (second (wish-identity wish)) 'music)
                 +inf.0
                 (first (wish-tone wish))))
           (append-map (lambda (channel) (channel-wishes channel listener))
                       (live-channels))))

;; An alist from the identities of wishes to the numbers of their streams.
(define streams '())

(define (stop-streams! stop?)
  (set! streams (remove (match-lambda
                          ((identity . number)
                           (and (stop? identity) (begin (%stop-stream! number) #t))))
                        streams)))

(add-hook! asset-hook
           (lambda (files)
             (stop-streams! (lambda (identity) (member (car identity) files)))))

(define (start-stream! wish jumped?)
  (let ((sound (wish-sound wish))
        (play (wish-play wish)))
    (when (sound-asset 'stream sound %check-stream)
      (let ((number (find (lambda (number) (not (memv number (map cdr streams))))
                          (iota %stream-count))))
        ;; A frame may come a few ticks late, which must not cost a sound its attack.
        (%start-stream! number (sound-file sound)
                        (if (and (not jumped?) (recent? (play-began play)))
                            0
                            (* (play-seconds play) (sound-pitch sound)))
                        (wish-tone wish) (play-loop? play))
        (set! streams (acons (wish-identity wish) number streams))))))

;; The tick at which the streams were last in line with the world, or #f after a jump.
(define streams-tick #f)

(define-step (after-jump resync-streams)
  (set! streams-tick #f))

(define (update-streams! listener)
  "Streams that fall behind a world that skips ahead start again where it is.  Those that
get ahead of a slow one are left alone: putting them back would be heard as a stutter."
  (let* ((wishes (wishes listener))
         (identities (map wish-identity wishes))
         (jumped? (not (and streams-tick
                            (if (paused?)
                                (= streams-tick (current-tick))
                                (recent? streams-tick))))))
    (stop-streams! (lambda (identity) (or jumped? (not (member identity identities)))))
    (for-each (lambda (wish)
                (match (assoc-ref streams (wish-identity wish))
                  (#f (unless (paused?) (start-stream! wish jumped?)))
                  (number (%set-stream! number (wish-tone wish)
                                        (play-loop? (wish-play wish)) (paused?)))))
              wishes)
    (set! streams-tick (current-tick))))

(define (update-audio!)
  "Bring the speakers into line with the world."
  (when (and open? (not (%audio-connected?)))
    (close-device!))
  (when device
    (let ((listener (current-listener)))
      (unless (too-soon-for-effects?)
        (start-effects! listener))
      (update-streams! listener))))
