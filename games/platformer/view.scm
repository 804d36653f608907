;;; How the platformer looks.

(define-module (games platformer view)
  #:use-module (games platformer assets)
  #:use-module (games platformer world)
  #:use-module (ice-9 receive)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise physics)
  #:use-module (reprise sprites)
  #:export (scene overlay ink paper say))

(define ink #x1f1733)
(define paper #xfff6e0)

(define-set overlay "What is drawn over the level, in pixels." #:draw? #t)

(define-view scene #:camera (camera #:x (resource-ref eye 'x) #:y (/ height 2)))
(define-view screen #:sets (overlay))

(define* (say text x y #:key (color paper) (align 'center) (size 10))
  "Draw TEXT with a shadow."
  (let ((depth (/ size 10)))
    (draw-text text (+ x depth) (+ y depth) ink #:font pixel-font #:align align #:size size)
    (draw-text text x y color #:font pixel-font #:align align #:size size)))

(define-system show-level () #:set draw
  (draw-entities)
  (draw-particles))

(define (draw-bubble text x bottom)
  "Draw TEXT in a bubble that points at X, and stays in the picture."
  (receive (across down) (text-size text #:font pixel-font)
    (let* ((reach (- (/ (- width across) 2) 8))
           (middle (resource-ref eye 'x))
           (centre (max (- middle reach) (min x (+ middle reach))))
           (top (- bottom down 12)))
      (draw-rectangle (- centre (/ across 2) 5) top (+ across 10) (+ down 7) ink #:radius 4)
      (draw-polygon `((,(- x 5) ,(- bottom 5)) (,(+ x 5) ,(- bottom 5)) (,x ,bottom)) ink)
      (say text centre (+ top 3)))))

(define-system show-hints (hero (reader position)) #:set draw
  (when (enabled? playing)
    (for-each (lambda (thing)
                (with-entity thing ((h hint) (p position))
                  (draw-bubble h.text p.x (- p.y 34))))
              (entities-near reader.x (- reader.y 10) 24 #:with (list hint)))))

(define-system show-status ((h hero) (s score) (m mode)) #:set overlay
  (when (memq m.name '(playing leaving ending))
    (do ((life 0 (+ life 1))) ((= life 3))
      (draw-image heart-sheet (+ 8 (* 13 life)) 8 #:frame (if (< life s.lives) 0 1)))
    (draw-image coin-sheet 64 13)
    (say (format #f "× ~a" s.coins) 74 8 #:align 'left)
    (when h.key?
      (draw-image key-sheet 116 13))))

(define (veil opacity)
  (draw-rectangle 0 0 width height ink #:alpha opacity))

(define (prompt text y)
  (when (< (modulo (current-tick) 60) 42)
    (say text 240 y #:color #xffd23f)))

(define (draw-title)
  (draw-image logo-image 240 (round (+ 62 (* 3 (sin (* 2 (mode-age)))))))
  (draw-rectangle 122 104 236 48 ink #:radius 5 #:alpha 0.9)
  (prompt "Press Return" 111)
  (say "← → run     Space jump     ↓ drop\nB builder     F faults     F11 full screen"
       240 127))

(define (draw-letterbox)
  (let ((bar (min 30 (* 90 (mode-age)))))
    (draw-rectangle 0 0 width bar ink)
    (draw-rectangle 0 (- height bar) width bar ink)
    (say (if (< (mode-age) 1.8)
             "A fine day for a walk with Wick, the lantern…"
             "The crow has taken Wick! After it!")
         240 (- (+ height 10) bar))))

(define (draw-ending won? coins best)
  (veil (min (if won? 0.15 0.7) (mode-age)))
  (say (if won? "Wick is safe!" "Game over") 240 64 #:size 30)
  (say (format #f "~a coins~a" coins (if (> best coins) (format #f " (best: ~a)" best) ""))
       240 104 #:size 20 #:color #xffd23f)
  (when (> (mode-age) 1)
    (prompt "Press Return to play again" 134)))

(define-system fade-out (lock (s sprite)) #:set overlay
  (when (and (enabled? leaving) (eq? s.animation 'open))
    (veil (* 2 (- (* dt (age s.since)) 0.2)))))

(define-system show-mode ((m mode) (s score) (r record) (place stage)) #:set overlay
  (case m.name
    ((title) (draw-title))
    ((cut-scene) (draw-letterbox))
    ((playing) (say place.name 472 8 #:align 'right))
    ((ending) (draw-ending (> s.lives 0) s.coins r.coins))))
