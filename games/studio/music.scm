;;; A notation for music, and a band to play it.
;;;
;;; A score is a string of bars with | between them.  The words of a bar share its time
;;; equally: a note such as c4, f#5 or bb3; "." to hold the note before; "-" to rest.
;;; A part is a list of (START LENGTH WHAT), with times in bars.  An instrument is a
;;; procedure from WHAT, which is a pitch in hertz or a drum's letter, and seconds, to a
;;; sound.

(define-module (games studio music)
  #:use-module (games studio synth)
  #:use-module (ice-9 match)
  #:use-module (srfi srfi-1)
  #:export (melody accompaniment beat play song jingle
                   lead reed flute pluck chime bass pad drums))

(define (bars score)
  (map string-tokenize (string-split score #\|)))

(define (read-part bars meaning)
  "Return the part in BARS.  MEANING makes a WHAT of a word and the time of its start."
  (define (read-bar words number part)
    (let ((step (/ 1 (length words))))
      (fold (lambda (word start part)
              (match (cons word part)
                (("." (start held what) . rest) `((,start ,(+ held step) ,what) ,@rest))
                (("-" . _) `((,start ,step #f) ,@part))
                (_ `((,start ,step ,(meaning word start)) ,@part))))
            part words (iota (length words) number step))))
  (filter third (fold read-bar '() bars (iota (length bars)))))

(define (semitone name)
  "Return how far above C the note or chord called NAME is."
  (+ (string-index "c d ef g a b" (char-downcase (string-ref name 0)))
     (cond ((string-index name #\#) 1) ((string-index name #\b 1) -1) (else 0))))

(define (hertz octave semitone)
  (* 440 (expt 2. (+ octave -4 (/ (- semitone 9) 12)))))

(define (melody score)
  "Return the part that SCORE spells out."
  (read-part (bars score)
             (lambda (note start)
               (hertz (string->number (string-take-right note 1)) (semitone note)))))

(define (repeat pattern count)
  (take (apply circular-list (bars pattern)) count))

(define (accompaniment chords octave pattern)
  "Return PATTERN played in OCTAVE over CHORDS, a score of names such as C and F#m.  Its
words are steps of the chord: 1, 3, 5, 8, 10 and 12."
  (define (note step start)
    (let* ((bar (list-ref (bars chords) (floor start)))
           (chord (list-ref bar (floor (* (length bar) (- start (floor start))))))
           (third (if (string-suffix? "m" chord) 3 4)))
      (hertz octave
             (+ (- (modulo (+ (semitone chord) 3) 12) 3) ;roots run from A to G sharp
                (match (string->number step)
                  (1 0) (3 third) (5 7) (8 12) (10 (+ 12 third)) (12 19))))))
  (read-part (repeat pattern (length (bars chords))) note))

(define (beat chords pattern)
  "Return the drum PATTERN, repeated for as long as CHORDS last."
  (read-part (repeat pattern (length (bars chords))) (lambda (word start) word)))

(define (play instrument volume part)
  "Return a track: a procedure from the seconds in a bar to the sound of PART."
  (lambda (bar)
    (gain volume
          (apply mix (map (match-lambda
                            ((start held what)
                             (after (* start bar) (instrument what (* held bar)))))
                          part)))))

(define (song bar chords . tracks)
  "Return TRACKS as a loop that lasts as long as CHORDS, with bars of BAR seconds."
  (level -18 (looped (* bar (length (bars chords)))
                     (muffle 6000 (apply mix (map (lambda (track) (track bar)) tracks))))))

(define (jingle instrument bar . scores)
  "Return SCORES played together, once, with bars of BAR seconds."
  (apply mix (map (lambda (score) ((play instrument 1 (melody score)) bar)) scores)))


;;; The band.

(define (lead pitch seconds)
  (echo 0.17 0.25 (tone (pulse 0.25) pitch (* 0.92 seconds) #:decay 0.6 #:vibrato 0.007)))

(define (reed pitch seconds)
  (echo 0.21 0.3 (muffle 2400 (tone (pulse 0.4) pitch (* 0.95 seconds) #:attack 0.015
                                    #:decay 1.2 #:release 0.04 #:vibrato 0.008))))

(define (flute pitch seconds)
  (echo 0.28 0.3 (tone triangle pitch seconds
                       #:attack 0.035 #:decay 1.2 #:release 0.07 #:vibrato 0.006)))

(define (pluck pitch seconds)
  (muffle 2200 (tone (pulse 0.2) pitch (+ seconds 0.15) #:decay 0.08 #:release 0.1)))

(define (chime pitch seconds)
  (mix (tone sine pitch (+ seconds 0.4) #:decay 0.14 #:release 0.3)
       (gain 0.3 (tone sine (* 3 pitch) 0.2 #:decay 0.04))))

(define (bass pitch seconds)
  (mix (tone triangle pitch (* 0.9 seconds) #:attack 0.004 #:decay 0.6)
       (gain 0.4 (muffle 900 (tone (pulse 0.3) pitch (* 0.9 seconds) #:decay 0.15)))))

(define (pad pitch seconds)
  (define (voice detune)
    (tone square (* detune pitch) (+ seconds 0.15) #:attack 0.2 #:release 0.25))
  (muffle 900 (mix (voice 0.997) (voice 1.003))))

(define (drums letter seconds)
  "Play k, the kick; s, the snare; h, the hi-hat; t, a tom; or w, a wood block."
  (match letter
    ("k" (tone sine 150 0.13 #:to 42 #:decay 0.06))
    ("s" (mix (gain 0.55 (tone hiss 9000 0.14 #:decay 0.03))
              (gain 0.5 (tone triangle 220 0.08 #:to 150 #:decay 0.025))))
    ("h" (gain 0.22 (tone hiss sample-rate 0.05 #:decay 0.012)))
    ("t" (gain 0.7 (tone triangle 190 0.16 #:to 100 #:decay 0.06)))
    ("w" (gain 0.4 (tone sine 880 0.06 #:decay 0.01)))))
