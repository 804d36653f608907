;;; 5,000 glyphs of changing text, beside the same in LÖVE, in the same font and on the same
;;; OpenGL.  Each line has 50, not counting its spaces, and none is the same in two frames.

(use-modules (reprise) (reprise draw) (reprise internal draw picture)
             (reprise internal draw window) (support timing))

(define count 5000)
(define font-file "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")

(define-game #:size '(960 540))
(define-font lettering font-file #:size 12)

(define (english n)
  (string-append "Wave " n ": the quick brown fox takes " n " gold, and runs"))

(define (arabic n)
  (string-append "الموجة " n ": يأخذ الثعلب السريع " n " قطعة ذهبية ويهرب!"))

(define-resource page (arabic? bool))

(define-system show ((p page)) #:set draw
  (do ((i 0 (+ i 1))) ((= i (/ count 50)))
    (let ((n (+ 100000 (modulo (+ (* (current-tick) 7919) (* i 104729)) 900000))))
      (draw-text ((if p.arabic? arabic english) (number->string n))
                 (* (remainder i 2) 480) (* (quotient i 2) 10) #xffffff #:font lettering))))

(define (our-frame arabic?)
  (resource-set! page 'arabic? arabic?)
  (car (medians 1 100 (lambda () (step!) (draw-frame! error)))))

(open-window! #t)
(heading "A frame of 5,000 glyphs of changing text, off screen")
(apply (lambda (ours shaped theirs)
         (row "in English" "~5,1f ms~a" (/ ours 1e6) (beside "LÖVE" ours theirs 1e6 "ms"))
         (row "in Arabic, which is shaped" "~5,1f ms" (/ shaped 1e6)))
       (take-turns 5 (lambda () (our-frame #f)) (lambda () (our-frame #t))
                   (lambda () (in-love "text" count font-file))))
(row "draw calls" "~a" (draw-frame! error))
