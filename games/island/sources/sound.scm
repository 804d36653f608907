;;; Plays the island's effects and music:
;;;   guile -L . games/island/sources/sound.scm games/island/assets

(use-modules (games studio files)
             (games studio music)
             (games studio synth))

(define (bell pitch seconds)
  (apply mix (map (lambda (partial strength)
                    (gain strength (tone sine (* pitch partial) 1.8
                                         #:decay (/ 0.35 partial) #:release 0.5)))
                  '(0.5 1 1.2 1.5 2 3.01) '(0.3 1 0.3 0.25 0.5 0.25))))

(define (surf seconds)
  (muffle 700 (tone hiss 9000 seconds #:attack (* 0.4 seconds) #:release (* 0.6 seconds))))

(save-effect "build.wav" -18
  (drums "w" 0) (drums "t" 0) (after 0.12 (drums "w" 0)) (after 0.24 (drums "w" 0))
  (after 0.24 (gain 0.4 (jingle chime 0.16 "c5 f5"))))
(save-effect "refuse.wav" -20 (jingle bass 0.3 "d4 bb3 ."))
(save-effect "click.wav" -25 (tone sine 700 0.05 #:to 1000 #:decay 0.012))
(save-effect "arrive.ogg" -18 (jingle flute 0.8 "c5 f5 a5 c6 . ." "a4 c5 f5 a5 . ."))
(save-effect "bell.ogg" -21 (jingle bell 0.8 "c5 c5"))
(save-effect "win.ogg" -15
  (jingle flute 1.3 "c5 f5 a5 c6 . a5 | bb5 . d6 c6 . e6 | f6")
  (gain 0.6 (jingle chime 1.3 "f4 a4 c5 f5 c5 a4 | bb4 d5 f5 c5 e5 g5 | a5 c6 f6 - - -"))
  (jingle bass 1.3 "f3 | bb2 c3 | f2"))
(save-effect "lose.ogg" -17
  (jingle flute 1.5 "a5 g5 f5 e5 | d5") (jingle bass 1.5 "bb2 a2 | d2"))

(let ((chords "F | Am | Bb | F | Gm | Dm | Bb | C | Bb | C | Am | Dm | Gm | C | F | C"))
  (save-sound "harbour.ogg"
    (song 2.2 chords
          (play flute 0.9 (melody "
            a5 . . c6 . a5 | e5 . . . c5 e5 | f5 . g5 f5 . d5 | c5 . . . - c5 |
            d5 . g5 bb5 . a5 | a5 . f5 d5 . e5 | f5 . d5 bb5 . a5 | g5 . . . - a5 |
            bb5 . . d6 . bb5 | c6 . g5 e5 . g5 | a5 . c6 e6 . c6 | d6 . . a5 . f5 |
            g5 . a5 bb5 . d6 | c6 . bb5 g5 . e5 | f5 . . . . . | - - - c5 e5 g5"))
          (play chime 0.26 (accompaniment chords 4 "1 5 8 10 8 5"))
          (play pad 0.13 (accompaniment chords 4 "3"))
          (play pad 0.1 (accompaniment chords 3 "5"))
          (play bass 0.55 (accompaniment chords 2 "8 . . 5 . ."))
          (play drums 0.4 (beat chords "k - h w - h | k - h w h h"))
          (play (lambda (_ seconds) (surf seconds)) 0.16 (beat chords "~ | . | . | -")))))
