;;; What the open workbench adds to a frame.  Mesa is told to draw nothing, so this is the
;;; processor's part.

(use-modules (reprise) (reprise internal draw picture) (reprise ui) (support harness)
             (support timing) (support workbench))

(setenv "GALLIUM_NOOP" "1")

(define (frame) (step!) (draw-frame! error))

(define (measure game ticks)
  (let ((folder (in-vicinity (getenv "REPRISE_SOURCE") (string-append "games/" game))))
    (load-game folder)
    (replay! (load-recording (in-vicinity folder "win.recording"))))
  (compile-systems!)
  (step! ticks)
  (open-bench!)
  (let* ((start (snapshot))
         (time (lambda (prepare!) (prepare!) (restore! start) (car (medians 1 60 frame))))
         (extras (map-in-order (lambda (_)
                                 (- (time open-workbench!) (time close-workbench!)))
                               (iota 5))))
    (row game "~4,2f ms" (/ (median extras) 1e6))))

(heading "What the workbench's first layout adds to a frame, outside OpenGL")
(measure "platformer" 1000)
(measure "tower-defense" 3000)
(measure "island" 4000)
