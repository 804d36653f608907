;;; Plays Vigil's effects and music:
;;;   guile -L . games/vigil/sources/sound.scm games/vigil/assets

(use-modules (games studio files)
             (games studio music)
             (games studio synth))

(define (bell pitch seconds)
  (apply mix (map (lambda (partial loudness)
                    (gain loudness (tone sine (* pitch partial) (+ seconds 0.6)
                                         #:decay (/ 0.3 partial) #:release 0.3)))
                  '(0.5 1 1.19 1.5 2 2.66) '(0.5 1 0.5 0.3 0.5 0.2))))

(save-effect "spark.wav" -29
  (tone triangle 900 0.08 #:to 420 #:decay 0.025)
  (gain 0.5 (tone hiss 9000 0.09 #:to 3000 #:decay 0.03)))
(save-effect "hit.wav" -27
  (tone square 210 0.05 #:to 110 #:decay 0.02) (tone hiss 5000 0.04 #:decay 0.012))
(save-effect "slay.wav" -25
  (tone sine 420 0.14 #:to 90 #:decay 0.05)
  (gain 0.6 (muffle 2000 (tone hiss 4000 0.16 #:to 900 #:decay 0.05))))
(save-effect "ember.wav" -28 (tone sine 1320 0.09 #:decay 0.03))
(save-effect "dash.wav" -22
  (muffle 3000 (tone hiss 2500 0.22 #:to 11000 #:attack 0.05 #:decay 0.07)))
(save-effect "hurt.wav" -14
  (drums "k" 0) (drums "s" 0)
  (gain 0.6 (muffle 2000 (tone (pulse 0.3) 330 0.28 #:to 110 #:decay 0.12))))
(save-effect "boom.wav" -18
  (tone sine 120 0.4 #:to 34 #:decay 0.12)
  (gain 1.3 (muffle 1000 (tone hiss 3200 0.55 #:to 300 #:decay 0.12))))
(save-effect "zap.wav" -24
  (tone hiss 16000 0.22 #:to 2000 #:decay 0.06)
  (gain 0.5 (tone (pulse 0.1) 1500 0.14 #:to 200 #:decay 0.05)))
(save-effect "hex.wav" -25 (tone triangle 260 0.2 #:to 520 #:decay 0.08 #:vibrato 0.2))
(save-effect "click.wav" -25 (drums "w" 0))
(save-effect "bell.ogg" -21 (jingle bell 0.6 "d4"))
(save-effect "gift.ogg" -18 (jingle chime 0.5 "d5 f5 a5 d6 e6 a6"))
(save-effect "shriek.ogg" -15
  (echo 0.13 0.5 (mix (tone (pulse 0.15) 1400 0.9 #:to 300 #:attack 0.1 #:vibrato 0.15)
                      (tone (pulse 0.3) 95 1.0 #:to 50 #:attack 0.1 #:release 0.4))))
(save-effect "lose.ogg" -16
  (jingle reed 1.4 "a4 g4 f4 e4 | d4") (jingle bell 1.4 "bb2 a2 | d3"))

(let ((chords "D | G | Bm | A | D | G | A | D"))
  (save-sound "dawn.ogg"
    (song 2.4 chords
          (play flute 0.8 (melody "
            f#5 . a5 d6 | b5 . . g5 | f#5 . b5 d6 | c#6 . a5 . |
            d6 . e6 f#6 | g6 . d6 b5 | a5 . c#6 e6 | d6 . . ."))
          (play chime 0.3 (accompaniment chords 4 "1 5 8 10 12 10 8 5"))
          (play pad 0.3 (accompaniment chords 3 "1")))))

(let ((chords "Dm | Bb | Gm | A | Dm | F | Gm | A"))
  (save-sound "dusk.ogg"
    (song 3 chords
          (play chime 0.6 (melody "
            a5 . f5 d5 . e5 | f5 . . d5 . . | g5 . bb5 d6 . bb5 | a5 . . e5 . . |
            a5 . f5 d6 . e6 | f6 . . c6 . a5 | bb5 . a5 g5 . f5 | e5 . . c#5 . ."))
          (play pluck 0.3 (accompaniment chords 3 "1 5 8 10 8 5"))
          (play pad 0.3 (accompaniment chords 3 "1")))))

(let ((chords "Dm | Dm | Bb | C | Dm | F | Gm | A | Bb | C | Dm | Dm | Gm | Bb | A | A"))
  (save-sound "night.ogg"
    (song 1.8 chords
          (play reed 0.75 (melody "
            d5 . . a4 d5 e5 f5 . | e5 . d5 . a4 . . . | bb4 . . d5 f5 . bb5 . |
            g5 . e5 . c5 . . . | d5 . . a4 d5 e5 f5 . | a5 . . g5 f5 . c5 . |
            d5 . g5 . bb5 . a5 g5 | a5 . . . e5 . - - | f5 . . f5 bb5 . d6 . |
            c6 . . g5 e5 . g5 . | a5 . . f5 d5 . f5 a5 | d6 . . . . . - - |
            d6 . bb5 . g5 . bb5 . | d6 . . c6 bb5 . f5 . | e5 . a5 . c#6 . e6 . |
            c#6 . a5 . e5 . c#5 ."))
          (play pluck 0.32 (accompaniment chords 4 "1 5 8 5 10 5 8 5"))
          (play bass 0.7 (accompaniment chords 2 "1 . 1 8 . 1 5 8"))
          (play drums 0.65 (beat chords "k h h k s h k h | k h h k s h t t")))))

(let ((chords "Dm | Eb | Dm | Eb | Gm | Eb | Bb | A"))
  (save-sound "queen.ogg"
    (song 1.45 chords
          (play lead 0.75 (melody "
            d5 . a5 . f5 d5 a5 . | bb5 . g5 eb5 . g5 bb5 . | a5 . d6 . a5 f5 d6 . |
            eb6 . . bb5 . g5 eb5 . | g5 bb5 d6 g6 . d6 bb5 . | g6 . eb6 . bb5 . g5 . |
            f5 bb5 d6 f6 . d6 bb5 . | e6 . c#6 . a5 g5 f5 e5"))
          (play bell 0.35 (accompaniment chords 4 "1"))
          (play bass 0.75 (accompaniment chords 2 "1 1 8 1 1 8 1 8"))
          (play drums 0.8 (beat chords "k h s k k h s h | k h s k k s t t")))))
