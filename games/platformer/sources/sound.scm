;;; Plays the platformer's effects and music:
;;;   guile -L . games/platformer/sources/sound.scm games/platformer/assets

(use-modules (games studio files)
             (games studio music)
             (games studio synth))

(save-effect "jump.wav" -19 (muffle 3500 (tone (pulse 0.3) 260 0.16 #:to 720 #:decay 0.1)))
(save-effect "land.wav" -23
  (tone sine 140 0.08 #:to 60 #:decay 0.03)
  (muffle 900 (tone hiss 3000 0.07 #:decay 0.02)))
(save-effect "coin.wav" -18
  (jingle chime 0.15 "g5 d6 g6") (gain 0.4 (jingle pluck 0.15 "g5 d6 g6")))
(save-effect "stomp.wav" -15
  (tone square 420 0.09 #:to 90 #:decay 0.06)
  (after 0.06 (tone triangle 200 0.14 #:to 640 #:decay 0.07)))
(save-effect "hurt.wav" -15
  (muffle 3000 (tone (pulse 0.2) 640 0.32 #:to 110 #:decay 0.16 #:vibrato 0.2))
  (gain 0.5 (tone hiss 5000 0.12 #:decay 0.035)))
(save-effect "cannon.wav" -15
  (tone sine 160 0.3 #:to 40 #:decay 0.08)
  (muffle 1500 (tone hiss 4000 0.45 #:to 500 #:decay 0.08)))
(save-effect "key.wav" -16 (echo 0.11 0.35 (jingle chime 0.42 "d5 f#5 a5 d6 f#6 a6")))
(save-effect "door.wav" -17
  (drums "w" 0) (after 0.07 (drums "w" 0))
  (after 0.14 (gain 0.5 (muffle 1400 (tone (pulse 0.08) 70 0.4 #:to 130 #:attack 0.1
                                           #:vibrato 0.12))))
  (after 0.54 (drums "t" 0)))
(save-effect "checkpoint.wav" -17 (jingle lead 0.6 "g5 c6 e6 g6 . ." "e5 g5 c6 e6 . ."))

(define (croak pitch seconds)
  (define (rasp phase step)
    (* ((pulse 0.15) phase step) (+ 0.7 (* 0.5 (hiss (/ phase 2) step)))))
  (muffle 2600 (tone rasp pitch seconds #:to (* 0.7 pitch) #:attack 0.03 #:release 0.08)))

(save-effect "caw.wav" -16 (croak 560 0.2) (after 0.27 (croak 520 0.34)))
(save-effect "click.wav" -24 (tone triangle 900 0.05 #:to 1300 #:decay 0.015))
(save-effect "win.ogg" -15
  (jingle lead 1.1 "g5 e5 g5 c6 . e6 | d6 . b5 d6 . g6 | e6")
  (gain 0.5 (jingle reed 1.1 "e5 c5 e5 g5 . c6 | b5 . g5 b5 . d6 | c6"))
  (jingle bass 1.1 "c3 e3 | g3 g2 | c3"))
(save-effect "lose.ogg" -16
  (jingle reed 1.1 "e5 c5 d5 b4 | a4") (jingle bass 1.1 "f3 e3 | a2"))

(let ((chords "C | Em | F | G | C | Am | F G | C | F | G | Em | Am | Dm | F | G | G"))
  (save-sound "meadow.ogg"
    (song 1.75 chords
          (play lead 0.9 (melody "
            e5 . g5 c6 . g5 e5 g5 | b5 . . g5 e5 . - g5 | a5 . c6 a5 . f5 a5 c6 |
            b5 . g5 . d5 . - - | e5 . g5 c6 . g5 c6 d6 | e6 . . c6 a5 . - c6 |
            d6 c6 a5 . b5 g5 d6 . | c6 . . . - c5 e5 g5 |
            a5 . . a5 . g5 f5 a5 | g5 . . d5 . . g5 a5 | b5 . . b5 . a5 g5 b5 |
            a5 . . e5 . . a5 c6 | d6 . a5 . f5 a5 d6 e6 | f6 . e6 . c6 . a5 c6 |
            d6 . . b5 . . g5 . | - g5 a5 g5 f5 . d5 ."))
          (play pluck 0.42 (accompaniment chords 4 "- 3 5 8 - 5 10 8"))
          (play bass 0.62 (accompaniment chords 2 "8 . - 8 5 . 8 - | 8 . - 8 5 . 10 5"))
          (play drums 0.75 (beat chords "
            k h s h k k s h | k h s h k h s h |
            k h s h k k s h | k - h - s - h k - k s - s - s s")))))

(let ((chords "Dm | Dm | Bb | C | Dm | F | Gm | A | Bb | C | Am | Dm | Gm | Bb | A | A"))
  (save-sound "castle.ogg"
    (song 1.95 chords
          (play reed 0.9 (melody "
            d5 . - a4 d5 e5 f5 . | a5 . g5 f5 e5 f5 d5 . | f5 . . d5 bb4 . d5 f5 |
            e5 . . c5 g5 . . - | d5 . - a4 d5 e5 f5 . | a5 . c6 . a5 g5 f5 a5 |
            g5 . bb5 . a5 g5 f5 g5 | e5 . . . c#5 . a4 . |
            d6 . . bb5 f5 . bb5 d6 | c6 . . g5 e5 . g5 bb5 | a5 . . e5 a5 . c6 . |
            a5 . f5 . d5 . e5 f5 | g5 . d5 g5 bb5 . a5 g5 | f5 . d5 f5 bb5 . d6 . |
            c#6 . . a5 e5 . g5 . | a5 . . . - e5 c#5 a4"))
          (play pluck 0.3 (accompaniment chords 4 "1 5 8 5 3 5 8 5 1 5 8 5 10 8 5 3"))
          (play pad 0.16 (accompaniment chords 4 "3"))
          (play bass 0.6 (accompaniment chords 2 "8 . 8 5 - 8 5 1"))
          (play drums 0.7 (beat chords "
            k h h k s h k h | k h h k s h h h |
            k h h k s h k h | k h h k s - t t")))))
