;;; Plays the tower defense's effects and music:
;;;   guile -L . games/tower-defense/sources/sound.scm games/tower-defense/assets

(use-modules (games studio files)
             (games studio music)
             (games studio synth))

(define (horn pitch seconds)
  (define (voice detune)
    (tone (pulse 0.22) (* pitch detune) seconds
          #:attack 0.05 #:release 0.08 #:vibrato 0.006))
  (echo 0.19 0.3 (muffle 1300 (mix (voice 1) (gain 0.5 (voice 1.004))))))

(save-effect "arrow.wav" -26
  (tone triangle 620 0.07 #:to 300 #:decay 0.02)
  (gain 0.6 (tone hiss 12000 0.11 #:to 4000 #:attack 0.015 #:decay 0.03)))
(save-effect "frost.wav" -26
  (jingle chime 0.12 "e7 b6 g6") (gain 0.2 (tone hiss 20000 0.2 #:decay 0.05)))
(save-effect "boom.wav" -17
  (tone sine 130 0.35 #:to 36 #:decay 0.1)
  (gain 1.3 (muffle 1100 (tone hiss 3500 0.55 #:to 350 #:decay 0.11))))
(save-effect "pop.wav" -21
  (tone sine 300 0.09 #:to 1100 #:decay 0.04)
  (gain 0.3 (tone hiss 6000 0.04 #:decay 0.01)))
(save-effect "build.wav" -17
  (drums "t" 0) (drums "w" 0) (after 0.1 (drums "w" 0))
  (after 0.2 (mix (drums "k" 0) (gain 0.5 (jingle pluck 0.1 "g5")))))
(save-effect "upgrade.wav" -17 (jingle lead 0.5 "d5 g5 b5 d6 g6 . ."))
(save-effect "sell.wav" -19 (jingle chime 0.26 "g6 d6 b5 g6"))
(save-effect "refuse.wav" -19
  (muffle 1500 (mix (tone square 165 0.08) (after 0.11 (tone square 124 0.16)))))
(save-effect "leak.wav" -14
  (drums "k" 0) (drums "s" 0)
  (gain 0.6 (muffle 2000 (tone (pulse 0.3) 392 0.5 #:to 147 #:decay 0.25 #:vibrato 0.08))))
(save-effect "horn.ogg" -16 (jingle horn 1.5 "a3 . d4 a4 . . . ." "d3 . a3 d4 . . . ."))
(save-effect "win.ogg" -15
  (jingle lead 1.2 "d5 d5 d5 g5 . . | f5 . a5 c6 . a5 | b5")
  (jingle horn 1.2 "b3 d4 | c4 f4 | g4")
  (jingle bass 1.2 "g2 | f2 | g2"))
(save-effect "lose.ogg" -16
  (jingle horn 1.3 "g4 f4 eb4 d4 | c4") (jingle bass 1.3 "ab2 g2 | c2"))

(let ((chords "G | F | C | G | G | F | C D | G | Em | C | G | D | Em | C | F | D"))
  (save-sound "battle.ogg"
    (song 1.9 chords
          (play lead 0.8 (melody "
            g4 . d5 g5 . d5 g5 . a5 b5 . . | a5 . . f5 . a5 c6 . . a5 . . |
            g5 . e5 c5 . e5 g5 . a5 g5 . e5 | d5 . . . . . - - - b4 c5 d5 |
            g5 . d5 g5 . a5 b5 . c6 d6 . . | c6 . . a5 . c6 f5 . . a5 . . |
            g5 . e5 g5 . c6 a5 . f#5 d5 . f#5 | g5 . . . . . - - - g5 . a5 |
            b5 . . . . g5 e5 . . g5 . b5 | c6 . . . . g5 e5 . . g5 . c6 |
            d6 . . b5 . g5 d5 . g5 b5 . d6 | a5 . . . . . - - - f#5 g5 a5 |
            b5 . . e6 . . d6 . b5 g5 . b5 | c6 . . e6 . . c6 . g5 e5 . g5 |
            a5 . . c6 . a5 f5 . a5 c6 . . | d6 . . a5 . . f#5 . e5 d5 . ."))
          (play horn 0.26 (accompaniment chords 4 "3 . . . . . 5 . . 3 . ."))
          (play pluck 0.3 (accompaniment chords 4 "- - 5 8 - 5 - - 5 8 5 3"))
          (play bass 0.62 (accompaniment chords 2 "8 . . 5 . 5 8 . . 5 . 1"))
          (play drums 0.7 (beat chords "
            k - h s - h k - k s - h | k - h s - h k h h s - s |
            k - h s - h k - k s - h | k - h s - s t t t s s s")))))
