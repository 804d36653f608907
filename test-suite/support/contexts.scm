;;; The language's syntax, and the places that code can run in, as procedures for random
;;; calls.

(define-module (support contexts)
  #:use-module (reprise)
  #:use-module (reprise draw)
  #:use-module (reprise inspect)
  #:use-module (reprise internal audio output)
  #:use-module (reprise internal base faults)
  #:use-module (reprise internal base primitives)
  #:use-module (reprise internal draw picture)
  #:use-module (reprise ui)
  #:use-module (support playground))

(define (intrude place thunk proceed)
  (parameterize ((intruders (acons place thunk '())))
    (proceed)))

(define (frame!)
  (draw-frame! raise-fault))

(define-public (in-system thunk) (intrude 'system thunk step!))
(define-public (in-event thunk) (intrude 'event thunk step!))
(define-public (in-rule thunk) (intrude 'rule thunk step!))
(define-public (in-repair thunk) (intrude 'repair thunk step!))
(define-public (in-drawing thunk) (intrude 'drawing thunk frame!))
(define-public (in-tool thunk) (intrude 'tool thunk frame!))

(define-public (in-panel thunk)
  (unless (workbench-open?)
    (open-workbench!)
    (open-panel! 'notes))
  (intrude 'panel thunk frame!))

(define-public (in-query component thunk)
  (let ((left 2))
    (for-each-entity (component)
      (outside-world (set! left (- left 1)))
      (when (>= left 0) (thunk)))))

(define-public (in-entity entity component thunk) (with-entity entity (component) (thunk)))
(define-public (in-edit thunk) (editing (thunk)))
(define-public (in-persisting thunk) (persisting (thunk)))
(define-public (in-camera camera thunk) (with-camera camera (thunk)))
(define-public (in-clip x y width height thunk) (with-clip (x y width height) (thunk)))
(define-public (in-blend mode thunk) (with-blend mode (thunk)))
(define-public (in-canvas thunk) (with-canvas 'layer (thunk)))
(define-public (in-mask on? thunk) (with-mask ((thunk) #:invert? on?) (thunk)))
(define-public (in-surface id width height thunk) (with-surface (id width height) (thunk)))
(define-public (in-region id width thunk) (with-region (id #:width width) (thunk)))
(define-public (in-fold text thunk) (with-fold (text #:open? #t) (thunk)))
(define-public (in-popup id on? thunk) (with-popup (id on?) (thunk)))
(define-public (in-id id thunk) (with-id id (thunk)))
(define-public (in-overlay thunk) (with-overlay (thunk)))

(define-public (in-shader value thunk)
  (with-shader ((definition-named 'glow) #:depth value) (thunk)))

(define-public (in-transform x y angle scale thunk)
  (with-transform (#:x x #:y y #:angle angle #:scale scale) (thunk)))

(define-public (listen!)
  (update-audio!)
  (%render-audio 256))

(define-public (ask-repair! entity) (repair! heal entity))
(define-public (watch-value value) (watch value))

;;; Definitions, which are made in the game's module.

(define-syntax-rule (define-defining (name parameter ...) form)
  (define-public (name parameter ...)
    (eval `((lambda (parameter ...) form #t) (,(const parameter)) ...)
          (resolve-module '(playground)))))

(define-defining (make-game pair count seed text)
  (define-game #:size pair #:tick-rate count #:seed seed #:title text #:level "level.scm"))

(define-defining (make-component value)
  (define-component spinning (rate f32 value) (note value value)))

(define-defining (make-template parts)
  (define-template coin parts))

(define-defining (make-image pair start frame count)
  (define-image blocks "blocks.xpm" #:frame-size pair #:margin start #:origin pair
    #:animations `((spin (0 ,frame) #:rate ,count))))

(define-defining (make-particles count pair radius size color)
  (define-particles sparks #:count count #:seconds pair #:radius radius #:size size
    #:color color))

(define-defining (make-view camera area color)
  (define-view inset #:camera camera #:area area #:background color))

(define-defining (make-sound volume pitch)
  (define-sound beep "beep.wav" #:volume volume #:pitch pitch))
