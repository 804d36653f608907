;;; How the platformer looks.

(define-module (games platformer view)
  #:use-module (games platformer assets)
  #:use-module (games platformer controls)
  #:use-module (games platformer story)
  #:use-module (games platformer world)
  #:use-module (ice-9 receive)
  #:use-module (reprise game)
  #:export (scene overlay menus ink paper yellow say))

(define ink #x1f1733)
(define paper #xfff6e0)
(define yellow #xffd23f)

(define-set overlay "What is drawn over the level in every mode." #:draw? #t)
(define-set menus "What answers even in a pause." #:real-time? #t)

(define-view scene)
(define-view screen #:sets (overlay status title paused ending))

(define-system full-screen () #:set menus
  (when (key-pressed? 'f11) (set-full-screen! (not (full-screen?)))))

(define* (say text x y #:key (color paper) (align 'center) (size 10))
  "Draw TEXT with a shadow."
  (let ((depth (/ size 10)))
    (draw-text text (+ x depth) (+ y depth) ink #:font pixel-font #:align align #:size size)
    (draw-text text x y color #:font pixel-font #:align align #:size size)))

(define-system show-level () #:set draw
  (draw-entities)
  (draw-particles))

(define (draw-bubble text tip)
  "Draw TEXT in a bubble that points at TIP, and stays in the picture."
  (receive (across down) (text-size text #:font pixel-font)
    (let* ((margin (+ (/ across 2) 8))
           (left (left-edge))
           (centre (clamp (+ left margin) (vec-x tip) (+ left width (- margin))))
           (top (- (vec-y tip) down 12)))
      (draw-rectangle (- centre (/ across 2) 5) top (+ across 10) (+ down 7) ink #:radius 4)
      (draw-polygon (list (- tip (vec 5 5)) (+ tip (vec 5 -5)) tip) ink)
      (say text centre (+ top 3)))))

(define-system show-hints ((h hero)) #:set playing #:draw? #t
  (with-entity (nearest-entity h (hint) #:within 40) ((notice hint) (p position))
    (draw-bubble notice.text (- p.xy (vec 0 34)))))

(define-system show-status ((h hero) (s score) (place stage)) #:set status
  (do ((life 0 (+ life 1))) ((= life 3))
    (draw-image heart-sheet (+ 8 (* 13 life)) 8 #:frame (if (< life s.lives) 0 1)))
  (draw-image coin-sheet 64 13)
  (say (format #f "× ~a" s.coins) 74 8 #:align 'left)
  (when h.key? (draw-image key-sheet 116 13))
  (say place.name 472 8 #:align 'right))

(define-system show-film ((f film)) #:set overlay
  (draw-rectangle 0 0 width height ink #:alpha f.veil)
  (draw-rectangle 0 0 width f.bars ink)
  (draw-rectangle 0 (- height f.bars) width f.bars ink)
  (say f.caption 240 (- (+ height 10) f.bars)))

(define (prompt text y)
  (when (< (modulo (current-tick) 60) 42)
    (say text 240 y #:color yellow)))

(define-system show-title () #:set title #:draw? #t
  (draw-image logo-image 240 (round (+ 62 (* 3 (sin (/ (mode-age) 30))))))
  (draw-rectangle 122 104 236 48 ink #:radius 5 #:alpha 0.9)
  (prompt "Press Return" 111)
  (say "← → run    Space jump    ↓ drop    Esc pause" 240 127)
  (say "B builder     F faults     F11 full screen" 240 138))

(define-system show-pause () #:set paused #:draw? #t
  (draw-rectangle 0 0 width height ink #:alpha 0.5)
  (say "Paused" 240 64 #:size 30))

(define-system show-ending ((s score) (r record)) #:set ending #:draw? #t
  (say (if (lives-left?) "Wick is safe!" "Game over") 240 64 #:size 30)
  (say (format #f "~a coins~a" s.coins
               (if (> r.coins s.coins) (format #f " (best: ~a)" r.coins) ""))
       240 104 #:size 20 #:color yellow)
  (when (> (mode-age) (seconds 1))
    (prompt "Press Return to play again" 134)))
