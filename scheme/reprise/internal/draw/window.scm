;;; The window: opening it, showing a frame in it, and saving what is drawn as a PNG.

(define-module (reprise internal draw window)
  #:use-module (reprise internal base effects)
  #:use-module (reprise internal base errors)
  #:use-module (reprise internal base files)
  #:use-module (reprise internal base phase)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal definitions game-options)
  #:use-module (reprise internal draw renderer)
  #:use-module (reprise internal load assets)
  #:use-module (reprise internal timeline answers)
  #:export (open-window!
            ensure-window!
            show-frame!
            show-workbench-frame!
            full-screen?
            set-full-screen!
            check-picture-file
            save-frame
            save-picture))

(define (full-screen?)
  "Return true if the game has asked for the whole screen."
  (observing full-screen? (renderer-full-screen? renderer)))

(define (set-full-screen! on?)
  "Have the game take the whole screen, or go back to its window."
  (effect! (lambda () (set-renderer-full-screen! renderer (->bool on?)))))

(define (window-spec fine?)
  "Return the list that tells the primitives what the window should be like."
  (let* ((settings (current-options))
         (whole? (eq? (game-scaling settings) 'pixels)))
    `(,(game-title settings) ,@(game-size settings)
      ,whole? ,(and whole? (not fine?))
      ,(renderer-full-screen? renderer) ,(game-cursor? settings) #f)))

(define (open-window! off-screen?)
  "Open the window, and return true if it is on a screen."
  (%open-window (window-spec #f) off-screen?))

(define (ensure-window!)
  (unless (%window-serial)
    (open-window! #t)))

(define* (show-frame! thunk #:key fine?)
  "Show what THUNK draws, and return the number of draw calls that it took.  If FINE?, draw
at the display's resolution even in a game of big pixels."
  (%draw-frame (window-spec fine?) (lambda () (with-phase 'draw (thunk)))))

(define (show-workbench-frame! size zoom thunk)
  "Like `show-frame!', but THUNK has the whole window, at the display's resolution, and may
change the world.  The window starts with SIZE, and ZOOM of its points make a pixel."
  (%draw-frame `(,(game-title (current-options)) ,@size
                 #f #f ,(renderer-full-screen? renderer) #t ,zoom)
               thunk))

(define (check-picture-file file)
  (check-replaceable file "a PNG" (lambda (file) (file-starts-with? file "\x89PNG"))))

(define (save-frame file)
  "Write the frame that was last shown to the PNG FILE."
  (check-picture-file file)
  (when (asset-file? file)
    (fail "~a is one of the game's own images, and was left alone" file))
  (replace-file! file (%frame-png)))

(define (save-picture file area thunk)
  "Write what THUNK draws in AREA, a list of an x, a y, a width and a height, to the PNG
FILE.  Where it draws nothing that is transparent.  THUNK may be called several times."
  (check-picture-file file)
  (ensure-window!)
  (replace-file! file (%picture-png file area (lambda () (with-phase 'draw (thunk))))))
