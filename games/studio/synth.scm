;;; A small synthesizer.  A sound is an f32vector of samples.  A wave is a procedure from
;;; a phase, in cycles, and the phase that one sample takes, to a value from -1 to 1.

(define-module (games studio synth)
  #:use-module (srfi srfi-1)
  #:use-module (srfi srfi-4)
  #:export (sample-rate sine triangle pulse square hiss
                        tone mix after gain muffle echo looped level))

(define sample-rate 22050)
(define turn (* 2 (acos -1)))

(define (samples seconds)
  (inexact->exact (round (* seconds sample-rate))))

(define (generate count sample)
  "Return a sound of COUNT samples, calling SAMPLE with each index in order."
  (let ((sound (make-f32vector count)))
    (do ((i 0 (+ i 1))) ((= i count) sound)
      (f32vector-set! sound i (sample i)))))

(define (fraction x) (- x (floor x)))


;;; Waves.

(define (sine phase step)
  (sin (* turn phase)))

(define (triangle phase step)
  (- (* 4 (abs (- (fraction (+ phase 0.75)) 0.5))) 1))

(define (saw phase step)
  "A ramp whose drop is rounded over two samples, which keeps high notes clean."
  (let ((t (fraction phase)))
    (+ t t -1 (cond ((< t step) (expt (- 1 (/ t step)) 2))
                    ((> t (- 1 step)) (- (expt (- 1 (/ (- 1 t) step)) 2)))
                    (else 0)))))

(define (pulse duty)
  "Return a wave that is high for the part DUTY of each cycle."
  (lambda (phase step)
    (* 0.6 (- (saw (- phase duty) step) (saw phase step)))))

(define square (pulse 0.5))

(define (hiss phase step)
  "Noise that takes a new value in each cycle."
  (let ((n (floor phase)))
    (- (* 2 (fraction (* 9973 (sin (* n n 0.37))))) 1)))


;;; Sounds.

(define* (tone wave hertz seconds
               #:key (to hertz) (attack 0.002) (decay +inf.0) (release 0.02) (vibrato 0))
  "Return WAVE sliding from HERTZ to TO in SECONDS.  It swells for ATTACK seconds, halves
every DECAY, and dies in the last RELEASE.  VIBRATO is the part by which it wavers."
  (let ((phase 0.) (slide (log (/ to hertz))))
    (generate (samples seconds)
              (lambda (i)
                (let* ((t (/ (exact->inexact i) sample-rate))
                       (waver (* vibrato (min 1. (* 4 t)) (sin (* turn 5.5 t))))
                       (step (/ (* hertz (exp (+ waver (* slide (/ t seconds)))))
                                sample-rate)))
                  (set! phase (+ phase step))
                  (* (wave phase step)
                     (min 1. (/ t attack) (/ (- seconds t) release))
                     (exp (/ (* -0.693 t) decay))))))))

(define (add! target start sound)
  "Add SOUND to TARGET from the index START, going round at the end."
  (do ((i 0 (+ i 1))) ((= i (f32vector-length sound)))
    (let ((j (remainder (+ start i) (f32vector-length target))))
      (f32vector-set! target j (+ (f32vector-ref target j) (f32vector-ref sound i))))))

(define (mix . cues)
  "Play CUES together.  Each is a sound, or one that `after' has put off."
  (let* ((cues (map (lambda (cue) (if (pair? cue) cue (cons 0 cue))) cues))
         (end (lambda (cue) (+ (car cue) (f32vector-length (cdr cue)))))
         (result (make-f32vector (reduce max 0 (map end cues)) 0)))
    (for-each (lambda (cue) (add! result (car cue) (cdr cue))) cues)
    result))

(define (after seconds sound)
  "Return a cue that has `mix' start SOUND after SECONDS."
  (cons (samples seconds) sound))

(define (gain factor sound)
  "Return SOUND multiplied by FACTOR."
  (generate (f32vector-length sound) (lambda (i) (* factor (f32vector-ref sound i)))))

(define (muffle hertz sound)
  "Return SOUND with what is above HERTZ softened."
  (let ((follow (- 1 (exp (/ (* -1 turn hertz) sample-rate)))) (value 0.))
    (generate (f32vector-length sound)
              (lambda (i)
                (set! value (+ value (* follow (- (f32vector-ref sound i) value))))
                value))))

(define (echo seconds factor sound)
  "Return SOUND with two echoes SECONDS apart, each weaker by FACTOR."
  (let ((far (gain factor (muffle 2500 sound))))
    (mix sound (after seconds far) (after (* 2 seconds) (gain factor far)))))

(define (looped seconds sound)
  "Return SOUND as a loop of SECONDS: what rings on past the end is heard at the start."
  (let ((result (make-f32vector (samples seconds) 0)))
    (add! result 0 sound)
    result))

(define (level decibels sound)
  "Scale SOUND so that its loudest tenth of a second has the power DECIBELS, or as near
to it as leaves room above the peaks."
  (let ((window (samples 0.1)))
    (define (power i) (if (< i 0) 0. (expt (f32vector-ref sound i) 2)))
    (let scan ((i 0) (sum 0.) (loudest 0.) (peak 0.))
      (if (< i (f32vector-length sound))
          (let ((sum (+ sum (power i) (- (power (- i window))))))
            (scan (+ i 1) sum (max loudest sum) (max peak (power i))))
          (gain (min (/ (expt 10 (/ decibels 20.)) (sqrt (/ loudest window)))
                     (/ 0.7 (sqrt peak)))
                sound)))))
