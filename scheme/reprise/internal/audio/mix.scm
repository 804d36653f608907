;;; Mixing: the gain, pitch and pan of a sound, from its definition, the master volumes and
;;; the position of the listener.

(define-module (reprise internal audio mix)
  #:use-module (ice-9 match)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal base record-types)
  #:use-module (reprise internal definitions game-options)
  #:export (make-sound
            sound-file
            sound-pitch
            group-volume
            current-listener
            mix))

(define-record-type <sound>
  (make-sound file volume pitch)
  sound?
  (file sound-file)
  (volume sound-volume)
  (pitch sound-pitch))

(define (group-volume group)
  "Return the volume of GROUP, which is `all', `music' or `effects'."
  (or (%ledger-ref %sound-settings group) 1.0))

(define (current-listener)
  "Return a list of the listener's x, y and range."
  (match (game-size (current-options))
    ((width height)
     (match (%ledger-ref %sound-settings 'listener)
       (#f (list (/ width 2.0) (/ height 2.0) (* 1.0 width)))
       ((x y range) (list x y (or range (* 1.0 width))))))))

(define (mix sound volume pitch position listener)
  "Return a list of the gain, the pitch and the pan with which LISTENER hears SOUND, played
with VOLUME and PITCH at POSITION.  With no POSITION, the pan is #f."
  (let ((gain (* volume (sound-volume sound)))
        (pitch (* pitch (sound-pitch sound))))
    (match (cons position listener)
      ((#f . _) (list gain pitch #f))
      (((x y) ear-x ear-y range)
       (let* ((across (/ (- x ear-x) range))
              (down (/ (- y ear-y) range))
              (distance (sqrt (+ (* across across) (* down down)))))
         (if (< distance 1)
             (list (* gain (- 1 distance)) pitch across)
             (list 0.0 pitch 0.0)))))))
