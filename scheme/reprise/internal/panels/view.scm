;;; The View panel: the game's drawing sets, through a camera of the panel's own.  The right
;;; button pans it, or with perspective orbits, and the wheel zooms.

(define-module (reprise internal panels view)
  #:use-module (ice-9 match)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise inspect)
  #:use-module ((reprise internal gameplay sets) #:select (mode-set? tool-set?))
  #:use-module (reprise internal panels colors)
  #:use-module (reprise ui)
  #:use-module (srfi srfi-1))

(define (camera-for lens target zoom orbit)
  (match (append target orbit)
    ((x y z yaw pitch)
     (let ((distance (/ 400 zoom)))
       (case lens
         ((flat) (camera #:x x #:y y #:zoom zoom))
         ((perspective)
          (camera #:x x #:y y #:z z
                  #:from (list (+ x (* distance (cos pitch) (sin yaw)))
                               (- y (* distance (sin pitch)))
                               (- z (* distance (cos pitch) (cos yaw))))))
         (else (camera #:x x #:y y #:z z #:zoom zoom #:axis lens)))))))

(define (dragged lens target across down)
  "Return TARGET, moved so that the picture goes ACROSS and DOWN."
  (map - target (case lens
                  ((x) (list 0 down across))
                  ((y) (list across 0 (- down)))
                  (else (list across down 0)))))

(define (names text)
  (map string->symbol (string-tokenize text)))

(define (tool-sets)
  (delq 'template-placer (filter tool-set? (map definition-name (definitions 'set)))))

(define (choose-sets chosen)
  "Show a button for choosing drawing sets.  Return the text CHOSEN as the user leaves it."
  (define (show-switches set chosen)
    (with-id set
      (cond ((mode-set? set) (label "   in its mode" #:color dim))
            ((checkbox "in the game" (enabled? set))
             ((if (enabled? set) disable! enable!) set)))
      (same-line)
      (if (checkbox set (memq set (names chosen)))
          (string-join (map symbol->string (lset-xor eq? (names chosen) (list set))))
          chosen)))
  (or (with-popup ('sets (button (simple-format #f "Sets: ~a" chosen)))
        (label "A set that is ticked on the right runs here," #:color dim)
        (label "even if it is off in the game." #:color dim)
        (fold show-switches chosen (append (drawing-sets) (tool-sets))))
      chosen))

(define (game-target)
  (call-with-values camera-target (lambda (x y) (list x y 0))))

(define-panel view ((lens 'flat) (sets "draw") (target (game-target))
                    (zoom 1.0) (orbit '(0.5 0.4)) (drag-from #f))
  (set! lens (or (choice lens '(flat perspective x y z)) lens))
  (same-line)
  (when (button "To the game")
    (set! target (game-target))
    (set! zoom 1.0))
  (same-line)
  (set! sets (choose-sets sets))
  (scene-picture 'scene (camera-for lens target zoom orbit) (names sets)
                 #:always (names sets))
  (match (widget-pointer)
    (#f (set! drag-from #f))
    ((x y down _ wheel)
     (set! zoom (max 1/256 (min 64 (* zoom (expt 1.2 wheel)))))
     (match (and drag-from (map - (list x y) drag-from))
       ((across down)
        (if (eq? lens 'perspective)
            (set! orbit (list (- (first orbit) (/ across 100))
                              (max -1.5 (min 1.5 (+ (second orbit) (/ down 100))))))
            (set! target (dragged lens target (/ across zoom) (/ down zoom)))))
       (#f #t))
     (set! drag-from (and (or (memq 'right down) (memq 'middle down)) (list x y))))))
